"""Where each of the render's axes lies in the target: by its ticks, or else by its looks."""

import contextlib
import functools
from dataclasses import dataclass, replace

import cv2
import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.chart.calibration import AxisPair, guessed
from paircoder.figures.pixels import (
    Image,
    Map,
    clusters,
    commonest,
    correlation,
    distance,
    grey,
    have_same_edges,
    morph,
    resized,
)
from paircoder.figures.straight import Straight
from toolchains.trace import Trace

CONTENT_SIDE = 160
ALIKE, SAME = 0.6, 0.9  # correlations of two plots' outlines
MISLED, MISLED_IF_ALIKE = 0.04, 0.3  # of an axis
WHOLE = 0.8  # pixels: a map this near to a shift by whole pixels is one

Lines = tuple[Straight, Straight]
_UNMOVED: Lines = Straight(), Straight()


@dataclass(frozen=True)
class Placement:
    box: Box
    """Of the axes, in the render."""
    lines: Lines
    """From the render's pixels to the target's, in x and in y."""
    pairs: tuple[AxisPair | None, AxisPair | None] = None, None
    calibrated: tuple[bool, bool] = False, False
    """Whether a place then stands for the same value in both."""
    is_found: bool = True

    def __call__(self, points: object) -> np.ndarray:
        slopes, shifts = np.array(self.lines).T
        return np.asarray(np.asarray(points, float).reshape(-1, 2) * slopes + shifts)

    def carried(self, box: Box) -> Box:
        return Box.of_points(self(box))

    def undone(self, box: Box) -> Box:
        slopes, shifts = np.array(self.lines).T
        return Box.of_points((np.reshape(box, (2, 2)) - shifts) / slopes)

    @functools.cached_property
    def frame(self) -> Box:
        """The target's own, as far as it shows. It differs from `shown` where the limits do."""
        edges = list(self.shown)
        for way, pair in enumerate(self.pairs):
            if pair and pair.line and pair.theirs.bounded and self._is_one_panel(pair):
                for edge, end in zip((way, way + 2), sorted(pair.theirs.ends), strict=True):
                    is_same = abs(end - edges[edge]) < 3 and not pair.theirs.exact
                    edges[edge] = edges[edge] if is_same else end
        return Box(*edges)

    @functools.cached_property
    def shown(self) -> Box:
        """Where the target has the render's ranges."""
        return self.carried(self.box)

    @functools.cached_property
    def shared(self) -> Box:
        near, far = np.maximum(self.frame, self.shown)[:2], np.minimum(self.frame, self.shown)[2:]
        return Box(*near.tolist(), *np.maximum(far, near + 1).tolist())

    def shows_same(self, target: Image, render: Image) -> bool:
        """The axes are only shifted, and most of their edges then agree to the pixel."""
        box = Box(*self.box.grown(2).pixels(render.shape[1::-1]))
        own = render[box.window(render.shape[1::-1])]
        theirs = target[self.carried(box).window(target.shape[1::-1])]
        turned = (np.ascontiguousarray(each.swapaxes(0, 1)) for each in (own, theirs))
        return have_same_edges(own, theirs) and have_same_edges(*turned)

    def is_labelled(self, way: int) -> bool:
        return bool((pair := self.pairs[way]) and pair.line)

    def doubt(self, way: int) -> float:
        pair = self.pairs[way]
        return pair.theirs.doubt if pair and pair.line else 1

    def refitted(self, way: int, line: Straight) -> "Placement":
        lines, calibrated = list(self.lines), list(self.calibrated)
        ends = np.array(self.box[way::2])
        is_same = np.abs(line(ends) - lines[way](ends)).max() < 2 * WHOLE
        lines[way], calibrated[way] = lines[way] if is_same else line, True
        made = replace(self, lines=(lines[0], lines[1]), is_found=True)
        return replace(made, calibrated=(calibrated[0], calibrated[1]))

    def _is_one_panel(self, pair: AxisPair) -> bool:
        length = abs(pair.theirs.ends[1] - pair.theirs.ends[0])
        return pair.theirs.scale != "category" or length < 1.6 * self.shown.size[pair.way]


def place_axes(
    target: Image,
    render: Image,
    trace: Trace,
    pairs: list[AxisPair],
    guess: Lines,
) -> dict[int, Placement]:
    placed: dict[int, Placement] = {}
    for index, element in enumerate(trace.elements):
        if element.kind != "axes" or min((box := Box(*element.box)).size) < 3:
            continue
        x, y = (_pair_for(trace, index, way, pairs) for way in (0, 1))
        lines = [each.line if each else None for each in (x, y)]
        start = placed[element.parent].lines if element.parent in placed else guess
        rough = Placement(box, (lines[0] or start[0], lines[1] or start[1]), (x, y))
        rough = replace(rough, calibrated=(bool(lines[0]), bool(lines[1])))
        is_sure = [bool(each and each.is_sure) for each in (x, y)]
        if same := _in_place(target, render, box, guess):
            rough = _settled(rough, same, is_sure)
        elif element.role in ("panel", "inset") and not all(is_sure):
            rough = _settled(rough, _by_looks(target, render, trace, index, rough, guess), is_sure)
        for way in () if same else (0, 1):
            rough = _nudged(target, render, rough, way, _is_along(trace, index, way))
        rough = _widened(target, render, rough)
        placed[index] = replace(rough, lines=(_whole(rough, 0), _whole(rough, 1)))
    return placed


def _pair_for(trace: Trace, axes: int, way: int, pairs: list[AxisPair]) -> AxisPair | None:
    """An axis that is shared has its labels at another panel of its row or column."""
    own = trace.axis(axes, not way)
    fitting = [
        each
        for each in pairs
        if own and each.way == way and each.own.limits == own.limits
        if each.axes == axes or (not own.labelled and np.allclose(each.own.ends, own.ends, atol=1))
    ]
    return max(fitting, key=lambda each: each.axes == axes, default=None)


def _in_place(target: Image, render: Image, box: Box, guess: Lines) -> Placement | None:
    """Where the target has the very pixels of these axes."""
    shifts = (
        (Straight(1, round(x.shift)), Straight(1, round(y.shift))) for x, y in (guess, _UNMOVED)
    )
    shifted = (Placement(box, each, calibrated=(True, True)) for each in shifts)
    return next((each for each in shifted if each.shows_same(target, render)), None)


def _by_looks(
    target: Image, render: Image, trace: Trace, axes: int, rough: Placement, guess: Lines
) -> Placement:
    """Where the target has a plot like this one, whatever its labels say."""
    if slices := [Box(*e.box) for e in trace.elements if e.role == "slice" and e.parent == axes]:
        return _by_disc(target, rough, Box.around(slices))
    starts = (rough.lines, guess) if any(rough.calibrated) else (rough.lines,)
    match, lines = max(_by_content(target, render, rough.box, each) for each in starts)
    is_same = match > SAME  # then their ranges are the same too
    return Placement(rough.box, lines, calibrated=(is_same, is_same), is_found=match > ALIKE)


def _settled(by_labels: Placement, by_looks: Placement, is_sure: list[bool]) -> Placement:
    """Labels decide, unless they are few and the same plot plainly lies elsewhere."""
    lines, pairs = list(by_labels.lines), list(by_labels.pairs)
    calibrated = list(by_labels.calibrated)
    for way in (0, 1):
        astray = np.abs(np.subtract(by_labels.shown, by_looks.shown)[way::2]).max()
        share = MISLED if by_looks.calibrated[way] else MISLED_IF_ALIKE
        is_far = by_looks.is_found and astray > share * by_looks.shown.size[way]
        if calibrated[way] and is_far and not is_sure[way]:
            pairs[way], calibrated[way] = None, False
        is_sharper = by_looks.lines[way].slope == 1 and astray < 3 + by_labels.doubt(way)
        if is_sharper or not calibrated[way]:
            lines[way] = by_looks.lines[way]
        calibrated[way] |= by_looks.calibrated[way]
    x, y = calibrated
    is_found = by_looks.is_found or (x and y)
    return Placement(by_labels.box, (lines[0], lines[1]), (pairs[0], pairs[1]), (x, y), is_found)


def _widened(target: Image, render: Image, rough: Placement) -> Placement:
    """Marks on a spine may hide its end. If the plot goes on as the render's does, so does it."""
    pairs = list(rough.pairs)
    for edge, (end, own) in enumerate(zip(rough.frame, rough.shown, strict=True)):
        pair, way = pairs[edge % 2], edge % 2
        if not pair or (end - own) * (1 if edge < 2 else -1) < 12:
            continue
        edges = list(rough.shared.grown(-3))
        edges[way], edges[way + 2] = min(end, own) + 3, max(end, own) - 3
        strip = Box(*edges)
        theirs = grey(target[strip.grown(3).window(target.shape[1::-1])])
        drawn = resized(grey(render[rough.undone(strip).window(render.shape[1::-1])]), strip.size)
        if np.ptp(drawn) > 40 and correlation(theirs, drawn, 2) > ALIKE:
            pairs[way] = replace(pair, theirs=pair.theirs.model_copy(update={"bounded": False}))
    return replace(rough, pairs=(pairs[0], pairs[1]))


def _is_along(trace: Trace, axes: int, way: int) -> bool:
    """Whether all its series are bars that stand along this direction."""
    own = [e for e in trace.series if e.points and trace.elements[e.element].parent == axes]
    return bool(own) and all(e.kind == "bar" and e.lies_down == way for e in own)


def _nudged(target: Image, render: Image, rough: Placement, way: int, is_along: bool) -> Placement:
    """Labels without tick marks only say roughly where they belong. What is plotted says more."""
    pair, line = rough.pairs[way], rough.lines[way]
    if not (pair and pair.line) or pair.theirs.exact or not (pair.theirs.doubt > 1 or is_along):
        return rough
    inner = rough.shared.grown(-4)
    ends_agree = np.allclose(rough.frame[way::2], rough.shown[way::2], atol=2)
    if min(inner.size) < 16 or (pair.theirs.bounded and ends_agree):
        return rough

    def profile(picture: Image, box: Box) -> np.ndarray:
        levels = grey(picture[box.window(picture.shape[1::-1])]).astype(np.float32)
        return np.asarray(np.abs(levels - np.median(levels)).mean(axis=way))

    own_box, theirs = rough.undone(inner), profile(target, inner)
    own = profile(render, own_box)
    own_places = line(max(0, int(own_box[way])) + np.arange(len(own)) + 0.5)
    places = max(0, int(inner[way])) + np.arange(len(theirs)) + 0.5
    reach = min(
        2.5 * pair.theirs.doubt + 0.01 * max(target.shape),
        len(theirs) / 2 / max(2, len(pair.own.ticks)) - 1,
    )
    shifts = np.arange(-round(2 * max(reach, 0)), round(2 * max(reach, 0)) + 1) / 2
    moved = np.array([np.interp(places - each, own_places, own) for each in shifts])
    moved, theirs = moved - moved.mean(axis=1, keepdims=True), theirs - theirs.mean()
    matches = (
        moved @ theirs / np.maximum(np.linalg.norm(moved, axis=1) * np.linalg.norm(theirs), 1e-6)
    )
    if matches.max() < max(ALIKE, matches[len(shifts) // 2] + 0.03):
        return rough
    lines = list(rough.lines)
    lines[way] = line._replace(shift=line.shift + float(shifts[matches.argmax()]))
    return replace(rough, lines=(lines[0], lines[1]))


def _whole(placement: Placement, way: int) -> Straight:
    """A render that keeps its size stays sharp."""
    line, ends = placement.lines[way], np.array(placement.box[way::2])
    moves = line(ends) - ends
    shift = round(float(moves.mean()))
    return Straight(1, shift) if np.abs(moves - shift).max() < WHOLE else line


def _by_disc(target: Image, rough: Placement, disc: Box) -> Placement:
    """A pie is the solid patch of about its shape that is nearest to its place."""
    expected, paper = rough.carried(disc), commonest(target[::7, ::7].reshape(-1, 3))
    thick = 2 * round(expected.side / 60) + 1
    solid = morph(distance(target, paper) > 14, cv2.MORPH_OPEN, thick)
    boxes = [each.box for each in clusters(solid, 2 * thick, 12)]
    like = [e for e in boxes if abs(e.width / e.height * disc.height / disc.width - 1) < 0.12]
    found = min(like, key=expected.offset, default=None)
    if not found or expected.offset(found) > 0.6 * expected.side:
        return replace(rough, is_found=False)
    return replace(rough, lines=guessed(disc, found), calibrated=(True, True))


def _by_content(target: Image, render: Image, box: Box, start: Lines) -> tuple[float, Lines]:
    """How alike the outlines of two plots can be made, by stretching the render's, and how."""
    scale = min(1, CONTENT_SIDE / box.side)
    wanted, drawn = (_outlines(each, scale) for each in (target, render))
    left, top, right, bottom = box.grown(0.04 * box.side).moved(scale).pixels(drawn.shape[::-1])
    template, corner = drawn[top:bottom, left:right], np.array([left, top])
    best, lines = 0.0, start
    is_as_large = target.shape == render.shape
    if is_as_large and template.any():
        best = cv2.computeECC(template, wanted[top:bottom, left:right])
        lines = _UNMOVED if best > ALIKE else lines
    slopes, shifts = np.array(start).T
    warp = np.column_stack([np.diag(slopes), corner * slopes + shifts * scale]).astype(np.float32)
    until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 25, 1e-4
    with contextlib.suppress(cv2.error):  # it says so when the two are too unlike
        for blur in () if best > 0.98 or min(template.shape) < 8 else (9, 3):
            match, moved = cv2.findTransformECC(
                template,
                wanted,
                warp,
                cv2.MOTION_AFFINE,
                until,
                np.ones_like(wanted, np.uint8),
                blur,
            )
            warp = np.asarray(moved, np.float32)
            (x0, y0, x1, y1), (x, y) = box, box.centre
            middles = np.array([[x0, y], [x, y0], [x1, y], [x, y1]]) * scale - corner - 0.5
            edges = ((middles @ warp[:, :2].T + warp[:, 2] + 0.5) / scale)[range(4), [0, 1, 0, 1]]
            found = guessed(box, Box(*edges.tolist()))
            is_sound = all(0.6 < a.slope / b < 1.6 for a, b in zip(found, slopes, strict=True))
            if blur == 3 and is_sound and match > max(ALIKE, best + (1 - best) / 3):
                best, lines = match, found
    return best, lines


def _outlines(picture: Image, scale: float) -> Map:
    steps = morph(grey(picture), cv2.MORPH_GRADIENT, 3)
    strength = np.minimum(steps, 60).astype(np.float32)
    return np.asarray(cv2.resize(strength, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
