"""Inside a worker: runs a chart script, and saves the figure that its author meant."""

import contextlib
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import image
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.texmanager import TexManager
from PIL import ImageFile

from toolchains.base import Diagnostic, Options, Result
from toolchains.matplotlib.export import saving
from toolchains.matplotlib.export.capture import FigureCapture, has_content, saved, saved_part
from toolchains.matplotlib.notes import ChartWarnings
from toolchains.matplotlib.tracing import ChartTracer, checked
from toolchains.print_layout import fonts
from toolchains.rasters import is_pasted
from toolchains.script import PROGRAM, diagnose, run_program
from toolchains.trace import Trace

_LONGEST_SIDE = 4096
# A program can only hold a picture's pixels by decoding a file, or by being this long.
_LONG_PROGRAM_BYTES = 20_000
_QUICK_PNG: dict[str, Any] = {"pil_kwargs": {"compress_level": 3}}
_IMAGES = (image.AxesImage, image.FigureImage, image.BboxImage)


@dataclass(frozen=True)
class _Shot:
    has_content: bool
    content: bytes
    pasted: bool
    trace: Trace | None


class _Capture(FigureCapture[_Shot]):
    def __init__(self, options: Options) -> None:
        super().__init__()
        self._options, self._size, self._format = options, options.size, options.format
        self._sheet = options.paper.sheet if options.paper else None
        self._tracer = ChartTracer() if options.trace and options.format == "png" else None
        self._is_long = Path(PROGRAM).stat().st_size > _LONG_PROGRAM_BYTES
        self.decoded: set[tuple[int, int]] = set()
        """The sizes of the picture files that the program has opened."""

    def take(self, figure: Figure, save_args: dict[str, Any]) -> _Shot:
        with self._tracer.watching(figure) if self._tracer else contextlib.nullcontext():
            save_args = save_args | {"dpi": self._dpi(figure, save_args)}
            save_args = saving.ready(figure, self._format, self._sheet, save_args)
            file = _written(figure, self._format, save_args)
        content, pasted = saving.finished(file, self._format, self._sheet), False
        if (self.decoded or self._is_long) and self._format == "png":
            with contextlib.ExitStack() as hidden:
                for raster in figure.findobj(self._may_be_pasted):
                    hidden.enter_context(patch.object(raster, "draw"))
                pasted = is_pasted(content, _written(figure, "png", save_args))
        trace = self._tracer.trace if self._tracer else None
        return _Shot(has_content(figure), content, pasted, trace)

    def copy(self, shot: _Shot, path: Path) -> None:
        path.write_bytes(shot.content)

    def _may_be_pasted(self, artist: Artist) -> bool:
        """Not a heat map, which has one value a cell, and ticks or a colour bar to read it by."""
        if not isinstance(artist, _IMAGES):
            return False
        axes, shape = artist.axes, np.asarray(artist.get_array()).shape
        has_ticks = isinstance(axes, Axes) and axes.axison and len(axes.get_xticks()) > 0
        return len(shape) != 2 or shape[::-1] in self.decoded or not (has_ticks or artist.colorbar)

    def _dpi(self, figure: Figure, save_args: dict[str, Any]) -> float:
        width, height = saved_part(figure, save_args).size
        if self._size:
            return float(min(self._size[0] / width, self._size[1] / height))
        return float(min(self._options.dpi, _LONGEST_SIDE / max(width, height)))


def _written(figure: Figure, file_format: str, save_args: dict[str, Any]) -> bytes:
    if file_format == "png":
        return saved(figure, "png", save_args | _QUICK_PNG)
    from toolchains.matplotlib.export.vector_files import written  # neither is needed for a preview
    from toolchains.svg.render import picture

    return written(figure, file_format, save_args, picture)


def draw(options: Options) -> Result:
    """The process ends after this call, so its patches are never undone."""
    capture = _Capture(options)
    notes = ChartWarnings()
    open_picture = ImageFile.ImageFile.__init__

    def notice_picture(picture: ImageFile.ImageFile, *args: Any, **kwargs: Any) -> None:
        open_picture(picture, *args, **kwargs)
        capture.decoded.add(picture.size)

    patch.object(ImageFile.ImageFile, "__init__", notice_picture).start()
    patch.object(TexManager, "_cache_dir", Path("tex.cache").resolve()).start()
    capture.watch()

    shot, error = None, run_program()
    if not error:
        try:
            shot = capture.result()
        except BaseException as late:  # bad mathtext, for one, only fails when it is drawn
            error = diagnose(late)
    if not shot:
        error = error or Diagnostic(message="The render is blank: the program drew nothing.")
        return Result(diagnostics=(error, *notes.diagnostics()))
    if not shot.has_content:
        notes.add("The axes are empty: nothing is plotted in them.")
    if len(capture.drawn) > 1:
        notes.add(f"The program made {len(capture.drawn)} figures. Only one of them is used.")
    return Result(
        diagnostics=notes.diagnostics(),
        artifacts={options.format: shot.content},
        pasted=shot.pasted,
        trace=checked(shot.trace),
    )


def draw_variant(program: str, options: Options) -> Result:
    Path(PROGRAM).write_bytes(program.encode(errors="replace"))
    return draw(options)


def warm_up() -> None:
    """Pay once, before forking, for what every chart would import, parse or look up."""
    import pandas as pd

    fonts.files()
    ChartWarnings()
    figure, axes = plt.subplots(layout="constrained")
    pd.read_csv(io.StringIO("a,b\n1,2\n3,4")).plot(ax=axes, title="Title", xlabel=r"$\alpha^2$")
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)
