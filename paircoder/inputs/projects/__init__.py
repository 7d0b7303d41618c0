"""The folder that a program belongs to: what a session records of it, and what its runs get."""

import contextlib
import itertools
import os
import posixpath
from collections.abc import Collection
from pathlib import Path

from paircoder.inputs.files import File, Source, load, name_of, text_of
from paircoder.inputs.projects.folders import ONLY_CODE, Folder
from paircoder.inputs.projects.hiding import Hidden
from paircoder.inputs.projects.mentions import Mentions
from paircoder.inputs.projects.uploads import Upload
from paircoder.records.blobs import Blobs
from paircoder.records.projects import Project, is_plain
from toolchains import InputError, Limits
from toolchains.project import ProjectFiles
from toolchains.syntax import imported, tree_of

_MOST_NOTED = 3
_MOSTLY_WRITTEN = (".png", ".pdf", ".svg", ".eps")
_LOOSE, _DEEPEST = "(script)/", 8
"""The folders made up for a loose script that reaches above itself."""


def find(
    given: Source | Folder | Upload,
    code: File | None,
    path: Path | None,
    suffix: str,
    blobs: Blobs,
    limits: Limits,
) -> tuple[Project, tuple[str, ...]]:
    """A program whose `path` is elsewhere, or that is yet to be written, lies at the top."""
    text, script = text_of(code) if code else "", f"program{suffix}"
    if isinstance(given, str | os.PathLike) and Path(given).is_dir():
        given = Folder(Path(given).resolve())
    if isinstance(given, Folder):
        place = given.place_of(path) if path else None
        return in_folder(given, place if place and is_plain(place) else script, text, limits)
    if not isinstance(given, Upload):
        if not name_of(given).lower().endswith(".zip"):
            raise InputError(f"The project {name_of(given)} is not a folder or a zip.")
        file = load(given, limits, "project")
        given = Upload.of_zip(file.name, file.content, limits)
    if code:
        same = (name for name, content in given.files.items() if content == code.content)
        script = code.name if code.name in given.files else next(same, script)
    return uploaded(given, script, text, blobs)


def in_folder(
    folder: Folder, script: str, text: str, limits: Limits
) -> tuple[Project, tuple[str, ...]]:
    """With notes on what the script may miss."""
    found = folder.survey(script, text, limits)
    project = Project(
        name=folder.path.name if is_plain(folder.path.name) else "project",
        script=script,
        from_top=_runs_from_top(script, text, found.sizes),
        folder=os.fspath(folder.path),
        is_narrow=folder.is_narrow,
        sizes=found.sizes,
    )
    return project, _notes(found.hidden, text)


def uploaded(
    upload: Upload, script: str, text: str, blobs: Blobs
) -> tuple[Project, tuple[str, ...]]:
    """All of it is stored, since there is no folder to come back to.

    Loose files are put where the script looks for them.
    """
    files = {name: content for name, content in upload.files.items() if name != script}
    if not any("/" in name for name in (*files, script)):
        mentions = Mentions.of(text)
        script = _LOOSE * min(mentions.levels_up, _DEEPEST) + script
        workdir = posixpath.dirname(script)
        files = {mentions.place_for(name, workdir): it for name, it in files.items()}
    project = Project(
        name=upload.name,
        script=script,
        from_top=_runs_from_top(script, text, files),
        sizes={name: len(content) for name, content in files.items()},
        files={name: blobs.put(it) for name, it in files.items() if not name.endswith("/")},
    )
    return project, _notes(upload.hidden, text)


def name_of_script(project: Project) -> str:
    """As its owner knows it."""
    return project.script.replace(_LOOSE, "")


def folder_of(project: Project) -> Folder | None:
    return Folder(Path(project.folder), project.is_narrow) if project.folder else None


def files_for_runs(project: Project, blobs: Blobs, limits: Limits) -> ProjectFiles:
    """A stored file outranks the folder's, so a session draws the same whatever happens there."""

    def content_of(name: str) -> bytes:
        if blob := project.files.get(name):
            return blobs.get(blob)
        if folder := folder_of(project):
            return folder.read(name, limits)
        raise InputError(f"{name} did not come with this session. Attach it.")

    expected = project.read if project.has_run else None
    return ProjectFiles(
        project.name, project.script, project.workdir, project.sizes, content_of, expected
    )


def neighbours(script: Path, text: str) -> tuple[str, ...]:
    """The files and folders near a script that it names, and would find in its project."""
    mentions, folder = Mentions.of(text), Folder.around(script, text)
    near = (each for each in script.resolve().parents if each.is_relative_to(folder.path))
    named = {name for each in near for name in mentions.among(_entries(each))}
    return tuple(sorted(name for name in named - {script.name} if is_plain(name)))


def helpers(script: Path, text: str) -> list[str]:
    """The code of the modules that it imports from its own folder and the one above."""
    found = []
    for folder, name in itertools.product(script.resolve().parents[:2], imported(tree_of(text))):
        with contextlib.suppress(InputError):
            found.append(Folder(folder).read(f"{name}.py", ONLY_CODE).decode(errors="replace"))
    return found


def _entries(folder: Path) -> list[str]:
    try:
        return [name for name in os.listdir(folder) if not name.startswith(".")]  # noqa: PTH208
    except OSError:
        return []


def _runs_from_top(script: str, text: str, names: Collection[str]) -> bool:
    """As `python figures/plot.py` does: its paths lead somewhere from there, and only there."""
    read = {each for each in Mentions.of(text).paths if not each.lower().endswith(_MOSTLY_WRITTEN)}
    if Mentions(frozenset(read)).levels_up:
        return False
    paths = [each for each in read if "." in each or "/" in each]
    known = {*names, *(f"{posixpath.dirname(name)}/" for name in names)}

    def found_from(start: str) -> int:
        tried = (posixpath.normpath(posixpath.join(start, path)) for path in paths)
        return sum(each in known or f"{each}/" in known for each in tried)

    return found_from("") > 0 == found_from(posixpath.dirname(script))


def _notes(hidden: dict[str, Hidden], text: str) -> tuple[str, ...]:
    """Of what is left out for a limit, or although the script names it."""
    names = {path: posixpath.basename(path.removesuffix("/")) for path in hidden}
    named = Mentions.of(text).among(list(names.values()))
    missed = (
        f"The program cannot see {path}, which {why}."
        for path, why in hidden.items()
        if why is Hidden.CROWDED or (names[path] in named and why is not Hidden.UNNAMED)
    )
    return tuple(missed)[:_MOST_NOTED]
