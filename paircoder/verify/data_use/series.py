"""Which series of a chart do not come from its table. A reference line is none of them."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from paircoder.figures.finding import Finding
from toolchains.syntax import tree_of
from toolchains.trace import Element, Series, Trace

Columns = Mapping[str, Sequence[float]]

_WIDEST_TYPED_ROW = 4
_SHOWN = 3


@dataclass(frozen=True)
class Suspect:
    """A series that may not follow the table."""

    series: Series
    element: Element
    is_typed: bool
    column: str | None
    """The one whose name or values it has. Then it has no other reason to be there."""

    def stays_in(self, other: Trace) -> bool:
        """Counts of a histogram may stay by chance while its bins move. Typed values do not."""
        return any(
            _same(self.series.values, each.values)
            and (self.is_typed or _same(self.series.places, each.places))
            for each in other.series
            if other.elements[each.element].line == self.element.line
        )

    def sentence(self, columns: Columns) -> str:
        why = "are typed into the program" if self.is_typed else "stay when the table's change"
        text = f"The values of the {self.series.name} do not follow the table: they {why}"
        if self.column and not _same(self.series.values, columns[self.column]):
            drawn, true = _first(self.series.values), _first(columns[self.column])
            return f'{text}. They are {drawn}, and the column "{self.column}" has {true}'
        return text


def suspects(trace: Trace, program: str, columns: Columns) -> Iterator[Suspect]:
    """Every series but those that only guide the eye."""
    numbers = _numbers_in(program)
    for series in trace.series:
        element = trace.elements[series.element]
        if len(series.values) < 2 or _is_level(series.values) or _is_bracket(series, element):
            continue
        is_typed = _is_among(series.values, numbers)
        named = [name for name in columns if _plain(name) == _plain(series.label) != ""]
        if series.heights and not is_typed:  # only the order of some texts
            continue
        if named or not _is_guide(series, element, is_typed):
            copied = [name for name, cells in columns.items() if _same(series.values, cells)]
            yield Suspect(series, element, is_typed, next(iter(named + copied), None))


def finding_about(element: Element, text: str, trace: Trace) -> Finding:
    """It boxes all that the element's call drew in its panel."""
    drawn = (e.box for e in trace.elements if (e.call, e.parent) == (element.call, element.parent))
    height, width = trace.owner_map.shape
    corners = np.clip(list(drawn), 0, (width, height) * 2).round().astype(int)
    box = (*corners[:, :2].min(axis=0).tolist(), *corners[:, 2:].max(axis=0).tolist())
    return Finding(
        kind="data", text=text, box=box, render_box=box, line=element.line, element=element.name
    )


def _is_level(values: Sequence[float]) -> bool:
    return _same(values, [values[0]] * len(values))


def _is_bracket(series: Series, element: Element) -> bool:
    """Or a box, or an upright line: no part of it slants."""
    if element.kind != "line" or not series.places:
        return False
    return not (np.diff(series.values) * np.diff(series.places)).any()


def _is_guide(series: Series, element: Element, is_typed: bool) -> bool:
    """A straight line, or the smooth curve of a formula, such as `doubles every 3 days`."""
    if element.kind == "bar" or element.role == "slice":
        return False
    values = np.array(series.values)
    steps = np.diff(series.places) if series.places else 1
    with np.errstate(all="ignore"):
        slopes = np.diff(values) / steps
    if np.allclose(slopes, slopes[0], rtol=1e-6, atol=0):
        return True
    bends = np.diff(values, 2)
    turns = np.diff(np.sign(bends[np.abs(bends) > 1e-9 * np.ptp(values)]))
    return not is_typed and len(values) > 4 and 6 * int(np.count_nonzero(turns)) < len(values)


def _numbers_in(program: str) -> list[float]:
    """Without their signs, in the order in which they are written."""
    nodes = (each for each in ast.walk(tree_of(program)) if isinstance(each, ast.Constant))
    found = sorted(nodes, key=lambda each: (each.lineno, each.col_offset))
    numbers = (each.value for each in found if isinstance(each.value, int | float))
    return [float(each) for each in numbers if each < 1e300]


def _is_among(values: Sequence[float], numbers: list[float]) -> bool:
    """As a list, or as one column of typed rows."""
    wanted = list(map(abs, values))
    return any(
        numbers[start : start + step * len(wanted) : step] == wanted
        for start, number in enumerate(numbers)
        if number == wanted[0]
        for step in range(1, _WIDEST_TYPED_ROW + 1)
    )


def _same(one: Sequence[float], other: Sequence[float]) -> bool:
    return len(one) == len(other) and bool(np.allclose(one, other, rtol=1e-9, atol=0))


def _plain(name: str) -> str:
    """`Net costs (€)` names the column `net_costs`."""
    return re.sub(r"[(\[].*|[\W_]", "", name).casefold()


def _first(values: Sequence[float]) -> str:
    return ", ".join(f"{each:.10g}" for each in values[:_SHOWN]) + "…" * (len(values) > _SHOWN)
