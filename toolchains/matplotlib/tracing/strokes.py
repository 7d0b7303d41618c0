"""Reads the arguments of Agg's drawing calls: where each can put ink, and in what style."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.colors import to_hex
from numpy.typing import NDArray

from toolchains.boxes import Box
from toolchains.tracing import dash_style

_NO_POINTS = np.empty((0, 2))


@dataclass
class DrawCall:
    """One drawing call. Its y runs upwards, as matplotlib's does, and its widths are in points."""

    extent: Box | None = None
    """Without the width of its outline. `None` if it would take too long to find out."""
    fills: Sequence[Sequence[float]] = ()
    edges: Sequence[Sequence[float]] = ()
    width: float = 0
    pattern: Sequence[float] | None = None
    points: NDArray[np.float64] = field(default_factory=lambda: _NO_POINTS)
    marker: Any = None
    marker_size: float = 0
    effort: int = 0
    """How many vertices or cells it has."""
    is_glyph: bool = False
    """Then y runs downwards."""

    @property
    def opacities(self) -> list[float]:
        """The least of the fills, then of the edges, leaving out what cannot be seen."""
        paints = (self.fills, self.edges if self.width else ())
        seen = ([each[3] for each in paint[:1000] if each[3] > 0] for paint in paints)
        return [float(min(each)) for each in seen if each]

    def unmark(self) -> None:
        """matplotlib draws a collection of one shape as if that were a marker."""
        if self.marker is not None and len(self.points) == 1:
            self.points = self.points + self.marker.vertices
            self.marker, self.extent = None, _extent(self.points)

    def style(self, pixels_per_point: float) -> dict[str, Any]:
        style: dict[str, Any] = {"fill": _one_colour(self.fills)}
        if self.width and any(edge[3] for edge in self.edges):
            style["stroke"] = _one_colour(self.edges)
            style["stroke_width"] = round(self.width * pixels_per_point, 3)
            style["dashes"] = dash_style(self.pattern, self.width)
        return style | {"opacity": round(min(1, *self.opacities[:1], 1), 3)}


def _one_colour(colours: Sequence[Sequence[float]]) -> str | None:
    if len(colours) > 1 and np.ptp(np.asarray(colours)[:, :3], axis=0).any():
        return None
    return to_hex(tuple(colours[0][:3])) if len(colours) and colours[0][3] else None  # type: ignore[arg-type]


def _extent(points: NDArray[np.float64], margin: float = 0) -> Box | None:
    if not len(points):
        return 0, 0, 0, 0
    (left, bottom), (right, top) = np.fmin.reduce(points).tolist(), np.fmax.reduce(points).tolist()
    is_finite = abs(left + bottom + right + top + margin) < np.inf
    return (left - margin, bottom - margin, right + margin, top + margin) if is_finite else None


def _outlined(gc: Any, face: Sequence[float] | None) -> DrawCall:
    fills = []
    if face is not None:
        is_forced = gc.get_forced_alpha() or len(face) == 3
        fills = [(*face[:3], gc.get_alpha() if is_forced else face[3])]
    return DrawCall(None, fills, [gc.get_rgb()], gc.get_linewidth(), gc.get_dashes()[1])


def _path(gc: Any, path: Any, transform: Any, face: Any = None) -> DrawCall:
    stroke = _outlined(gc, face)
    stroke.points = transform.transform_affine(path.vertices)
    stroke.extent = None if gc.get_sketch_params() else _extent(stroke.points)
    stroke.effort = len(stroke.points)
    return stroke


def _markers(
    gc: Any, marker: Any, size: Any, path: Any, transform: Any, face: Any = None
) -> DrawCall:
    stroke = _path(gc, path, transform, face)
    stroke.marker = size.transform_path_affine(marker)
    radius = float(np.abs(stroke.marker.vertices).max(initial=0))
    stroke.marker_size = 2 * radius
    stroke.extent = _extent(stroke.points, radius)
    return stroke


def _collection(
    gc: Any, transform: Any, paths: Any, sizes: Any, *rest: Any, **_: Any
) -> DrawCall | None:
    if not len(paths):
        return None
    offsets, offset_transform, fills, edges, widths, styles = rest[:6]
    stroke = DrawCall(None, fills, edges, float(np.max(widths, initial=0)))
    stroke.pattern = styles[0][1] if len(styles) else None
    stroke.effort = 10 * len(offsets) + sum(len(path.vertices) for path in paths)
    if len(sizes):
        stroke.marker, stroke.points = paths[0], offset_transform.transform(np.asarray(offsets))
        radius, scales = np.abs(paths[0].vertices).max(initial=0), np.abs(sizes)[:, :2]
        stroke.marker_size = float(np.nan_to_num(2 * radius * np.median(scales[:, 0, 0])))
        if len(paths) == 1 and np.array_equal(transform.get_matrix(), np.eye(3)):
            stroke.extent = _extent(stroke.points, float((radius + 1) * scales.sum(axis=2).max()))
    elif len(paths) <= 1000 and not np.any(offsets):
        stroke.points = transform.transform(np.concatenate([path.vertices for path in paths]))
        stroke.extent = None if gc.get_sketch_params() else _extent(stroke.points)
    return stroke


def _glyph(bitmap: Any, left: float, bottom: float, angle: float, gc: Any) -> DrawCall | None:
    rows, columns = np.shape(bitmap)
    extent = None if angle else (left, bottom - rows, left + columns, bottom)
    return DrawCall(extent, [gc.get_rgb()], is_glyph=True) if rows and columns else None


def _image(gc: Any, left: float, bottom: float, pixels: Any) -> DrawCall:
    return DrawCall((left, bottom, left + pixels.shape[1], bottom + pixels.shape[0]))


READERS: dict[str, Callable[..., DrawCall | None]] = {
    "draw_path": _path,
    "draw_markers": _markers,
    "draw_path_collection": _collection,
    "draw_text_image": _glyph,
    "draw_image": _image,
    "draw_quad_mesh": lambda gc, transform, columns, rows, *_: DrawCall(effort=columns * rows),
    "draw_gouraud_triangles": lambda gc, triangles, *_: DrawCall(effort=len(triangles)),
}
