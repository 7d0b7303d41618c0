"""Inside a worker: finds the side from which a model looks most like a picture."""

import itertools

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from scipy import ndimage

from toolchains.mesh.measuring import f_score
from toolchains.mesh.parts import Points
from toolchains.mesh.views import ABOVE, View
from toolchains.rasters import on_white

Mask = NDArray[np.bool_]

_ROUGH, _FINE = 40, 128
_NEAR = 0.025
_PLAIN_SHARE, _SAME_COLOUR = 0.85, 14
_SHADED, _SHARP = 0.15, 40
_STARTS = [*itertools.product(range(5, 360, 15), (-25, 0, 15, 30, 45, 65)), (0, 0), (0, 90)]
# Isometric, and along an axis. A silhouette cannot tell these from nearby views.
_STANDARD = [
    *itertools.product(range(45, 360, 90), [np.degrees(np.arctan(0.5**0.5))]),
    *itertools.product(range(0, 360, 90), [0]),
    (0, 90),
]
_ABOUT_AS_WELL = 0.02


def silhouette(picture: Image.Image) -> Mask | None:
    """What stands out from a plain background. None if the background is not plain."""
    picture.thumbnail((512, 512))
    clear = np.asarray(picture.convert("RGBA"))[..., 3] < 128
    pixels = np.asarray(on_white(picture)).astype(int)
    rim = np.ones(clear.shape, bool)
    rim[1:-1, 1:-1] = False
    ground = np.median(pixels[rim], axis=0)
    plain = np.abs(pixels - ground).max(axis=2) < _SAME_COLOUR
    background = clear if clear[rim].mean() > _PLAIN_SHARE else plain
    figure = ndimage.binary_opening(ndimage.binary_fill_holes(~background))
    # In a line drawing the faces have the background's colour too, so holes cannot be seen.
    if ndimage.binary_erosion(~background, iterations=2).sum() > _SHADED * figure.sum():
        figure &= ~_holes(background & figure, np.abs(pixels - ground).max(axis=2) * ~clear)
    return figure if background[rim].mean() > _PLAIN_SHARE and figure.any() else None


def _holes(pale: Mask, away: Points) -> Mask:
    """Where the background shows through. A highlight fades away, and a hole has an edge."""
    labels, count = ndimage.label(ndimage.binary_opening(pale))
    numbers = np.arange(1, count + 1)
    around = ndimage.grey_dilation(labels, size=(5, 5)) * ~ndimage.binary_dilation(pale)
    with np.errstate(invalid="ignore"):
        return np.isin(labels, numbers[ndimage.mean(away, around, numbers) > _SHARP])


def best_view(points: Points, wanted: Mask) -> tuple[View, float]:
    """The best view, and the F-score of the two outlines from there."""
    rows, columns = np.nonzero(wanted)
    flat = np.column_stack([columns, -rows]).astype(float)
    # A picture with no holes may be of a kind that hides them, so the model's are filled too.
    pierced = bool((ndimage.binary_fill_holes(wanted) ^ wanted).any())
    goals = {size: _covered(flat, size, pierced=pierced) for size in (_ROUGH, _FINE)}

    def seen(angles: tuple[float, float], size: int) -> Mask:
        some = points[: 8 * size**2]
        return _covered(some @ View("", *angles).axes[:2].T, size, pierced=pierced)

    def overlap(angles: tuple[float, float], size: int) -> float:
        mask = seen(angles, size)
        # A silhouette is the same from several sides. People mostly show a thing from above.
        usual = View("", *angles).axes[2] @ ABOVE.axes[2]
        return float((mask & goals[size]).sum() / (mask | goals[size]).sum() + 0.015 * usual)

    best: tuple[float, float] = max(_STARTS, key=lambda angles: overlap(angles, _ROUGH))
    for step in (8, 4, 2):
        moves = itertools.product((0, -step, step), repeat=2)
        nearby = [(best[0] + turn, min(90, best[1] + tilt)) for turn, tilt in moves]
        best = max(nearby, key=lambda angles: overlap(angles, _FINE))
    standard = max(_STANDARD, key=lambda angles: overlap(angles, _FINE))
    if overlap(standard, _FINE) > overlap(best, _FINE) - _ABOUT_AS_WELL:
        best = standard
    ours, theirs = _rim(seen(best, _FINE)), _rim(goals[_FINE])
    score = f_score(_distance_to(theirs)[ours], _distance_to(ours)[theirs], _NEAR)
    return View("From where it best matches the target", *best), score


def framed_like(view: Image.Image, wanted: Mask) -> Image.Image:
    """At the size and place that the target has in its picture, so that the two can be compared."""
    drawn = view.crop(ImageOps.invert(view).getbbox())
    left, top, right, bottom = Image.fromarray(wanted).getbbox() or (0, 0, 1, 1)
    drawn = ImageOps.contain(drawn, (right - left, bottom - top), Image.Resampling.LANCZOS)
    page = Image.new("RGB", wanted.shape[::-1], "white")
    page.paste(drawn, ((left + right - drawn.width) // 2, (top + bottom - drawn.height) // 2))
    return page


def _covered(flat: Points, size: int, *, pierced: bool) -> Mask:
    """The points as a shape, centred, with its longer side `size` across."""
    low, high = flat.min(axis=0), flat.max(axis=0)
    cells = (flat - (low + high) / 2) / max((high - low).max(), 1e-30) * (size - 1) + size / 2 + 2
    mask = np.zeros((size + 4, size + 4), bool)
    mask[tuple(cells.astype(int).T)] = True
    mask |= ndimage.binary_closing(mask, np.ones((2, 2), bool) if pierced else None)
    return mask if pierced else ndimage.binary_fill_holes(mask)


def _rim(mask: Mask) -> Mask:
    return mask & ~ndimage.binary_erosion(mask)


def _distance_to(rim: Mask) -> Points:
    return np.asarray(ndimage.distance_transform_edt(~rim, sampling=1 / _FINE))
