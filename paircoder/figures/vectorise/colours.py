"""Find a picture's true colours, and say which of them lies at every point."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from scipy.cluster.vq import vq
from scipy.linalg import block_diag

Colours = NDArray[np.float32]  # Last axis: red, green and blue as seen on white, then solidity.
Shares = NDArray[np.float32]
Mask = NDArray[np.bool_]
Grid = NDArray[np.int32]

CLEAR = (255, 255, 255, 0)
INVISIBLE_ALPHA = 8
GRAIN_ALLOWANCE = 8  # Flat can mean this many times the spread of the calmest quarter.
STROKE_CONTRAST = 48  # Above JPEG's ringing.
SAME_COLOUR = 7  # Distance in RGB.
FAMILY_WIDTH = 4 * SAME_COLOUR  # Shades this alike pool their claim to a place in the palette.
MAX_SAMPLES = 60_000
ABSENCE_COST = 0.25  # Against blends with a colour that no pixel nearby comes close to.
STRANGER_COST = 0.15  # Against blends with a colour that fills no flat region nearby.
# JPEG smears hue across edges but keeps brightness, so hue counts for less there.
TO_GREY = np.outer((0.3, 0.59, 0.11), np.ones(3))
MUTE_HUE = block_diag(0.4 * np.eye(3) + 0.6 * TO_GREY, [1]).astype(np.float32)
GRID_SIDE, MAX_ZOOM = 1700, 8
MAX_EDGE_CELLS = 150_000  # Bounds the work on photographs and noise.


def read_pixels(picture: Image.Image, flatness: int) -> tuple[Colours, Mask]:
    """Return the pixels as they look on white, and which of them lie in flat regions."""
    white = Image.new("RGBA", picture.size, "white")
    pixels = np.array(Image.alpha_composite(white, picture), dtype=np.float32)
    alpha = np.asarray(picture.getchannel("A"), dtype=np.float32)
    # Alpha relative to the neighbours' tells a shape's soft edge from a translucent fill.
    fullest = ndimage.maximum_filter(alpha, 3).clip(min=1)
    pixels[..., 3] = np.where(alpha > INVISIBLE_ALPHA, 255 * alpha / fullest, 0)
    spread = ndimage.morphological_gradient(pixels, (3, 3, 1)).max(axis=2)
    return pixels, spread <= max(flatness, GRAIN_ALLOWANCE * np.quantile(spread, 0.25))


def find_palette(pixels: Colours, flat: Mask, max_colours: int, min_gain: float) -> Colours:
    """Pick colours from flat regions and thin strokes, so never from an anti-aliased edge."""
    samples = pixels[(flat | _stroke_centres(pixels)) & (pixels[..., 3] > 127), :3]
    step = len(samples) // MAX_SAMPLES + 1
    samples = np.random.default_rng(0).permutation(samples)[::step]
    families, shades = _bins(samples, FAMILY_WIDTH), _bins(samples, SAME_COLOUR)
    error = np.full(len(samples), 3 * 255.0**2)
    palette: list[tuple[float, ...]] = [CLEAR] if (pixels[..., 3] < 128).any() else []
    for _ in range(max_colours):
        gains = np.bincount(families, error, minlength=1) * step / flat.size
        if gains.max() < min_gain:
            break
        shade = np.bincount(shades, error * (families == gains.argmax())).argmax()
        colour = np.median(samples[shades == shade], axis=0).round()
        distance = ((samples - colour) ** 2).sum(axis=1)
        error = np.minimum(error, np.where(distance > SAME_COLOUR**2, distance, 0))
        palette.append((*colour, 255))
    return np.array(palette or [(*pixels[0, 0, :3], 255)], dtype=np.float32)


def paint_by_numbers(pixels: Colours, flat: Mask, palette: Colours) -> Grid:
    """Return palette indices on a finer grid, where anti-aliasing has become edge position."""
    base, other, share = _unmix(pixels, flat, palette)
    zoom = _affordable_zoom(np.where(share > 0.5, other, base))
    rows, columns = (max(1, round(side * zoom)) for side in flat.shape)
    grid, best = np.zeros((rows, columns), np.int32), np.zeros((rows, columns), np.uint8)
    for index in range(len(palette)):
        coverage = (base == index) * (1 - share) + (other == index) * share
        small = Image.fromarray((coverage * 255).astype(np.uint8))
        large = np.asarray(small.resize((columns, rows), Image.Resampling.BICUBIC))
        grid[large > best] = index
        best = np.maximum(best, large)
    return grid


def _bins(samples: Colours, width: int) -> NDArray[np.intp]:
    return np.unique(samples // width @ (1, 2**8, 2**16), return_inverse=True)[1]


def _stroke_centres(pixels: Colours) -> Mask:
    """Text and hairlines have no flat inside: their colour shows where they peak."""
    grey = pixels[..., :3].mean(axis=2)
    dark = ndimage.black_tophat(grey, (5, 5)) > STROKE_CONTRAST
    light = ndimage.white_tophat(grey, (5, 5)) > STROKE_CONTRAST
    darkest, lightest = ndimage.minimum_filter(grey, 5), ndimage.maximum_filter(grey, 5)
    return np.asarray(dark & (grey == darkest) | light & (grey == lightest))


def _unmix(pixels: Colours, flat: Mask, palette: Colours) -> tuple[Grid, Grid, Shares]:
    """Explain each pixel as the nearest flat region's colour plus a share of one other."""
    closest = vq(pixels.reshape(-1, 4), palette)[0].reshape(flat.shape).astype(np.int32)
    base = closest[nearest(flat)]
    other, share = base.copy(), np.zeros(flat.shape, np.float32)
    edge = np.flatnonzero(~flat)
    contrast = ndimage.morphological_gradient(pixels[..., :3].mean(axis=2), (5, 5)).flat[edge]
    start, palette = base.flat[edge], palette @ MUTE_HUE
    offset = pixels.reshape(-1, 4)[edge] @ MUTE_HUE - palette[start]
    length = np.einsum("ij,ij->i", offset, offset)
    best = np.full(len(edge), np.inf)
    for index, colour in enumerate(palette):
        # Project each pixel on the line from its base colour to this one.
        direction = (colour - palette)[start]
        along = np.einsum("ij,ij->i", offset, direction)
        span = ((colour - palette) ** 2).sum(axis=1).clip(min=1)[start]
        amount = (along / span).clip(0, 1)
        miss = np.sqrt(abs(length - 2 * amount * along + amount**2 * span))
        distance = np.full(flat.shape, 255, np.uint8)
        distance.flat[edge] = np.sqrt(abs(length - 2 * along + span)).clip(max=255)
        distance[flat & (base == index)] = 0
        cost = miss + ABSENCE_COST * ndimage.minimum_filter(distance, 5).flat[edge]
        cost += STRANGER_COST * contrast * ~ndimage.maximum_filter(base == index, 9).flat[edge]
        better = cost < best
        other.flat[edge[better]], share.flat[edge[better]] = index, amount[better]
        best = np.minimum(best, cost)
    return base, other, share


def nearest(mask: Mask) -> tuple[Grid, ...]:
    """Return an index that takes every cell to the nearest cell of the mask."""
    return tuple(ndimage.distance_transform_edt(~mask, return_distances=False, return_indices=True))


def edge_length(grid: Grid) -> int:
    """Count the cell sides that part two colours."""
    return sum(int(np.count_nonzero(np.diff(grid, axis=axis))) for axis in (0, 1))


def _affordable_zoom(grid: Grid) -> float:
    zoom: float = min(
        MAX_ZOOM, GRID_SIDE / max(grid.shape), MAX_EDGE_CELLS / (edge_length(grid) + 1)
    )
    # Whole zooms keep pixel edges on the grid. Shrinking cuts a texture's edges as its square.
    return round(zoom) if zoom > 1 else zoom**0.5
