"""Follows one drawing of a figure, stroke by stroke, and sorts the strokes into parts."""

import sys
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from types import FrameType
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes._base import _AxesBase
from matplotlib.collections import LineCollection, PatchCollection, PolyCollection
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure, SubFigure
from matplotlib.legend import Legend
from matplotlib.text import Text

from toolchains.matplotlib.tracing.appearance import lettering
from toolchains.matplotlib.tracing.decorations import Decorations, innermost
from toolchains.matplotlib.tracing.history import History
from toolchains.matplotlib.tracing.owners import OwnerMap
from toolchains.matplotlib.tracing.panels import hosts_in, projection_of, role_of
from toolchains.matplotlib.tracing.part import ChartPart
from toolchains.matplotlib.tracing.plotted import Plotted
from toolchains.matplotlib.tracing.strokes import DrawCall
from toolchains.trace import MOST_ELEMENTS

_DRAWING = frozenset({"draw", "draw_wrapper", "draw_pane", "draw_grid"})
_MOST_FROM_ONE_CALL = 400
_MOST_TEXTS_FROM_ONE_CALL = 1200
_MOST_STROKES_KEPT = 1000


class DrawingLog:
    def __init__(self, figure: Figure, canvas: Any, history: History) -> None:
        self.canvas, self.hosts, self.history = canvas, hosts_in(figure), history
        self.ink = OwnerMap(canvas, figure.dpi, grounds=1 + len(self.hosts))
        self._decorations, self._plotted = Decorations(history), Plotted(history)
        self._numbers: dict[Hashable, int] = {}
        self._from_call: Counter[Hashable] = Counter()
        self.parts: list[ChartPart] = []
        """A part's number is its index, from 1."""
        self._add(ChartPart("background", "", self._decorations.backdrop(figure)), figure.patch)
        for axes, host in self.hosts.items():
            calls, facts = self._decorations.backdrop(axes), {"projection": projection_of(axes)}
            self._add(ChartPart("axes", role_of(axes, host), calls, facts, axes=axes), axes.patch)

    def note(self, stroke: DrawCall, repeat: Callable[[Any], None]) -> Callable[[], None]:
        """As `OwnerMap.add`, for whichever artist is drawing."""
        drawing = _artists(sys._getframe())
        artist = next(drawing)
        if isinstance(artist, PolyCollection | LineCollection | PatchCollection | ContourSet):
            stroke.unmark()
        # A line's markers are a part of their own, and one text can be drawn with many strings.
        aspect = artist.get_text() if isinstance(artist, Text) else stroke.marker is not None
        number = self._numbers.get((artist, aspect))
        if not number:
            number = self._new_part(list(dict.fromkeys([artist, *drawing])), aspect)
        if len(strokes := self.parts[number - 1].strokes) < _MOST_STROKES_KEPT:
            strokes.append(stroke)
        return self.ink.add(number, stroke, repeat)

    def _new_part(self, chain: list[Any], aspect: bool | str) -> int:
        artist, axes = chain[0], innermost(_AxesBase, chain)
        if isinstance(chain[1], SubFigure) and artist is chain[1].patch:
            calls = self._decorations.backdrop(chain[1])
            return self._add(ChartPart("background", "subfigure", calls), artist)
        if (legend := innermost(Legend, chain)) and legend not in self._numbers:
            whole = self._decorations.legend(legend)  # one without a frame draws nothing itself
            whole.axes = axes
            self._add(whole, legend)
        part = self._decorations.part(chain, axes) or self._plotted.part(
            chain, axes, aspect is True
        )
        part.axes, part.legend = axes, legend
        if part.kind == "text":
            part.facts |= lettering(artist)
        return self._add(self._crowd(part) or part, artist, aspect)

    def _crowd(self, part: ChartPart) -> ChartPart | None:
        """What stands for this part and its like, once there are too many of them."""
        if len(self.parts) >= MOST_ELEMENTS - 1:
            return ChartPart("group", "rest", (), shared_by="rest")
        call = next(filter(None, part.calls), None)
        like = part.kind, call and call.stack[0]
        self._from_call[like] += part.is_data
        most = _MOST_TEXTS_FROM_ONE_CALL if part.kind == "text" else _MOST_FROM_ONE_CALL
        is_filling_up = len(self.parts) > 0.75 * MOST_ELEMENTS
        if not part.is_data or (self._from_call[like] <= most and not is_filling_up):
            return None
        kind = "group" if part.kind == "text" else part.kind
        return ChartPart(
            kind, "crowd", part.calls, {}, None, (like, part.axes), True, axes=part.axes
        )

    def _add(self, part: ChartPart, artist: Any, aspect: bool | str = False) -> int:
        number = self._numbers.get(part.shared_by)
        if not number:
            part.artist = part.artist or artist
            self.parts.append(part)
            number = len(self.parts)
        if part.shared_by is not None:
            self._numbers[part.shared_by] = number
        self._numbers[artist, aspect] = number
        return number


def _artists(frame: FrameType | None) -> Iterator[Artist]:
    """Those that are in the middle of drawing themselves, from the innermost to the figure."""
    while frame:
        code = frame.f_code
        if code.co_name in _DRAWING and code.co_argcount:
            if isinstance(artist := frame.f_locals.get(code.co_varnames[0]), Artist):
                yield artist
            if isinstance(artist, Figure):
                return
        frame = frame.f_back
