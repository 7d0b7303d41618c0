"""Write a layer as the simplest SVG element that draws it. Points are complex: x + yj."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from skimage.measure import find_contours

from paircoder.figures.vectorise.colours import Mask
from paircoder.figures.vectorise.curves import Points, fit_outline, fit_polygon
from paircoder.figures.vectorise.layers import Layer

MIN_FILLED = 0.8  # A patch must fill this much of a rectangle or an ellipse to be called one.
CORNER_CUT = 4 - np.pi  # The area that rounding takes from a rectangle, per squared radius.
EDGE_BLUR = 0.28  # How far anti-aliasing can move an outline, in pixels.
GRID_NOISE = 0.4  # How far the grid's staircase moves an outline, in cells.
MAX_OUTLINES = 1000  # Per shape: a fine chequer or a mesh can have any number of holes.
MAX_STRAY = 0.03  # Of a shape's size, so that letters are drawn with more care than hills.


@dataclass(frozen=True)
class RoundedBox:
    """A rectangle with rounded corners, which at their roundest make it an ellipse."""

    centre: complex
    half: complex
    radii: complex

    def cells(self, shape: tuple[int, ...], margin: float) -> Mask:
        """Return the cells that lie inside the box, once it has grown by `margin`."""
        rx, ry = max(self.radii.real + margin, 0.01), max(self.radii.imag + margin, 0.01)
        x = abs(np.arange(shape[1]) + 0.5 - self.centre.real) - (self.half.real + margin - rx)
        y = abs(np.arange(shape[0]) + 0.5 - self.centre.imag) - (self.half.imag + margin - ry)
        return np.asarray((x.clip(min=0) / rx) ** 2 <= 1 - (y.clip(min=0)[:, None] / ry) ** 2)


@dataclass(frozen=True)
class LayerWriter:
    """Draws layers of the tracing grid in the picture's own coordinates."""

    cell_width: float
    cell_height: float
    zoom: float  # Cells per traced pixel.
    tolerance: float  # In cells.
    curves: bool  # Polygons are many times quicker to fit.

    def draw(self, layer: Layer) -> str:
        silhouette = layer.silhouette()
        stray = min(self.tolerance, MAX_STRAY * np.count_nonzero(silhouette) ** 0.5 + GRID_NOISE)
        stray = max(stray, EDGE_BLUR * self.zoom)
        for box in _boxes_around(silhouette, layer.visible):
            spills = (box.cells(silhouette.shape, -stray) & ~layer.allowed).any()
            if not spills and box.cells(silhouette.shape, stray)[layer.visible].all():
                return f'<{self._primitive(box, layer.origin)} fill="{layer.fill}"/>'
        contours = find_contours(np.pad(silhouette, 1), 0.5, fully_connected="high")
        contours = sorted(contours, key=len, reverse=True)[:MAX_OUTLINES]
        outlines = (layer.origin + (contour[:-1] - 0.5) @ (1j, 1) for contour in contours)
        path = "".join(self._subpath(outline, stray) for outline in outlines)
        return f'<path fill="{layer.fill}" d="{path}"/>'  # the colour first, where it can be found

    def _primitive(self, box: RoundedBox, origin: complex) -> str:
        rx, ry = self._numbers(box.radii)
        if box.radii == box.half:
            cx, cy = self._numbers(origin + box.centre)
            if rx == ry:
                return f'circle cx="{cx}" cy="{cy}" r="{rx}"'
            return f'ellipse cx="{cx}" cy="{cy}" rx="{rx}" ry="{ry}"'
        x, y = self._numbers(origin + box.centre - box.half)
        width, height = self._numbers(2 * box.half)
        rounding = f' rx="{rx}"' if box.radii else ""
        return f'rect x="{x}" y="{y}" width="{width}" height="{height}"{rounding}'

    def _subpath(self, outline: Points, tolerance: float) -> str:
        segments = (
            fit_outline(outline, tolerance, self.zoom)
            if self.curves
            else fit_polygon(outline, tolerance)
        )
        commands = [("M", segments[-1][-1:])]
        commands += [("L" if len(points) == 1 else "C", points) for points in segments]
        if commands[-1][0] == "L":
            commands.pop()  # Z draws it.
        return "".join(name + self._coordinates(points) for name, points in commands) + "Z"

    def _coordinates(self, points: list[complex]) -> str:
        return " ".join(number for point in points for number in self._numbers(point))

    def _numbers(self, point: complex) -> tuple[str, str]:
        x, y = point.real * self.cell_width, point.imag * self.cell_height
        digits = 1 if max(self.cell_width, self.cell_height) < 2 else 0
        return f"{round(x, digits) + 0:g}", f"{round(y, digits) + 0:g}"  # Adding 0 turns -0 into 0.


def _boxes_around(silhouette: Mask, visible: Mask) -> Iterator[RoundedBox]:
    """Yield the primitives that a patch might be, with its overlap and then without."""
    for mask in (silhouette, visible):
        rows, columns = ndimage.find_objects(mask.view(np.uint8))[0]
        width, height = columns.stop - columns.start, rows.stop - rows.start
        half = complex(width, height) / 2
        centre = complex(columns.start, rows.start) + half
        area = np.count_nonzero(silhouette[rows, columns])
        radius = ((width * height - area) / CORNER_CUT) ** 0.5
        if area >= MIN_FILLED * width * height:
            yield RoundedBox(centre, half, 0)
        if area >= MIN_FILLED * width * height * np.pi / 4:
            round_half = (width + height) / 4 * (1 + 1j) if abs(width - height) <= 1 else half
            yield RoundedBox(centre, round_half, round_half)
            yield RoundedBox(centre, half, min(radius, half.real, half.imag) * (1 + 1j))
