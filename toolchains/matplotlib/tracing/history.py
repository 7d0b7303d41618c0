"""Records which of a program's calls made each artist, and which changed it."""

import contextlib
import functools
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from types import CodeType, FrameType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib import cm, collections, image, lines, patches, spines, text
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axes._base import _AxesBase
from matplotlib.axis import Axis
from matplotlib.cbook import flatten
from matplotlib.legend import Legend

from toolchains.matplotlib import older
from toolchains.script import PROGRAM
from toolchains.trace import LONGEST_LABEL, Value

_DEEPEST_HELPER = 5
_MOST_CHANGES = 20
_SETTERS = {
    Artist: "figure alpha zorder visible path_effects",
    text.Text: "text color fontsize fontweight fontfamily fontstyle fontproperties rotation bbox "
    "position x y horizontalalignment verticalalignment",
    lines.Line2D: "color linewidth linestyle dashes drawstyle marker markersize markerfacecolor "
    "markeredgecolor markeredgewidth xdata ydata",
    patches.Patch: "facecolor edgecolor linewidth linestyle hatch fill",
    patches.Rectangle: "x y xy width height",
    spines.Spine: "position bounds",
    collections.Collection: "facecolor edgecolor linewidth linestyle hatch offsets",
    cm.ScalarMappable: "clim cmap norm",
    image._ImageBase: "data interpolation",
    Legend: "loc bbox_to_anchor",
    _AxesBase: "xlim ylim",
}
_PIECES = {
    "boxes": "box",
    "medians": "median",
    "means": "mean",
    "whiskers": "whisker",
    "caps": "whisker cap",
    "fliers": "outliers",
    "bodies": "violin",
    "cmeans": "lines of the means",
    "cmedians": "lines of the medians",
}
# Within these, matplotlib changes artists by itself, so no line of the program is credited.
_HOUSEKEEPING = frozenset(
    "draw get_tightbbox get_window_extent tight_layout apply_aspect autoscale_view _update_ticks "  # noqa: SIM905
    "get_major_ticks get_minor_ticks reset_ticks __clear print_figure twinx twiny".split()
)


@dataclass(frozen=True, eq=False)
class Execution:
    """One execution of a call in the program."""

    stack: tuple[tuple[CodeType, int], ...]
    """Its instruction, then those that called the functions that it is in."""
    values: dict[str, Value] = field(default_factory=dict)
    """Of the program's loop variables and parameters."""


@dataclass
class ArtistHistory:
    made: Execution | None = None
    changes: dict[tuple[str, object], Execution] = field(default_factory=dict)
    """The latest call for each setter and instruction, the oldest first."""

    @property
    def calls(self) -> list[Execution | None]:
        return [self.made, *self.changes.values()]

    def changed(self, *setters: str) -> list[Execution]:
        """By these setters, or by any."""
        return [
            call for (setter, _), call in self.changes.items() if not setters or setter in setters
        ]


class History:
    """Patches matplotlib, and records from then on."""

    def __init__(self, variables: Collection[str] = ()) -> None:
        """`variables` are those whose values are worth knowing at each call."""
        self._variables = variables
        self.plotters: dict[Execution, Any] = {}
        """What seaborn keeps the state of one call in."""
        self._pasts: WeakKeyDictionary[object, ArtistHistory] = WeakKeyDictionary()
        self.legends: dict[Legend, list[Any]] = {}
        """The handles that each was given."""
        self.pieces: WeakKeyDictionary[Artist, str] = WeakKeyDictionary()
        """What each artist of a box or violin plot is."""
        self._latest: tuple[FrameType, Execution] | None = None
        self._paused = False
        self._watch(Artist, "__init__", self._note_creation)
        self._watch(Legend, "_init_legend_box", self._note_handles)
        self._watch(Axis, "set_tick_params", self._note_ticks)
        for plot in ("bxp", "violin"):
            setattr(Axes, plot, self._noting_pieces(getattr(Axes, plot)))
        for kind, appearance in _SETTERS.items():
            for look in (each for each in appearance.split() if hasattr(kind, f"set_{each}")):
                self._watch(kind, f"set_{look}", functools.partial(self._note_change, look))
        for which in ("major", "minor"):
            for part in ("locator", "formatter"):
                note = functools.partial(self._note_ticker, which, part)
                self._watch(Axis, f"set_{which}_{part}", note)

    def of(self, thing: object) -> ArtistHistory:
        return self._pasts.get(thing) or ArtistHistory()

    def series_of(self, legend: Legend) -> list[list[Artist]]:
        """The artists that each entry stands for."""
        pairs = zip(self.legends.get(legend, ()), older.keys_of(legend), strict=False)
        series = [flatten([handle], _is_single) for handle, key in pairs if key is not None]
        found = [[each for each in islice(one, 3) if isinstance(each, Artist)] for one in series]
        return found + [[]] * (len(legend.texts) - len(found))

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        self._paused = True
        try:
            yield
        finally:
            self._paused = False

    def _watch(self, kind: type, name: str, note: Callable[..., None]) -> None:
        original = getattr(kind, name)

        @functools.wraps(original)
        def watched(*args: Any, **kwargs: Any) -> Any:
            if not self._paused:
                try:  # noqa: SIM105 (this runs thousands of times for one chart)
                    note(*args, **kwargs)
                except Exception:
                    pass
            return original(*args, **kwargs)

        setattr(kind, name, watched)

    def _noting_pieces(self, plot: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(plot)
        def watched(*args: Any, **kwargs: Any) -> Any:
            pieces = plot(*args, **kwargs)
            for key, shape in _PIECES.items():
                self.pieces.update(dict.fromkeys(flatten([pieces.get(key, ())]), shape))
            return pieces

        return watched

    def _note_creation(self, artist: Artist) -> None:
        self._pasts[artist] = ArtistHistory(
            self._call(_HOUSEKEEPING - {"__clear", "twinx", "twiny"})
        )

    def _note_handles(self, legend: Legend, handles: list[Any], *_: object, **__: object) -> None:
        self.legends[legend] = handles

    def _note_ticks(self, axis: Axis, which: str = "major", *_: object, **settings: object) -> None:
        """`grid` comes this way too."""
        of_grid = [name.startswith("grid") for name in settings]
        if not all(of_grid):
            self._note_change("tick_params", axis)
        if any(of_grid):
            for each in ("major", "minor") if which == "both" else (which,):
                self._note_change(f"grid {each}", axis)

    def _note_ticker(self, which: str, part: str, axis: Axis, *_: object, **__: object) -> None:
        """Axes that share an axis share its ticker."""
        self._note_change(part, getattr(axis, which))

    def _note_change(self, setter: str, thing: object, *_: object, **__: object) -> None:
        if call := self._call(_HOUSEKEEPING):
            past = self._pasts.get(thing) or self._pasts.setdefault(thing, ArtistHistory())
            if call is not past.made and len(past.changes) < _MOST_CHANGES:
                key = setter, call.stack[0]
                past.changes.pop(key, None)
                past.changes[key] = call

    def _call(self, unless_under: frozenset[str]) -> Execution | None:
        entry = sys._getframe(2)
        while (frame := entry.f_back) and frame.f_code.co_filename != PROGRAM:
            if frame.f_code.co_name in unless_under:
                return None
            entry = frame
        if not frame:
            return None
        # The library's outermost frame lives exactly as long as one execution of the call.
        if not self._latest or self._latest[0] is not entry:
            known = frame.f_locals
            values = plain_values({name: known[name] for name in self._variables if name in known})
            self._latest = entry, Execution(_stack(frame), values)
        if entry.f_globals.get("__package__") == "seaborn" and "p" in entry.f_code.co_varnames:
            self.plotters[self._latest[1]] = entry.f_locals.get("p")
        return self._latest[1]


def plain_values(variables: Mapping[str, Any]) -> dict[str, Value]:
    """Those that a line of the program could compare with a literal."""
    found: dict[str, Value] = {}
    for name, value in variables.items():
        if name.startswith(("_", ".")) or len(name) > LONGEST_LABEL:
            continue
        if isinstance(value, str) and len(value) <= LONGEST_LABEL and value.isprintable():
            found[name] = str.__str__(value)
        elif isinstance(value, int | float | np.integer) and -1e15 < value < 1e15:
            found[name] = float(value) if isinstance(value, float) else int(value)
    return found


def _is_single(handle: object) -> bool:
    return not isinstance(handle, tuple | list)


def _stack(frame: FrameType | None) -> tuple[tuple[CodeType, int], ...]:
    stack: list[tuple[CodeType, int]] = []
    while frame and len(stack) < _DEEPEST_HELPER:
        if frame.f_code.co_filename == PROGRAM:
            stack.append((frame.f_code, frame.f_lasti))
        frame = frame.f_back
    return tuple(stack)
