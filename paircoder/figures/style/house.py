"""A figure's style in a house style's terms: to make one from it, and to find where it departs."""

import statistics
from collections.abc import Iterator
from typing import Any

from PIL import Image

from paircoder.figures.checks.figure import CheckedFigure
from paircoder.figures.finding import Finding
from paircoder.figures.sentences import Facts, Issue
from paircoder.figures.style.differences import ChartStyle
from paircoder.figures.style.palette import chosen
from toolchains.grouping import grouped
from toolchains.naming import Name
from toolchains.palette import colours_in, families_of, is_grey, is_made_from
from toolchains.print_layout.sheet import MM_IN_AN_INCH
from toolchains.style import MOST_COLOURS, SIDES, Grid, Style, grid_in, lone_titles, type_pt_in
from toolchains.trace import Element, Trace

Fields = dict[str, Any]
"""Those of a `Style` that could be told."""

_GRIDS: dict[str, Grid] = {"": "none", "y": "horizontal", "x": "vertical", "xy": "both"}
_AXES = {grid: [*axes] for axes, grid in _GRIDS.items()}
_WORDS = {"normal": "regular", "center": "centred", "left": "on the left", "right": "on the right"}
_MOST_STRAYS = 4
_LARGEST_IN_PRINT_PT = 9


def of_picture(picture: Image.Image) -> Fields:
    """Colours, grid and frame. A picture does not say how large it is, or name its font."""
    seen = ChartStyle(picture)
    ground = seen.backgrounds.behind_marks
    across, down = seen.lines
    found = {
        "palette": [{"colour": str(it.shade)} for it in chosen(seen.palette, ground)[:10]],
        "ink": str(seen.ink[0]) if seen.ink else "#000000" if ground.lab[0] > 50 else "#ffffff",
        "page": str(seen.backgrounds.page),
        "plot": str(ground),
        "grid": _GRIDS["x" * bool(down.has_grid) + "y" * bool(across.has_grid)],
        "grid_colour": str(across.grid_shade or down.grid_shade or ""),
    }
    frame = [side for side in SIDES if seen.sides[side].is_drawn]
    return {name: it for name, it in found.items() if it} | {"frame": frame}


def of_trace(trace: Trace) -> Fields:
    """Sizes are taken only from a figure that was made for print."""
    palette = [
        {"colour": leader.colour, "name": "".join(leader.series[:1])}
        for leader, *_ in families_of(colours_in(trace))[:MOST_COLOURS]
    ]
    texts = [each for each in trace.elements if each.kind == "text"]
    found = {
        "palette": palette,
        "font": _commonest([each.font for each in texts]),
        "ink": _commonest([each.fill for each in texts]),
        "page": _commonest([each.fill for each in trace.elements if each.kind == "background"]),
        "plot": _commonest([each.fill for each in trace.elements if each.role == "panel"]),
        "grid_colour": _commonest([each.stroke for each in trace.elements if each.kind == "grid"]),
    }
    if trace.inches and 0 < (type_pt := type_pt_in(trace) or 0) <= _LARGEST_IN_PRINT_PT:
        found |= {"type_pt": type_pt, "widths_mm": [round(trace.inches[0] * MM_IN_AN_INCH)]}
    for title in lone_titles(trace)[:1]:
        found |= dict(zip(("title_weight", "title_place"), _title(title), strict=True))
    found = {name: it for name, it in found.items() if it}
    for index, parts in [*_panels(trace).items()][:1]:
        seen = [each for each in parts if each.stroke not in (found.get("page"), found.get("plot"))]
        found |= {"grid": grid_in(trace, _grid(parts), index), "frame": _frame(seen)}
    return found


def departures(
    render: Image.Image, trace: Trace, style: Style, *, in_print: bool = False
) -> tuple[Finding, ...]:
    """In print, the paper decides the width and the type size."""
    figure = CheckedFigure(render, trace, None)
    found = (*_type(trace, style), *_colours(trace, style), *_furniture(trace, style))
    return tuple(
        figure.finding(facts, parts, **({} if parts[0].kind == "text" else _named(parts[0])))
        for facts, parts in found
        if not (in_print and facts.issue in (Issue.HOUSE_TYPE, Issue.HOUSE_WIDTH))
    )


_Departures = Iterator[tuple[Facts, list[Element]]]


def _named(element: Element) -> dict[str, Any]:
    return {"name": Name(f"the {element.name}", element.plural)}


def _type(trace: Trace, style: Style) -> _Departures:
    is_generic = (
        style.font in ("sans-serif", "serif") and not trace.dpi
    )  # a drawing names its stand-in
    allowed = ("", "monospace", style.font.casefold())
    others = [it for it in trace.elements if it.font.casefold() not in allowed and not is_generic]
    for texts in grouped(others, lambda each: each.font)[:2]:
        yield Facts(Issue.HOUSE_FONT, texts[0].font, style.font), texts
    wanted = style.title_weight, style.title_place
    if titles := [each for each in lone_titles(trace) if _title(each) != wanted]:
        own, house = ([_WORDS.get(it, it) for it in each] for each in (_title(titles[0]), wanted))
        yield Facts(Issue.HOUSE_TITLE, own, house), titles
    labels = [each for each in trace.elements if each.role == "tick label"]
    if labels and (size := type_pt_in(trace)) and abs(size - style.type_pt) > 0.25:
        yield Facts(Issue.HOUSE_TYPE, size, style.type_pt), labels


def _title(title: Element) -> tuple[str, str]:
    return "bold" if title.bold else "normal", title.side or "center"


def _colours(trace: Trace, style: Style) -> _Departures:
    """Greys and the palette's own shades are no departure."""
    own = {*style.colours, style.ink, style.page, style.plot, *map(str, style.details.values())}
    strays = [
        leader
        for leader, *_ in families_of(colours_in(trace))
        if leader.colour not in own
        and not any(is_made_from(leader.colour, it) for it in style.colours)
    ]
    for each in strays[:_MOST_STRAYS]:
        assert each.element
        yield Facts(Issue.HOUSE_COLOUR, each.colour), [each.element]
    keys = [each for each in trace.elements if each.role == "legend key"]
    for legend in grouped(keys, lambda each: each.parent):
        looks = grouped(legend, lambda it: (it.kind, it.fill, it.stroke, it.dashes, it.marker))
        for first, second, *_ in [each for each in looks if each[1:]][:1]:
            colour = first.fill or first.stroke or ""
            if len(legend) > len(style.colours) and colour in own and not is_grey(colour):
                yield Facts(Issue.HOUSE_REPEAT, [first.label, second.label]), [second]


def _furniture(trace: Trace, style: Style) -> _Departures:
    """One finding of each kind, from the first panel that has it."""
    if trace.inches:
        page, width = trace.elements[0], trace.inches[0] * MM_IN_AN_INCH
        if page.fill not in (None, style.page):
            yield Facts(Issue.HOUSE_GROUND, page.fill, style.page), [page]
        if all(abs(width / each - 1) > 0.15 for each in style.widths_mm):
            widths = [f"{each:g}" for each in style.widths_mm]
            yield Facts(Issue.HOUSE_WIDTH, width, " or ".join(widths)), [page]
    if grid_in(trace, "both") == "none":  # a heat map hides its ground, and needs no frame
        return
    found: dict[Issue, tuple[Facts, list[Element]]] = {}
    frame = [side for side in SIDES if side in style.frame]
    for index, parts in _panels(trace).items():
        panel, grid = trace.elements[index], grid_in(trace, style.grid, index)
        for issue, present, wanted in (
            (Issue.HOUSE_GROUND, panel.fill or style.plot, style.plot),
            (Issue.HOUSE_GRID, _AXES[_grid(parts)], _AXES[grid]),
            (Issue.HOUSE_FRAME, _frame(parts), frame),
        ):
            if present != wanted:
                found.setdefault(issue, (Facts(issue, present, wanted), [panel]))
    yield from found.values()


def _panels(trace: Trace) -> dict[int, list[Element]]:
    """The parts of each that has plain axes, which are shown."""
    panels = {
        index: [each for each in trace.elements if each.parent == index]
        for index, panel in enumerate(trace.elements)
        if (panel.role, panel.projection) == ("panel", "flat")
    }
    return {
        index: parts
        for index, parts in panels.items()
        if {"x", "y"} <= {each.axis for each in parts if each.role == "tick label"}
    }


def _grid(parts: list[Element]) -> Grid:
    axes = {axis for each in parts if each.kind == "grid" for axis in each.ruled_axes}
    return _GRIDS["".join(sorted(axes))]


def _frame(parts: list[Element]) -> list[str]:
    drawn = {each.side for each in parts if each.kind == "spine"}
    return [side for side in SIDES if side in drawn]


def _commonest(values: list[Any]) -> Any:
    return next(iter(statistics.multimode(filter(None, values))), None)
