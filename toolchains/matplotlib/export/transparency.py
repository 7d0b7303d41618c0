"""EPS has no transparency, and matplotlib would draw a faint band at full strength."""

import contextlib
import functools
import warnings
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_pdf import RendererPdf
from matplotlib.backends.backend_ps import RendererPS
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.figure import Figure

_PsRenderer: Any = RendererPS
_draw_shape, _draw_markers = _PsRenderer._draw_ps, _PsRenderer.draw_markers
_draw_image = _PsRenderer.draw_image
_PdfRenderer: Any = RendererPdf
_check_gc, _draw_pdf_image = _PdfRenderer.check_gc, _PdfRenderer.draw_image


def flatten(figure: Figure) -> None:
    """Overlapping see-through fills become a picture. Others are blended with the background."""
    _mix_with(_ground(figure))
    if [axes for axes in figure.axes if _rasterise_overlaps(axes)]:
        warnings.warn(
            "EPS has no transparency, so see-through fills are embedded as a picture. "
            "PDF keeps them as shapes.",
            stacklevel=1,
        )


@contextlib.contextmanager
def in_pdf(figure: Figure) -> Iterator[None]:
    """Makes the PDF of a flattened figure lose what its EPS does."""
    ground = _ground(figure)

    def check_gc(renderer: Any, gc: Any, face: Any = None) -> None:
        pen = renderer.new_gc()
        pen.copy_properties(gc)
        pen._rgb, pen._forced_alpha = _solid(gc.get_rgb(), ground), False
        _check_gc(renderer, pen, _solid(face, ground))

    def image(renderer: Any, gc: Any, x: float, y: float, pixels: Any, *args: Any) -> None:
        _draw_pdf_image(renderer, gc, x, y, _solid_pixels(pixels, ground), *args)

    with patch.multiple(RendererPdf, check_gc=check_gc, draw_image=image):
        yield


def _ground(figure: Figure) -> Any:
    ground = _mixed(to_rgba(figure.get_facecolor()), np.ones(3))[:3]
    if figure.axes and figure.axes[0].axison:
        ground = _mixed(to_rgba(figure.axes[0].get_facecolor()), ground)[:3]
    return np.array(ground)


def _rasterise_overlaps(axes: Axes) -> bool:
    """Only what lies under the axis, whose labels must stay text, and on a solid ground."""
    under = min(axes.xaxis.zorder, axes.yaxis.zorder)
    fills = [each for each in _data(axes) if each.zorder < under]
    clear = list(filter(_see_through, fills))
    scattered = any(len(each.get_offsets()) > 1 for each in axes.collections if each in clear)  # type: ignore[arg-type]
    solid = axes.axison and axes.patch.get_visible() and axes.name == "rectilinear"
    if not (solid and clear and (len(fills) > 1 or scattered)):
        return False
    axes.set_rasterization_zorder(max(each.zorder for each in clear) + 1e-6)
    return True


def _data(axes: Axes) -> list[Artist]:
    return [*axes.collections, *axes.patches, *axes.images, *axes.lines]


def _see_through(artist: Any) -> bool:
    faces = to_rgba_array(artist.get_facecolor()) if hasattr(artist, "get_facecolor") else None
    alphas = np.append([] if faces is None else faces[:, 3], np.array(artist.get_alpha(), float))
    return bool(((alphas > 0) & (alphas < 1)).any())


def _mixed(colour: Any, ground: Any) -> tuple[float, ...]:
    alpha = colour[3]
    return (*(np.array(colour[:3]) * alpha + np.array(ground) * (1 - alpha)), 1.0)


def _solid(colour: Any, ground: Any) -> Any:
    partly = colour is not None and len(colour) == 4 and 0 < colour[3] < 1
    return _mixed(colour, ground) if partly else colour


def _solid_pixels(pixels: Any, ground: Any) -> Any:
    alpha = pixels[..., 3:] / np.float32(255)
    mixed = pixels * alpha + np.append(ground, 1).astype(np.float32) * 255 * (1 - alpha)
    return mixed.round().astype(np.uint8)


def _mix_with(ground: Any) -> None:
    solid = functools.partial(_solid, ground=ground)

    class Pen(GraphicsContextBase):
        def get_rgb(self) -> Any:
            return solid(super().get_rgb())

    def shape(renderer: Any, path: str, gc: Any, face: Any, **how: Any) -> None:
        _draw_shape(renderer, path, gc, solid(face), **how)

    def markers(renderer: Any, *args: Any) -> None:
        _draw_markers(renderer, *args[:5], *map(solid, args[5:]))

    def image(renderer: Any, gc: Any, x: float, y: float, pixels: Any, *args: Any) -> None:
        _draw_image(renderer, gc, x, y, _solid_pixels(pixels, ground), *args)

    methods = {"_draw_ps": shape, "draw_markers": markers, "draw_image": image}
    patch.multiple(RendererPS, new_gc=lambda _: Pen(), **methods).start()  # type: ignore[call-overload]
