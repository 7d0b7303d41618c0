"""Finds the shapes that Fit would erase or inflate, rather than match."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from paircoder.figures.pixels import Mask, grow
from paircoder.fit import pixels
from paircoder.fit.renderer import Renderer
from toolchains.base import Size
from toolchains.editing.parameters import Variant

Misfit = Literal["spurious", "hidden", "inflated"]

_MOST_SHAPES = 48
_SEEN, _WRONG = 6, 20
"""Levels by which a shape shows, and by which a pixel is not the target's."""
_FEWEST_PIXELS = 3


@dataclass(frozen=True)
class _Showing:
    where: Mask
    support: float
    """From 1 where the target has all of the shape, to -1 where it has what lies behind."""


def misfits(renderer: Renderer, end: Variant, size: Size) -> dict[int, Misfit]:
    """Among the groups that moved furthest. Each is rendered with and without, before and after."""
    space, moved = renderer.space, np.zeros(len(renderer.space.groups) + 1)
    moves = np.abs(end.changes - space.start.changes) / space.each("unit")
    np.maximum.at(moved, space.each("group").astype(int), moves)
    furthest = np.argsort(-moved[:-1], kind="stable").tolist()
    groups = [index for index in furthest if space.groups[index].hide_at][:_MOST_SHAPES]
    before = list(_showings(renderer, Variant(space.start.changes, end.colours), groups, size))
    miss = pixels.strength(renderer.render(end, size) - pixels.resized(renderer.target, size))
    wrong = ~grow(miss < _WRONG, 1)  # without the thin misses along edges
    after = _showings(renderer, end, groups, size)
    verdicts = (_verdict(was, now, wrong) for was, now in zip(before, after, strict=True))
    return {group: verdict for group, verdict in zip(groups, verdicts, strict=True) if verdict}


def _verdict(was: _Showing, now: _Showing, wrong: Mask) -> Misfit | None:
    area, new_area = was.where.sum(), now.where.sum()
    if new_area > 3 * area + _FEWEST_PIXELS:
        return "inflated" if area >= _FEWEST_PIXELS else None
    if area < _FEWEST_PIXELS:
        return None
    if was.support < -0.3 and (now.support < 0 or new_area < 0.4 * area):
        return "spurious"
    if new_area < 0.25 * area:
        return "hidden"
    spilt = (now.where & ~was.where & wrong).sum()
    return "inflated" if new_area > 1.15 * area and spilt > 0.05 * area + _FEWEST_PIXELS else None


def _showings(
    renderer: Renderer, variant: Variant, groups: list[int], size: Size
) -> Iterator[_Showing]:
    space, whole = renderer.space, renderer.render(variant, size)
    target = pixels.resized(renderer.target, size)
    miss = np.abs(whole - target).sum()
    programs = (space.write(variant, space.groups[each]) for each in groups)
    for render in renderer.draw(programs, size):
        without = whole if render is None else render
        ink = max(np.abs(without - whole).sum(), 1)
        support = float((np.abs(without - target).sum() - miss) / ink)
        yield _Showing(pixels.strength(without - whole) > _SEEN, support)
