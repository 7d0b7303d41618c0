"""Redraws a chart with the target's margins and ranges, so that each makes only one finding."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from paircoder.figures.box import Box
from paircoder.figures.findings.layout.frames import StraightEdges, by_content, by_edges
from paircoder.figures.findings.layout.ranges import range_of
from paircoder.figures.findings.layout.zoom import zoom_of
from paircoder.figures.findings.mismatch import LIGHT, Mismatch
from paircoder.figures.findings.scene import MOST_PANELS, ComparedScene
from paircoder.figures.findings.text.labels import Texts
from paircoder.figures.overlay import AlignedPair
from paircoder.figures.sentences import Facts, Issue
from toolchains import Result
from toolchains.layout import WHOLE_VIEW, AxesPlace, Layout
from toolchains.rasters import on_white, untrusted_png

ROUGHLY_SAME = 0.45  # of a label's contrast
SAME_FRAME = 1.6  # pixels
OTHER_MARGINS = 6  # units

Redraw = Callable[[Layout | None], Result]


@dataclass
class LayoutPlan:
    """Edges are in the scene's pixels."""

    panels: list[AxesPlace]
    zoom: float
    page: Box
    """Where the whole of the render is to lie."""
    mismatches: list[Mismatch] = field(default_factory=list)

    @property
    def moves(self) -> bool:
        return any(each.before != each.after for each in self.panels)

    def undo(self, box: Box) -> Box:
        """Where something was before. What lies beside its axes keeps its distance."""
        panel = min(self.panels, key=lambda each: Box(*each.after).gap(box.centre))
        before, after = Box(*panel.before), Box(*panel.after)
        inside = after.holds(box.centre) and after.grown(2).holds(box[:2])
        (left, right), (bottom, top) = (panel.x_view, panel.y_view) if inside else [WHOLE_VIEW] * 2
        shown = Box(left, 1 - top, right, 1 - bottom).stretched(before.width, before.height)
        return box.carried(after, shown.moved(1, *before[:2]), 1 / self.zoom)


def plan(texts: Texts, frame: Box, page: Box) -> LayoutPlan | None:
    """The target lies at `frame` and the render at `page`. None if margins and ranges agree."""
    scene = texts.scene
    axes = [each for each in scene.of_kind("axes") if min(scene.box(each).size) > 3][:MOST_PANELS]
    if not axes or not scene.changed.any():
        return None
    frames = _frames(texts, axes)
    moves = any(frames[each] != scene.box(each) for each in axes)
    likely = [1, frame.width / page.width, frame.height / page.height]
    zoom = zoom_of(texts, frames, likely) if moves else 1
    made = LayoutPlan([], zoom, page.carried(*scene.inks) if moves else page)
    for index, after in frames.items():
        ranges = [range_of(texts, index, way, after, zoom) for way in (0, 1)]
        x_view, y_view = (each.view if each else WHOLE_VIEW for each in ranges)
        made.panels.append(
            AxesPlace(before=scene.box(index), after=after, x_view=x_view, y_view=y_view)
        )
        made.mismatches += [each.mismatch for each in ranges if each]
    if not (moves or made.mismatches):
        return None
    made.mismatches += _margins(scene, frames, zoom, page)
    return made


def redraw_with(
    made: LayoutPlan, texts: Texts, page: Box, size: tuple[int, int], redraw: Redraw
) -> Texts | None:
    """The texts of a scene with the new render, or None. `size` is that of the first render."""
    scene = texts.scene
    panels = tuple(
        each.model_copy(update={"before": tuple(Box(*each.before).within(page, size))})
        for each in made.panels
    )
    layout = Layout(
        size=scene.size,
        zoom=made.zoom * page.width / size[0],
        stretch=(made.page.width / size[0], made.page.height / size[1]),
        shift=made.page[:2],
        panels=panels,
    )
    result = redraw(layout)
    if not result.trace or result.trace.owner_map.shape[::-1] != scene.size:
        return None
    if (render := drawn_by(result)) is None:
        return None
    target = Image.fromarray(scene.target)
    again = ComparedScene.of(
        AlignedPair(target, render, scene.frame, ()), scene.frame, result.trace
    )
    if not made.moves:  # a target's padding may be of another colour than the figure
        again.explained[:] = True
        again.explained[scene.window(page)] = scene.explained[scene.window(page)]
        again.render[again.explained] = scene.render[again.explained]
    return Texts(again)


def drawn_by(result: Result) -> Image.Image | None:
    """The picture of a traced run, on white."""
    if result.errors or not result.trace:
        return None
    height, width = result.trace.owner_map.shape
    picture = untrusted_png(result.artifacts.get("png"), (width, height))
    return on_white(picture) if picture and picture.size == (width, height) else None


def _frames(texts: Texts, axes: list[int]) -> dict[int, Box]:
    scene = texts.scene
    anchored = {scene.box(index) for index in axes if _is_anchored(texts, index)}
    found = {box: box for box in anchored}
    others = sorted(set(map(scene.box, axes)) - anchored, key=lambda each: (-each.area, each))
    rules = [
        StraightEdges(each, scene.unit, scene.is_noisy)
        for each in (scene.target, scene.render)
        if others
    ]
    for box in others:
        guess = box.carried(*scene.inks)
        frame = by_edges(rules[0], rules[1], box, guess)
        frame = frame or by_content(scene.target, scene.render, box, guess)
        if frame and all(math.dist(frame, other) > scene.em for other in found.values()):
            found[box] = frame
    if all(box.offset(frame) < SAME_FRAME for box, frame in found.items()):
        return {index: scene.box(index) for index in axes}

    def follow(box: Box) -> Box:
        nearest = min(found, key=lambda each: each.gap(box.centre))
        return found.get(box) or box.carried(nearest, found[nearest])

    return {index: follow(scene.box(index)) for index in axes}


def _is_anchored(texts: Texts, axes: int) -> bool:
    """Axes are in place if the tick labels along both of them are."""
    same: dict[str, list[bool]] = {"x": [], "y": []}
    for label in texts.labels:
        element = texts.scene.elements[label.index]
        if element.parent == axes and element.role == "tick label" and element.axis in same:
            same[element.axis].append(texts.unlikeness(label) < ROUGHLY_SAME)
    return all(len(each) > 1 and np.mean(each) > 0.8 for each in same.values())


def _margins(
    scene: ComparedScene, frames: dict[int, Box], zoom: float, page: Box
) -> list[Mismatch]:
    """Finds nothing if the axes were only shifted and scaled along with their text."""
    before = np.array([scene.box(index) for index in frames]).reshape(-1, 2)
    after = np.array(list(frames.values())).reshape(-1, 2)
    rest = after - before * zoom
    if np.ptp(rest, axis=0).max() < max(OTHER_MARGINS * scene.unit, 0.02 * page.side):
        return []
    largest = max(frames, key=lambda index: frames[index].area)
    ratios = np.divide(scene.box(largest).size, frames[largest].size) * zoom
    how = [
        f"{abs(ratio - 1):.0%} {words[int(ratio > 1)]}"
        for ratio, words in zip(ratios, [("narrower", "wider"), ("shorter", "taller")], strict=True)
        if abs(ratio - 1) > 0.015
    ]
    facts = Facts(Issue.AXES_SIZE if how else Issue.AXES_MOVED, how=how)
    return [Mismatch(facts, Box.around(frames.values()), LIGHT, largest)]
