"""The calls that make the legends, and which series each of their entries stands for."""

import itertools
import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from toolchains.boxes import Box, shared, union
from toolchains.chart import Chart, Legend, LegendEntry, Series, Text
from toolchains.matplotlib.rebuilding import styles
from toolchains.matplotlib.rebuilding.code import Code, Keywords, call, given, literal, unless
from toolchains.matplotlib.rebuilding.layout import within
from toolchains.matplotlib.rebuilding.lettering import Type, line_box, words
from toolchains.matplotlib.rebuilding.series import PLAIN_KINDS, is_container
from toolchains.matplotlib.rebuilding.styles import Pen

_HANDLES = "handles = [key for ax in fig.axes for key in ax.get_legend_handles_labels()[0]]"
_USUAL_EDGE = "#cccccc"
_LINE_HEIGHT = 0.97  # of the font's size


@dataclass(frozen=True, order=True)
class _Key:
    """An artist with a label. They sort as matplotlib lists them."""

    is_twin: bool
    panel: int
    is_container: bool
    place: int


@dataclass
class Legends:
    chart: Chart
    type: Type
    pen: Pen
    everywhere: bool
    """Whether an entry labels its series in every panel, so that one loop can draw them."""
    labels: dict[int, dict[int, str]] = field(default_factory=dict)
    """For each panel, the label of each series that has one."""
    stand_ins: dict[int, list[str]] = field(default_factory=dict)
    """For each panel, the statements that draw nothing, for entries that no series has."""

    def __post_init__(self) -> None:
        self._keys = [
            [self._key(entry, self._host(legend)) for entry in _by_column(legend)]
            for legend in self.chart.legends
        ]
        self._every = {key for keys in self._keys for key in keys}
        entries = {each.label: each for legend in self.chart.legends for each in legend.entries}
        for number, panel in enumerate(self.chart.panels if self.everywhere else ()):
            for at, series in enumerate(panel.series):
                own, entry = self.labels.get(number, {}), entries.get(series.name)
                if entry and _has_a_key(series) and _label(entry) not in own.values():
                    self.labels[number] = own | {at: _label(entry)}
                    self._every.add(_Key(series.twin, number, is_container(series), at))

    def statements(self, names: Sequence[str], unused: list[Text]) -> Iterator[str]:
        every = sorted(self._every)
        has_handles, hosts = False, set()
        for legend, keys in zip(self.chart.legends, self._keys, strict=True):
            host = self._host(legend)
            host = None if host in hosts else host  # a panel has room for one
            hosts.add(host)
            own = [
                key for key in every if host is None or (key.panel, key.is_twin) == (host, False)
            ]
            handles = None
            if keys != own:
                if not has_handles:
                    is_alone = names == ["ax"] and not any(key.is_twin for key in every)
                    yield "handles, _ = ax.get_legend_handles_labels()" if is_alone else _HANDLES
                has_handles, handles = True, _picked([every.index(key) for key in keys], len(every))
            if keys:
                function = f"{'fig' if host is None else names[host]}.legend"
                yield call(function, handles=handles, **self._look(legend, host, unused))

    def _host(self, legend: Legend) -> int | None:
        return 0 if len(self.chart.panels) == 1 else legend.panel

    def _key(self, entry: LegendEntry, host: int | None) -> _Key:
        panels = sorted(enumerate(self.chart.panels), key=lambda each: each[0] != host)
        for number, panel in panels:
            for at, series in enumerate(panel.series):
                if series.kind == "pie" and entry.label in series.x:
                    self.labels.setdefault(number, {})[at] = ""
                    return _Key(False, number, False, series.x.index(entry.label))
                if series.name == entry.label and _has_a_key(series):
                    self.labels.setdefault(number, {})[at] = _label(entry)
                    return _Key(series.twin, number, is_container(series), at)
        style, number = entry.style, host or 0
        if style.fill and not style.marker:
            made = call("ax.fill", [], [], **styles.face(style), label=_label(entry))
        else:
            made = call("ax.plot", [], [], **self.pen.line(style), label=_label(entry))
        (drawn := self.stand_ins.setdefault(number, [])).append(made)
        return _Key(False, number, False, len(self.chart.panels[number].series) + len(drawn))

    def _look(self, legend: Legend, host: int | None, unused: list[Text]) -> Keywords:
        texts = [t for t in unused if t.role == "legend entry" and shared(t.box, legend.box)]
        titles = (t for t in unused if t.role == "legend title" and t.text == legend.title)
        title = min(titles, key=lambda each: math.dist(each.box, legend.box), default=None)
        unused[:] = [each for each in unused if each not in texts and each is not title]
        settings = self.type.settings(texts[0]) if texts else {}
        size = settings.get("fontsize") or self.type.size
        box = union([legend.box, line_box(title)]) if title else legend.box
        return {
            **self._place(box, host),
            "fontsize": settings.get("fontsize"),
            "labelcolor": settings.get("color"),
            **(self._title(title, legend) if title else {}),
            **_spacing(legend, texts, size),
            **_frame(legend),
        }

    def _title(self, title: Text, legend: Legend) -> Keywords:
        size = self.type.settings(title)["fontsize"]
        font = given({"weight": "bold", "size": size}) if title.bold else None
        is_flush = abs(title.box[0] - min(each.box[0] for each in legend.entries)) < title.size / 2
        return {
            "title": words(title.text),
            **({"title_fontproperties": font} if font else {"title_fontsize": size}),
            "alignment": "left" if is_flush else None,
        }

    def _place(self, own: Box, host: int | None) -> Keywords:
        """Held by its side that faces the panel's nearest edge, so that it stays put in print."""
        box = (0, 0, *self.chart.size) if host is None else self.chart.panels[host].box
        (left, top), (right, bottom) = within(box, own[:2]), within(box, own[2:])
        across, x = _anchor(left, right, ("left", "right"))
        down, y = _anchor(bottom, top, ("lower", "upper"))
        loc = "center" if across == down else f"{down} {across}"
        return {"loc": loc, "bbox_to_anchor": (x, y), "borderaxespad": 0}


def _has_a_key(series: Series) -> bool:
    return series.kind in PLAIN_KINDS and not (series.colours or series.sizes)


def _frame(legend: Legend) -> Keywords:
    edge = legend.frame.stroke if legend.frame else None
    if not legend.framed:
        return {"frameon": False}
    return {} if edge == _USUAL_EDGE else {"edgecolor": edge, "fancybox": False, "framealpha": 1}


def _anchor(start: float, end: float, names: tuple[str, str]) -> tuple[str, float]:
    if abs(start + end - 1) < 0.02:
        return "center", round((start + end) / 2, 3)
    by_start = start > 0.98 or (start + end < 1 and end > 0.02)
    return (names[0], start) if by_start else (names[1], end)


def _label(entry: LegendEntry) -> str:
    """matplotlib leaves out a label that begins with an underscore."""
    return " " * entry.label.startswith("_") + words(entry.label)


def _columns(legend: Legend) -> list[list[LegendEntry]]:
    columns: list[list[LegendEntry]] = []
    for entry in sorted(legend.entries, key=lambda each: each.box[0]):
        if not columns or entry.box[0] > max(each.box[2] for each in columns[-1]):
            columns.append([])
        columns[-1].append(entry)
    return [sorted(column, key=lambda each: each.box[1] + each.box[3]) for column in columns]


def _by_column(legend: Legend) -> list[LegendEntry]:
    return [entry for column in _columns(legend) for entry in column]


def _picked(places: list[int], count: int) -> Code:
    whole = list(range(count))
    if places in (whole, whole[::-1]):
        return Code("handles" + "[::-1]" * (places != whole))
    if places == whole[: len(places)]:
        return Code(f"handles[:{len(places)}]")
    return Code(f"[handles[at] for at in {literal(tuple(places))}]")


def _spacing(legend: Legend, texts: Sequence[Text], size: float) -> Keywords:
    """In the font's size, as matplotlib counts."""
    columns, keys = _columns(legend), [each.box for each in legend.entries]
    length = max(box[2] - box[0] for box in keys)
    found: Keywords = {"ncols": len(columns) if len(columns) > 1 else None}
    found["handlelength"] = unless(length / size, 2, 0.15)
    middles = [(each.box[1] + each.box[3]) / 2 for each in columns[0]]
    if steps := [after - before for before, after in itertools.pairwise(middles)]:
        spacing = statistics.median(steps) / size - _LINE_HEIGHT
        found["labelspacing"] = round(spacing, 2) if abs(spacing - 0.5) > 0.04 else None
    labels = [line_box(each) for each in texts]
    edge = min(box[0] for box in keys + labels)
    found["borderpad"] = unless((edge - legend.box[0]) / size, 0.4, 0.1) if legend.framed else 0
    if heights := [box[3] - box[1] for box in keys if box[3] - box[1] > 1.1 * size]:
        found["handleheight"] = round(max(heights) / size, 1)
        found["labelspacing"] = round(max(0, min(steps, default=0) - max(heights)) / size, 2)
    if not labels:
        return found
    first = min(labels, key=lambda box: math.dist(box[:2], keys[0][:2]))
    if edge < min(box[0] for box in keys):
        first = min(labels, key=lambda box: math.dist((box[2], box[1]), keys[0][:2]))
        found["markerfirst"] = False
    apart = max(first[0] - keys[0][2], keys[0][0] - first[2])
    found["handletextpad"] = unless(apart / size, 0.8, 0.1)
    if len(columns) > 1 and "markerfirst" not in found:
        second = min(each.box[0] for each in columns[1])
        end = max((box[2] for box in labels if box[0] < second), default=second)
        found["columnspacing"] = unless((second - end) / size, 2, 0.15)
    return found
