"""Compares a chart with its target: axes first, then texts and marks, and last the pixels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image

from paircoder.figures.bitmap.description import describe
from paircoder.figures.bitmap.spelling import loose
from paircoder.figures.box import Box
from paircoder.figures.findings.chart import grids, looks, spines, verbatim
from paircoder.figures.findings.chart.calibration import AxisPair, guessed, pair_axes
from paircoder.figures.findings.chart.marks import values
from paircoder.figures.findings.chart.marks.looking import Marks
from paircoder.figures.findings.chart.placement import Placement, place_axes
from paircoder.figures.findings.chart.scene import ChartScene, relay
from paircoder.figures.findings.chart.texts import ticks, verdicts
from paircoder.figures.findings.chart.texts.pairs import pair_texts
from paircoder.figures.findings.chart.texts.reading import Wording
from paircoder.figures.findings.drawing import colours
from paircoder.figures.findings.mismatch import LIGHT, Mismatch
from paircoder.figures.findings.search import FILLED, left_over
from paircoder.figures.overlay import PlacedImage, bounded
from paircoder.figures.pixels import commonest, distance, unhexed
from paircoder.figures.sentences import Facts, Issue
from toolchains.chart import Chart, Panel, Series, Text
from toolchains.trace import Trace
from toolchains.traced_chart import chart_of


@dataclass(frozen=True)
class ChartComparison:
    scene: ChartScene
    pairs: list[AxisPair]
    texts: list[looks.Twin]
    mismatches: list[Mismatch]
    relaid: np.ndarray
    """The render in the target's layout, with the target's pixels for the texts that it has."""
    judged: np.ndarray
    """The same, also for all else that was found right."""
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
    if is_read and not all(each.exact for each in described.texts):
        # Letters drawn as outlines were recognised too, but with no word of how surely.
        outlined = {each.font for each in described.texts if not each.exact}
        exact = [each for each in described.texts if each.font not in outlined]
        boxes = [Box(*each.box).grown(1) for each in exact]
        read = (
            e for e in describe(wanted).texts if not any(b.holds(Box(*e.box).centre) for b in boxes)
        )
        described = described.model_copy(update={"texts": (*exact, *read)})
    own, theirs = (PlacedImage.of(each).ink for each in (render, target))
    guess = guessed(own, theirs)
    pairs = pair_axes(trace, described, guess)
    placements = place_axes(wanted, drawn, trace, pairs, guess)
    kept = (placements[e.axes].pairs[e.way] for e in pairs if e.axes in placements)
    pairs = list(filter(None, kept))
    zoom = _zoom(target, render, (theirs.area / own.area) ** 0.5, placements)
    return relay(wanted, drawn, trace, described, placements, zoom), pairs


def laid_over(target: Image.Image, render: Image.Image, trace: Trace) -> Chart:
    """The render's description, with its series' points where they would be in the target.

    A series has no points if the target's axes were not found.
    """
    own, small = chart_of(trace), bounded(target)
    if not is_chart(trace):
        return own.model_copy(update={"panels": ()})
    scene, scale = calibrate(small, render, trace, None)[0], target.width / small.width

    def moved(panel: Panel, series: Series) -> Series:
        fitting = [at for at, each in scene.placements.items() if each.box == panel.box]
        placement = scene.placements[fitting[-1 if series.twin else 0]] if fitting else None
        found = placement(series.points) * scale if placement and placement.is_found else ()
        return series.model_copy(update={"points": tuple((x, y) for x, y in found)})

    panels = (
        panel.model_copy(update={"series": tuple(moved(panel, each) for each in panel.series)})
        for panel in own.panels
    )
    return own.model_copy(update={"size": target.size, "panels": tuple(panels)})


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
    lines, unpaired = pair_texts(scene, [_doubted(scene, each) for each in free])
    for band in bands:
        scene.forgive(band)
    verdicts.forgive(scene, lines, unpaired)
    relaid, twins = scene.render.copy(), looks.twins(scene, lines)
    found = [mismatch for pair in pairs for mismatch in ticks.mismatches(scene, pair, wording)]
    found += [
        *verdicts.mismatches(scene, lines, unpaired, wording),
        *looks.mismatches(scene, twins),
    ]
    changes = [*colours.fills(scene, "axes"), *_page_colour(scene)]
    changes += [*looks.text_colours(scene, lines), *colours.fills(scene, *FILLED)]
    marks, hidden = Marks(scene, changes), scene.explained.copy()
    marks.look()
    marks.wrong_values()
    found += [*marks.mismatches, *_unsure(scene)]
    found += [*grids.mismatches(scene, hidden), *spines.mismatches(scene)]
    found = verbatim.checked(scene, left_over(scene, found, marks.recolourings, marks.looked_at))
    judged = _judged(scene, relaid, found)
    closeness = looks.closeness(scene, twins, relaid, judged)
    return ChartComparison(scene, pairs, twins, found, relaid, judged, closeness)


def _judged(scene: ChartScene, relaid: np.ndarray, found: list[Mismatch]) -> np.ndarray:
    """What was looked at and found right counts as drawn, however it is hatched or dashed."""
    is_right = scene.explained & all(each.is_found for each in scene.placements.values())
    for each in found:
        element = scene.element(each.element)
        if each.kind == "colour" or not element or element.kind in FILLED:
            is_right[scene.window(each.box)] = False
    return cv2.copyTo(scene.target, is_right.view(np.uint8), relaid.copy())


def _is_tick(scene: ChartScene, text: Text, bands: list[Box], pairs: list[AxisPair]) -> bool:
    """Also one beside an axis that could not be paired, whose labels then go unjudged."""
    centre = Box(*text.box).centre
    is_other = text.role in ("title", "axis label", "legend entry")
    if any(each.holds(centre) for each in bands) and not is_other:
        return True
    paired = {(each.axes, "xy"[each.way]) for each in pairs}
    for at, box in scene.tick_labels.items():
        label, gap = scene.elements[at], box.gap(centre)
        is_part = len(text.text) > 2 * is_other and loose(text.text) in loose(label.text)
        is_near = gap < scene.em and (is_part or not (is_other or scene.ticked_axis(at) in paired))
        if is_near or not (gap or is_other or label.angle != text.angle):
            return True
    return False


def _doubted(scene: ChartScene, text: Text) -> Text:
    """What was read across a tick label has taken pieces of it in."""
    box = Box(*text.box).grown(scene.em / 4)
    is_mixed = not text.exact and any(box.holds(e.centre) for e in scene.tick_labels.values())
    return text.model_copy(update={"confidence": 0.5}) if is_mixed else text


def _refitted(scene: ChartScene) -> dict[int, Placement] | None:
    """An axis without labels is calibrated by the values themselves, if most agree on a scale."""
    unlabelled = [
        (scene.elements[each.element].parent or 0, int(not each.lies_down))
        for each in scene.trace.series
        if each.kind in ("bar", "line", "area", "scatter")
        if not scene.placement(each.element).is_labelled(int(not each.lies_down))
    ]
    if not unlabelled:
        return None
    marks = Marks(replace(scene, explained=scene.explained.copy()), [])
    marks.look()
    refitted = {}
    for axes, way in {*unlabelled}:
        own = [
            e
            for e in marks.sightings
            if (scene.elements[e.series.element].parent, e.way) == (axes, way)
        ]
        if own and axes in scene.placements and (line := values.refitted(own, way)):
            refitted[axes] = scene.placements[axes].refitted(way, line)
    return scene.placements | refitted if refitted else None


def _page_colour(scene: ChartScene) -> Iterator[colours.Recolouring]:
    page, pixels = scene.elements[0], scene.target[::5, ::5][scene.owners[::5, ::5] <= 0]
    if page.fill and page.opacity == 1 and len(pixels) > 50:
        own, wanted = unhexed(page.fill), commonest(pixels)
        if np.mean(distance(pixels, own) < 2 * colours.LEAST_CHANGE) < 0.15:
            area = 25 * len(pixels) * min(1, float(distance(own, wanted)) / 200)
            yield colours.Recolouring(0, own, wanted, area, is_exact=True)


def _unsure(scene: ChartScene) -> Iterator[Mismatch]:
    """Said once, since blaming the elements of such axes would mislead."""
    plotted = {scene.elements[each.element].parent for each in scene.trace.series}
    lost = [at for at, each in scene.placements.items() if not each.is_found and at in plotted]
    if lost:
        box = Box.around(scene.placements[each].shown for each in lost)
        yield Mismatch(Facts(Issue.UNSURE), box, LIGHT, lost[0])
