"""What a user asks for: a `Task` as they give it, and a `Brief` as it is checked and stored."""

import os
from collections.abc import Collection, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path, PurePath
from typing import Any, Literal

from pydantic import Field

import toolchains
from paircoder.inputs import projects, vectors
from paircoder.inputs.datafiles import Data, lay_out
from paircoder.inputs.parts import part_of
from paircoder.inputs.projects.folders import Folder
from paircoder.inputs.projects.uploads import Upload
from paircoder.inputs.targets import read_target
from paircoder.records.blobs import Blob, Blobs
from paircoder.records.meshes import Mesh, is_mesh, read_mesh, store_mesh
from paircoder.records.pictures import Picture, store_picture, store_preview
from paircoder.records.projects import Origin, Project, is_plain
from toolchains import InputError, Limits, TestFormat, Toolchain, interpreters, notebooks
from toolchains.abilities import Abilities
from toolchains.boxes import Box
from toolchains.chart import Chart
from toolchains.chart_table import tables_of
from toolchains.guessing import guess_for_task
from toolchains.installing import require
from toolchains.interpreters import RunsPython
from toolchains.record import Record
from toolchains.syntax import imported, tree_of
from toolchains.text import must_be_utf8, valid
from toolchains.unavailable import get_or_stand_in

FOR_CHARTS = "matplotlib"
LONGEST_PROMPT = 100_000
_TESTS_SHOWN = 8000


@dataclass(frozen=True)
class File:
    name: str
    content: bytes


Source = File | str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Task:
    prompt: str = ""
    target: Source | None = None
    page: int | None = None
    """Of a PDF target, counted from 1. A page with a captioned figure stands for that figure."""
    crop: Box | None = None
    """A region of that page: left, top, right and bottom, in points from its top left."""
    as_picture: bool = False
    """Use only the pixels of a PDF or SVG target, and not its values or shapes."""
    code: Source | None = None
    """A program to start from."""
    data: Source | Sequence[Source] | None = None
    tests: Source | None = None
    project: Source | Folder | Upload | None = None
    """The folder that the program belongs to, or a zip of it."""
    python: str | os.PathLike[str] | None = None
    """The interpreter that runs the program, with its own packages."""
    figure: int | None = None
    """Which of several that the program makes, from 1."""
    toolchain: str | Toolchain | None = None
    only_look: bool | None = None
    """The target is a style to copy, not a figure to match. The default if there is a table."""


class Target(Record):
    name: str
    picture: Picture
    transparent: bool = False
    shrunk_by: float = Field(1, ge=1)
    mesh: Mesh | None = None
    """If there is a mesh, `picture` is a view of it."""
    facts: tuple[str, ...] = ()
    part: str = ""
    """Of a document, as in "Figure 3"."""
    chart: Blob | None = None
    """A vector figure's description, for `open_chart`. It may have texts and no panels."""
    series: int = 0
    """How many series the description has."""
    close_ups: tuple[Blob, ...] = ()
    """Of each panel, where the picture shows them too small."""
    drawing: Blob | None = None
    """A vector figure's own shapes and text, as an SVG program."""

    @property
    def title(self) -> str:
        return f"{self.name}, {self.part}" if self.part else self.name


def open_chart(blobs: Blobs, target: Target | None) -> Chart | None:
    return Chart.model_validate_json(blobs.get(target.chart)) if target and target.chart else None


class Tests(Record):
    path: str
    excerpt: str


def _abilities_by_name(fields: dict[str, Any]) -> Abilities:
    name = fields.get("toolchain", "")
    return Abilities.of(toolchains.get(name)) if name in toolchains.NAMES else Abilities()


class Brief(Record):
    prompt: str
    toolchain: str
    abilities: Abilities = Field(default_factory=_abilities_by_name)
    target: Target | None = None
    code: str | None = None
    data: Data | None = None
    more_data: tuple[Data, ...] = ()
    tests: Tests | None = None
    inputs: dict[str, Blob] = Field(default_factory=dict)
    """The files that lie beside the program."""
    project: Project | None = None
    origin: Origin | None = None
    neighbours: tuple[str, ...] = ()
    """Without a project: the files near the program that it names, and will not find."""
    python: str | None = None
    """The user's own interpreter. An imported session never keeps one."""
    figure: int | None = Field(None, ge=1)
    notes: tuple[str, ...] = ()
    only_look: bool | None = None

    @property
    def data_files(self) -> tuple[Data, ...]:
        return (self.data, *self.more_data) if self.data else ()

    @property
    def has_table(self) -> bool:
        return any(each.rows is not None for each in self.data_files)

    @property
    def borrows_look(self) -> bool:
        """With a table to chart, the picture is a style to take, not a figure to match."""
        wanted = self.has_table if self.only_look is None else self.only_look
        return wanted and self.target is not None and not self.target.mesh

    @property
    def own_python(self) -> Path | None:
        """That of the project's own environment, while its user has not agreed to run it."""
        folder = self.project.folder if self.project and not self.python else None
        is_usable = folder and isinstance(self.toolchain_to_view, RunsPython)
        return interpreters.environment_in(Path(folder)) if folder and is_usable else None

    @property
    def toolchain_to_view(self) -> Toolchain:
        """Its toolchain, or where that is missing a stand-in that runs nothing."""
        return get_or_stand_in(self.toolchain, draws=bool(self.target or self.abilities.traces))

    @property
    def title(self) -> str:
        first_line = self.prompt.partition("\n")[0][:120]
        first_line = first_line or (self.origin.name if self.origin and not self.target else "")
        return first_line or (self.target.title if self.target else f"A {self.toolchain} program")


def prepare(task: Task, blobs: Blobs, limits: Limits, default: str) -> tuple[Brief, Toolchain]:
    """Read and check every file. `default` is the toolchain when nothing else decides."""
    prompt = read_prompt(task.prompt)
    if not (prompt or task.target or task.code or task.tests):
        raise InputError("Give a picture to match, or say in a sentence what to make.")
    if task.code and is_mesh(_name(task.code)):
        raise InputError(f"{PurePath(_name(task.code)).name} is a mesh. Give it as the target.")
    if task.figure is not None and task.figure < 1:
        raise InputError("Figures are counted from 1.")
    code = _load_program(task.code, limits) if task.code else None
    toolchain = _choose_toolchain(task, code, default)
    if not task.python:
        toolchain.prepare()

    wants_shapes = not code and Abilities.of(toolchain).runs_svg
    target, notes = store_target(task, blobs, limits, wants_shapes) if task.target else (None, ())
    if target and target.series:
        toolchain = _choose_toolchain(task, code, FOR_CHARTS)
    python, abilities, unavailable = with_python(toolchain, task.python)
    sources = [task.data] if isinstance(task.data, File | str | os.PathLike) else task.data or ()
    given = [astuple(load(each, limits, "data")) for each in sources if each]
    data, files = lay_out(given, text_of(code) if code else "", toolchain, limits)
    tests = _tests(load(task.tests, limits, "program"), toolchain, files) if task.tests else None
    read = _values_read(open_chart(blobs, target), toolchain)
    # Tables make the target a style, unless they are its own values from an earlier run.
    is_own = bool(data) and all(each.name in read for each in data)
    only_look = False if is_own and task.only_look is None else task.only_look
    if not (bool(data) if only_look is None else only_look):
        files = {k: v for k, v in read.items() if not code or k in text_of(code)} | files
    project, missed = _project(task, code, toolchain, blobs, limits)
    notes += (*(note for each in data for note in each.notes), *missed)
    brief = Brief(
        prompt=prompt,
        toolchain=toolchain.name,
        abilities=abilities,
        target=target,
        code=text_of(code) if code else None,
        data=data[0] if data else None,
        more_data=tuple(data[1:]),
        tests=tests,
        inputs={name: blobs.put(content) for name, content in files.items()},
        project=project,
        origin=_origin(code, project, blobs) if code else None,
        neighbours=() if project else _neighbours(task, code, files),
        python=python,
        figure=task.figure,
        notes=notes + unavailable,
        only_look=only_look,
    )
    return brief, toolchain


def with_python(
    toolchain: Toolchain, name: str | os.PathLike[str] | None
) -> tuple[str | None, Abilities, tuple[str, ...]]:
    """The interpreter's path, what works with it, and a note that says so."""
    abilities = Abilities.of(toolchain)
    if not name:
        return None, abilities, ()
    if not isinstance(toolchain, RunsPython):
        raise InputError(f"--python is for charts and Python code, not for {toolchain.name}.")
    support = toolchain.support(python := interpreters.at(os.fspath(name)))
    if not support.traces:
        abilities = abilities.model_copy(update={"traces": False, "fits": None})
    return python.path, abilities, (support.note,)


def _load_program(source: Source, limits: Limits) -> File:
    """A notebook's outputs do not count towards the size of a program."""
    file = load(source, limits, "data" if notebooks.is_named(_name(source)) else "program")
    limits.check_size(file.name, len(text_of(file).encode(errors="replace")), "program")
    return file


def _project(
    task: Task, code: File | None, toolchain: Toolchain, blobs: Blobs, limits: Limits
) -> tuple[Project | None, tuple[str, ...]]:
    """A program from elsewhere, or one that is yet to be written, lies at the project's top."""
    if not (given := task.project):
        return None, ()
    text, script = text_of(code) if code else "", f"program{toolchain.suffix}"
    if isinstance(given, str | os.PathLike) and Path(given).is_dir():
        given = Folder(Path(given).resolve())
    if isinstance(given, Folder):
        place = given.place_of(Path(task.code)) if isinstance(task.code, str | os.PathLike) else ""
        return projects.in_folder(
            given, place if place and is_plain(place) else script, text, limits
        )
    if not isinstance(given, Upload):
        if not _name(given).lower().endswith(".zip"):
            raise InputError(f"The project {_name(given)} is not a folder or a zip.")
        file = load(given, limits, "project")
        given = Upload.of_zip(file.name, file.content, limits)
    if code:
        same = (name for name, content in given.files.items() if content == code.content)
        script = code.name if code.name in given.files else next(same, script)
    return projects.uploaded(given, script, text, blobs)


def _origin(code: File, project: Project | None, blobs: Blobs) -> Origin | None:
    name = PurePath(code.name).name
    if project and PurePath(project.script).name == name:
        name = projects.name_of_script(project)
    return Origin(name=name, content=blobs.put(code.content)) if is_plain(name) else None


def _neighbours(task: Task, code: File | None, given: Collection[str]) -> tuple[str, ...]:
    if not (code and isinstance(task.code, str | os.PathLike)):
        return ()
    named = projects.neighbours(Path(task.code), text_of(code))
    return tuple(name for name in named if name not in given)


def _values_read(chart: Chart | None, toolchain: Toolchain) -> dict[str, bytes]:
    tables = tables_of(chart) if chart and toolchain.takes_data else {}
    return {name: table.csv() for name, (_, table) in tables.items()}


def read_prompt(text: str) -> str:
    if len(text) > LONGEST_PROMPT:
        raise InputError(f"The prompt is over the limit of {LONGEST_PROMPT:,} characters.")
    return valid(text.strip().replace("\r\n", "\n"))


def _choose_toolchain(task: Task, code: File | None, default: str) -> Toolchain:
    chosen = task.toolchain or guess_toolchain(task, code) or default
    toolchain = toolchains.get(chosen) if isinstance(chosen, str) else chosen
    require(toolchain)
    if task.target and "png" not in toolchain.formats:
        raise InputError(f"The {toolchain.name} toolchain draws nothing, so it takes no target.")
    if _has_mesh_target(task) and "glb" not in toolchain.formats:
        raise InputError(
            f"The target is a 3D model, which {toolchain.name} programs do not make. "
            "Choose cadquery, openscad, cad-json, threejs or blender."
        )
    if task.data and not toolchain.takes_data:
        raise InputError(f"The {toolchain.name} toolchain takes no data file.")
    if task.tests and not toolchain.test_formats:
        raise InputError(f"The {toolchain.name} toolchain takes no tests file.")
    return toolchain


def guess_toolchain(task: Task, code: File | None) -> str | None:
    return guess_for_task(
        toolchains.guess(code.name, _with_helpers(task, code)) if code else None,
        _name(task.tests) if task.tests else None,
        "mesh" if _has_mesh_target(task) else "picture" if task.target else None,
    )


def _with_helpers(task: Task, code: File) -> str:
    """In a project, a script may draw through modules of its own."""
    texts = [text_of(code)]
    if task.project and isinstance(task.code, str | os.PathLike):
        folders, modules = Path(task.code).resolve().parents[:2], imported(tree_of(texts[0]))
        helpers = (folder / f"{name}.py" for folder in folders for name in modules)
        texts += [each.read_text("utf-8", "replace") for each in helpers if each.is_file()]
    return "\n".join(texts)


def _name(source: Source) -> str:
    return source.name if isinstance(source, File) else os.fspath(source)


def _has_mesh_target(task: Task) -> bool:
    return task.target is not None and is_mesh(_name(task.target))


def store_target(
    task: Task, blobs: Blobs, limits: Limits, with_shapes: bool = False
) -> tuple[Target, tuple[str, ...]]:
    assert task.target
    if is_mesh(_name(source := task.target)):
        file = load(source, limits, "data")
        shown = read_mesh(file.name, file.content, limits)
        mesh, portrait = store_mesh(blobs, shown)
        return Target(name=file.name, picture=portrait, mesh=mesh, facts=shown.facts), ()
    file = load(source, limits, "picture")
    part = part_of(file.name, file.content, limits, task.page, task.crop)
    loaded = read_target(file.name, file.content, limits, part)
    picture = store_picture(blobs, loaded.image, ground=loaded.ground)
    clear = loaded.image.getchannel("A").getextrema()[0] == 0
    fields: dict[str, Any] = {"transparent": clear, "shrunk_by": loaded.shrunk_by}
    notes = part.notes + loaded.notes
    if loaded.is_vector and not task.as_picture:
        chart, unread = vectors.described(file.name, file.content, part, limits)
        notes += unread
        if chart:
            panels = vectors.close_ups(file.name, file.content, part, chart, picture.width, limits)
            fields["chart"] = blobs.put(chart.model_dump_json(exclude_defaults=True).encode())
            fields["series"] = len(chart.series)
            fields["close_ups"] = tuple(store_preview(blobs, each) for each in panels)
        is_rebuilt = fields.get("series") and not task.toolchain
        if (
            with_shapes
            and not is_rebuilt
            and (svg := vectors.own_shapes(file.content, part, limits))
        ):
            fields["drawing"] = blobs.put(svg)
    return Target(name=file.name, part=part.label, picture=picture, **fields), notes


def _tests(file: File, toolchain: Toolchain, files: dict[str, bytes]) -> Tests:
    text = text_of(file)
    kind = format_of_tests(file.name, toolchain)
    kind.check(text)
    files[kind.path] = text.encode()
    excerpt = text if len(text) <= _TESTS_SHOWN else text[:_TESTS_SHOWN] + "\n…"
    return Tests(path=kind.path, excerpt=excerpt)


def format_of_tests(name: str, toolchain: Toolchain) -> TestFormat:
    for kind in toolchain.test_formats:
        if PurePath(name).suffix.lower() in kind.suffixes:
            return kind
    kinds = " or ".join(f"{each.name} ({each.suffixes[0]})" for each in toolchain.test_formats)
    raise InputError(f"{name}: tests for {toolchain.name} are {kinds}.")


def load(
    source: Source, limits: Limits, kind: Literal["picture", "program", "data", "project"]
) -> File:
    if isinstance(source, File):
        limits.check_size(source.name, len(source.content), kind)
        return source
    path = Path(source)
    try:
        limits.check_size(path.name, path.stat().st_size, kind)
        return File(valid(path.name), path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def text_of(file: File) -> str:
    """Of a notebook, its code as one script."""
    with must_be_utf8(file.name):
        text = file.content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    return valid(notebooks.script_of(file.name, text)) if notebooks.is_named(file.name) else text
