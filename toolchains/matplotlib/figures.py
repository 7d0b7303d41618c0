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
from PIL import ImageFile

from toolchains import notebooks
from toolchains.base import Diagnostic, FigureChoice, Options, Result
from toolchains.matplotlib import older, surroundings
from toolchains.matplotlib.choices import BLANK, no_such_figure, which_figure
from toolchains.matplotlib.export import saving
from toolchains.matplotlib.export.capture import (
    FigureCapture,
    Made,
    fitting_dpi,
    has_content,
    saved,
    thumbnail,
)
from toolchains.matplotlib.notes import ChartWarnings
from toolchains.matplotlib.tracing import ChartTracer
from toolchains.print_layout import fonts
from toolchains.rasters import is_pasted
from toolchains.script import PROGRAM, diagnose, run_program, script_path
from toolchains.trace import Trace

# A program can only hold a picture's pixels by decoding a file, or by being this long.
_LONG_PROGRAM_BYTES = 20_000
_GLANCE_DPI = 72
_QUICK_PNG: dict[str, Any] = {"pil_kwargs": {"compress_level": 3}}
_IMAGES = (image.AxesImage, image.FigureImage, image.BboxImage)


@dataclass(frozen=True)
class _Shot:
    content: bytes
    has_content: bool = True
    pasted: bool = False
    trace: Trace | None = None


class _Capture(FigureCapture[_Shot]):
    def __init__(self, options: Options) -> None:
        super().__init__(options.figure)
        self._options, self._size, self._format = options, options.size, options.format
        self._sheet = options.paper.sheet if options.paper else None
        self._tracer = ChartTracer() if options.trace and options.format == "png" else None
        self._is_long = Path(PROGRAM).stat().st_size > _LONG_PROGRAM_BYTES
        self.decoded: set[tuple[int, int]] = set()
        """The sizes of the picture files that the program has opened."""

    def meet(self, made: Made[_Shot], figure: Figure) -> None:
        if self._tracer:
            self._tracer.endings.note(made.number, figure)

    def trace(self, shot: _Shot, number: int) -> Trace | None:
        return self._tracer.completed(shot.trace, number) if self._tracer else None

    def take(self, figure: Figure, save_args: dict[str, Any]) -> _Shot:
        number = self.chosen.number if self.chosen else 0
        with self._tracer.watching(figure, number) if self._tracer else contextlib.nullcontext():
            dpi = fitting_dpi(figure, save_args, self._size, self._options.dpi)
            save_args = save_args | {"dpi": dpi}
            save_args = saving.ready(figure, self._format, self._sheet, save_args)
            file = _written(figure, self._format, save_args)
        content, pasted = saving.finished(file, self._format, self._sheet), False
        if (self.decoded or self._is_long) and self._format == "png":
            with contextlib.ExitStack() as hidden:
                for raster in figure.findobj(self._may_be_pasted):
                    hidden.enter_context(patch.object(raster, "draw"))
                pasted = is_pasted(content, _written(figure, "png", save_args))
        trace = self._tracer.trace if self._tracer else None
        return _Shot(content, has_content(figure), pasted, trace)

    def glance(self, figure: Figure, save_args: dict[str, Any]) -> _Shot:
        with self._tracer.paused() if self._tracer else contextlib.nullcontext():
            dpi = fitting_dpi(figure, save_args, None, _GLANCE_DPI)
            return _Shot(_written(figure, "png", save_args | {"dpi": dpi}))

    def choices(self) -> list[FigureChoice]:
        """Only a traced run is shown to a person, who picks by sight."""
        is_shown = self._tracer and len(self.made) > 1
        pictures = (thumbnail(e.shot.content) if e.shot and is_shown else b"" for e in self.made)
        return [
            FigureChoice(name=each.name, line=each.line, thumbnail=picture)
            for each, picture in zip(self.made, pictures, strict=True)
        ]

    def copy(self, shot: _Shot, path: Path) -> None:
        path.write_bytes(shot.content)

    def _may_be_pasted(self, artist: Artist) -> bool:
        """Not a heat map, which has one value a cell, and ticks or a colour bar to read it by."""
        if not isinstance(artist, _IMAGES):
            return False
        axes, shape = artist.axes, np.asarray(artist.get_array()).shape
        has_ticks = isinstance(axes, Axes) and axes.axison and len(axes.get_xticks()) > 0
        return len(shape) != 2 or shape[::-1] in self.decoded or not (has_ticks or artist.colorbar)


def _written(figure: Figure, file_format: str, save_args: dict[str, Any]) -> bytes:
    if file_format == "png":
        return saved(figure, "png", save_args | _QUICK_PNG)
    from toolchains.matplotlib.export.vector_files import written  # neither is needed for a preview
    from toolchains.svg.painting import picture

    return written(figure, file_format, save_args, picture)


def draw(options: Options, is_notebook: bool = False) -> Result:
    """The process ends after this call, so its patches are never undone."""
    fonts.install(options.fonts)
    capture = _Capture(options)
    # What is written back into a project has to look the same when its owner runs it.
    notes = ChartWarnings(as_plain_python=script_path() != PROGRAM and not options.paper)
    open_picture = ImageFile.ImageFile.__init__

    def notice_picture(picture: ImageFile.ImageFile, *args: Any, **kwargs: Any) -> None:
        open_picture(picture, *args, **kwargs)
        capture.decoded.add(picture.size)

    patch.object(ImageFile.ImageFile, "__init__", notice_picture).start()
    older.keep_tex_files_in(Path("tex.cache").resolve())
    surroundings.enter_folder(Path(script_path()))
    for note in older.allow_styles(Path(PROGRAM).read_text("utf-8")) if options.is_users else ():
        notes.add(note)
    if is_notebook:
        surroundings.imitate_notebook(Path(PROGRAM), capture.end_cell)
    capture.watch()

    shot, error = None, run_program()
    if not error:
        try:
            shot = capture.result()
        except BaseException as late:  # bad mathtext, for one, only fails when it is drawn
            error = diagnose(late)
    if not (shot and capture.chosen):
        made = len(capture.made)
        error = error or Diagnostic(message=no_such_figure(options.figure, made) if made else BLANK)
        return Result(diagnostics=(error, *notes.diagnostics()))
    if not shot.has_content:
        notes.add("The axes are empty: nothing is plotted in them.")
    result = Result(
        diagnostics=notes.diagnostics(),
        artifacts={options.format: shot.content},
        pasted=shot.pasted,
        trace=capture.trace(shot, capture.chosen.number),
    )
    return which_figure(result, capture.choices(), capture.chosen.number, options)


def draw_variant(program: str, options: Options) -> Result:
    Path(PROGRAM).write_bytes(notebooks.as_python(program).encode(errors="replace"))
    return draw(options, notebooks.is_notebook(program))


def warm_up() -> None:
    """Pay once, before forking, for what every chart would import, parse or look up."""
    fonts.files()
    ChartWarnings()
    figure, axes = plt.subplots(layout="constrained")
    axes.set(title="Title", xlabel=r"$\alpha^2$")
    with contextlib.suppress(ImportError):  # a user's own Python may have no pandas
        import pandas as pd

        pd.read_csv(io.StringIO("a,b\n1,2\n3,4")).plot(ax=axes)
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)
