"""A chart as PDF, SVG or EPS, compared with its preview. What differs becomes a picture."""

import contextlib
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from unittest.mock import patch

import numpy as np
from matplotlib import rc_context
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox, BboxBase, TransformedBbox
from PIL import Image

from ...print_layout import proofing
from . import live_text, transparency
from .capture import saved, saved_part

Reader = Callable[[bytes, tuple[int, int]], Image.Image]
"""Draws a file at a size in pixels."""

_MOST_MARKS = 50_000
"""More would take longer to draw again than a run may."""


def written(
    figure: Figure, file_format: str, save_args: dict[str, Any], read_svg: Reader | None = None
) -> bytes:
    """`save_args` has the arguments for `savefig`. A PNG is drawn as the preview is."""
    read = {"png": None, "svg": read_svg}.get(file_format, proofing.pdf_drawn)
    if read and _marks(figure) <= _MOST_MARKS:
        with _type_as_in_print():
            return _compared(figure, file_format, save_args, read)
    if read:
        _warn(f"The {file_format.upper()} has too many marks to be compared with the preview.")
    if file_format == "eps":
        transparency.flatten(figure)
    return saved(figure, file_format, save_args)


def _compared(figure: Figure, file_format: str, save_args: dict[str, Any], read: Reader) -> bytes:
    page = saved_part(figure, save_args)
    fine = save_args | {"bbox_inches": page, "dpi": proofing.SIDE / max(page.size)}
    with _without_patterns(figure) as is_patterned:
        plain = _preview(figure, fine)
    preview = _preview(figure, fine) if is_patterned else plain
    if file_format == "eps":
        transparency.flatten(figure)
        preview = proofing.on_white(preview)

    def differences() -> list[proofing.Box]:
        drawn = read(_to_compare(figure, file_format, fine), plain.size)
        return proofing.differences(plain, drawn, on_paper=file_format == "eps")

    with _without_patterns(figure):
        boxes = differences()
    if not boxes:
        return saved(figure, file_format, save_args)
    _warn(proofing.embedded(file_format, boxes))
    with _covered(figure, page, preview, boxes):
        if not is_patterned and (boxes := differences()):
            _warn(proofing.unlike(file_format, boxes))
        return saved(figure, file_format, fine)


def _marks(artist: Any) -> int:
    if artist.get_rasterized():
        return 0
    if isinstance(artist, Collection):
        values: Any = artist.get_array()
        return max(np.size(artist.get_offsets()) // 2, np.size(values))
    if isinstance(artist, Line2D) and artist.get_marker() != "None":
        return np.size(artist.get_xdata())
    return sum(map(_marks, artist.get_children()))


def _preview(figure: Figure, save_args: dict[str, Any]) -> Image.Image:
    return proofing.opened(saved(figure, "png", save_args | {"pil_kwargs": {"compress_level": 0}}))


def _to_compare(figure: Figure, file_format: str, save_args: dict[str, Any]) -> bytes:
    """The file at the preview's resolution. A PDF stands in for EPS, which we cannot draw."""
    if file_format == "svg":
        return live_text.with_fonts(saved(figure, "svg", save_args))
    with transparency.in_pdf(figure) if file_format == "eps" else contextlib.nullcontext():
        return saved(figure, "pdf", save_args)


@contextlib.contextmanager
def _type_as_in_print() -> Iterator[None]:
    """A PNG fits letters to its pixels, and a file sets formulas in whole points."""
    in_points = RendererBase()

    def measure(agg: Any, *text: Any, **how: Any) -> Any:
        return np.multiply(in_points.get_text_width_height_descent(*text, **how), agg.dpi / 72)

    def formula(agg: Any, gc: Any, x: float, y: float, text: str, font: Any, angle: float) -> None:
        parse, scale = agg.mathtext_parser.parse(text, 72, font), agg.dpi / 72
        glyphs = (
            (face, size, index, 0, 1, across * scale, up * scale)
            for face, size, _, index, across, up in parse.glyphs
        )
        agg._draw_text_glyphs_and_boxes(gc, x, y, angle, glyphs, np.multiply(parse.rects, scale))

    with (
        rc_context({"text.hinting": "no_hinting"}),
        patch.multiple(RendererAgg, get_text_width_height_descent=measure, draw_mathtext=formula),
    ):
        yield


@contextlib.contextmanager
def _without_patterns(figure: Figure) -> Iterator[bool]:
    """Each format starts a hatch elsewhere, and the dashes of a line that leaves the page."""
    hatched = figure.findobj(lambda artist: bool(getattr(artist, "_hatch", None)))
    dashed = [
        line
        for axes in figure.axes
        for line in axes.lines
        if line.is_dashed()
        and not all(map(figure.bbox.contains, *line.get_window_extent().get_points().T))
    ]
    with contextlib.ExitStack() as stack:
        for line in dashed:
            stack.enter_context(patch.object(line, "_dash_pattern", (0, None)))
        for artist in set(hatched):
            stack.enter_context(patch.object(artist, "_hatch", None))
        yield bool(hatched or dashed)


@contextlib.contextmanager
def _covered(
    figure: Figure, page: BboxBase, preview: Image.Image, boxes: Sequence[proofing.Box]
) -> Iterator[None]:
    """Lays pieces of the preview over the boxes, for this file only: a script may draw on."""
    with contextlib.ExitStack() as stack:
        for (left, top, right, bottom), piece in proofing.pieces(preview, boxes):
            inches = page.min + np.array([[left, 1 - bottom], [right, 1 - top]]) * page.size
            place = TransformedBbox(Bbox(inches / figure.get_size_inches()), figure.transFigure)
            image = BboxImage(place, origin="upper", zorder=np.inf, clip_on=False, in_layout=False)
            image.set_data(np.asarray(piece))
            stack.callback(figure.add_artist(image).remove)
        yield


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=1)
