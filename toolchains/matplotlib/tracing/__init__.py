"""Inside a worker: finds out which line of a chart script drew each pixel.

The tracer listens to the one drawing that makes the PNG. It never draws the figure again, and
never writes to its canvas.
"""

import contextlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, cast
from unittest.mock import patch

from matplotlib.backends import backend_agg
from matplotlib.backends._backend_agg import RendererAgg  # type: ignore[attr-defined]
from matplotlib.figure import Figure
from pydantic import ValidationError

from toolchains.matplotlib.tracing.addresses import Addresses, Endings
from toolchains.matplotlib.tracing.elements import describe
from toolchains.matplotlib.tracing.history import History
from toolchains.matplotlib.tracing.lines import variables_in
from toolchains.matplotlib.tracing.recording import DrawingLog
from toolchains.matplotlib.tracing.strokes import READERS
from toolchains.script import PROGRAM
from toolchains.trace import Trace

_MOST_SECONDS = 8.0


class ChartTracer:
    """Make it before the program runs. Its patches are never undone."""

    def __init__(self) -> None:
        self.trace: Trace | None = None
        """Of the figure that was last saved under `watching`, if all went well. See `completed`."""
        self.endings, self._program = Endings(), Path(PROGRAM).read_bytes()
        self._history = History(variables_in(self._program))
        self._recording: DrawingLog | None = None
        self._seconds_left = _MOST_SECONDS
        # A subclass, since before matplotlib 3.10 the class itself cannot be changed.
        methods = {name: self._intercepted(name, getattr(RendererAgg, name)) for name in READERS}
        self._canvases = type("TracedRenderer", (RendererAgg,), methods)
        patch.object(backend_agg, "_RendererAgg", self._canvases).start()

    def completed(self, trace: Trace | None, number: int) -> Trace | None:
        """Done last, because decoding a picture while the program runs counts as pasting one."""
        try:
            ending = self.endings.ending(number)
            return Trace.model_validate(dict(trace) | {"ending": ending}) if trace else None
        except ValidationError:
            return None

    def paused(self) -> contextlib.AbstractContextManager[None]:
        """Around a drawing that is not traced."""
        return self._history.paused()

    @contextlib.contextmanager
    def watching(self, figure: Figure, number: int) -> Iterator[None]:
        """`number` is that under which `endings` has noted the figure."""
        clear, sides = RendererAgg.clear, figure.get_size_inches()
        inches = float(sides[0]), float(sides[1])  # before any cropping

        def begin(canvas: Any) -> None:
            clear(canvas)
            with self._giving_up():
                if canvas is cast(Any, figure.canvas).renderer._renderer:
                    self._recording = DrawingLog(figure, canvas, self._history)

        def finish(_: object) -> None:
            with self._giving_up():
                # To lay a figure out, matplotlib first goes through it without drawing.
                if self._recording and self._recording.ink.is_begun:
                    addresses = Addresses(figure, self.endings.names[number])
                    self.trace = describe(
                        self._recording, self._program, figure.dpi, inches, addresses
                    )
            self._recording = None

        self.trace, self._seconds_left = None, _MOST_SECONDS
        listener = figure.canvas.mpl_connect("draw_event", finish)
        try:
            with self._history.paused(), patch.object(self._canvases, "clear", begin):
                yield
        finally:
            figure.canvas.mpl_disconnect(listener)
            self._recording = None

    def _intercepted(self, name: str, draw: Callable[..., None]) -> Callable[..., None]:
        def intercepted(canvas: Any, *args: Any, **kwargs: Any) -> None:
            afterwards = None
            if (recording := self._recording) and recording.canvas is canvas:
                with self._giving_up():
                    if stroke := READERS[name](*args, **kwargs):
                        afterwards = recording.note(stroke, lambda on: draw(on, *args, **kwargs))
            draw(canvas, *args, **kwargs)
            if afterwards:
                with self._giving_up():
                    afterwards()

        return intercepted

    @contextlib.contextmanager
    def _giving_up(self) -> Iterator[None]:
        """Drops the trace on an error or when time is up, so that the chart is still drawn."""
        started = time.process_time()
        try:
            yield
        except Exception:
            self._recording = None
        self._seconds_left -= time.process_time() - started
        if self._seconds_left < 0:
            self._recording = None
