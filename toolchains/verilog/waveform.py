"""Draws a window of a simulation, as a logic analyser would show it."""

import functools
import importlib.util
import itertools
from bisect import bisect_left
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from toolchains.rasters import as_png
from toolchains.verilog.vcd import Dump, Signal, Trace, shown

_PLOT_WIDTH, _ROW, _SWING, _TOP, _AXIS, _PAD = 1000, 32, 20, 58, 34, 14
_FONT_SIZE, _LETTER = 14, 8.5
_LONGEST_NAME = 30
_STEPS = (80, 56, 40, 28, 20, 12)
_SHARE_BEFORE_MARK = 0.7
_LEGIBLE_SHARE = 0.85
_WINDOWS_TRIED, _FAR_MORE = 8, 1.5
_INK, _FAINT, _GRID, _STRIPE, _MARK = "#1f2937", "#6b7280", "#dfe3e8", "#f6f8fa", "#dc2626"
_STYLES = {  # outline and fill
    "bit": ("#047857", "#d1fae5"),
    "bus": ("#1d4ed8", "#eff6ff"),
    "x": ("#b91c1c", "#fecaca"),
    "z": ("#b45309", "#fef3c7"),
}
_UNITS = ("s", "ms", "us", "ns", "ps", "fs")


@dataclass(frozen=True)
class Clock:
    precision: int
    """A tick, as a power of ten of seconds. It is 0 where no timescale was given."""

    def __call__(self, ticks: int) -> str:
        if not self.precision or not ticks:
            return f"t={ticks}"
        femtoseconds = ticks * 10 ** (15 + self.precision)
        # The largest unit that needs no more than one decimal place.
        for index, unit in enumerate(_UNITS):
            size = 1000 ** (len(_UNITS) - 1 - index)
            if femtoseconds >= size and not femtoseconds * 10 % size:
                return f"{femtoseconds / size:.1f}".removesuffix(".0") + f" {unit}"
        raise AssertionError("a tick is at least a femtosecond")


def label(signal: Signal) -> str:
    return ".".join([*signal.scope[1:], signal.name])


def draw(dump: Dump, signals: list[Signal], mark: int | None, clock: Clock) -> bytes:
    """Draws the steps around `mark`, or else busy ones: as many as leave the buses legible."""
    for steps in _STEPS:
        first, last = _window(dump, signals, steps, mark)
        traces = {signal: dump.trace(signal, first, last) for signal in signals}
        start, end = dump.times[first], dump.times[last]
        # A run's last values are given a little room. Elsewhere, the next step would change them.
        room = max(1, (end - start) // 20) if last == len(dump.times) - 1 else 0
        sheet = _Diagram(signals, start, end + room)
        if sheet.legible_share(traces) >= _LEGIBLE_SHARE:
            break
    span = f"{clock(start)} to {clock(end)}"
    legend = "Buses in hex, integers in decimal; x is unknown, z is undriven."
    sheet.text(_PAD, 18, f"{span}. {legend}", _FAINT)
    sheet.axis(clock)
    for row, (signal, trace) in enumerate(traces.items()):
        sheet.signal(row, signal, trace)
    if mark is not None:
        sheet.mark(mark, f"first failure, {clock(mark)}")
    sheet.write_values()
    return as_png(sheet.image, compress_level=3)


def _window(dump: Dump, signals: list[Signal], steps: int, mark: int | None) -> tuple[int, int]:
    """With no mark it is the start, unless that is only a lead-in to where far more happens."""
    end = len(dump.times) - 1

    def starting(first: int) -> tuple[int, int]:
        first = max(0, min(first, end - steps))
        return first, min(first + steps, end)

    def changing(window: tuple[int, int]) -> int:
        return sum(len(dump.trace(signal, *window)) > 2 for signal in signals)

    if mark is not None:
        return starting(bisect_left(dump.times, mark) - int(steps * _SHARE_BEFORE_MARK))
    windows = [starting(end * each // _WINDOWS_TRIED) for each in range(_WINDOWS_TRIED)]
    liveliest = max(windows, key=changing)
    return liveliest if changing(liveliest) > _FAR_MORE * changing(windows[0]) else windows[0]


@functools.cache
def _font() -> ImageFont.FreeTypeFont:
    """One of those that matplotlib ships, without the time it takes to import that."""
    spec = importlib.util.find_spec("matplotlib")
    assert spec and spec.origin
    file = Path(spec.origin).parent / "mpl-data/fonts/ttf/DejaVuSansMono.ttf"
    return ImageFont.truetype(file, _FONT_SIZE, layout_engine=ImageFont.Layout.BASIC)


def _row_name(signal: Signal) -> str:
    name = label(signal) + (f"[{signal.width - 1}:0]" if signal.width > 1 else "")
    return name if len(name) <= _LONGEST_NAME else "…" + name[1 - _LONGEST_NAME :]


class _Diagram:
    def __init__(self, signals: list[Signal], start: int, end: int) -> None:
        self._start, self._end = start, end
        self._left = round(max(len(_row_name(each)) for each in signals) * _LETTER) + 2 * _PAD
        self._bottom = _TOP + _ROW * len(signals)
        size = (self._left + _PLOT_WIDTH + 3 * _PAD, self._bottom + _AXIS)
        self.image = Image.new("RGB", size, "white")
        self._pen = ImageDraw.Draw(self.image)
        self._values: list[tuple[tuple[float, float], str, str]] = []
        for top in range(_TOP, self._bottom, 2 * _ROW):
            self._pen.rectangle((0, top, size[0], top + _ROW), _STRIPE)

    def legible_share(self, traces: dict[Signal, Trace]) -> float:
        fits = [
            _letters_in(right - left) >= min(len(shown(signal, value)), 8)
            for signal, trace in traces.items()
            if signal.width > 1
            for left, right, value in self._spans(trace)
        ]
        return sum(fits) / len(fits) if fits else 1

    def text(self, x: float, y: float, text: str, colour: str, anchor: str = "lm") -> None:
        self._pen.text((x, y), text, colour, _font(), anchor)

    def axis(self, clock: Clock) -> None:
        sizes = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
        step = next(size for size in sizes if size * 10 >= self._end - self._start)
        for time in range(-(-self._start // step) * step, self._end + 1, step):
            x = self._x(time)
            self._pen.line((x, _TOP, x, self._bottom + 5), _GRID)
            self.text(x, self._bottom + 18, clock(time).removeprefix("t="), _FAINT, "mm")

    def signal(self, row: int, signal: Signal, trace: Trace) -> None:
        middle = _TOP + row * _ROW + _ROW // 2
        self.text(self._left - _PAD, middle, _row_name(signal), _INK, "rm")
        is_bit = signal.width == 1 and signal.kind != "real"
        high, low = middle - _SWING // 2, middle + _SWING // 2
        for index, (left, right, value) in enumerate(self._spans(trace)):
            if is_bit and value in "01":
                self._level(left, right, high, low, is_high=value == "1", edge=index > 0)
            else:
                self._word(left, right, high, low, shown(signal, value))

    def mark(self, time: int, caption: str) -> None:
        x = self._x(time)
        for top in range(_TOP - 6, self._bottom, 8):
            self._pen.line((x, top, x, top + 4), _MARK, 2)
        reach = len(caption) * _LETTER / 2
        self.text(
            min(max(x, reach + _PAD), self.image.width - reach), _TOP - 16, caption, _MARK, "mm"
        )

    def write_values(self) -> None:
        """Last of all, so that the mark does not cross them out."""
        for centre, text, fill in self._values:
            self._pen.rectangle(self._pen.textbbox(centre, text, _font(), "mm"), fill)
            self.text(*centre, text, _INK, "mm")

    def _level(
        self, left: int, right: int, high: int, low: int, *, is_high: bool, edge: bool
    ) -> None:
        outline, fill = _STYLES["bit"]
        if is_high:
            self._pen.rectangle((left, high, right, low), fill)
        y = high if is_high else low
        self._pen.line((left, y, right, y), outline, 2)
        if edge:
            self._pen.line((left, high, left, low), outline, 2)

    def _word(self, left: int, right: int, high: int, low: int, text: str) -> None:
        outline, fill = _STYLES[next((each for each in "xz" if each in text.lower()), "bus")]
        bevel, middle = min(3, (right - left) // 2), (high + low) // 2
        upper = [(left, middle), (left + bevel, high), (right - bevel, high), (right, middle)]
        self._pen.polygon([*upper, (right - bevel, low), (left + bevel, low)], fill, outline)
        room = _letters_in(right - left)
        if room:
            fitted = text if len(text) <= room else "…" + text[len(text) - room + 1 :]
            self._values.append((((left + right) / 2, middle), fitted, fill))

    def _spans(self, trace: Trace) -> list[tuple[int, int, str]]:
        edges = [*(self._x(time) for time, _ in trace), self._x(self._end)]
        return [
            (edges[i], edges[i + 1], value)
            for i, (time, value) in enumerate(trace)
            if time < self._end
        ]

    def _x(self, time: int) -> int:
        return self._left + _PLOT_WIDTH * (time - self._start) // (self._end - self._start)


def _letters_in(pixels: int) -> int:
    return max(0, int((pixels - 3) / _LETTER))
