"""How the style of one chart differs from another's. What cannot be measured is never reported."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

from PIL import Image

from paircoder.figures.box import Box
from paircoder.figures.sentences import Facts, Issue
from paircoder.figures.style.backgrounds import find_backgrounds
from paircoder.figures.style.image import ChartImage, Shade
from paircoder.figures.style.lines import FrameSide, find_lines
from paircoder.figures.style.palette import alike, chosen, find_palette, is_vivid
from paircoder.figures.style.text_colour import find_text_colour
from toolchains.trace import Element, Trace

_OTHER_GROUND, _OTHER_INK, _OTHER_SCALE = 4, 25, 18
"""In ΔE."""
_MOST_SERIES, _MOST_NAMED = 10, 4


class ChartStyle:
    def __init__(self, picture: Image.Image, trace: Trace | None = None) -> None:
        image = ChartImage(picture)
        self.scale, self.whole = image.scale, image.whole
        self.elements = trace.elements if trace else ()
        self.backgrounds = find_backgrounds(image)
        self.lines = find_lines(image, self.backgrounds)
        self.ink = find_text_colour(image, self.backgrounds)
        self.palette = find_palette(image, self.backgrounds, trace)

    @property
    def sides(self) -> dict[str, FrameSide]:
        ends = (side for direction in self.lines for side in direction.ends)
        return dict(zip(("top", "bottom", "left", "right"), ends, strict=True))

    def first(self, *kinds: str) -> Element | None:
        """The first element of the first of these kinds or roles that there is."""
        found = (e for kind in kinds for e in self.elements if kind in (e.kind, e.role))
        return next(found, None)


@dataclass(frozen=True)
class StyleDifference:
    facts: Facts
    loss: float
    """The share of the style's score that it costs."""
    boxes: tuple[Box, Box]
    """In the reference, and in the render."""
    element: Element | None = None


def differences(reference: ChartStyle, render: ChartStyle) -> list[StyleDifference]:
    aspects = _backgrounds, _palette, _text_colour, _grid, _frame
    return [each for aspect in aspects for each in aspect(reference, render)]


def _backgrounds(reference: ChartStyle, render: ChartStyle) -> Iterator[StyleDifference]:
    theirs, ours = reference.backgrounds, render.backgrounds
    if (gap := ours.page.away(theirs.page)) > _OTHER_GROUND:
        facts = Facts(Issue.STYLE_PAGE, str(ours.page), str(theirs.page))
        boxes, page = (reference.whole, render.whole), render.first("background")
        yield StyleDifference(facts, _ground_loss(gap), boxes, page)
    is_plain = (ours.plot, theirs.plot) == (ours.page, theirs.page)
    if not (ours.plot and theirs.plot) or is_plain or render.first("picture"):
        return
    if (gap := ours.plot.away(theirs.plot)) > _OTHER_GROUND:
        facts = Facts(Issue.STYLE_PLOT, str(ours.plot), str(theirs.plot))
        yield StyleDifference(
            facts, _ground_loss(gap), (theirs.area, ours.area), render.first("axes")
        )


def _ground_loss(gap: float) -> float:
    return min(0.45, 0.15 + gap / 200)


def _palette(reference: ChartStyle, render: ChartStyle) -> Iterator[StyleDifference]:
    """A series beyond the reference's may have any colour, once all of those are in use."""
    theirs, ours, ground = reference.palette, render.palette, reference.backgrounds.behind_marks
    areas = reference.backgrounds.area, render.backgrounds.area
    offered = chosen(theirs, ground)
    used = [str(each.shade) for each in offered[:6]]
    if not theirs or not ours:
        if any(map(is_vivid, offered)):
            yield StyleDifference(
                Facts(Issue.STYLE_COLOURLESS, wanted=used[0], how=used), 0.3, areas
            )
        elif any(map(is_vivid, ours)):
            facts = Facts(Issue.STYLE_COLOURED, str(ours[0].shade))
            yield StyleDifference(facts, 0.3, (areas[0], ours[0].box), ours[0].element)
        return
    strays = [each for each in ours if not any(alike(each, known, ground) for known in theirs)]
    if max(len(theirs), len(ours)) > _MOST_SERIES or render.first("picture"):
        # Other values pick other colours from the same scale, so only most of them can be wrong.
        far = [s for s in strays if min(s.shade.away(t.shade) for t in theirs) > _OTHER_SCALE]
        if offered and sum(each.pixels for each in far) > 0.6 * sum(each.pixels for each in ours):
            facts = Facts(Issue.STYLE_SCALE, str(far[0].shade), how=used)
            yield StyleDifference(facts, 0.3, areas, far[0].element)
        return
    unused = [each for each in offered if not any(alike(each, own, ground) for own in ours)]
    pairs = list(zip(strays, unused, strict=False))
    for stray, wanted in pairs[:_MOST_NAMED]:
        loss = 0.35 * len(pairs) / min(len(ours), len(offered)) / len(pairs[:_MOST_NAMED])
        facts = Facts(Issue.STYLE_COLOUR, str(stray.shade), str(wanted.shade), how=used)
        yield StyleDifference(facts, loss, (wanted.box, stray.box), stray.element)


def _text_colour(reference: ChartStyle, render: ChartStyle) -> Iterator[StyleDifference]:
    if not (reference.ink and render.ink):
        return
    (theirs, there), (ours, here) = reference.ink, render.ink
    if ours.away(theirs) > _OTHER_INK:
        label = render.first("tick label")
        facts = Facts(Issue.STYLE_TEXT, str(label.fill if label else ours), str(theirs))
        yield StyleDifference(facts, 0.1, (there, here), label)


def _grid(reference: ChartStyle, render: ChartStyle) -> Iterator[StyleDifference]:
    theirs, ours = ([each.has_grid for each in style.lines] for style in (reference, render))
    wanted, shade = (
        next((each.grid_shade for each in style.lines if each.grid_shade), None)
        for style in (reference, render)
    )
    areas = reference.backgrounds.area, render.backgrounds.area
    element = render.first("grid", "axes")
    # Bars that lie on their side take their grid with them, so one direction is as good as another.
    fewest, most = sum(map(bool, ours)), 2 - ours.count(False)
    if most < sum(map(bool, theirs)) or fewest > 2 - theirs.count(False):
        drawn, ruled = ([*compress("yx", each)] for each in (ours, theirs))
        facts = Facts(Issue.STYLE_GRID, drawn, ruled, how=wanted)
        yield StyleDifference(facts, 0.15, areas, element)
    elif wanted and shade and _lift(wanted, reference) * _lift(shade, render) < -25:
        facts = Facts(Issue.STYLE_GRID_COLOUR, str(shade), str(wanted))
        yield StyleDifference(facts, 0.1, areas, element)


def _lift(shade: Shade, style: ChartStyle) -> float:
    """How much lighter it is than what lies behind it."""
    return float(shade.lab[0] - style.backgrounds.behind_marks.lab[0])


def _frame(reference: ChartStyle, render: ChartStyle) -> Iterator[StyleDifference]:
    theirs, ours = reference.sides, render.sides
    extra = [name for name in ours if _outweighs(ours[name], theirs[name])]
    missing = [name for name in ours if _outweighs(theirs[name], ours[name])]
    areas = reference.backgrounds.area, render.backgrounds.area
    if extra:
        has_none = all(theirs[name].is_drawn is False for name in extra)
        facts = Facts(Issue.STYLE_SPINES, extra, how="none" if has_none else "faint ones at most")
        spines = (e for e in render.elements if (e.role, e.side) == ("spine", extra[0]))
        yield StyleDifference(facts, 0.12, areas, next(spines, render.first("axes")))
    if missing:
        facts = Facts(Issue.STYLE_NO_SPINES, wanted=missing)
        yield StyleDifference(facts, 0.12, areas, render.first("axes"))


def _outweighs(one: FrameSide, other: FrameSide) -> bool:
    return bool(one.is_drawn and not other.is_drawn and one.contrast > 3.5 * other.contrast)
