"""Notices when a person saves a session's script or data in their own editor."""

import logging
import threading
from dataclasses import dataclass, field
from pathlib import Path

from paircoder import PairCoderError, acts
from paircoder.acts.files import watched
from paircoder.log.session import Session
from sessions.runner import Runner

_SECONDS_BETWEEN_LOOKS = 0.25
_MOST_WATCHED = 8

Stamp = tuple[int, int, int] | None
"""A file's time of change, size and inode. None while it is gone."""

_log = logging.getLogger(__name__)


@dataclass
class Watch:
    """What changed before it began is no save: a session that is only looked at stays as it is."""

    session: Session
    folder: Path
    taken: dict[str, Stamp] = field(default_factory=dict)
    seen: dict[str, Stamp] = field(default_factory=dict)

    def saved(self) -> list[str]:
        """The files that have changed, and then stayed the same since the last look."""
        before = self.seen
        self.seen = {name: _stamp(self.folder / name) for name in watched(self.session.catch_up())}
        self.taken = self.seen | self.taken
        if self.seen != before:  # a long write, or one of several files
            return []
        saved = [name for name, stamp in self.seen.items() if stamp != self.taken[name]]
        self.taken = dict(self.seen)
        return saved


class Watcher:
    """Of the sessions on one script, only the one that was shown last takes its saves."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._watches: dict[Path, Watch] = {}
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._thread: threading.Thread | None = None

    def watch(self, session: Session) -> None:
        project = session.state.brief.project
        if not (project and project.folder) or session.state.planted:
            return
        folder = Path(project.folder)
        with self._lock:
            watch = self._watches.pop(folder / project.script, None)
            if not (watch and watch.session.id == session.id):
                (watch := Watch(session, folder)).saved()
            latest = [*self._watches.items(), (folder / project.script, watch)]
            self._watches = dict(latest[-_MOST_WATCHED:])
            if not self._thread:
                self._thread = threading.Thread(target=self._go_on, name="watching", daemon=True)
                self._thread.start()

    def close(self) -> None:
        self._closed.set()

    def _go_on(self) -> None:
        while not self._closed.wait(_SECONDS_BETWEEN_LOOKS):
            with self._lock:
                watches = list(self._watches.values())
            for watch in watches:
                try:
                    if names := watch.saved():
                        acts.reload(watch.session, names)
                        self._runner.wake(watch.session.id)
                except PairCoderError as error:
                    _log.warning(
                        "A save was not taken into session %s. %s", watch.session.id, error
                    )


def _stamp(path: Path) -> Stamp:
    try:
        about = path.stat()
    except OSError:
        return None
    return about.st_mtime_ns, about.st_size, about.st_ino
