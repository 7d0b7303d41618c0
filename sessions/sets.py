"""What is done to all the figures of a set at once. None of it calls an agent."""

import io
import re
import threading
import zipfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from paircoder import File, acts
from paircoder.export import values
from paircoder.export.archive import figure_or_zip
from paircoder.export.files import Export
from paircoder.inputs import replacing
from paircoder.log.session import Session
from paircoder.log.state import Round
from paircoder.pointing import trace_of
from paircoder.records.styles import HouseStyle
from paircoder.runtime.queues import CORES
from paircoder.verify.verifier import Verifier
from sessions.library import FigureSet, Library
from sessions.runner import Runner
from toolchains import InputError, PairCoderError
from toolchains.matplotlib.styling.settings import as_mplstyle
from toolchains.palette import colours_in
from toolchains.paper import SIZES, Paper

T = TypeVar("T")

changing = threading.Lock()
"""Held while figures get a style or new data. Another change, or an export, waits for that."""


@dataclass(frozen=True)
class Figure:
    runner: Runner
    session: Session

    @property
    def title(self) -> str:
        return self.session.state.title

    @property
    def round(self) -> Round:
        if not (current := self.session.state.current):
            raise InputError("It has no figure yet.")
        return current

    @property
    def paper(self) -> Paper:
        style = self.session.state.brief.style
        return style.paper if style else SIZES["column"].paper

    @property
    def verifier(self) -> Verifier:
        state = self.session.state.as_of(self.round.number)
        return Verifier.of(state, self.runner.toolchain(self.session), self.session.store)

    @property
    def series(self) -> dict[str, str]:
        """The colour of each."""
        current = self.session.state.current
        trace = trace_of(current.evidence, self.session.store) if current else None
        return {name: it.colour for it in colours_in(trace) for name in it.series} if trace else {}

    def restyle(self, style: HouseStyle, series: dict[str, str]) -> None:
        figure = acts.StyledRound.of(self.session, self.runner.toolchain(self.session))
        acts.restyle(self.session, figure, style, series)
        self.runner.wake(self.session.id)

    def holds(self, style: HouseStyle) -> bool:
        """In this or an earlier version."""
        own = self.session.state.brief.style
        return own is not None and own.id == style.id


def figures_of(runner: Runner, sessions: Iterable[str]) -> list[Figure]:
    """Without those that have been deleted."""
    return [Figure(runner, runner.open(each)) for each in sessions if runner.store.has(each)]


def restyle(
    figures: Sequence[Figure], style: HouseStyle, beside: Sequence[Figure] = ()
) -> list[str]:
    """Says which could not be changed, and why. A series gets the colour that it has `beside`."""
    series = {
        name: it
        for each in (*figures, *beside)
        if each.holds(style)
        for name, it in each.series.items()
    }
    # Those that are new to the style take turns, since each may settle a series' colour.
    workers = CORES if all(each.holds(style) for each in figures) else 1
    return _each(figures, lambda figure: figure.restyle(style, series), workers)[1]


def tables(figures: Sequence[Figure]) -> list[str]:
    names = (name for each in figures for name in replacing.replaceable(each.session.state.brief))
    return [name for name in dict.fromkeys(names) if name.lower().endswith(replacing.TABLES)]


def readers(figures: Sequence[Figure], name: str) -> dict[str, str]:
    """By session: its own name for the file that one of this name would replace."""
    briefs = {each.session.id: each.session.state.brief for each in figures}
    own = {
        key: name if name in replacing.replaceable(brief) else replacing.namesake(brief, name)
        for key, brief in briefs.items()
    }
    return {key: it for key, it in own.items() if it}


def replace_data(figures: Sequence[Figure], file: File, name: str) -> list[str]:
    """In each figure that has a file of this name. Says which could not take it, and why."""
    names = readers(figures, name)
    figures = [each for each in figures if each.session.id in names]
    held = {replacing.stored(it.session.state.brief, names[it.session.id]) for it in figures}
    if len(held) > 1:
        raise InputError(
            f"The figures have different files named {name}, so none was replaced. "
            "Open each figure that the new file is for, and drop it there."
        )

    def attach(figure: Figure) -> None:
        acts.attach(figure.session, file, replacing=names[figure.session.id])
        figure.runner.wake(figure.session.id)

    return _each(figures, attach)[1]


def archive(runner: Runner, chosen: FigureSet, file_format: str) -> Export:
    """A file of each figure. For `zip`, a folder with all that the figure's own zip holds."""

    def exported(figure: Figure) -> Export:
        own = figure.session.state.brief.style
        if style and own and figure.holds(style) and not own.is_like(style):
            raise InputError("It is in an earlier version of the style. Press Apply style.")
        verifier = figure.verifier
        caveat = values.caveat(verifier.brief, figure.round, verifier.blobs)
        made = figure_or_zip(verifier, figure.round.program, file_format, figure.paper, caveat)
        return Export(made.content, (*made.warnings, *filter(None, [caveat])))

    with changing:
        style = Library(runner.store).styles.find(chosen.style)
        figures = figures_of(runner, chosen.sessions)
    made, faults = _each(figures, exported)
    if faults or not figures:
        raise InputError(" ".join(["Nothing was exported.", *(faults or ["The set is empty."])]))
    file, warnings = io.BytesIO(), []
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as whole:
        for number, (figure, export) in enumerate(zip(figures, made, strict=True), 1):
            name = f"figure-{number}-{slug(figure.title)}"
            if file_format == "zip":
                inner = zipfile.ZipFile(io.BytesIO(export.content))
                for path in inner.namelist():
                    whole.writestr(f"{name}/{path}", inner.read(path))
            else:
                whole.writestr(f"{name}.{file_format}", export.content)
            warnings += [f"Figure {number}: {each}" for each in export.warnings]
        if style:
            whole.writestr(f"{slug(style.name)}.mplstyle", as_mplstyle(style))
    return Export(file.getvalue(), tuple(warnings))


def slug(title: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"\.\w{2,5}$", "", title).lower())
    return "-".join(words[:5])[:60] or "figure"


def _each(
    figures: Sequence[Figure], work: Callable[[Figure], T], workers: int = CORES
) -> tuple[list[T], list[str]]:
    """One figure's failure does not stop the others."""
    with ThreadPoolExecutor(workers) as pool:
        jobs = [pool.submit(work, each) for each in figures]
    made, faults = [], []
    for figure, job in zip(figures, jobs, strict=True):
        try:
            made.append(job.result())
        except PairCoderError as error:
            faults.append(f"{figure.title}: {error}")
    return made, faults
