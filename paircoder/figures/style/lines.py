"""The straight lines of a plot: which sides have a spine, and which way a grid runs."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.signal import find_peaks

from paircoder.figures.pixels import length
from paircoder.figures.style.backgrounds import Backgrounds
from paircoder.figures.style.image import Array, ChartImage, Shade

_REACH = 4
"""No line is wider than this on either side of its middle."""
_EDGE = 14
"""Tick marks put a spine this far inside the plot's area."""
_UNSEEN, _FAINT, _CLEAR, _STARK = 1.5, 3, 10, 60
"""Contrasts, in lightness."""


@dataclass(frozen=True)
class FrameSide:
    contrast: float
    is_drawn: bool | None
    """`None` if a grid line might lie there, or if marks hide it."""


@dataclass(frozen=True)
class Lines:
    """The lines that run one way."""

    ends: tuple[FrameSide, FrameSide]
    has_grid: bool | None
    """`None` if it cannot be told."""
    grid_shade: Shade | None = None


def find_lines(image: ChartImage, backgrounds: Backgrounds) -> tuple[Lines, Lines]:
    """Horizontal lines, then vertical ones."""
    left, top, right, bottom = backgrounds.area.rounded()
    turned = image.rgb.swapaxes(0, 1), image.lab.swapaxes(0, 1)
    return (
        _one_way(image.rgb, image.lab, backgrounds, range(top, bottom), range(left, right)),
        _one_way(*turned, backgrounds, range(left, right), range(top, bottom)),
    )


def _one_way(
    rgb: Array, lab: Array, backgrounds: Backgrounds, rows: range, columns: range
) -> Lines:
    if backgrounds.is_round or min(len(rows), len(columns)) < 4 * _EDGE:
        return Lines((FrameSide(np.nan, None), FrameSide(np.nan, None)), None)
    middle = slice(columns.start + len(columns) // 12, columns.stop - len(columns) // 12)
    contrasts, seen = _contrasts(lab[:, middle], backgrounds)
    first = rows.start + _EDGE
    inner = contrasts[first : rows.stop - _EDGE]
    peaks = find_peaks(np.nan_to_num(inner), height=_UNSEEN, distance=2 * _REACH)[0]
    lines = [row for row in peaks if inner[row] >= _FAINT]
    grid = float(np.median(inner[lines])) if lines else 0
    outside_in = contrasts[max(0, rows.start - _REACH) : rows.stop + _REACH]
    ends = _side(outside_in, grid), _side(outside_in[::-1], grid)
    if len(lines) >= (3 if grid > _STARK else 2):
        row = first + max(lines, key=inner.__getitem__)
        return Lines(ends, True, Shade.of(rgb[row, middle][seen[row]]))
    return Lines(ends, False if not len(peaks) and np.isnan(inner).mean() < 0.5 else None)


def _contrasts(lab: Array, backgrounds: Backgrounds) -> tuple[Array, Array]:
    """How far each row stands out as a colourless line, or NaN, and where no mark hides it."""
    along = cv2.blur(np.ascontiguousarray(lab), (11, 1))  # joins dashes, and reduces JPEG's noise
    padded = np.pad(along, ((_REACH, _REACH), (0, 0), (0, 0)), "edge")
    bare = np.minimum(
        *(length(padded - each.lab) for each in (backgrounds.page, backgrounds.behind_marks))
    )
    above, below = slice(None, -2 * _REACH), slice(2 * _REACH, None)
    up, down = (along - padded[side] for side in (above, below))
    ridge = np.minimum(abs(up[..., 0]), abs(down[..., 0])) * (up[..., 0] * down[..., 0] > 0)
    is_coloured = length(up[..., 1:]) > 6 + ridge / 3
    seen = (bare[above] < 5) & (bare[below] < 5)
    ranked = np.sort(np.where(seen, ridge * ~is_coloured, np.inf), axis=1)
    counts = seen.sum(axis=1)
    weakest = ranked[np.arange(len(ranked)), (0.15 * counts).astype(int)]
    return np.where(counts > seen.shape[1] / 8, weakest, np.nan), seen


def _side(outside_in: Array, grid: float) -> FrameSide:
    band, bold = outside_in[: _REACH + _EDGE], max(_CLEAR, 1.5 * grid)
    contrast = float(np.nan_to_num(band).max())
    if contrast >= bold:
        return FrameSide(contrast, True)
    # Where a label touches the frame, the spine lies further in.
    if (outside_in[: 4 * _EDGE] >= bold).any():
        return FrameSide(np.nan, None)
    if contrast >= _FAINT:
        return FrameSide(contrast, None)
    return FrameSide(np.nan, None) if np.isnan(band).sum() > 2 else FrameSide(0, False)
