"""The table beside the target, with its points laid over the picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.responses import HTMLResponse

from paircoder.export.values import Values, values_of
from toolchains.chart import Panel, Point
from toolchains.chart_table import Cell, Table, written
from ui.page.access import Watched
from ui.page.markup import render
from ui.page.workspace.files import attachment
from ui.page.workspace.queueing import IN_TURN

router = APIRouter(prefix="/sessions/{session_id}/values")

_MOST_CELLS = 6000


@dataclass(frozen=True)
class Dot:
    place: Point
    colour: str
    cell: str


@dataclass(frozen=True)
class Sheet:
    """As much of one table as a page can show."""

    file: str
    title: str
    table: Table
    rows: list[tuple[str, ...]]
    colours: dict[int, str]
    """Of the series in each column that has one of its own."""
    estimated: set[str]
    """The names of the series that are not exact."""
    dots: list[Dot]


def _values(session: Watched, round: int | None = None) -> Values:
    shown = session.state.round(round) if round else None
    if not (values := values_of(session.state.brief, shown, session.store)):
        raise HTTPException(404, "No values were read from this target.")
    return values


Found = Annotated[Values, Depends(_values)]


@router.get("", response_class=HTMLResponse, dependencies=IN_TURN)
def show(session: Watched, session_id: str, values: Found, round: int | None = None) -> str:
    tables = values.tables
    sheets = [
        _sheet(number, name, *each, _MOST_CELLS // len(tables))
        for number, (name, each) in enumerate(tables.items())
    ]
    shown = {"session": session_id, "target": session.state.brief.target, "round": round}
    return render("workspace/values", values=values, sheets=sheets, **shown)


@router.get("/{name}", dependencies=IN_TURN)
def download(values: Found, name: str) -> Response:
    if not (found := values.tables.get(name)):
        raise HTTPException(404, "This session has no such table.")
    return attachment(found[1].csv())


def _sheet(number: int, name: str, panel: Panel, table: Table, most: int) -> Sheet:
    shown = table.rows[: max(1, most // len(table.headings))]
    rows = list(zip(*map(_aligned, zip(*shown, strict=True)), strict=True))
    colours, dots = {}, []
    left, top, right, bottom = panel.box
    for member in table.members:
        series, column = member.series, table.headings.index(member.headings["y"])
        colour = series.style.colour or "#000000"
        if not (table.is_long or series.colours):
            colours[column] = colour
        dots += [
            Dot((x, y), colour, f"{number} {row} {column}")
            for (x, y), row in zip(series.points, member.rows, strict=False)
            if left - 1 <= x <= right + 1 and top - 1 <= y <= bottom + 1
        ]
    estimated = {each.name for each in table.members if not each.series.exact}
    thinned = dots[:: 1 + len(dots) // most]
    return Sheet(name, panel.title, table, rows, colours, estimated, thinned)


def _aligned(column: Sequence[Cell]) -> list[str]:
    """Padded with blanks as wide as digits, so that the decimal points stand in line."""
    texts = [written(each) for each in column]
    if any(isinstance(each, str) for each in column):
        return texts
    decimals = [len(each.partition(".")[2]) for each in texts]
    most = max(decimals)
    return [
        text + "\N{PUNCTUATION SPACE}" * (most and not own) + "\N{FIGURE SPACE}" * (most - own)
        for text, own in zip(texts, decimals, strict=True)
    ]
