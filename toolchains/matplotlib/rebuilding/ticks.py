"""The calls that give an axis its scale, limits and tick labels."""

import math
from collections.abc import Iterator, Sequence

from toolchains.chart import Axis, Chart, Text, Tick, iso_date
from toolchains.chart_table import rounded
from toolchains.matplotlib.rebuilding.code import Code, assign, call, numbers
from toolchains.matplotlib.rebuilding.lettering import lines_of, words

_UNLABELLED_FROM = 100  # over a shorter range, matplotlib labels a log axis' minor ticks
_FORMATS = (
    *("{x:g}", "{x:.0f}", "{x:.1f}", "{x:.2f}", "{x:.3f}", "{x:,.0f}"),
    *("{x:g}%", "{x:.1f}%", "{x:.0%}"),
)


def spread(chart: Chart) -> Chart:
    """With its categories at their own distances, where they stand in groups."""

    def placed(axis: Axis) -> Axis:
        values = [round(axis.value_at(each.place), 2) for each in axis.ticks]
        pairs = list(zip(axis.ticks, values, strict=True))
        if axis.scale != "category" or all(abs(tick.value - at) < 0.15 for tick, at in pairs):
            return axis
        moved = tuple(tick.model_copy(update={"value": at}) for tick, at in pairs)
        return axis.model_copy(update={"ticks": moved})

    panels = (p.model_copy(update={"axes": tuple(map(placed, p.axes))}) for p in chart.panels)
    return chart.model_copy(update={"panels": tuple(panels)})


def scale(axes: str, axis: Axis, texts: Sequence[Text], in_one: bool = False) -> Iterator[str]:
    """In the order that matplotlib needs: a scale resets the ticks, and ticks widen the limits."""
    letter = "x" if axis.is_horizontal else "y"
    ticks = sorted(axis.ticks, key=lambda each: each.value)
    values = [each.value for each in ticks]
    if axis.scale == "log":
        is_binary = len(values) > 1 and all(math.log2(each).is_integer() for each in values)
        yield call(f"{axes}.set_{letter}scale", "log", base=2 if is_binary else None)
        if is_binary or not (axis.minor_ticks or axis.minor_grid):
            yield f"{axes}.{letter}axis.minorticks_off()"
        elif max(axis.limits) < _UNLABELLED_FROM * min(axis.limits):
            yield f'{axes}.{letter}axis.set_minor_formatter("")'
    elif axis.scale != "category" and (parts := _parts_of_a_step(axis)):
        yield f"{axes}.{letter}axis.set_minor_locator(AutoMinorLocator({parts}))"
    places = _dates(values) if axis.scale == "date" else numbers(values)
    limits = [rounded(each, axis) for each in axis.limits]
    labels, pattern = _as_set(axis, ticks, texts), _format(axis, ticks)
    is_plain = not any(labels) or _are_default(axis, ticks)
    in_one &= bool(is_plain or pattern) and axis.scale != "date"
    if not (is_plain or pattern):
        yield from _labelled(f"{axes}.set_{letter}ticks", places, labels)
    elif in_one:
        yield call(f"{axes}.set", **{f"{letter}ticks": places, f"{letter}lim": tuple(limits)})
    else:
        yield call(f"{axes}.set_{letter}ticks", places)
    if pattern and not is_plain:
        yield call(f"{axes}.{letter}axis.set_major_formatter", pattern)
    if not in_one:
        yield call(
            f"{axes}.set_{letter}lim", *([_dates(limits)] if axis.scale == "date" else limits)
        )


def _labelled(function: str, places: object, labels: list[str]) -> Iterator[str]:
    if "\n" in (short := call(function, places, labels)):
        yield from (assign("labels", labels), call(function, places, Code("labels")))
    else:
        yield short


def _as_set(axis: Axis, ticks: Sequence[Tick], texts: Sequence[Text]) -> list[str]:
    """With their line breaks. A group's name goes under the one label that it stands beneath."""
    lines: dict[Tick, list[Text]] = {each: [] for each in ticks}
    for text in texts if all(each.angle == 0 for each in texts) else ():
        along = not axis.is_horizontal
        middle = (text.box[along] + text.box[along + 2]) / 2
        own = (each for each in ticks if text.text in each.label)
        lines[min(own, key=lambda each: abs(each.place - middle))].append(text)
    return [lines_of(lines[each]) if lines[each] else words(each.label) for each in ticks]


def _dates(days: Sequence[float]) -> Code:
    dates = [iso_date(each) for each in days]
    is_mixed = len(set(map(len, dates))) > 1
    return call("pd.to_datetime", dates, format="ISO8601" if is_mixed else None)


def _parts_of_a_step(axis: Axis) -> int:
    """Into how many the minor ticks divide the way from one label to the next, if any."""
    places = sorted(each.place for each in axis.ticks[:2]) or [0]
    minor = axis.minor_ticks or axis.minor_grid
    between = sum(places[0] + 0.1 < each < places[-1] - 0.1 for each in minor)
    return between and between + 1


def _are_default(axis: Axis, ticks: Sequence[Tick]) -> bool:
    """Whether matplotlib writes these labels by itself."""
    labels = [_plain(each.label) for each in ticks]
    if axis.scale == "log":
        return labels == [f"10^{{{math.log10(each.value):g}}}" for each in ticks]
    largest = max(map(abs, axis.limits))
    has_offset = abs(axis.limits[1] - axis.limits[0]) < largest / 1000
    if axis.scale != "linear" or not 1e-4 < largest < 1e6 or has_offset:
        return False
    decimals = max(len(f"{each.value:.6f}".rstrip("0").partition(".")[2]) for each in ticks)
    return labels == [f"{each.value:.{decimals}f}" for each in ticks]


def _format(axis: Axis, ticks: Sequence[Tick]) -> str | None:
    labels = [_plain(each.label) for each in ticks]
    usable = _FORMATS if axis.scale in ("linear", "log") else ()
    return next((f for f in usable if [f.format(x=each.value) for each in ticks] == labels), None)


def _plain(label: str) -> str:
    return label.replace("\N{MINUS SIGN}", "-")
