"""Cut a grid of colours into patches, and stack them as a designer would: large ones behind."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from skimage.measure import label, regionprops

from paircoder.figures.vectorise.colours import Colours, Grid, Mask, nearest
from toolchains.rasters import hexed

MIN_OVERLAP = 2  # In cells; on a fine grid the overlap is one pixel.


@dataclass(frozen=True)
class Layer:
    """One patch of colour. The masks cover a window whose corner is at `origin`, x + yj."""

    fill: str
    origin: complex
    overlap: int  # Cells by which it reaches under the layers in front, so that no seam shows.
    visible: Mask  # What it must cover.
    allowed: Mask  # What it may cover, because the rest is hidden by layers in front.

    def silhouette(self) -> Mask:
        """Return the patch with its overlap, and without holes that others will paint over."""
        grown = ndimage.maximum_filter(self.visible, 2 * self.overlap + 1) & self.allowed
        gaps = label(~np.pad(grown, 1), connectivity=1)
        open_gaps = np.unique(gaps[~np.pad(self.allowed, 1)])
        return np.asarray(~np.isin(gaps[1:-1, 1:-1], open_gaps))


def stack_layers(
    grid: Grid, palette: Colours, zoom: float, speck: float, limit: int
) -> Iterator[Layer]:
    """Yield layers from the back to the front, leaving out clear patches."""
    patches = label(grid + 1, connectivity=2)
    survivors = nearest(_worth_drawing(patches, speck * zoom**2, limit))
    grid = grid[survivors]
    patches = label(grid + 1, connectivity=2)
    unpainted = (palette[:, 3] > 0)[grid]
    overlap = max(MIN_OVERLAP, round(zoom))
    if unpainted.all():
        backdrop = np.bincount(_border(grid)).argmax()
        yield Layer(hexed(palette[backdrop]), 0, overlap, unpainted.copy(), unpainted.copy())
        unpainted = ~np.isin(patches, _border(patches)[_border(grid) == backdrop])
    # Ordering by bounding box puts a patch behind all those that it surrounds.
    for patch in sorted(regionprops(patches * unpainted), key=lambda patch: -patch.area_bbox):
        rows, columns = (slice(max(0, s.start - overlap), s.stop + overlap) for s in patch.slice)
        visible = patches[rows, columns] == patch.label
        fill = hexed(palette[grid[rows, columns][visible][0]])
        origin = complex(columns.start, rows.start)
        yield Layer(fill, origin, overlap, visible, unpainted[rows, columns].copy())
        unpainted[rows, columns] &= ~visible


def _worth_drawing(patches: Grid, speck: float, limit: int) -> Mask:
    areas = np.bincount(patches.ravel())
    largest = np.argsort(-areas, kind="stable")[:limit]
    return np.isin(patches, largest[areas[largest] >= min(speck, areas.max())])


def _border(grid: Grid) -> Grid:
    return np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]])
