"""The folder that a program belongs to, as its jobs get it: a copy, filled in on demand.

A project can be far larger than what one program reads. So a job gets a stand-in for each file that
has not been loaded. If it reads one, that file is loaded and the job is run again.
"""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from toolchains.errors import InputError
from toolchains.limits import MB, Limits

SCRIPT = "PAIRCODER_SCRIPT"
"""In a job's environment: the path that the program has in its project."""

_TOP = "PAIRCODER_PROJECT"
_LOADED_AHEAD = 8 * MB
_STAND_IN_BYTES = 1024  # some libraries refuse an empty file without reading it
_NEVER = 86_400  # a time of last access that no read can leave
_PROBE = ".probe"


@dataclass(frozen=True)
class Copy:
    """One job's copy of a project. Paths are from the project's top, and a folder's ends in `/`."""

    name: str
    script: str
    workdir: str
    files: dict[str, bytes | None]
    """None for a stand-in."""

    @property
    def size(self) -> int:
        return sum(len(content or b"") for content in self.files.values())

    def enter(self, folder: Path) -> None:
        top, now = folder / self.name, time.time()
        parents = {name.rpartition("/")[0] for name in (*self.files, self.script)}
        for parent in parents:
            (top / parent).mkdir(parents=True, exist_ok=True)
        for path, content in {**self._paths(folder), folder / _PROBE: b"?"}.items():
            with path.open("wb") as file:
                file.truncate(_STAND_IN_BYTES) if content is None else file.write(content)
            os.utime(path, (_NEVER, now))
        (folder / _PROBE).read_bytes()
        os.chdir(top / self.workdir)
        os.environ[SCRIPT] = str(top / self.script)
        os.environ[_TOP] = str(top)

    def read_in(self, folder: Path) -> list[str]:
        """Once the job has ended. On a disk that does not record reads, every file counts."""
        top, is_recorded = folder / self.name, _was_read(folder / _PROBE)
        names = (name for name in self.files if not name.endswith("/"))
        return [name for name in names if not is_recorded or _was_read(top / name)]

    def _paths(self, folder: Path) -> dict[Path, bytes | None]:
        files = self.files.items()
        return {folder / self.name / name: it for name, it in files if not name.endswith("/")}


def own_folder() -> str:
    """Inside a job: the way from its project's top to where it runs, or `.`."""
    return Path.cwd().relative_to(_top() or Path.cwd()).as_posix()


def neighbour(path: str) -> bytes | None:
    """Inside a job: a file of its project. Nothing else is read, even without a sandbox."""
    with contextlib.suppress(OSError, ValueError):
        if (top := _top()) and Path(path).resolve().is_relative_to(top):
            return Path(path).read_bytes()
    return None


def _top() -> Path | None:
    return Path(os.environ[_TOP]).resolve() if _TOP in os.environ else None


def _was_read(path: Path) -> bool:
    """A file that is gone may have been read first."""
    try:
        return path.lstat().st_atime > _NEVER
    except OSError:
        return True


class ProjectFiles:
    """The host's end. It keeps what it has loaded, so all its runs see the same files."""

    def __init__(
        self,
        name: str,
        script: str,
        workdir: str,
        sizes: Mapping[str, int],
        load: Callable[[str], bytes],
        expected: Collection[str] | None = None,
    ) -> None:
        """`load` raises `InputError` for a file that cannot be had.

        `expected` is what earlier runs have read, if there were any.
        """
        self.name, self.script, self.workdir, self.sizes = name, script, workdir, sizes
        self.read: dict[str, bytes] = {}
        """What its jobs have read."""
        self._load, self._expected = load, expected
        self._loaded: dict[str, bytes] | None = None
        self._lock = threading.Lock()

    def copy(self, without: Collection[str] = ()) -> Copy:
        """`without` are the files that the job itself puts beside the program."""
        with self._lock:
            if self._loaded is None:
                self._loaded = {}
                likely = self._ahead_of(()) if self._expected is None else self._expected
                self._load_quietly(likely, self._loaded)
            replaced = {str(PurePosixPath(self.workdir, name)) for name in without}
            files = {name: self._loaded.get(name) for name in self.sizes if name not in replaced}
        return Copy(self.name, self.script, self.workdir, files)

    def note(self, copy: Copy, read: Collection[str], limits: Limits) -> bool:
        """Takes note of what a job read. False if it met a stand-in, and has to be run again."""
        missed = [name for name in read if copy.files[name] is None]
        with self._lock:
            loaded = self._loaded or {}
            if missed:
                size = sum(self.sizes[name] for name in {*read, *self.read})
                limits.check_size("What the program reads of its project", size, "project")
                loaded |= {name: self._load(name) for name in missed if name not in loaded}
                ahead = self._ahead_of(missed, size)
                self._load_quietly((name for name in ahead if name not in loaded), loaded)
            else:
                self.read |= {name: loaded[name] for name in read}
            self._loaded = loaded
        return not missed

    def _ahead_of(self, missed: Collection[str], needed: int = 0) -> list[str]:
        """Files like those that were missed, as a loop would read next, and then the smallest."""
        kinds, loaded = set(map(_kind, missed)), self._loaded or {}
        others = (name for name in self.sizes if name not in loaded and not name.endswith("/"))
        chosen, room = [], _LOADED_AHEAD + needed
        for name in sorted(others, key=lambda it: (_kind(it) not in kinds, self.sizes[it])):
            if self.sizes[name] <= room:
                chosen.append(name)
                room -= self.sizes[name]
        return chosen

    def _load_quietly(self, names: Iterable[str], loaded: dict[str, bytes]) -> None:
        """A file that cannot be had matters only once a program reads it."""
        for name in names:
            with contextlib.suppress(InputError):
                loaded[name] = self._load(name)


def _kind(name: str) -> tuple[str, str]:
    return name.rpartition("/")[0], name.rpartition(".")[2]
