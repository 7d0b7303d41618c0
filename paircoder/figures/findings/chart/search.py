"""Compares a chart with its target: axes first, then texts and marks, and last the pixels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from paircoder.figures.bitmap.description import describe
from paircoder.figures.box import Box
from paircoder.figures.findings.chart import grids, looks, texts, ticks, values
from paircoder.figures.findings.chart.calibration import AxisPair, guessed, pair_axes
from paircoder.figures.findings.chart.marks import Marks
from paircoder.figures.findings.chart.placement import Placement, place_axes
from paircoder.figures.findings.chart.reading import Wording
from paircoder.figures.findings.chart.scene import ChartScene, relay
from paircoder.figures.findings.drawing import colours
from paircoder.figures.findings.mismatch import LIGHT, Mismatch
from paircoder.figures.findings.scene import BACKDROPS
from paircoder.figures.findings.search import FILLED, left_over
from paircoder.figures.overlay import PlacedImage
from paircoder.figures.pixels import commonest, distance, unhexed
from paircoder.figures.sentences import Facts, Issue
from toolchains.chart import Chart, Text
from toolchains.trace import Trace


@dataclass(frozen=True)
class ChartComparison:
    scene: ChartScene
    pairs: list[AxisPair]
    texts: list[looks.Twin]
    mismatches: list[Mismatch]
    relaid: np.ndarray
    """The render in the target's layout, with the target's pixels for the texts that it has."""
    closeness: float


def is_chart(trace: Trace | None) -> bool:
    axes = (each for each in (trace.elements if trace else ()) if each.kind == "axes")
    return any(min(Box(*each.box).size) >= 3 for each in axes)


def calibrate(
    target: Image.Image, render: Image.Image, trace: Trace, vector: Chart | None
) -> tuple[ChartScene, list[AxisPair]]:
    """`vector` is the target's own description, if it has one."""
    wanted, drawn = np.asarray(target), np.asarray(render)
    is_read = vector and any(each.axes for each in vector.panels)
    described = vector.resized(target.width) if vector and is_read else describe(wanted)
    own, theirs = (PlacedImage.of(each).ink for each in (render, target))
    guess = guessed(own, theirs)
    pairs = pair_axes(trace, described, guess)
    placements = place_axes(wanted, drawn, trace, pairs, guess)
    zoom = _zoom(target, render, (theirs.area / own.area) ** 0.5, placements)
    return relay(wanted, drawn, trace, described, placements, zoom), pairs


def _zoom(
    target: Image.Image, render: Image.Image, by_ink: float, placements: dict[int, Placement]
) -> float:
    """A render is drawn to fit the target's picture, which may have padding or a border too."""
    largest = max(placements.values(), key=lambda each: each.box.area)
    by_frame = (largest.frame.area / largest.box.area) ** 0.5
    by_size = min(target.width / render.width, target.height / render.height)
    return float(np.median([by_ink, by_frame, by_size]))


def search(
    target: Image.Image, render: Image.Image, trace: Trace, vector: Chart | None
) -> ChartComparison:
    scene, pairs = calibrate(target, render, trace, vector)
    if refitted := _refitted(scene):
        scene = relay(scene.target, scene.drawn, trace, scene.described, refitted, scene.zoom)
    wording, bands = Wording(scene), [ticks.band(scene, each) for each in pairs]
    free = [e for e in scene.described.texts if not _is_tick(scene, e, bands, pairs)]
    lines, unpaired = texts.pair_texts(scene, free)
    for band in bands:
        scene.forgive(band)
    texts.forgive(scene, lines, unpaired)
    relaid, twins = scene.render.copy(), looks.twins(scene, lines)
    found = [mismatch for pair in pairs for mismatch in ticks.mismatches(scene, pair, wording)]
    found += [*texts.mismatches(scene, lines, unpaired, wording), *looks.mismatches(scene, twins)]
    changes = [*colours.fills(scene, *BACKDROPS), *_page_colour(scene)]
    changes += [*looks.text_colours(scene, lines), *colours.fills(scene, *FILLED)]
    found += grids.mismatches(scene)
    marks = Marks(scene)
    marks.look()
    marks.wrong_values()
    found += [*marks.mismatches, *_unsure(scene)]
    found = left_over(scene, found, changes + marks.recolourings, marks.looked_at)
    return ChartComparison(scene, pairs, twins, found, relaid, looks.closeness(scene, twins))


def _is_tick(scene: ChartScene, text: Text, bands: list[Box], pairs: list[AxisPair]) -> bool:
    """Also one beside an axis that could not be paired, whose labels then go unjudged."""
    centre = Box(*text.box).centre
    if text.role in ("title", "axis label", "legend entry"):
        return False
    if any(each.holds(centre) for each in bands):
        return True
    paired = {(each.axes, "xy"[each.way]) for each in pairs}
    others = (at for at in scene.of_kind("text") if scene.ticked_axis(at) not in (None, *paired))
    return any(scene.expected(each).gap(centre) < scene.em for each in others)


def _refitted(scene: ChartScene) -> dict[int, Placement] | None:
    """An axis without labels is calibrated by the values themselves, if most agree on a scale."""
    unsure = {
        at: e for at, e in scene.placements.items() if any(e.calibrated) and not all(e.calibrated)
    }
    if not unsure:
        return None
    marks = Marks(replace(scene, explained=scene.explained.copy()))
    marks.look()
    refitted = {}
    for axes, placement in unsure.items():
        way = placement.calibrated.index(False)
        own = [
            e
            for e in marks.sightings
            if e.way == way and scene.elements[e.series.element].parent == axes
        ]
        if own and (line := values.refitted(own, way)):
            refitted[axes] = placement.refitted(way, line)
    return scene.placements | refitted if refitted else None


def _page_colour(scene: ChartScene) -> Iterator[colours.Recolouring]:
    bare = scene.owners[::5, ::5] <= 0
    if bare.sum() > 50 and (fill := scene.elements[0].fill):
        own, wanted = unhexed(fill), commonest(scene.target[::5, ::5][bare])
        if distance(own, wanted) > 2 * colours.LEAST_CHANGE and scene.elements[0].opacity == 1:
            yield colours.Recolouring(
                0, own, wanted, float(distance(own, wanted)) / 8 * bare.sum(), True
            )


def _unsure(scene: ChartScene) -> Iterator[Mismatch]:
    """Said once, since blaming the elements of such axes would mislead."""
    plotted = {scene.elements[each.element].parent for each in scene.trace.series}
    lost = [at for at, each in scene.placements.items() if not each.is_found and at in plotted]
    if lost:
        box = Box.around(scene.placements[each].shown for each in lost)
        yield Mismatch(Facts(Issue.UNSURE), box, LIGHT, lost[0])
