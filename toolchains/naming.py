"""What a person would call each element. Names are made here from its fields, and never read."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from toolchains.boxes import Box, union
from toolchains.text import nth, quoted
from toolchains.trace import ERROR_BARS, Element, Role

# `{axis}`, `{side}`, `{minor}` and `{figure}` are words or nothing. `{label}` is always quoted.
_NOUNS: dict[Role, str] = {
    "subfigure": "subfigure background",
    "title": "{figure} {side} title",
    "axis label": "{figure} {axis} label",
    "tick label": "{axis} tick {label}",
    "tick marks": "{minor} {axis} tick marks",
    "offset": "{axis} offset",
    "pane": "{axis} pane",
    "grid": "{minor} grid",
    "legend entry": "legend entry {label}",
    "legend key": "legend key {label}",
    "rest": "all the rest",
}
_GROUPS: dict[Role, str] = {
    "": "texts",
    "axis label": "{axis} labels",
    "tick label": "{axis} tick labels",
    "offset": "{axis} offsets",
    "legend entry": "legend entries",
}
_SETS = {"markers", "lines", "arrows", "shapes", "contours", "stems", *ERROR_BARS}
_UNLABELLED_SETS = {"outliers", "lines of the means", "lines of the medians"}
_UNLABELLED = {"slice", "shadow", "box", "median", "mean", "whisker", "whisker cap", "violin"}
_FURNITURE = {"title", "axis label", "tick label", "tick marks", "offset", "pane", "grid", "spine"}
_POLAR = {"x": "angle", "y": "radius"}
_ROWS = {1: [""], 2: ["top", "bottom"], 3: ["top", "middle", "bottom"]}
_COLUMNS = {1: [""], 2: ["left", "right"], 3: ["left", "middle", "right"]}
_SPANNING = 0.95  # of all panels' width or height


class Name(NamedTuple):
    words: str
    plural: bool = False

    @classmethod
    def of(cls, element: Element) -> "Name":
        return cls(element.name, element.plural)


class Names:
    """Of one trace's elements. Where an element lies is part of its name."""

    def __init__(self, elements: Sequence[Element]) -> None:
        self._elements = elements
        main = [at for at, each in enumerate(elements) if each.role == "panel"]
        self._sole = main[0] if len(main) == 1 else None
        positions = _positions([elements[at].box for at in main])
        self._numbered = () if positions else main
        numbers = [f"panel {number}" for number in range(1, len(main) + 1)]
        self._axes = dict(zip(main, positions or numbers, strict=True))
        others = {at: e for at, e in enumerate(elements) if e.kind == "axes" and e.role != "panel"}
        names = [Name(each.role + self._in_panel(each.parent)) for each in others.values()]
        self._axes |= zip(others, (each.words for each in _told_apart(names)), strict=True)

    def all(self) -> list[Name]:
        """Each is unique."""
        names = [
            Name(self._axes[at], at == self._sole or each.role == "twin axes")
            if each.kind == "axes"
            else Name(self._noun(each) + self.place(each), _is_plural(each))
            for at, each in enumerate(self._elements)
        ]
        return _told_apart(names, [_is_set(each) for each in self._elements])

    def without_text(self, text: Element) -> str:
        """`x tick in the left panel`, for a sentence that goes on to quote it."""
        return self._noun(text, quotes=False) + self.place(text)

    def of_axes(self, axes: int) -> str:
        """` of the left panel`, or nothing where there is only one."""
        return "" if axes == self._sole else f" of {self._the(axes)}"

    def place(self, element: Element) -> str:
        """` in the left panel`, ` of the twin axes`, or ` in 'roof'` for a group of an SVG."""
        if element.parent is None:
            return ""
        parent = self._elements[element.parent]
        if parent.kind == "group":
            if element.label or element.kind == "text":
                return ""
            return f" in {quoted(parent.label)}" if parent.label else self.place(parent)
        if parent.kind == "legend":
            return self.place(parent)
        if parent.role == "panel":
            return self._in_panel(element.parent)
        if parent.role == "twin axes" and element.role not in _FURNITURE:
            return self._in_panel(parent.parent)  # twins share the room in which they plot
        return f" {'in' if parent.role == 'inset' else 'of'} {self._the(element.parent)}"

    def _in_panel(self, axes: int | None) -> str:
        if axes is None or axes == self._sole or self._elements[axes].role != "panel":
            return ""
        return f" in {self._the(axes)}"

    def _the(self, axes: int) -> str:
        return self._axes[axes] if axes in self._numbered else f"the {self._axes[axes]}"

    def _noun(self, element: Element, quotes: bool = True) -> str:
        is_polar = element.parent and self._elements[element.parent].projection == "polar"
        return noun(element, bool(is_polar), quotes)


def noun(element: Element, is_polar: bool = False, quotes: bool = True) -> str:
    """Its name, without its place and without what tells it from others of that name."""
    label = quoted(element.label) if quotes else ""
    axis = _POLAR.get(element.axis or "") if is_polar else element.axis
    match element.role:
        case role if role in _NOUNS:
            words = _NOUNS[role].format(
                axis=axis,
                side=element.side or "",
                minor="minor" * element.minor,
                figure="figure" * (element.parent is None),
                label=label,
            )
            return " ".join(words.split())
        case "spine" if element.side:
            return f"{element.side} spine"
        case "spine":
            return f"{axis} axis" if axis else "outline"
        case "crowd":
            kind = "text" if element.kind == "group" else element.kind
            return f"remaining {kind.removesuffix('s')}s"
        case "text box" | "arrow":
            own = "box" if element.role == "text box" else "arrow"
            return f"{own} of text {label}" if element.label else own
        case "bar":
            own = "bar" if element.index is None else f"{nth(element.index)} bar"
            return own + of_series(element)
        case "" | "table cell" if element.kind == "text":
            return f"text {label}".strip()
        case "table cell" if element.cell:
            return f"cell in row {element.cell[0] + 1}, column {element.cell[1] + 1}"
    own = element.shape or element.role or element.kind
    if own in _SETS or own == "baseline":
        return own + of_series(element)
    is_labelled = element.label and own not in _UNLABELLED | _UNLABELLED_SETS
    return f"{own} {label}" if is_labelled else own


def of_series(element: Element) -> str:
    """` of 'sales'`, ` of the second series`, or nothing."""
    if element.label:
        return f" of {quoted(element.label)}"
    return "" if element.series is None else f" of the {nth(element.series)} series"


def series_name(first: Element, labelled: bool) -> str:
    """`bars of 'sales'`, given the first of them."""
    if first.role in ("bar", "slice"):
        return f"{first.role}s" + of_series(first) * (labelled and first.role == "bar")
    return noun(first if labelled else first.model_copy(update={"label": ""}))


def texts_like(text: Element) -> str:
    """`x tick labels`, `titles`"""
    return _GROUPS.get(text.role, f"{text.role}s").format(axis=text.axis)


def _is_set(element: Element) -> bool:
    return (element.shape or element.role) in _SETS | _UNLABELLED_SETS


def _is_plural(element: Element) -> bool:
    return _is_set(element) or element.role in ("tick marks", "crowd")


def _told_apart(names: Sequence[Name], are_sets: Sequence[bool] = ()) -> list[Name]:
    """Those that occur more than once are counted off: `first circle`, `second set of markers`."""
    totals, seen = Counter(each.words for each in names), Counter[str]()
    if len(totals) == len(names):
        return list(names)
    counted = []
    for (words, plural), is_set in zip(names, are_sets or [False] * len(names), strict=True):
        if totals[words] == 1:
            counted.append(Name(words, plural))
        else:
            ordinal = nth(seen[words]) + " set of" * is_set
            counted.append(Name(f"{ordinal} {words}", plural and not is_set))
        seen[words] += 1
    return _told_apart(counted)


def _positions(panels: list[Box]) -> list[str]:
    """`top left panel` and so on, or none where the panels are too many for that."""
    if len(panels) < 2:
        return ["axes"] * len(panels)
    rows, columns = _lanes([box[1::2] for box in panels]), _lanes([box[::2] for box in panels])
    cells = list(zip(rows, columns, strict=True))
    height, width = len(set(rows)), len(set(columns))
    if len(set(cells)) < len(cells) or max(height, width) > 3 or height * width > 6:
        return []
    whole = union(panels)

    def name(box: Box, row: int, column: int) -> str:
        spans = [box[at + 2] - box[at] >= _SPANNING * (whole[at + 2] - whole[at]) for at in (0, 1)]
        down = "" if spans[1] else _ROWS[height][row]
        across = "" if spans[0] else _COLUMNS[width][column]
        return f"{down} {across}".strip() or "main"

    return [f"{name(box, *cell)} panel" for box, cell in zip(panels, cells, strict=True)]


def _lanes(spans: list[tuple[float, float]]) -> list[int]:
    """The row or column of each span. Those that overlap by half share one."""
    ends: list[float] = []
    lanes = {}
    for start, end in sorted(spans):
        if not ends or (start + end) / 2 > ends[-1]:
            ends.append(end)
        lanes[start, end] = len(ends) - 1
    return [lanes[span] for span in spans]
