"""The calls that write the texts that belong to no axis, title or legend."""

import itertools
import math
import statistics
from collections.abc import Iterator, Sequence

from toolchains.boxes import Box
from toolchains.chart import Chart, Panel, Series, Text
from toolchains.matplotlib.rebuilding.code import Code, Keywords, assign, block, call, digits
from toolchains.matplotlib.rebuilding.layout import within
from toolchains.matplotlib.rebuilding.lettering import Type, line_box, words
from toolchains.matplotlib.rebuilding.series import is_container
from toolchains.matplotlib.rebuilding.sources import Source

_LOOPS_FROM = 4
_MOST_PAIRS = 20_000
_BAR_FORMATS = (
    *("{:.0f}", "{:.1f}", "{:.2f}", "{:.3f}", "{:g}", "{:,.0f}"),
    *("{:.0f}%", "{:.1f}%", "{:.0%}", "{:.1%}", "{:.1f}×", "{:.2f}×", "{:.1f}x", "{:.2f}x"),
)


def in_panel(panel: Panel, usual: Type, unused: list[Text]) -> Iterator[str]:
    """Those within a panel are placed by its values, so that they move with what they label."""
    left, top, right, bottom = panel.box
    inside = [
        t for t in unused if left <= _middle(t)[0] <= right and top <= _middle(t)[1] <= bottom
    ]
    unused[:] = [each for each in unused if each not in inside]
    across, up = panel.axis(True), panel.axis(False)
    if across and up:
        places = [(across.value_at(x), up.value_at(y)) for x, y in map(_middle, inside)]
        count = 6 if "date" in (across.scale, up.scale) else 4
        yield from _written(
            "ax", inside, [(digits(x, count), digits(y, count)) for x, y in places], usual, {}
        )
    else:
        shares = [within(panel.box, _middle(each)) for each in inside]
        yield from _written("ax", inside, shares, usual, {"transform": Code("ax.transAxes")})


def on_bars(source: Source, usual: Type, unused: list[Text]) -> Iterator[str]:
    """Numbers on bars are written from the bars, so that they follow the data."""
    containers = [each.series for each in source.members if is_container(each.series)]
    has_errors = any(each.y_low or each.x_low for each in containers)
    for at, series in enumerate(containers if not has_errors else ()):
        if series.twin or not series.points or len(series.x) * len(unused) > _MOST_PAIRS:
            continue
        for pattern in _BAR_FORMATS:
            if found := _bar_labels(source.panel, series, pattern, unused):
                texts, place = found
                unused[:] = [each for each in unused if each not in texts]
                settings = {"rotation": round(texts[0].angle) or None, **usual.settings(texts[0])}
                bars = Code(f"ax.containers[{at}]")
                yield call("ax.bar_label", bars, fmt=pattern, **place, **settings)
                break


def _bar_labels(
    panel: Panel, series: Series, pattern: str, texts: Sequence[Text]
) -> tuple[list[Text], Keywords] | None:
    """The text that states each bar's value, if all stand alike: past its end, or in its middle."""
    axis, along = panel.axes_of(series)[1], int(not series.horizontal)
    bases = series.base or [0] * len(series.y)
    found, gaps, off_middle = [], [], []
    for point, y, base in zip(series.points, series.y, bases, strict=True):
        own = [
            each for each in texts if each.text.replace("\N{MINUS SIGN}", "-") == pattern.format(y)
        ]
        text = min(own, key=lambda each: math.dist(_middle(each), point), default=None)
        if not (axis and text) or abs(_middle(text)[1 - along] - point[1 - along]) > text.size / 2:
            return None
        start, box = axis.place_of(base), line_box(text)
        end = point[along]
        found.append(text)
        gaps.append(box[along] - end if end > start else end - box[along + 2])
        off_middle.append(abs(_middle(text)[along] - (start + end) / 2))
    if max(off_middle) < 2:
        return found, {"label_type": "center"}
    is_even = max(gaps) - min(gaps) < 2 and not any(series.base)
    return (found, {"padding": round(statistics.median(gaps)) or None}) if is_even else None


def on_figure(chart: Chart, usual: Type, texts: Sequence[Text]) -> Iterator[str]:
    whole: Box = (0, 0, *chart.size)
    yield from _written("fig", texts, [within(whole, _middle(each)) for each in texts], usual, {})


def _middle(text: Text) -> tuple[float, float]:
    left, top, right, bottom = line_box(text)
    return (left + right) / 2, (top + bottom) / 2


def _written(
    owner: str,
    texts: Sequence[Text],
    places: Sequence[tuple[float, float]],
    usual: Type,
    more: Keywords,
) -> Iterator[str]:
    is_fan = len({round(each.angle) for each in texts}) >= _LOOPS_FROM

    def settings(each: tuple[Text, object]) -> Keywords:
        turned = {"rotation": Code("angle") if is_fan else round(each[0].angle) or None}
        return {"ha": "center", "va": "center", **turned, **usual.settings(each[0]), **more}

    ordered = sorted(zip(texts, places, strict=True), key=lambda each: str(settings(each)))
    for keywords, alike in itertools.groupby(ordered, settings):
        notes = [(*at, words(text.text), *[round(text.angle)] * is_fan) for text, at in alike]
        if len(notes) < _LOOPS_FROM and not is_fan:
            yield from (call(f"{owner}.text", *each, **keywords) for each in notes)
        else:
            yield assign("notes", notes)
            head = f"for {'*note, angle' if is_fan else 'note'} in notes:"
            yield block(head, [call(f"{owner}.text", Code("*note"), **keywords)])
