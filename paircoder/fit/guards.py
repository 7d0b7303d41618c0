"""Finds the shapes that Fit would erase or inflate, rather than match."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from paircoder.fit import pixels
from paircoder.fit.renderer import Studio
from toolchains.base import Size
from toolchains.editing.parameters import Setting

Misfit = Literal["spurious", "hidden", "inflated"]

_MOST_SHAPES = 48
_SEEN, _WRONG = 6, 20
"""Levels by which a shape shows, and by which a pixel is not the target's."""
_FEWEST_PIXELS = 3


@dataclass(frozen=True)
class _Showing:
    where: NDArray[np.bool_]
    support: float
    """From 1 where the target has all of the shape, to -1 where it has what lies behind."""


def misfits(studio: Studio, end: Setting, size: Size) -> dict[int, Misfit]:
    """Among the parts that moved furthest. Each is rendered with and without, before and after."""
    panel, moved = studio.panel, np.zeros(len(studio.panel.parts) + 1)
    np.maximum.at(
        moved,
        panel.each("part").astype(int),
        np.abs(end.changes - panel.start.changes) / panel.each("unit"),
    )
    furthest = np.argsort(-moved[:-1], kind="stable").tolist()
    parts = [index for index in furthest if panel.parts[index].hide_at][:_MOST_SHAPES]
    before = list(_showings(studio, Setting(panel.start.changes, end.colours), parts, size))
    miss = pixels.strength(studio.render(end, size) - pixels.resized(studio.target, size))
    wrong = ~pixels.grown(miss < _WRONG, 1)  # without the thin misses along edges
    after = _showings(studio, end, parts, size)
    verdicts = (_verdict(was, now, wrong) for was, now in zip(before, after, strict=True))
    return {part: verdict for part, verdict in zip(parts, verdicts, strict=True) if verdict}


def _verdict(was: _Showing, now: _Showing, wrong: NDArray[np.bool_]) -> Misfit | None:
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


def _showings(studio: Studio, setting: Setting, parts: list[int], size: Size) -> Iterator[_Showing]:
    panel, whole = studio.panel, studio.render(setting, size)
    target = pixels.resized(studio.target, size)
    miss = np.abs(whole - target).sum()
    for render in studio.draw((panel.write(setting, panel.parts[each]) for each in parts), size):
        without = whole if render is None else render
        ink = max(np.abs(without - whole).sum(), 1)
        support = float((np.abs(without - target).sum() - miss) / ink)
        yield _Showing(pixels.strength(without - whole) > _SEEN, support)
