"""Text that runs into other text, or into a neighbouring panel."""

import functools
import itertools
import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from paircoder.figures.box import Box
from paircoder.figures.checks.figure import CheckedFigure, family, named
from paircoder.figures.finding import Finding
from paircoder.figures.sentences import Facts, Issue
from toolchains.boxes import extent, shared, union
from toolchains.grouping import grouped
from toolchains.naming import Name
from toolchains.trace import Element

_WORD_GAP = 0.08
"""In ems. Labels that are closer than this along their line read as one word."""
_GRAZE = 0.06
"""In ems. A descender may dip this far into the line below."""
_MOST_PAIRS = 600

_Pair = tuple[Element, Element]


def collisions(figure: CheckedFigure) -> Iterator[Finding]:
    ink = functools.cache(figure.ink)
    met = [
        (first, second)
        for first, second in itertools.islice(_near_pairs(figure.texts), _MOST_PAIRS)
        if not _is_echo(first, second) and len(ink(first)) and len(ink(second))
        if _hides_a_letter(first, second)
        or (_reaches(ink(first), second, ink(second)) and _reaches(ink(second), first, ink(first)))
    ]
    for pairs in grouped(met, lambda pair: frozenset(map(family, pair))):
        yield _between_texts(figure, pairs)
    crowded = {each.parent for pair in met if pair[0].parent != pair[1].parent for each in pair}
    if overflowing := [each for each in _overflowing(figure) if each.parent not in crowded]:
        remedy = f"Leave more room between the panels, or {figure.smaller_type()}"
        yield figure.finding(Facts(Issue.SPILT), overflowing, remedy=remedy)


def _between_texts(figure: CheckedFigure, pairs: list[_Pair]) -> Finding:
    firsts, seconds = zip(*pairs, strict=True)
    first, second = pairs[0]
    parts = [each for pair in pairs for each in pair]
    here = (each.box for pair in pairs if pair[0].parent == first.parent for each in pair)
    if first.parent != second.parent and first.role and second.role:
        remedy = "Leave more room between them"
    elif family(first) == family(second) and first.role == "tick label":
        remedy = "Show fewer of them" if first.angle or first.axis != "x" else "Slant them"
    else:
        remedy = "Move them apart"
    is_crowd = len(pairs) > 1 and family(first) == family(second)
    name = named(parts if is_crowd else [*firsts, *seconds])
    if len(pairs) == 1:
        name = Name(f"the {first.name} and the {second.name}")
    # A label that was placed by hand is the one to move.
    parts.sort(key=lambda each: bool(each.role))
    facts = Facts(Issue.CROWDED if is_crowd else Issue.COLLISION)
    remedy += f", or {figure.smaller_type()}"
    return figure.finding(facts, parts, union(here), name=name, remedy=remedy)


def _near_pairs(texts: list[Element]) -> Iterator[_Pair]:
    edges = np.array([Box(*each.box).grown(_WORD_GAP * each.font_size) for each in texts])
    edges = edges.reshape(-1, 4)
    before = (edges[:, None, :2] < edges[None, :, 2:]).all(axis=2)
    return ((texts[a], texts[b]) for a, b in np.argwhere(np.triu(before & before.T, 1)))


def _is_echo(first: Element, second: Element) -> bool:
    """The same words again, as a shadow, an outline, or the ticks of twin axes."""
    offset = Box(*first.box).offset(Box(*second.box))
    return first.text == second.text and offset < 0.2 * first.font_size


def _hides_a_letter(*texts: Element) -> bool:
    """A label's backing covers the ink that it lies on, so there only their boxes tell."""
    is_plain = all(each.text.split() == each.text.split(" ") and not each.angle for each in texts)
    if not (is_plain and (both := shared(texts[0].box, texts[1].box))):
        return False
    (width, height), em = extent(both), max(each.font_size for each in texts)
    return width > 0.3 * em and height > 0.5 * em


def _reaches(ink: NDArray[np.float64], text: Element, own_ink: NDArray[np.float64]) -> bool:
    """Whether any of this ink is in the text's own rectangle, which turns with it."""
    cos, sin = math.cos(math.radians(text.angle)), math.sin(math.radians(text.angle))
    turn = np.array([[cos, sin], [-sin, cos]])
    own, other = own_ink @ turn, ink @ turn
    margin = (0.5 + _WORD_GAP * text.font_size, -_GRAZE * text.font_size)
    inside = (other > own.min(axis=0) - margin) & (other < own.max(axis=0) + margin)
    return bool(inside.all(axis=1).any())


def _overflowing(figure: CheckedFigure) -> Iterator[Element]:
    """Only into panels with upright frames: the box of a pie or a 3D view is mostly empty."""
    framed = {
        each.parent for each in figure.elements if (each.role, each.side) == ("spine", "left")
    }
    frames = [Box(*each.box) for at, each in enumerate(figure.elements) if at in framed]
    for text in figure.texts:
        own = figure.parent(text)
        if own and own.role == "panel" and text.role in ("tick label", "axis label", "title"):
            core = Box(*text.box).grown(-0.15 * text.font_size)
            if any(shared(core, each) and not shared(each.grown(1), own.box) for each in frames):
                yield text
