"""How the program could name each part of a figure, at the place where it finishes that figure.

A control uses this for what no argument sets: a colour that a library chose, or a label that came
from a table. It writes a statement there, such as `axes[1].texts[2].set_text("Control")`.
"""

import functools
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

import numpy as np
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text

from toolchains.matplotlib import older
from toolchains.matplotlib.tracing.history import plain_values
from toolchains.matplotlib.tracing.part import ChartPart
from toolchains.script import PROGRAM
from toolchains.trace import ADDRESS, Anchor, Ending, Value

_LISTS = ("lines", "patches", "collections", "texts", "images", "tables", "artists", "legends")
_HEADINGS = ("title", "xaxis.label", "yaxis.label")
_MOST_PANELS = 200
_STEP = 20  # pixels


@dataclass
class _Pass:
    """One execution of a call that finishes figures."""

    values: dict[str, Value]
    figures: set[int]


class Endings:
    """Where the program first saved, showed or closed each of its figures, by their numbers."""

    def __init__(self) -> None:
        self.names: dict[int, dict[int, str]] = {}
        """What the figure and its axes were called there, by their `id`."""
        self._calls: dict[int, tuple[CodeType, int]] = {}
        self._passes: dict[tuple[CodeType, int], list[_Pass]] = defaultdict(list)
        self._latest: FrameType | None = None

    def note(self, number: int, figure: Figure) -> None:
        entry = sys._getframe()
        while (frame := entry.f_back) and frame.f_code.co_filename != PROGRAM:
            entry = frame
        if frame:
            passes = self._passes[call := (frame.f_code, frame.f_lasti)]
            if entry is not self._latest:
                passes.append(_Pass(plain_values(frame.f_locals), set()))
            passes[-1].figures.add(number)
            self._latest = entry
            self._calls.setdefault(number, call)
        if number not in self.names:
            self.names[number] = _names(figure, _visible(frame))

    def ending(self, number: int) -> Ending | None:
        """Once the program has ended. None if that place cannot tell this figure from others."""
        ending = functools.partial(Ending, is_only_figure=len(self.names) == 1)
        if number not in self._calls:
            return ending()
        code, offset = call = self._calls[number]
        _, line, _, column = [*code.co_positions()][offset // 2]
        own = [each.values for each in self._passes[call] if number in each.figures]
        others = [each.values for each in self._passes[call] if number not in each.figures]
        if not others:
            return ending(call=(line, column))
        for name, value in sorted(own[0].items(), key=lambda pair: type(pair[1]) is not str):
            if all(each.get(name, value) != value for each in others):
                return ending(call=(line, column), when=(name, value))
        return None


def _visible(frame: FrameType | None) -> dict[str, Any]:
    if not frame:
        return vars(sys.modules["__main__"])
    hidden = frame.f_code.co_varnames
    return {k: v for k, v in frame.f_globals.items() if k not in hidden} | dict(frame.f_locals)


def _names(figure: Figure, variables: dict[str, Any]) -> dict[int, str]:
    """A list's item is preferred to a variable, which a loop may have left there by chance."""
    own = {name: it for name, it in variables.items() if not name.startswith(("_", "."))}
    held = dict(pair for name, value in own.items() for pair in _items(name, value))
    names = {id(value): name for name, value in [*reversed(own.items()), *reversed(held.items())]}
    names = {id(it): names[id(it)] for it in (figure, *figure.axes) if id(it) in names}
    if whole := names.get(id(figure)) or next(_ways_to(figure, own, names), None):
        names = {id(it): f"{whole}.axes[{n}]" for n, it in enumerate(figure.axes)} | names
        names[id(figure)] = whole
    return names


def _items(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, np.ndarray) and value.dtype == object and 0 < value.size <= _MOST_PANELS:
        for at, item in np.ndenumerate(value):
            yield f"{name}[{', '.join(map(str, at))}]", item
    elif type(value) in (list, tuple) and len(value) <= _MOST_PANELS:
        yield from ((f"{name}[{at}]", item) for at, item in enumerate(value))


def _ways_to(figure: Figure, variables: dict[str, Any], names: dict[int, str]) -> Iterator[str]:
    for name, value in variables.items():
        if (
            type(value).__module__.startswith("seaborn")
            and getattr(value, "_figure", None) is figure
        ):
            yield f"{name}.figure"
    yield from (f"{each}.figure" for each in names.values())
    pyplot = sys.modules["matplotlib.pyplot"]
    for name in (name for name, value in variables.items() if value is pyplot):
        if pyplot.fignum_exists(getattr(figure, "number", None)):
            is_current = pyplot.gcf() is figure
            yield f"{name}.gcf()" if is_current else f"{name}.figure({figure.number})"


class Addresses:
    def __init__(self, figure: Figure, names: Mapping[int, str]) -> None:
        self._of: dict[Any, str] = {}
        for owner in (figure, *figure.axes):
            if name := names.get(id(owner)):
                self._of |= {owner: name, **dict(_within(owner, name))}

    def fields(self, part: ChartPart) -> dict[str, Any]:
        """Those of its element."""
        artist = part.axes if part.kind == "axes" else part.artist
        if part.kind == "background":
            artist = artist.figure
        elif part.role == "legend key":
            artist = next(iter(older.keys_of(part.legend)[part.ordinal :]), None)
        address = self._of.get(artist, "") if part.role != "crowd" else ""
        if not re.fullmatch(ADDRESS, address):
            return {}
        is_note = isinstance(artist, Text) and not part.role
        return {"address": address, "anchor": _anchor(artist) if is_note else None}


def _within(owner: Any, name: str) -> Iterator[tuple[Any, str]]:
    """Of two addresses for one artist, the later is the better."""
    for kind in _LISTS:
        for at, artist in enumerate(getattr(owner, kind, ())):
            yield artist, (address := f"{name}.{kind}[{at}]")
            if isinstance(artist, Legend):
                yield from _in_legend(artist, address)
            elif kind == "tables":
                for (row, column), cell in artist.get_celld().items():
                    yield cell, f"{address}[{row}, {column}]"
                    yield cell.get_text(), f"{address}[{row}, {column}].get_text()"
    if isinstance(owner, Figure):
        return
    yield from zip(
        (owner.title, owner.xaxis.label, owner.yaxis.label),
        (f"{name}.{each}" for each in _HEADINGS),
        strict=True,
    )
    for at, bars in enumerate(owner.containers):
        if isinstance(bars, BarContainer):
            yield from ((bar, f"{name}.containers[{at}][{n}]") for n, bar in enumerate(bars))
    if legend := owner.get_legend():
        yield from _in_legend(legend, f"{name}.get_legend()")


def _in_legend(legend: Legend, name: str) -> Iterator[tuple[Any, str]]:
    yield legend, name
    yield legend.get_title(), f"{name}.get_title()"
    yield from ((text, f"{name}.texts[{at}]") for at, text in enumerate(legend.texts))
    keys = enumerate(older.keys_of(legend))
    yield from ((key, f"{name}.{older.KEYS}[{at}]") for at, key in keys if key is not None)


def _anchor(text: Text) -> Anchor | None:
    """None where its x and y do not run along the picture's, as in polar axes."""
    transform, position = text.get_transform(), np.array(text.get_unitless_position(), float)
    steps = np.array([[0, 0], [_STEP, 0], [0, -_STEP], [2 * _STEP, -2 * _STEP]])
    _, right, down, far = transform.inverted().transform(transform.transform(position) + steps)
    near = np.array([right[0], down[1]])
    if not (np.isfinite([near, far]).all() and np.allclose([down[0], right[1]], position)):
        return None
    with np.errstate(all="ignore"):
        is_log = ~np.isclose(far - near, near - position, rtol=1e-4, atol=0) & (near * position > 0)
        slopes = np.where(is_log, np.log10(near / position), near - position) / _STEP
    return Anchor(position=position.tolist(), slopes=slopes.tolist(), is_log=is_log.tolist())
