"""A brief with other files: one that a person attaches, or what they have saved in their folder."""

import codecs
import contextlib
import csv
import io
import posixpath
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

from paircoder import tables
from paircoder.inputs import projects
from paircoder.inputs.datafiles import Data, lay_out
from paircoder.inputs.files import File
from paircoder.inputs.projects import hiding
from paircoder.inputs.projects.mentions import Mentions
from paircoder.inputs.task import Brief
from paircoder.records.blobs import Blob, Blobs
from paircoder.records.changes import FileChange
from paircoder.records.projects import Project
from toolchains import InputError, Limits

_PLAIN = (".txt", ".dat")
TABLES = (*tables.SUFFIXES, *_PLAIN)
"""The suffixes under which scripts keep their tables."""

_BLANK = {"", "na", "n/a", "null"}


def replaceable(brief: Brief) -> list[str]:
    """The files that the program is given or has read, by the names that `with_file` takes."""
    return [
        *(each.name for each in brief.data_files),
        *(brief.project.read if brief.project else ()),
    ]


def namesake(brief: Brief, name: str) -> str | None:
    """The file that one of this name replaces, unless a person says otherwise."""
    for data in brief.data_files:
        if name in (data.name, data.path, data.saved):
            return data.name
    if not (project := brief.project):
        return None
    for paths in (project.read, project.visible):
        same = [path for path in paths if posixpath.basename(path) == name]
        if len(same) > 1:
            raise InputError(f"There are several files named {name}. Choose which to replace.")
        if same:
            return same[0]
    return None


def stored(brief: Brief, name: str) -> Blob | None:
    """One of those that are `replaceable`, as it was given."""
    given = {each.name: _as_saved(brief, each) for each in brief.data_files}
    return given.get(name) or (brief.project.files.get(name) if brief.project else None)


def with_file(
    brief: Brief, program: str, file: File, replacing: str | None, blobs: Blobs, limits: Limits
) -> tuple[Brief, FileChange | None]:
    """A file that replaces another takes its name. No change comes of one that is the same."""
    if why := hiding.by_path(file.name) or hiding.by_content(file.content):
        raise InputError(f"{file.name} {why}, so no program may read it.")
    project, name = brief.project, replacing or namesake(brief, file.name)
    is_data = any(each.name == name for each in brief.data_files)
    if name and not (is_data or (project and name in project.visible)):
        raise InputError(f"The session has no file named {name}.")
    if not (project or brief.toolchain_to_view.takes_data):
        project = Project(name="project", script=f"program{brief.toolchain_to_view.suffix}")
    given = {each.name: _as_saved(brief, each) for each in brief.data_files}
    old = blobs.get(blob) if (blob := stored(brief, name or "")) else None
    content, tidied = _in_form_of(name, old, file, limits) if name else (file.content, ())
    if project and not is_data:
        path = name or Mentions.of(program).place_for(file.name, project.workdir)
        if path == project.script:
            raise InputError(f"{file.name} is the program itself. Press Drive, and paste its text.")
        made = brief.model_copy(update={"project": with_stored(project, path, content, blobs)})
    else:
        path, files = name or file.name, {each: blobs.get(it) for each, it in given.items()}
        made = _with_data(brief, files | {path: content}, blobs, limits)
    if old == content:
        return made, None
    return made, describe(path, old, content, limits).model_copy(update={"tidied": tidied})


def with_stored(project: Project, path: str, content: bytes, blobs: Blobs) -> Project:
    sizes = dict(sorted((project.sizes | {path: len(content)}).items()))
    files = project.files | {path: blobs.put(content)}
    return project.model_copy(update={"sizes": sizes, "files": files})


def resurveyed(project: Project, text: str, limits: Limits) -> Project:
    """With what its folder holds now. A stored file stays, even if it is gone from there."""
    if not (folder := projects.folder_of(project)):
        return project
    kept = {name: project.sizes[name] for name in project.files}
    sizes = folder.survey(project.script, text, limits).sizes | kept
    return project.model_copy(update={"sizes": dict(sorted(sizes.items()))})


def _as_saved(brief: Brief, data: Data) -> Blob:
    """Sessions from 0.1 do not say where the original is."""
    inputs = brief.inputs
    return inputs.get(data.saved or "original.csv") or inputs[data.path]


def _with_data(brief: Brief, given: dict[str, bytes], blobs: Blobs, limits: Limits) -> Brief:
    data, files = lay_out([*given.items()], brief.code or "", brief.toolchain_to_view, limits)
    tests = {brief.tests.path: brief.inputs[brief.tests.path]} if brief.tests else {}
    inputs = {name: blobs.put(content) for name, content in files.items()} | tests
    return brief.model_copy(update={"data": data[0], "more_data": (*data[1:],), "inputs": inputs})


def _in_form_of(
    name: str, old: bytes | None, file: File, limits: Limits
) -> tuple[bytes, tuple[str, ...]]:
    """A program that read a tidy CSV gets one again. With notes on what that took."""
    wanted, given = (PurePath(each).suffix.lower() for each in (name, file.name))
    if wanted == ".csv" and given in tables.SUFFIXES and (given != wanted or _is_tidy(old, limits)):
        table = _table(file.name, file.content, limits)
        return table.csv, table.notes
    if wanted != given and not (wanted in _PLAIN and given in TABLES and given != ".xlsx"):
        raise InputError(f"{file.name} cannot replace {name}. Save it as a {wanted} file.")
    return file.content, ()


def _is_tidy(content: bytes | None, limits: Limits) -> bool:
    with contextlib.suppress(InputError):
        return content is not None and not _table(".csv", content, limits).notes
    return False


def _table(name: str, content: bytes, limits: Limits) -> tables.Table:
    """Its notes leave out line ends and a byte order mark, which programs take as they come."""
    if not name.lower().endswith(".xlsx"):
        content = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    return tables.read_table(name, content, limits)


@dataclass
class _Column:
    values: int = 0
    """A hash of them, in order."""
    is_numeric: bool = True

    def add(self, cell: str) -> None:
        try:
            self.values = hash((self.values, repr(float(cell))))
        except ValueError:
            self.values = hash((self.values, cell))
            self.is_numeric &= cell.strip().lower() in _BLANK


def describe(name: str, old: bytes | None, new: bytes, limits: Limits) -> FileChange:
    if old is None or not name.lower().endswith(TABLES):
        return FileChange(name=name, is_new=old is None)
    try:
        tidy = [_table(name, each, limits) for each in (old, new)]
        before, after = (_columns(each.csv) for each in tidy)
    except (InputError, csv.Error):  # the script reads it in a way of its own
        return FileChange(name=name)
    gone = [each for each in before if each not in after]
    come = [each for each in after if each not in before]
    renamed = dict(_renamed(gone, come, before, after))
    kept = [each for each in before if each in after]
    now_text = [each for each in kept if before[each].is_numeric > after[each].is_numeric]
    differ = (each for each in kept if before[each] != after[each] and each not in now_text)
    return FileChange(
        name=name,
        rows=(tidy[0].rows, tidy[1].rows),
        added=tuple(each for each in come if each not in renamed.values()),
        removed=tuple(each for each in gone if each not in renamed),
        renamed=tuple(renamed.items()),
        now_text=tuple(now_text),
        untidy=() if tidy[0].notes else tidy[1].notes,
        other_values=tuple(differ) if tidy[0].rows == tidy[1].rows else (),
    )


def _renamed(
    gone: list[str], come: list[str], before: dict[str, _Column], after: dict[str, _Column]
) -> Iterable[tuple[str, str]]:
    """Columns with the same values, or with names that differ only in case or punctuation."""

    def letters(name: str) -> str:
        return "".join(filter(str.isalnum, name.casefold()))

    free = list(come)
    for old in gone:
        same = (new for new in free if before[old] == after[new] or letters(old) == letters(new))
        if (new := next(same, None)) is not None:
            free.remove(new)
            yield old, new


def _columns(content: bytes) -> dict[str, _Column]:
    rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    names = next(rows)
    columns = [_Column() for _ in names]
    for row in rows:
        for column, cell in zip(columns, row, strict=False):
            column.add(cell)
    return dict(zip(names, columns, strict=True))
