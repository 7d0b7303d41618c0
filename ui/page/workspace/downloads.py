"""A whole session as a file. Its suffix says which kind."""

from paircoder.log.session import Session
from paircoder.teaching.debrief import as_csv
from sessions.bundles import write_bundle


def session_file(session: Session, suffix: str) -> bytes:
    match suffix.lower():
        case ".html" | ".htm":
            from ui.page.workspace.replay import replay_page  # slow to import

            return replay_page(session).encode()
        case ".csv":
            return as_csv([session])
        case _:
            return write_bundle(session)
