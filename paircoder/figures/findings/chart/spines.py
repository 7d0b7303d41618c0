"""Sides of a plot that only one of the two pictures has a line along."""

from collections.abc import Iterator

import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.chart.grids import MOST_PANELS, ridges_of
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.findings.mismatch import SLIGHT, Mismatch
from paircoder.figures.pixels import Image, grey
from paircoder.figures.sentences import Facts, Issue

SIDES = "left", "top", "right", "bottom"
UNSEEN, STARK = 8, 100  # levels, summed across a line
MARGIN = 0.07  # of an axis
FILLED = 30  # levels from the page


def mismatches(scene: ChartScene) -> Iterator[Mismatch]:
    """Panels that differ alike are one mismatch."""
    found: dict[Facts, list[tuple[int, Box]]] = {}
    for axes, placement in list(scene.placements.items())[:MOST_PANELS]:
        element, frame = scene.elements[axes], placement.frame
        if (element.role, element.projection) != ("panel", "flat") or not placement.is_found:
            continue
        sharing = {at for at, each in scene.placements.items() if each.box == placement.box}
        spines = (at for at in scene.of_kind("spine") if scene.elements[at].parent in sharing)
        own: dict[object, int] = {scene.elements[at].side: at for at in spines}
        extra, missing = list[str](), list[str]()
        for edge, side in enumerate(SIDES):
            drawn = _strength(scene.drawn, placement.box, edge, scene.unit / scene.zoom)
            # The target's axis may run through zero, where the render leaves a margin.
            margin = MARGIN * frame.size[edge % 2] * (side in own and side in ("left", "bottom"))
            theirs = _strength(scene.target, frame, edge, scene.unit, margin)
            # A faint line is an axis on the left or at the bottom, and elsewhere the grid's last.
            faint = drawn / 4 if side in ("top", "right") else UNSEEN
            if side in own and drawn > STARK and theirs < faint:
                extra.append(side)
            elif side not in own and theirs > max(STARK, 4 * drawn):
                inner = frame.moved(0.5, *np.divide(frame.centre, 2))  # where only a grid has lines
                grid = _strength(scene.target, inner, edge, scene.unit, inner.size[edge % 2] / 3)
                missing += [side] * (not theirs < 2 * grid)
        if extra:
            facts = Facts(Issue.EXTRA_SPINES, tuple(extra))
            found.setdefault(facts, []).append((own[extra[0]], frame))
        if missing:
            facts = Facts(Issue.MISSING_SPINES, wanted=tuple(missing))
            found.setdefault(facts, []).append((axes, frame))
    for facts, panels in found.items():
        box = Box.around(frame for _, frame in panels).grown(2)
        yield Mismatch(facts, box, SLIGHT, panels[0][0], alike=len(panels) - 1)


def _strength(picture: Image, frame: Box, edge: int, unit: float, margin: float = 0) -> float:
    """Of the strongest line along most of a side. Not a number where marks lie all along it."""
    edges, reach = list(frame), max(20 * unit, margin)
    edges[edge % 2], edges[edge % 2 + 2] = frame[edge] - reach, frame[edge] + reach
    band = grey(picture[Box(*edges).window(picture.shape[1::-1])])
    band = band if edge % 2 else band.T
    # A pale line at the foot of a bar cannot be told from its edge.
    inward = band if edge < 2 else band[::-1]
    within = inward[max(0, len(band) - round(reach - 5 * unit))]
    is_open = np.abs(within - np.median(inward[0])) < FILLED
    if is_open.mean() < 0.1:
        return np.nan
    return float(np.quantile(np.abs(ridges_of(band, unit))[:, is_open], 0.2, axis=1).max())
