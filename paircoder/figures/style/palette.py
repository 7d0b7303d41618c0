"""The colours of a chart's marks."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import ImageColor

from paircoder.figures.box import Box
from paircoder.figures.pixels import length, morph
from paircoder.figures.style.backgrounds import Backgrounds
from paircoder.figures.style.image import Array, ChartImage, Shade, to_lab
from toolchains.trace import Element, Trace

_MOST_SWATCHES = 40
_FEWEST_PIXELS, _FEW_PIXELS = 40, 160
_FRAME = 12
_SAME, _COLOURED, _PALE = 8, 12, 25
"""In ΔE."""
_OPACITIES = np.linspace(0.1, 1, 31)[:, None]
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_MARKS = ("line", "markers", "bar", "area", "shape", "picture")
_NO_MARKS = ("text box", "arrow", "pane", "table cell", "legend key")


@dataclass(frozen=True)
class Swatch:
    shade: Shade
    is_exact: bool
    """JPEG and scaling wash out the colours of thin marks."""
    pixels: int
    box: Box
    is_in_plot: bool
    element: Element | None = None


def find_palette(
    image: ChartImage, backgrounds: Backgrounds, trace: Trace | None = None
) -> list[Swatch]:
    """The most used first. A trace adds the mark that has each colour, and its exact value."""
    ground = backgrounds.behind_marks
    away = np.minimum(image.away(ground), image.away(backgrounds.page))
    coloured = length(image.lab[..., 1:] - ground.lab[1:]) > _COLOURED
    flat = length(morph(image.lab, cv2.MORPH_GRADIENT, 5)) < 6
    greys = flat & ~coloured & (away > _COLOURED)
    fills = (flat & coloured) | (greys if greys.mean() > 0.005 else False)
    # Blends at the edges of marks are paler than a pixel nearby.
    cores = coloured & (away >= 0.92 * morph(away, cv2.MORPH_DILATE, 5))
    stands_out = (abs(image.lab[..., 0] - ground.lab[0]) > 10) | (away > 35)
    # A line may cross a pale band, but what lies beside a bold fill is its fringe.
    beside = morph(away * fills, cv2.MORPH_DILATE, 17)
    strokes = cores & stands_out & ((beside == 0) | ((beside < 40) & (away > beside + 20)))

    found: list[Swatch] = []
    for mask, estimates in ((fills, image.rgb), (strokes, _restored(image, ground))):
        for places in _clusters(image, mask):
            swatch = _swatch(image, places, estimates, backgrounds.area)
            named = _named(swatch, places, image, trace) if trace else swatch
            if named and not any(_repeats(named, each, ground) for each in found):
                found.append(named)
    return found


def chosen(palette: list[Swatch], ground: Shade) -> list[Swatch]:
    """Those that a designer picked: no fringes of JPEG, tinted labels or pale bands."""

    def is_deliberate(swatch: Swatch) -> bool:
        larger = [each for each in palette if each.pixels > 5 * swatch.pixels]
        is_speck = bool(larger) and swatch.pixels < _FEW_PIXELS and not swatch.is_exact
        is_fringe = any(each.shade.away(swatch.shade) < 3 * _SAME for each in larger)
        return (swatch.is_in_plot or is_vivid(swatch)) and not is_speck and not is_fringe

    deliberate = list(filter(is_deliberate, palette))
    return [each for each in deliberate if each.shade.away(ground) > _PALE] or deliberate


def is_vivid(swatch: Swatch) -> bool:
    return bool(length(swatch.shade.lab[1:]) > _PALE and swatch.pixels > _FEW_PIXELS)


def alike(one: Swatch, other: Swatch, ground: Shade) -> bool:
    """The same colour, even if one of them is translucent or washed out."""
    slack = 0 if one.is_exact and other.is_exact else 3
    return one.shade.away(other.shade) <= _SAME or any(
        _is_tint(pale.shade, full.shade, ground, slack)
        or (not pale.is_exact and _is_near(pale.shade, full.shade, ground))
        for pale, full in ((one, other), (other, one))
    )


def _repeats(new: Swatch, known: Swatch, ground: Shade) -> bool:
    return new.shade.away(known.shade) <= _SAME / 2 if new.is_exact else alike(new, known, ground)


def _is_tint(pale: Shade, full: Shade, ground: Shade, slack: float) -> bool:
    tints = to_lab(_OPACITIES * full.rgb + (1 - _OPACITIES) * ground.rgb)
    return bool((length(tints - pale.lab) <= 2 + slack + 3 * _OPACITIES[:, 0]).any())


def _is_near(rough: Shade, other: Shade, ground: Shade) -> bool:
    """An estimated colour's hue is more reliable than its saturation."""
    seen, true = (_chroma(each) - _chroma(ground) for each in (rough, other))
    if abs(true) < _COLOURED:
        return False
    kept = seen / true
    fading = abs(other.lab[0] - ground.lab[0]) - abs(rough.lab[0] - ground.lab[0])
    return bool(
        -15 <= fading <= 20 and 0.28 < abs(kept) < 1.4 and abs(np.angle(kept, deg=True)) < 12
    )


def _chroma(shade: Shade) -> complex:
    """Cb + Cr·j, as in JPEG. Fading changes its length but not its angle."""
    red, _, blue = shade.rgb - shade.rgb @ _LUMA
    return complex(0.564 * blue, 0.713 * red)


def _clusters(image: ChartImage, mask: Array) -> list[Array]:
    """The flat indices of the pixels of each colour."""
    places = np.flatnonzero(mask)
    colours = image.lab.reshape(-1, 3)[places]
    cells = ((colours + 128) // 4).astype(int) @ np.array([4096, 64, 1])
    _, first, members, counts = np.unique(cells, True, True, True)
    found: list[Array] = []
    while len(found) < _MOST_SWATCHES and counts.any():
        near = (length(colours[first] - colours[first[counts.argmax()]]) <= _SAME) & (counts > 0)
        if counts[near].sum() < _FEWEST_PIXELS:
            break
        found.append(places[near[members]])
        counts[near] = 0
    return found


def _restored(image: ChartImage, ground: Shade) -> Array:
    """JPEG smears the colour of a thin mark, but not its lightness. This gathers it back in."""
    ink = image.rgb.astype(np.float32) - np.array(ground.rgb, np.float32)
    nearby = cv2.blur(ink, (7, 7))
    depth, spread = ink @ _LUMA, nearby @ _LUMA
    gain = np.divide(depth, spread, out=np.ones_like(depth), where=abs(spread) > 1).clip(1, 7)
    return np.asarray((nearby * gain[..., None] + ground.rgb).clip(0, 255))


def _swatch(image: ChartImage, places: Array, estimates: Array, area: Box) -> Swatch:
    pixels = image.rgb.reshape(-1, 3)[places]
    shade = Shade.of(pixels)
    is_exact = (pixels == shade.rgb).all(axis=1).mean() > 0.4
    if not is_exact:
        shade = Shade.of(estimates.reshape(-1, 3)[places])
    points = np.column_stack(np.divmod(places, image.width)[::-1])
    (left, top), (right, bottom) = points.min(axis=0).tolist(), (points.max(axis=0) + 1).tolist()
    within = (points > np.add(area[:2], _FRAME)) & (points < np.add(area[2:], -_FRAME))
    is_in_plot = bool(within.all(axis=1).sum() > _FEWEST_PIXELS / 2)
    return Swatch(shade, bool(is_exact), len(places), Box(left, top, right, bottom), is_in_plot)


def _named(swatch: Swatch, places: Array, image: ChartImage, trace: Trace) -> Swatch | None:
    """`None` for the colour of something that is no mark, such as a title."""
    rows, columns = ((each * image.scale).astype(int) for each in np.divmod(places, image.width))
    height, width = trace.owner_map.shape
    owners = trace.owner_map[rows.clip(max=height - 1), columns.clip(max=width - 1)]
    if (index := np.bincount(owners + 1).argmax() - 1) < 0:
        return swatch
    element = trace.elements[index]
    if element.kind not in _MARKS or element.role in _NO_MARKS:
        return None
    paints = [Shade(ImageColor.getrgb(each)[:3]) for each in (element.fill, element.stroke) if each]
    if not element.fill and element.kind != "line":
        paints = []  # its fill has many colours
    shade = min(paints, key=swatch.shade.away, default=swatch.shade)
    return replace(swatch, shade=shade, is_exact=swatch.is_exact or bool(paints), element=element)
