"""Finds a user's own tasks among their files, by the files' names alone."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path, PurePosixPath
from typing import Literal, get_args

from paircoder.inputs import targets
from paircoder.records import meshes
from toolchains import InputError
from toolchains.cases import CASES
from toolchains.guessing import suffixes

Role = Literal["prompt", "target", "data", "tests", "hidden_tests", "start", "solution"]
Parts = dict[Role, Path]

_NAMED = re.compile(
    r"((?P<name>.*?)\.)??((?P<prompt>prompt)|(?P<target>target)|(?P<data>data)|(?P<tests>tests?)"
    r"|(?P<hidden_tests>hidden([._ -]tests?)?|tests?[._ -]hidden)"
    r"|(?P<start>start|starter|draft)|(?P<solution>solution))",
    re.IGNORECASE,
)
_TARGETS = (*targets.SUFFIXES, *meshes.SUFFIXES)
_PROGRAMS = suffixes()
_TEXTS = (".txt", ".md")
_SUITING: dict[Role, Container[str]] = {
    "prompt": _TEXTS,
    "target": _TARGETS,
    "tests": {*_PROGRAMS, *CASES.suffixes},
    "start": _PROGRAMS,
    "solution": _PROGRAMS,
}
_CLUTTER = re.compile(
    r"\..*|~\$.*|.*~|__macosx|__pycache__|icon\r|thumbs\.db|desktop\.ini"
    r"|(readme|licen[cs]e|copying|notice)(\.(md|txt|rst))?",
    re.IGNORECASE,
)
_LAYOUT = (
    "A task's folder holds prompt.txt, target.*, data.*, tests.*, hidden_tests.*, start.* and "
    "solution.*. Where tasks share a folder, they are NAME.prompt.txt, NAME.target.png and so on."
)


def find_tasks(data: Path) -> dict[str, Parts]:
    """By id. Every name is checked before any task is given."""
    try:
        found = list(_beneath(data, PurePosixPath()) if data.is_dir() else _of_file(data))
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from None
    tasks: dict[str, Parts] = {}
    for name, parts in found:
        if tasks.setdefault(name, parts) is not parts:
            raise InputError(f"{data} holds two tasks called {name}. Rename one.")
        if not parts.keys() & {"prompt", "target", "tests", "start"}:
            files = ", ".join(map(str, parts.values()))
            raise InputError(f"There is no prompt, target, tests or start to go with {files}.")
    if not tasks:
        raise InputError(f"{data} holds no task. {_LAYOUT}")
    return tasks


def _of_file(file: Path) -> Iterator[tuple[str, Parts]]:
    """One whose name gives its role comes with the rest of its task."""
    file.stat()
    name, role = _named(file)
    if role:
        kin = [each for each in _entries(file.parent) if _named(each)[0] == name and each.is_file()]
        yield name or file.parent.resolve().name, _parts(kin)
    else:
        yield name, {"prompt": file} if file.suffix.lower() in _TEXTS else _parts([file])


def _beneath(folder: Path, place: PurePosixPath) -> Iterator[tuple[str, Parts]]:
    entries = _entries(folder)
    named = defaultdict(list)
    for each in entries:
        if not each.is_dir():
            named[_named(each)[0]].append(each)
    if "" in named:
        if strays := [each for each in entries if each not in named[""]]:
            raise _unexplained(strays[0])
        yield str(place) if place.name else folder.resolve().name, _parts(named[""])
        return
    for name, files in named.items():
        yield str(place / name), _parts(files)
    for each in filter(Path.is_dir, entries):
        yield from _beneath(each, place / each.name)


def _entries(folder: Path) -> list[Path]:
    return sorted(each for each in folder.iterdir() if not _CLUTTER.fullmatch(each.name))


def _named(file: Path) -> tuple[str, Role | None]:
    """Its task's name, which is empty for the folder's own, and the role that it names."""
    if found := _NAMED.fullmatch(file.stem):
        return found["name"] or "", next(role for role in get_args(Role) if found[role])
    return file.stem, None


def _parts(files: list[Path]) -> Parts:
    """The files of one task. NAME.py beside a plain NAME.png may be its source, not a draft."""
    has_target = any(_named(each)[1] == "target" for each in files)
    parts: Parts = {}
    for file in files:
        role, suffix = _named(file)[1], file.suffix.lower()
        if not role and has_target and suffix in _PROGRAMS:
            role = "start"
        elif not role and suffix in _TARGETS:
            role = "target"
        if not role or suffix not in _SUITING.get(role, (suffix,)):
            raise _unexplained(file)
        if parts.setdefault(role, file) != file:
            raise InputError(f"{parts[role]} and {file.name} are both the {role}. Keep one.")
    return parts


def _unexplained(path: Path) -> InputError:
    return InputError(f"It is not clear what {path} is for. Rename or move it. {_LAYOUT}")
