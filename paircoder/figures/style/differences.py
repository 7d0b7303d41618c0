"""How the style of one chart differs from another's. What cannot be measured is never reported."""

from collections.abc import Iterator
from dataclasses import dataclass

from PIL import Image

from paircoder.figures.style.grounds import find_grounds
from paircoder.figures.style.ink import find_ink
from paircoder.figures.style.palette import Swatch, alike, chosen, find_palette, is_vivid
from paircoder.figures.style.rules import Side, find_rulings
from paircoder.figures.style.sheet import Box, Shade, Sheet
from toolchains.trace import Element, Trace

_OTHER_GROUND, _OTHER_INK, _OTHER_SCALE = 4, 25, 18
"""In ΔE."""
_MOST_SERIES, _MOST_NAMED = 10, 4
_DIRECTIONS = ("horizontal", "vertical")


class Look:
    def __init__(self, picture: Image.Image, trace: Trace | None = None) -> None:
        sheet = Sheet(picture)
        self.scale, self.whole = sheet.scale, sheet.whole
        self.elements = trace.elements if trace else ()
        self.grounds = find_grounds(sheet)
        self.rulings = find_rulings(sheet, self.grounds)
        self.ink = find_ink(sheet, self.grounds)
        self.palette = find_palette(sheet, self.grounds, trace)

    @property
    def sides(self) -> dict[str, Side]:
        ends = (side for ruling in self.rulings for side in ruling.ends)
        return dict(zip(("top", "bottom", "left", "right"), ends, strict=True))

    def first(self, *kinds: str) -> Element | None:
        """The first element of the first of these kinds or roles that there is."""
        found = (e for kind in kinds for e in self.elements if kind in (e.kind, e.role))
        return next(found, None)


@dataclass(frozen=True)
class Difference:
    kind: str
    text: str
    loss: float
    """The share of the look that it spoils."""
    boxes: tuple[Box, Box]
    """In the reference, and in the render."""
    element: Element | None = None
    wanted: Shade | None = None


def differences(reference: Look, render: Look) -> list[Difference]:
    aspects = _backgrounds, _palette, _ink, _grid, _frame
    return [each for aspect in aspects for each in aspect(reference, render)]


def _backgrounds(reference: Look, render: Look) -> Iterator[Difference]:
    theirs, ours = reference.grounds, render.grounds
    if (gap := ours.page.away(theirs.page)) > _OTHER_GROUND:
        text = f"the page is {ours.page}; the reference's is {theirs.page}"
        boxes, page = (reference.whole, render.whole), render.first("background")
        yield Difference("colour", text, _ground_loss(gap), boxes, page, theirs.page)
    is_plain = (ours.plot, theirs.plot) == (ours.page, theirs.page)
    if not (ours.plot and theirs.plot) or is_plain or render.first("picture"):
        return
    if (gap := ours.plot.away(theirs.plot)) > _OTHER_GROUND:
        text = f"the plot's background is {ours.plot}; the reference's is {theirs.plot}"
        boxes = theirs.area, ours.area
        yield Difference(
            "colour", text, _ground_loss(gap), boxes, render.first("axes"), theirs.plot
        )


def _ground_loss(gap: float) -> float:
    return min(0.45, 0.15 + gap / 200)


def _palette(reference: Look, render: Look) -> Iterator[Difference]:
    """A series beyond the reference's may have any colour, once all of those are in use."""
    theirs, ours, ground = reference.palette, render.palette, reference.grounds.behind_marks
    areas = reference.grounds.area, render.grounds.area
    offered = chosen(theirs, ground)
    listed = ", ".join(str(each.shade) for each in offered[:6])
    if not theirs or not ours:
        if any(map(is_vivid, offered)):
            text = f"the marks have no colour; the reference uses {listed}"
            yield Difference("colour", text, 0.3, areas, None, offered[0].shade)
        elif any(map(is_vivid, ours)):
            text = f"{_described(ours[0])}; the reference's marks have no colour"
            yield Difference("colour", text, 0.3, (areas[0], ours[0].box), ours[0].element)
        return
    strays = [each for each in ours if not any(alike(each, known, ground) for known in theirs)]
    if max(len(theirs), len(ours)) > _MOST_SERIES or render.first("picture"):
        # Other values pick other colours from the same scale, so only most of them can be wrong.
        far = [s for s in strays if min(s.shade.away(t.shade) for t in theirs) > _OTHER_SCALE]
        if offered and sum(each.pixels for each in far) > 0.6 * sum(each.pixels for each in ours):
            text = f"{_described(far[0])}, among others; the reference uses {listed}"
            yield Difference("colour", text, 0.3, areas, far[0].element)
        return
    unused = [each for each in offered if not any(alike(each, used, ground) for used in ours)]
    pairs = list(zip(strays, unused, strict=False))
    for stray, wanted in pairs[:_MOST_NAMED]:
        loss = 0.35 * len(pairs) / min(len(ours), len(offered)) / len(pairs[:_MOST_NAMED])
        text = f"{_described(stray)}; the reference uses {listed}"
        boxes = wanted.box, stray.box
        yield Difference("colour", text, loss, boxes, stray.element, wanted.shade)


def _described(swatch: Swatch) -> str:
    return f"{swatch.element.name if swatch.element else 'a mark'} is {swatch.shade}"


def _ink(reference: Look, render: Look) -> Iterator[Difference]:
    if not (reference.ink and render.ink):
        return
    (theirs, there), (ours, here) = reference.ink, render.ink
    if ours.away(theirs) > _OTHER_INK:
        label = render.first("tick label")
        text = (
            f"the axes' text is {label.fill if label else ours}; the reference's is about {theirs}"
        )
        yield Difference("colour", text, 0.1, (there, here), label, theirs)


def _grid(reference: Look, render: Look) -> Iterator[Difference]:
    theirs, ours = ([each.has_grid for each in look.rulings] for look in (reference, render))
    wanted, shade = (
        next((each.grid_shade for each in look.rulings if each.grid_shade), None)
        for look in (reference, render)
    )
    areas, element = (reference.grounds.area, render.grounds.area), render.first("grid", "axes")
    # Bars that lie on their side take their grid with them, so one direction is as good as another.
    fewest, most = sum(map(bool, ours)), 2 - ours.count(False)
    if most < sum(map(bool, theirs)) or fewest > 2 - theirs.count(False):
        text = f"the plot has {_lines(ours)}; the reference has {_lines(theirs)}"
        yield Difference(
            "style", f"{text}, in about {wanted}" if wanted else text, 0.15, areas, element
        )
    elif wanted and shade and _lift(wanted, reference) * _lift(shade, render) < -25:
        text = f"the grid is about {shade}; the reference's is about {wanted}"
        yield Difference("colour", text, 0.1, areas, element, wanted)


def _lines(has_grid: list[bool | None]) -> str:
    ways = [way for way, has in zip(_DIRECTIONS, has_grid, strict=True) if has]
    return f"{' and '.join(ways)} grid lines" if ways else "no grid"


def _lift(shade: Shade, look: Look) -> float:
    """How much lighter it is than what lies behind it."""
    return float(shade.lab[0] - look.grounds.behind_marks.lab[0])


def _frame(reference: Look, render: Look) -> Iterator[Difference]:
    theirs, ours = reference.sides, render.sides
    extra = [name for name in ours if _outweighs(ours[name], theirs[name])]
    missing = [name for name in ours if _outweighs(theirs[name], ours[name])]
    areas = reference.grounds.area, render.grounds.area
    if extra:
        has = (
            "none"
            if all(theirs[name].is_drawn is False for name in extra)
            else "faint ones at most"
        )
        text = f"the plot has {_spines(extra)}; the reference has {has} there"
        spines = (e for e in render.elements if (e.role, e.side) == ("spine", extra[0]))
        yield Difference("style", text, 0.12, areas, next(spines, render.first("axes")))
    if missing:
        text = f"the reference has {_spines(missing)}, which the plot lacks or barely shows"
        yield Difference("style", text, 0.12, areas, render.first("axes"))


def _outweighs(one: Side, other: Side) -> bool:
    return bool(one.is_drawn and not other.is_drawn and one.contrast > 3.5 * other.contrast)


def _spines(names: list[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last} spines" if others else f"a {last} spine"
