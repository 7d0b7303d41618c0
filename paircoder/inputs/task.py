"""What a user asks for: a `Task` as they give it, and a `Brief` as it is checked and stored."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path, PurePath
from typing import Any, Self

from pydantic import Field

import toolchains
from paircoder.inputs import projects
from paircoder.inputs.datafiles import Data, lay_out
from paircoder.inputs.files import File, Source, load, name_of, text_of
from paircoder.inputs.projects.folders import Folder
from paircoder.inputs.projects.uploads import Upload
from paircoder.inputs.storing import Keep, Target, open_chart, store_target
from paircoder.inputs.styles import read_font, read_style
from paircoder.records.blobs import Blob, Blobs
from paircoder.records.meshes import is_mesh
from paircoder.records.projects import Origin, Project, is_plain
from paircoder.records.styles import Font, HouseStyle
from toolchains import InputError, Limits, TestFormat, Toolchain, interpreters, notebooks
from toolchains.abilities import Abilities
from toolchains.boxes import Box
from toolchains.chart import Chart
from toolchains.chart_table import tables_of
from toolchains.guessing import guess_for_task
from toolchains.installing import require
from toolchains.interpreters import RunsPython
from toolchains.record import Record
from toolchains.style import Styleable
from toolchains.text import valid
from toolchains.unavailable import get_or_stand_in

FOR_CHARTS = "matplotlib"
# "Give me three takes on…" names no figure.
_AFTER_TAKES = re.compile(
    r"(?i)(?:(?:give|show) me )?(?:\d|two|three|four|five|six|some) takes(?::| on| of) (.)(.*)"
)
LONGEST_PROMPT = 100_000
_TESTS_SHOWN = 8000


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
    zoomable: bool = False
    """Also keep a large picture of a PDF or SVG target, for the page to zoom into."""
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
    fonts: Sequence[Source] = ()
    """Files that the program may set its text in."""
    style: HouseStyle | Source | None = None
    """A house style whose fonts are in the store, an `.mplstyle`, or a picture of a chart."""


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
    style: HouseStyle | None = None
    more_fonts: tuple[Font, ...] = ()
    """Those that were given without a style, and those of earlier styles for earlier rounds."""

    @property
    def fonts(self) -> dict[str, Font]:
        """By the names of their files."""
        own = self.style.fonts if self.style else ()
        return {each.file: each for each in (*self.more_fonts, *own)}

    def in_style(self, style: HouseStyle | None) -> Self:
        return self.model_copy(update={"style": style, "more_fonts": (*self.fonts.values(),)})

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
        if subject := _AFTER_TAKES.match(first_line):
            first_line = subject[1].upper() + subject[2]
        first_line = first_line or (self.origin.name if self.origin and not self.target else "")
        return first_line or (self.target.title if self.target else f"A {self.toolchain} program")


def prepare(task: Task, blobs: Blobs, limits: Limits, default: str) -> tuple[Brief, Toolchain]:
    """Read and check every file. `default` is the toolchain when nothing else decides."""
    prompt = read_prompt(task.prompt)
    if not (prompt or task.target or task.code or task.tests):
        raise InputError("Give a picture to match, or say in a sentence what to make.")
    if task.code and is_mesh(name_of(task.code)):
        raise InputError(f"{PurePath(name_of(task.code)).name} is a mesh. Give it as the target.")
    if task.figure is not None and task.figure < 1:
        raise InputError("Figures are counted from 1.")
    code = _load_program(task.code, limits) if task.code else None
    toolchain = _choose_toolchain(task, code, default)
    if not task.python:
        toolchain.prepare()

    target, notes = (
        store_target(
            task.target,
            blobs,
            limits,
            task.page,
            task.crop,
            _to_keep(task, toolchain),
            task.zoomable,
        )
        if task.target
        else (None, ())
    )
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
    project, missed = (
        projects.find(task.project, code, _path_of(task.code), toolchain.suffix, blobs, limits)
        if task.project
        else (None, ())
    )
    style, left_out = _style(task.style, toolchain, limits)
    notes += (*(note for each in data for note in each.notes), *missed, *left_out)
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
        style=style,
        more_fonts=tuple(face for each in task.fonts for face in read_font(each, blobs, limits)),
    )
    return brief, toolchain


def _style(
    given: HouseStyle | Source | None, toolchain: Toolchain, limits: Limits
) -> tuple[HouseStyle | None, tuple[str, ...]]:
    if given and not isinstance(toolchain, Styleable):
        return None, (f"The house style is left out: {toolchain.name} programs take none.",)
    return (given, ()) if isinstance(given, HouseStyle | None) else read_style(given, limits)


def _to_keep(task: Task, toolchain: Toolchain) -> Keep:
    if task.as_picture:
        return "pixels"
    if task.code or not Abilities.of(toolchain).runs_svg:
        return "values"
    return "values and shapes" if task.toolchain else "values or shapes"


def _path_of(source: Source | None) -> Path | None:
    return Path(source) if isinstance(source, str | os.PathLike) else None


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
    file = load(source, limits, "data" if notebooks.is_named(name_of(source)) else "program")
    limits.check_size(file.name, len(text_of(file).encode(errors="replace")), "program")
    return file


def _origin(code: File, project: Project | None, blobs: Blobs) -> Origin | None:
    name = PurePath(code.name).name
    if project and PurePath(project.script).name == name:
        name = projects.name_of_script(project)
    return Origin(name=name, content=blobs.put(code.content)) if is_plain(name) else None


def _neighbours(task: Task, code: File | None, given: Collection[str]) -> tuple[str, ...]:
    named = (
        projects.neighbours(path, text_of(code)) if code and (path := _path_of(task.code)) else ()
    )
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
    text = text_of(code) if code else ""
    if task.project and (path := _path_of(task.code)):  # it may draw through modules of its own
        text = "\n".join([text, *projects.helpers(path, text)])
    return guess_for_task(
        toolchains.guess(code.name, text) if code else None,
        name_of(task.tests) if task.tests else None,
        "mesh" if _has_mesh_target(task) else "picture" if task.target else None,
    )


def _has_mesh_target(task: Task) -> bool:
    return task.target is not None and is_mesh(name_of(task.target))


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
