"""A chart's render with each of its axes moved to where the target has them."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.chart.placement import Placement
from paircoder.figures.findings.scene import ComparedScene, is_compressed
from paircoder.figures.pixels import (
    Colour,
    Image,
    Mask,
    chroma,
    commonest,
    grow,
    length,
    perceptual,
    unhexed,
)
from toolchains.chart import Chart
from toolchains.trace import Element, Trace

GREY = 25  # levels between channels
_BINS = (np.indices((32, 32, 32)).reshape(3, -1).T * 8 + 3.5).astype(np.float32)
_PERCEIVED = perceptual(_BINS)


@dataclass
class ChartScene(ComparedScene):
    """Its render is made of the pixels of the one that was drawn, and has no text."""

    drawn: Image
    trace: Trace
    described: Chart
    """The target."""
    placements: dict[int, Placement]
    zoom: float
    """How many times as large the target's picture is."""
    written: Mask
    """Where either picture has a text or a legend. The render has the target's pixels there."""

    def placement(self, index: int) -> Placement:
        """Of the axes that an element is in, or else is nearest to."""
        return self.placements[_axes_of(self.trace, index, self.placements)]

    def expected(self, index: int) -> Box:
        """Where a text or a legend would be. What lies beside its axes keeps its distance."""
        placement, own = self.placement(index), Box(*self.trace.elements[index].box)
        x, y = Box(*own.centre * 2).carried(placement.box, placement.frame, self.zoom)[:2]
        return own.moved(self.zoom, *np.subtract((x, y), np.multiply(own.centre, self.zoom)))

    @functools.cached_property
    def tick_labels(self) -> dict[int, Box]:
        """Where each would be."""
        return {at: self.expected(at) for at in self.of_kind("text") if self.ticked_axis(at)}

    def undone(self, box: Box) -> Box:
        """The same place in the render that was drawn."""
        nearest = min(self.placements.values(), key=lambda each: each.frame.gap(box.centre))
        if nearest.shown.grown(2).holds(box.centre):
            return nearest.undone(box)
        return box.carried(nearest.frame, nearest.box, 1 / self.zoom)

    def forgive(self, box: Box) -> None:
        """Whatever the target has here counts as drawn."""
        window = self.window(box)
        self.render[window] = self.target[window]
        self.explained[window] = self.written[window] = True

    def differs(self, box: Box) -> bool:
        """Whether any pixel here is unlike all that is near it in the other picture."""
        return any(each[self.window(box)].any() for each in self.errors)

    def paper(self, index: int) -> Colour:
        """The target's colour behind this element."""
        return self._papers[_axes_of(self.trace, index, self.placements)]

    @functools.cached_property
    def _papers(self) -> dict[int, Colour]:
        return {axes: self._paper(axes) for axes in self.placements}

    def _paper(self, axes: int) -> Colour:
        window, fill = self.window(self.placements[axes].shared), self.elements[axes].fill
        bare = self.is_of_kind("background", "axes")[self.owners[window][::4, ::4]]
        pixels = self.target[window][::4, ::4][bare]
        return commonest(pixels) if len(pixels) > 20 else unhexed(fill or "#ffffff")

    @functools.cached_property
    def is_noisy(self) -> bool:
        return is_compressed(self.target, self.drawn)

    @functools.cached_property
    def is_exact(self) -> bool:
        main = max(self.placements.values(), key=lambda each: each.box.area)
        return main.shows_same(self.target, self.drawn)

    @functools.cached_property
    def reach(self) -> int:
        """One tool draws one value at one place, and two differ a little."""
        return round(self.unit * (2 if self.is_exact else 3))

    @functools.cached_property
    def bins(self) -> np.ndarray:
        """The target's colours, as indices into tables such as `near` and `blends`."""
        return bins_of(self.target)


def bins_of(picture: Image) -> np.ndarray:
    red, green, blue = (picture[..., each].astype(np.int16) >> 3 for each in range(3))
    return np.asarray(red << 10 | green << 5 | blue)


def near(colour: Colour, slack: float) -> Mask:
    return length(_PERCEIVED - perceptual(colour)) < slack + 6


def blends(colour: Colour, paper: Colour, is_noisy: bool) -> np.ndarray:
    """For each bin, how much of this ink on this paper it shows, from 0 to 255."""
    parts, covers = _PERCEIVED - perceptual(paper), []
    for hue in (0.6, 1, 1.7) if is_noisy else (1,):  # compression smears it
        full = perceptual(colour - paper) * np.array([1, hue, hue], np.float32)
        shares = parts @ full / max(float(full @ full), 1)
        astray = length(parts - shares[:, None] * full)
        is_blend = astray < 9 + (0.22 if is_noisy else 0.13) * shares * float(length(full))
        covers.append(shares.clip(0, 1) * (is_blend & (shares < 1.35)))
    return np.asarray(255 * np.max(covers, axis=0), np.uint8)


def relay(
    target: Image,
    drawn: Image,
    trace: Trace,
    described: Chart,
    placements: dict[int, Placement],
    zoom: float,
) -> ChartScene:
    paper = (
        commonest(drawn[::7, ::7].reshape(-1, 3)[trace.owner_map[::7, ::7].ravel() <= 0])
        if (trace.owner_map[::7, ::7] <= 0).any()
        else commonest(drawn[0])
    )
    shape = target.shape[:2]
    homes = [_axes_of(trace, index, placements) for index in range(len(trace.elements))]
    elements = [
        _carried(each, placements[at], zoom) for each, at in zip(trace.elements, homes, strict=True)
    ]
    scene = ChartScene(
        target,
        np.full(target.shape, paper, np.uint8),
        elements,
        np.zeros(shape, np.int32),
        np.ones(shape, bool),
        drawn,
        trace,
        described,
        placements,
        zoom,
        np.zeros(shape, bool),
    )
    is_written = np.array([_is_written(trace, each) for each in trace.elements] + [False])
    for axes, placement in placements.items():
        host = placements.get(trace.elements[axes].parent or 0)
        if trace.elements[axes].role == "twin axes" and host and host.lines == placement.lines:
            continue
        is_own = np.array([placements[each].lines == placement.lines for each in homes] + [True])
        is_own[0] = trace.elements[axes].role != "twin axes"
        is_inside = is_own[:-1] & ~is_written[:-1] & (np.array(homes) == axes)
        boxes = (Box(*trace.elements[each].box) for each in np.flatnonzero(is_inside) if each)
        _paint(scene, axes, Box.around([placement.box, *boxes]).grown(2), is_own, is_written)
    _open_plots(scene)
    np.copyto(scene.render, target, where=scene.written[..., None])
    scene.explained |= scene.written
    scene.owners[is_written[scene.owners]] = -1
    return scene


def _axes_of(trace: Trace, index: int, placements: dict[int, Placement]) -> int:
    at: int | None = index
    while at is not None and at not in placements:
        at = trace.elements[at].parent
    if at is not None:
        return at
    centre = Box(*trace.elements[index].box).centre
    return min(placements, key=lambda each: placements[each].box.gap(centre))


def _is_written(trace: Trace, element: Element) -> bool:
    """Texts and legends keep their size and their own places, and are compared apart."""
    in_legend = trace.elements[element.parent or 0].kind == "legend"
    return in_legend or element.kind in ("text", "legend") or element.role == "text box"


def _carried(element: Element, placement: Placement, zoom: float) -> Element:
    return element.model_copy(
        update={
            "box": placement.carried(Box(*element.box)),
            "points": tuple(map(tuple, placement(element.points).tolist()))
            if element.points
            else (),
            "stroke_width": element.stroke_width * zoom,
            "font_size": element.font_size * zoom,
            "marker_size": element.marker_size * zoom,
        }
    )


def _paint(scene: ChartScene, axes: int, part: Box, is_own: Mask, is_written: Mask) -> None:
    """Lays one axes' part of the render on the scene. Twin axes add only their own marks."""
    placement, element = scene.placements[axes], scene.trace.elements[axes]
    source = part.window(scene.drawn.shape[1::-1])
    owners, pixels = scene.trace.owner_map[source], scene.drawn[source].copy()
    is_twin = element.role == "twin axes"
    foreign = grow(~is_own[owners], 1)
    if not is_twin and foreign.any():
        pixels[foreign] = unhexed(element.fill) if element.fill else scene.render[0, 0]
        owners = np.where(foreign, axes, owners)
    window = scene.window(placement.carried(part))
    slopes, shifts = np.array(placement.lines).T
    corners = [np.array([each[1].start, each[0].start]) for each in (source, window)]
    matrix = np.column_stack(
        [np.diag(slopes), (corners[0] + 0.5) * slopes + shifts - corners[1] - 0.5]
    )
    size = scene.render[window].shape[1::-1]

    def warped(levels: np.ndarray, how: int) -> np.ndarray:
        return cv2.warpAffine(levels, matrix, size, flags=how, borderMode=cv2.BORDER_REPLICATE)

    owners = warped(owners.astype(np.int16), cv2.INTER_NEAREST)
    shows = (
        is_own[owners] & (owners != axes) if is_twin else (owners > 0) | (scene.owners[window] <= 0)
    )
    if not is_twin:  # what stands in for another axes' marks must not cover them
        shows &= (warped(foreign.view(np.uint8), cv2.INTER_NEAREST) == 0) | (
            scene.owners[window] <= 0
        )
    cv2.copyTo(warped(pixels, cv2.INTER_LINEAR), shows.view(np.uint8), scene.render[window])
    np.copyto(scene.owners[window], owners, where=shows)
    scene.written[window] |= grow(is_written[owners], 2)


def _open_plots(scene: ChartScene) -> None:
    """Pixels are compared within the ranges that both show. Outside, only colour counts."""
    is_tinted = np.ptp(unhexed(scene.described.background or "#ffffff")) > GREY / 2
    scene.explained[:] = (chroma(scene.target) < 2 * GREY) | is_tinted
    for placement in scene.placements.values():
        scene.explain(Box.around([placement.frame, placement.shown]), scene.em)
    for axes, placement in scene.placements.items():
        if scene.elements[axes].role == "colour bar":
            scene.explain(placement.shown, 5 * scene.em)
    for label in scene.tick_labels.values():
        scene.explain(label, scene.em)
    framed = {each.parent for each in scene.elements if each.kind == "spine"}
    for axes, placement in scene.placements.items():
        if placement.is_found and scene.elements[axes].role in ("panel", "inset"):
            rim = 0.45 * scene.em if axes in framed or any(placement.pairs) else 0
            scene.explained[scene.window(placement.shared, -rim)] = False
