"""A whole session as a file. Its suffix says which kind."""

from paircoder.session import Session
from paircoder.teaching.debrief import as_csv
from sessions.bundles import write_bundle


def take_away(session: Session, suffix: str) -> bytes:
    match suffix.lower():
        case ".html" | ".htm":
            from ui.page.replay import replay_page  # brings the page's templates with it

            return replay_page(session).encode()
        case ".csv":
            return as_csv([session])
        case _:
            return write_bundle(session)
