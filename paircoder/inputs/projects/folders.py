"""A project that lies in a folder on this machine: what is visible in it, and reading that."""

import contextlib
import functools
import os
import tempfile
from collections import deque
from dataclasses import dataclass, field
from itertools import islice, takewhile
from pathlib import Path

import platformdirs

from paircoder.inputs.projects import hiding
from paircoder.inputs.projects.hiding import Hidden
from paircoder.inputs.projects.mentions import SOURCE_SUFFIXES, Mentions
from toolchains import InputError, Limits
from toolchains.text import valid

_REPOSITORY_SIGNS = (".git", ".hg", ".svn")
_MOST_LISTED = 200_000
ONLY_CODE = Limits(data_mb=1)


@dataclass
class Survey:
    sizes: dict[str, int] = field(default_factory=dict)
    """Of what is visible. An empty folder ends in `/`."""
    hidden: dict[str, Hidden] = field(default_factory=dict)


@dataclass(frozen=True)
class Folder:
    path: Path
    """With no link in it."""
    is_narrow: bool = False
    """It is above the script's folder, and nothing says that all of it belongs to the script."""

    @classmethod
    def around(cls, script: Path, text: str) -> "Folder":
        """The script's repository, or else its folder and as much above as it reaches with `..`."""
        parents = script.resolve().parents
        for parent in takewhile(lambda each: not is_general(each), parents):
            if any((parent / sign).exists() for sign in _REPOSITORY_SIGNS):
                return cls(parent)
            if hiding.by_path(parent.name):  # seen from above, the script's neighbours are hidden
                break
        levels = min(Mentions.of(text).levels_up, len(parents) - 1)
        return cls(parents[levels], is_narrow=levels > 0)

    def place_of(self, path: Path) -> str | None:
        real = Path(os.path.realpath(path))
        return real.relative_to(self.path).as_posix() if real.is_relative_to(self.path) else None

    def read(self, name: str, limits: Limits) -> bytes:
        """It is checked again, since the folder may have changed since it was surveyed."""
        path = self.path / name
        try:
            if not (why := self.hides(name)):
                limits.check_size(name, path.stat().st_size, "data")
                content = path.read_bytes()
                why = hiding.by_content(content)
        except OSError as error:
            raise InputError(f"{name} cannot be read from the project: {error.strerror}.") from None
        if why:
            raise InputError(f"{name} {why}, so no program may read it.")
        return content

    def hides(self, name: str) -> Hidden | None:
        """By its name, and by the name and kind of what it links to."""
        if why := hiding.by_path(name):
            return why
        path = self.path / name
        real = self.place_of(path)
        if real is None:
            return Hidden.LINK
        is_special = path.exists() and not (path.is_file() or path.is_dir())
        return Hidden.ODD if is_special else hiding.by_path(real)

    def survey(self, script: str, text: str, limits: Limits) -> Survey:
        return _Walk(self, script, Mentions.of(text), limits.project_files).survey()


class _Walk:
    """Goes outwards from the script, so that a limit leaves out what is farthest from it."""

    def __init__(self, top: Folder, script: str, mentions: Mentions, most: int) -> None:
        self._top, self._script, self._mentions, self._room = top, script, mentions, most
        self._way = list(Path(script).parents)
        self._found = Survey()

    def survey(self) -> Survey:
        for start in self._way:
            is_hidden = start.name and self._top.hides(start.as_posix())
            waiting = deque([] if is_hidden else [start])
            while waiting:
                waiting.extend(self._enter(waiting.popleft()))
        sizes, hidden = self._found.sizes, self._found.hidden
        return Survey(dict(sorted(sizes.items())), dict(sorted(hidden.items())))

    def _enter(self, folder: Path) -> list[Path]:
        """Adds a folder's files, and returns its folders. Half of them would give a wrong chart."""
        place, path = f"{folder.as_posix()}/", self._top.path / folder
        try:
            with os.scandir(path) as entries:
                names = sorted(each.name for each in islice(entries, _MOST_LISTED))
        except OSError:
            self._found.hidden[place] = Hidden.ODD
            return []
        why = hiding.by_entries(names) or (Hidden.CROWDED if len(names) > self._room else None)
        is_shared = is_general(path.resolve()) or (self._top.is_narrow and folder in self._way[1:])
        if is_shared or (why and folder in self._way):
            named = self._named(folder, names)
            if len(named) < len(names):
                self._found.hidden[place] = Hidden.UNNAMED
            names, why = sorted(named), Hidden.CROWDED if len(named) > self._room else None
        if why:
            self._found.hidden[place] = why
            return []
        self._room -= len(names)
        paths = (folder / name for name in names)
        wanted = (each for each in paths if each not in (*self._way, Path(self._script)))
        before = len(self._found.sizes)
        inner = [each for each in wanted if self._add(each)]
        if len(self._found.sizes) == before and folder not in self._way:
            self._found.sizes[place] = 0  # a script may save into it
        return inner

    def _add(self, entry: Path) -> bool:
        """Whether it is a folder to enter."""
        name, path = entry.as_posix(), self._top.path / entry
        is_folder = False
        try:
            why, is_folder = self._top.hides(name), path.is_dir()
            if is_folder and path.is_symlink() and path.resolve() in _real_parents(path):
                why = why or Hidden.ODD  # it would never end
            if not (why or is_folder):
                with path.open("rb") as file:
                    why = hiding.by_content(file.read(hiding.BYTES_SEARCHED))
                if not why:
                    self._found.sizes[name] = path.stat().st_size
        except OSError:
            why = Hidden.ODD
        if why:
            self._found.hidden[valid(name) + "/" * is_folder] = why
        return is_folder and not why

    def _named(self, folder: Path, names: list[str]) -> set[str]:
        """By the script, or by the code that it names in turn."""
        named: set[str] = set()
        while new := self._mentions.among(names) - named:
            named |= new
            for name in (each for each in new if each.endswith(SOURCE_SUFFIXES)):
                with contextlib.suppress(InputError):
                    code = self._top.read((folder / name).as_posix(), ONLY_CODE)
                    self._mentions |= Mentions.of(code.decode(errors="replace"))
        return named


def _real_parents(path: Path) -> set[Path]:
    return {each.resolve() for each in path.parents}


def is_general(folder: Path) -> bool:
    """People keep all kinds of things there, so it is no one script's project."""
    return folder.parent == folder or folder in _general_folders(Path.home())


@functools.cache
def _general_folders(home: Path) -> set[Path]:
    places = (
        *(home / name for name in ("Desktop", "Documents", "Downloads", "Dropbox", "OneDrive")),
        *(platformdirs.user_desktop_path(), platformdirs.user_documents_path()),
        *(platformdirs.user_downloads_path(), Path(tempfile.gettempdir()), Path("/tmp")),
    )
    return {each.resolve() for each in (*places, home, *home.parents)}
