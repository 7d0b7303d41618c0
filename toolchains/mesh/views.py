"""Inside a worker: draws parts with pyvista, off screen, and lays the views out on a sheet."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyvista
import trimesh
from matplotlib.ticker import MaxNLocator
from PIL import Image, ImageDraw, ImageFont

from toolchains import rasters
from toolchains.mesh.parts import MeshPart, Points, joined
from toolchains.mesh.solids import section

TILE = 512
_DRAWN = 768  # and then reduced, which smooths the edges
_CREASE_DEGREES = 35
_MARGIN = 1.24
_JUST_OFF_CENTRE = 1e-4  # a symmetrical model has edges in the very middle
_CUT = (255, 196, 140)
_INK, _SOFT, _LINE = "#1f2430", "#6b7280", "#d9dce3"
_font = functools.cache(ImageFont.load_default)


@dataclass(frozen=True)
class View:
    """A parallel projection. At 0° and 0° the camera is in front, at −y."""

    title: str
    azimuth: float
    elevation: float
    rulers: str = ""
    """The axes that run across and up, in a view along the third."""
    cut: bool = False

    @property
    def axes(self) -> Points:
        """Rows: rightwards, upwards, and towards the camera."""
        turn, tilt = np.radians([self.azimuth, self.elevation])
        right = np.array([np.cos(turn), np.sin(turn), 0])
        towards = np.array([np.cos(tilt) * right[1], -np.cos(tilt) * right[0], np.sin(tilt)])
        return np.array([right, np.cross(towards, right), towards])


ABOVE = View("From above, front right", 35, 28)
BELOW = View("From below, back left", 215, -28)
SHEET = (
    ABOVE,
    BELOW,
    View("Cut open at the middle of y", 20, 22, cut=True),
    View("Front: x across, z up", 0, 0, "xz"),
    View("Right: y across, z up", 90, 0, "yz"),
    View("Top: x across, y up", 0, 90, "xy"),
)


@dataclass(frozen=True)
class Frame:
    """The box that the camera takes in."""

    low: Points
    high: Points

    @classmethod
    def around(cls, parts: Sequence[MeshPart]) -> Self:
        return cls(*joined(parts).bounds)

    @property
    def centre(self) -> Points:
        return (self.low + self.high) / 2

    @property
    def side(self) -> float:
        return float((self.high - self.low).max())

    def reach(self, view: View) -> float:
        """From the middle of a view to its edge. Views with rulers share one scale."""
        across = np.abs(view.axes[:2]) @ (self.high - self.low)
        return float(self.side * _MARGIN if view.rulers else across.max() * 1.15) / 2

    def in_portrait(self, points: Points) -> tuple[int, int, int, int]:
        """The box around them, in the pixels of the first view."""
        across, up = ABOVE.axes[:2] @ (points - self.centre).T / self.reach(ABOVE)
        edges = np.array([across.min(), -up.max(), across.max(), -up.min()])
        left, top, right, bottom = map(int, (TILE / 2 * (1 + edges)).clip(2, TILE - 2))
        return left - 2, top - 2, right + 2, bottom + 2

    def suits(self, other: "Frame") -> bool:
        """Whether what is in `other` would be seen whole here, and large enough."""
        slack = (_MARGIN - 1) * self.side / 4
        inside = (other.low >= self.low - slack).all() and (other.high <= self.high + slack).all()
        return bool(inside and other.side > self.side / 2)


def draw(
    parts: Sequence[MeshPart],
    frame: Frame,
    views: Sequence[View],
    whole: trimesh.Trimesh,
) -> list[Image.Image]:
    """`whole` is the same surface, welded, which shows where its creases are."""
    surface = _in_frame(joined(parts), frame)
    colours = [np.broadcast_to(np.asarray(part.colour), part.vertices.shape) for part in parts]
    surface["colour"] = np.round(np.vstack(colours).clip(0, 1) * 255).astype(np.uint8)
    creases = _in_frame(whole, frame).extract_feature_edges(
        _CREASE_DEGREES, non_manifold_edges=False
    )
    return [
        _shoot(*_cut(surface, creases, whole, frame), view, frame)
        if view.cut
        else _shoot(surface, creases, view, frame)
        for view in views
    ]


def sheet(tiles: Sequence[Image.Image], titles: Sequence[str]) -> Image.Image:
    columns = len(tiles) // 2
    page = Image.new("RGB", (columns * TILE, 2 * TILE))
    pen = ImageDraw.Draw(page)
    for index, (tile, title) in enumerate(zip(tiles, titles, strict=True)):
        left, top = index % columns * TILE, index // columns * TILE
        page.paste(tile, (left, top))
        pen.rectangle((left - 1, top - 1, left + TILE - 1, top + TILE - 1), outline=_LINE)
        pen.text((left + 44, top + 6), title, _INK, _font(16), stroke_width=2, stroke_fill="white")
    return page


def with_rulers(tile: Image.Image, frame: Frame, view: View) -> Image.Image:
    """Coordinates along the bottom and the left, so that sizes can be read off."""
    tile, reach = tile.copy(), frame.reach(view)
    pen = ImageDraw.Draw(tile)
    for upright, axis in enumerate(view.rulers):
        middle = frame.centre["xyz".index(axis)]
        for value in MaxNLocator(10, steps=[1, 2, 5]).tick_values(middle - reach, middle + reach):
            place, label = TILE / 2 * (1 + (value - middle) / reach), f"{round(value, 9) + 0:g}"
            if not 24 < place < TILE - 14:
                continue
            if upright:
                pen.line((0, TILE - place, 5, TILE - place), _SOFT)
                pen.text((8, TILE - place), label, _SOFT, _font(13), "lm")
            else:
                pen.line((place, TILE - 6, place, TILE), _SOFT)
                pen.text((place, TILE - 9), label, _SOFT, _font(13), "ms")
    return tile


def as_polydata(vertices: Points, faces: np.ndarray) -> pyvista.PolyData:
    surface: pyvista.PolyData = pyvista.PolyData.from_regular_faces(vertices, faces)
    return surface


def as_png(image: Image.Image) -> bytes:
    return rasters.as_png(image, compress_level=3)


def _in_frame(mesh: trimesh.Trimesh, frame: Frame) -> pyvista.PolyData:
    """The frame becomes a unit box, where the renderer's single precision is enough."""
    return as_polydata((mesh.vertices - frame.centre) / frame.side, mesh.faces)


def _cut(
    surface: pyvista.PolyData, creases: pyvista.PolyData, whole: trimesh.Trimesh, frame: Frame
) -> tuple[pyvista.PolyData, pyvista.PolyData]:
    """The back half, with the cut faces filled in."""
    back, lines = (
        each.clip("y", origin=(0, _JUST_OFF_CENTRE, 0), invert=False) if each.n_cells else each
        for each in (surface, creases)
    )
    bared = section(whole, frame.centre[1] + _JUST_OFF_CENTRE * frame.side)
    if bared.is_empty:
        return back, lines
    cap = _in_frame(bared, frame)
    cap["colour"] = np.full((cap.n_points, 3), _CUT, np.uint8)
    return back.append_polydata(cap), lines.append_polydata(cap.extract_feature_edges())


def _shoot(
    surface: pyvista.PolyData, creases: pyvista.PolyData, view: View, frame: Frame
) -> Image.Image:
    plotter, (skin, lines) = _stage()
    skin.mapper.SetInputData(surface)
    lines.mapper.SetInputData(creases)
    plotter.camera_position = [tuple(4 * view.axes[2]), (0, 0, 0), tuple(view.axes[1])]
    plotter.camera.parallel_scale = frame.reach(view) / frame.side
    plotter.camera.clipping_range = (2, 6)
    plotter.render()
    pixels = plotter.screenshot(return_img=True)
    return Image.fromarray(np.asarray(pixels)).resize((TILE, TILE), Image.Resampling.LANCZOS)


@functools.cache
def _stage() -> tuple[pyvista.Plotter, tuple[pyvista.Actor, pyvista.Actor]]:
    plotter = pyvista.Plotter(off_screen=True, window_size=[_DRAWN, _DRAWN], lighting="none")
    plotter.disable_anti_aliasing()
    plotter.enable_parallel_projection()
    for position, intensity in (((-0.4, 0.8, 1), 0.85), ((1, -0.3, 0.7), 0.32)):
        plotter.add_light(
            pyvista.Light(position=position, light_type="camera light", intensity=intensity)
        )
    cube = pyvista.Cube()
    cube["colour"] = np.zeros((cube.n_points, 3), np.uint8)
    skin = plotter.add_mesh(cube, scalars="colour", rgb=True, ambient=0.42, diffuse=0.64)
    lines = plotter.add_mesh(cube.outline(), color=_INK, line_width=1.6, lighting=False)
    lines.mapper.ScalarVisibilityOff()
    skin.mapper.SetResolveCoincidentTopologyToPolygonOffset()
    skin.mapper.SetRelativeCoincidentTopologyPolygonOffsetParameters(1, 2)
    return plotter, (skin, lines)
