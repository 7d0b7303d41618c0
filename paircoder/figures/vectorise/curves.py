"""Fit lines and cubic Béziers to an outline, keeping its corners sharp. Points are x + yj."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage.measure import approximate_polygon

Points = NDArray[np.complex128]
Segment = list[complex]  # A line's end, or a cubic's two handles and its end.

CORNER_ANGLE = np.radians(38)
BLUNTING = 1.2  # How far from a corner anti-aliasing rounds the outline, in pixels.
MAX_SIDE_BEND = np.radians(9)
MAX_EXTENSION = 1.25  # How far sharpening may move a corner, relative to its blunting.
REFINEMENTS = 3
TINY = 1e-9


def fit_outline(outline: Points, tolerance: float, zoom: float) -> list[Segment]:
    """Return the segments of a closed outline, sampled at about `zoom` points per pixel."""
    count = len(outline)
    reach = max(1, min(round(BLUNTING * zoom) + 1, count // 10))
    corners = _corners(outline, 2 * reach)
    ring = np.tile(outline, 4)  # Room to slice past either end.
    smooth = ndimage.gaussian_filter1d(ring, reach / 3, mode="wrap")
    if not corners:
        tangents = np.gradient(ndimage.gaussian_filter1d(ring, reach, mode="wrap"))
        return _fit(smooth[count : 2 * count + 1], tangents[count : 2 * count + 1], tolerance)
    stops = [count + corner for corner in (*corners, corners[0] + count)]
    tips = [_sharpen(smooth, stop, reach) for stop in stops]
    segments = []
    for (start, first), (stop, last) in pairwise(zip(stops, tips, strict=True)):
        points = np.r_[first, smooth[start + reach : stop - reach + 1], last]
        tangents = ndimage.gaussian_filter1d(np.gradient(points), 2 * reach)
        tangents[[0, -1]] = 0  # At a corner, a curve may set off in any direction.
        segments += _fit(points, tangents, tolerance)
    return segments


def fit_polygon(outline: Points, tolerance: float) -> list[Segment]:
    """Return the sides of a closed outline, as straight lines only."""
    ring = np.r_[outline[::2], outline[0]]  # Every other point skips the grid's staircase.
    vertices = approximate_polygon(np.c_[ring.real, ring.imag], tolerance)
    return [[complex(x, y)] for x, y in vertices[1:]]


def _corners(outline: Points, span: int) -> list[int]:
    chords = outline[(np.arange(len(outline)) + span) % len(outline)] - outline
    turn = abs(np.angle(chords * np.roll(chords, span).conj()))
    turn += np.linspace(0, TINY, len(turn))  # Breaks ties.
    peaks = turn == ndimage.maximum_filter1d(turn, 2 * span - 1, mode="wrap")
    return [int(index) for index in np.flatnonzero(peaks & (turn > CORNER_ANGLE))]


def _sharpen(ring: Points, corner: int, reach: int) -> complex:
    """Extend the two sides of a blunted corner until they meet."""
    before, after = ring[corner - reach], ring[corner + reach]
    arriving, leaving = before - ring[corner - 3 * reach], ring[corner + 3 * reach] - after
    crossing = (arriving.conjugate() * leaving).imag or TINY
    tip = before + arriving * ((after - before).conjugate() * leaving).imag / crossing
    halfway = ring[[corner - 2 * reach, corner + 2 * reach]]
    bend = abs(np.angle((halfway - (before, after)) * np.conj((-arriving, leaving)))).max()
    # Extending curved sides would put spikes on small round things.
    sharp = bend < MAX_SIDE_BEND and abs(tip - ring[corner]) < MAX_EXTENSION * reach
    return complex(tip if sharp else ring[corner])


def _fit(points: Points, tangents: Points, tolerance: float) -> list[Segment]:
    """Try a line, then a cubic, then each side of the point farthest from the line."""
    start, end = complex(points[0]), complex(points[-1])
    along = (((points - start) / (end - start or TINY)).real).clip(0, 1)
    bulge = abs(start + along * (end - start) - points)
    # A noisy line strays here and there, a gentle curve all along: the mean tells them apart.
    straight = bulge.max() <= 1.4 * tolerance and bulge.mean() <= 0.45 * tolerance
    if straight or len(points) < 4:
        return [[end]]
    handles, error = _cubic(points, tangents[0], tangents[-1])
    if error <= tolerance:
        return [[*handles, end]]
    split = int(bulge.argmax())
    head, tail = slice(split + 1), slice(split, None)
    return [s for part in (head, tail) for s in _fit(points[part], tangents[part], tolerance)]


def _cubic(points: Points, leaving: complex, arriving: complex) -> tuple[list[complex], float]:
    """Return the least-squares handles along the tangents (free where 0), and the worst miss."""
    start, end = points[0], points[-1]
    walked = np.r_[0, abs(np.diff(points)).cumsum()]
    t = walked / walked[-1]
    freedoms = np.array(
        [(axis, 0) for axis in ([leaving] if leaving else [1, 1j])]
        + [(0, axis) for axis in ([arriving] if arriving else [1, 1j])]
    )
    for _ in range(REFINEMENTS):
        s = 1 - t
        pulls = np.array([3 * s * s * t, 3 * s * t * t])
        basis = freedoms @ pulls
        rest = points - start - (end - start) * (pulls[1] + t**3)
        normal = (basis.conj() @ basis.T).real + TINY * np.eye(len(basis))
        amounts = np.linalg.solve(normal, (basis.conj() @ rest).real)
        first, second = amounts @ freedoms + (start, end)
        miss = rest - amounts @ basis
        # A Newton step slides each point's parameter towards its foot on the curve.
        speed = 3 * (
            s * s * (first - start) + 2 * s * t * (second - first) + t * t * (end - second)
        )
        t = (t + (miss * speed.conj()).real / (abs(speed) ** 2 + TINY)).clip(0, 1)
    wild = max(abs(first - start), abs(second - end)) > walked[-1]  # It loops between the points.
    return [complex(first), complex(second)], np.inf if wild else abs(miss).max()
