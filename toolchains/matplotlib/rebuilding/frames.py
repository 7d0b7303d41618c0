"""The calls that dress a panel: its spines, grid, tick marks, axis labels and title."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from toolchains.boxes import Box, encloses
from toolchains.chart import Axis, Chart, Panel, Side, Text
from toolchains.matplotlib.rebuilding import ticks
from toolchains.matplotlib.rebuilding.code import (
    Code,
    Keywords,
    call,
    digits,
    given,
    literal,
    unless,
)
from toolchains.matplotlib.rebuilding.layout import within
from toolchains.matplotlib.rebuilding.lettering import Type, baseline, line_box, lines_of
from toolchains.matplotlib.rebuilding.styles import Pen, width_of

_SIDES: tuple[Side, ...] = ("left", "top", "right", "bottom")  # as in a box
_TICK_LENGTH, _TICK_WIDTH, _TICK_PAD, _LABEL_PAD, _TITLE_PAD = 3.5, 0.8, 3.5, 4, 6
_UNNOTICED, _EDGE = 0.6, 1  # points

Step = tuple[str, ...]
"""Statements that belong together."""
Scales = dict[object, tuple[Step, Keywords]]
"""For an axis, the statements that set its scale and the looks of its tick marks."""


@dataclass
class Frame:
    chart: Chart
    number: int
    type: Type
    pen: Pen
    unused: list[Text]
    """The chart's texts. Those that a statement writes are taken out."""

    @property
    def panel(self) -> Panel:
        return self.chart.panels[self.number]

    def steps(self, scales: Scales) -> list[Step]:
        """`scales` has those of the panels so far. An axis like one of them is written alike."""
        panel = self.panel
        if any(each.kind == "pie" for each in panel.series):
            return [tuple(self._title())]
        steps: list[Step] = [tuple(self._title()), tuple(self._outline())]
        marks: dict[str, Keywords] = {}
        bare: Keywords = {}
        for letter in "xy":
            if not (axis := panel.axis(letter == "x")):
                steps.append((f"ax.set_{letter}ticks([])",))
                continue
            labels = self._take_tick_labels(axis)
            limits = tuple(digits(each, 4) for each in axis.limits)
            key = (axis.side, limits, tuple((each.value, each.label) for each in axis.ticks))
            own = self._scale(axis, labels), given(self._marks(axis, labels, is_twin=False))
            scale, marks[letter] = scales.setdefault(key, own)
            steps += [scale, tuple(self._label("ax", axis, labels))]
            if not axis.labelled:
                bare |= {f"label{axis.side}": False, axis.side: None if axis.tick_length else False}
        hidden = [call("ax.tick_params", **bare)] if bare else []
        rest = (*_tick_params(marks), *self._minor_marks(), *self._grid(), *hidden)
        return [*steps, *((each,) for each in rest)]

    def _scale(self, axis: Axis, labels: Sequence[Text]) -> Step:
        scale = ticks.scale("ax", axis, labels, in_one=len(self.chart.panels) > 3)
        return (*scale, *_slant(axis, labels, self.type), *_flush(axis, labels))

    def _minor_marks(self) -> Iterator[str]:
        marked = [each for each in self.panel.axes if each.minor_ticks]
        if not marked and any(each.minor_grid for each in self.panel.axes):
            yield call("ax.tick_params", which="minor", length=0)
        elif any(each.tick_length < 0 for each in marked):
            yield call("ax.tick_params", which="minor", direction="in")

    def twin(self) -> Iterator[str]:
        """Makes the second axes, if the panel has any."""
        main = {self.panel.axis(True), self.panel.axis(False)}
        for axis in [each for each in self.panel.axes if each not in main][:1]:
            letter, labels = "xy"[not axis.is_horizontal], self._take_tick_labels(axis)
            yield f"twin = ax.twin{'y' if axis.is_horizontal else 'x'}()"
            yield "twin.set_frame_on(False)"
            yield from ticks.scale("twin", axis, labels)
            yield from self._label("twin", axis, labels)
            if marks := given(self._marks(axis, labels, is_twin=True)):
                yield call("twin.tick_params", axis=letter, **marks)

    def _outline(self) -> Iterator[str]:
        panel = self.panel
        if hidden := [each for each in _SIDES if each not in panel.spines]:
            yield f"ax.spines[{literal(hidden) if panel.spines else ':'}].set_visible(False)"
        if panel.spines and (frame := panel.frame):
            width = width_of(frame) if abs(frame.width - _TICK_WIDTH) > 0.05 else None
            colour = frame.stroke if frame.stroke != "#000000" else None
            if width or colour:
                yield call("ax.spines[:].set", color=colour, linewidth=width)
        is_inset = any(p is not panel and encloses(p.box, panel.box) for p in self.chart.panels)
        if is_inset and not panel.background:
            yield call("ax.set_facecolor", "none")
        elif (ground := panel.background or self.chart.background or "#ffffff") != "#ffffff":
            yield call("ax.set_facecolor", ground)

    def _grid(self) -> Iterator[str]:
        if any(each.kind == "heatmap" for each in self.panel.series):
            return  # the cells hid it
        axes = {letter: self.panel.axis(letter == "x") for letter in "xy"}
        grids = {letter: axis.grid for letter, axis in axes.items() if axis and axis.grid}
        is_one = len(grids) == 2 and self.pen.rule(grids["x"]) == self.pen.rule(grids["y"])
        has_minor = any(axis and axis.minor_grid for axis in axes.values())
        for letter, style in list(grids.items())[is_one:]:
            along, stroke = None if is_one else letter, self.pen.rule(style)
            is_cut_out = has_minor and style.colour == "#ffffff"  # as in ggplot2
            which = "both" if has_minor and not is_cut_out else None
            yield call("ax.grid", axis=along, which=which, **stroke)
            if is_cut_out:
                thinner = stroke | {"linewidth": digits(style.width / 2, 2)}
                yield call("ax.grid", axis=along, which="minor", **thinner)

    def _marks(self, axis: Axis, labels: Sequence[Text], is_twin: bool) -> Keywords:
        stroke, length = axis.tick_stroke, axis.tick_length
        marks: Keywords = {"length": unless(abs(length), _TICK_LENGTH, 0.2)}
        if length:
            marks["direction"] = "in" if length < 0 else None
        if length and stroke:
            marks["width"] = unless(width_of(stroke), _TICK_WIDTH)
            marks["color"] = stroke.colour if stroke.colour != "#000000" else None
        other = _SIDES[_SIDES.index(axis.side) - 2]
        marks[other] = axis.mirrored or None
        if axis.side in ("top", "right") and not is_twin:
            marks |= {axis.side: True, f"label{axis.side}": True, other: axis.mirrored}
            marks[f"label{other}"] = False
        if labels:
            own, clear = self.type.settings(labels[0]), self._beyond(axis, line_box(*labels))[0]
            marks["pad"] = unless(clear - max(length, 0), _TICK_PAD, _UNNOTICED)
            marks |= {"labelsize": own["fontsize"], "labelcolor": own["color"]}
            marks["labelrotation"] = round(labels[0].angle) or None
        return marks

    def _label(self, axes: str, axis: Axis, tick_labels: Sequence[Text]) -> Iterator[str]:
        own = (t for t in self._own("axis label") if axis.label and t.text in axis.label)
        if not (texts := self._take([each for each in own if self._is_nearest(axis, each)])):
            return
        letter, box = "xy"[not axis.is_horizontal], line_box(*texts)
        function, settings = f"{axes}.set_{letter}label", self.type.settings(texts[0])
        x, y = within(self.panel.box, ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2))
        angle, near = round(texts[0].angle), self._beyond(axis, box)[0]
        is_across = axes == "ax" and axis.side in ("top", "right")
        if angle != (0 if axis.is_horizontal else 90) or near < 0 or is_across:
            yield call(function, lines_of(texts), rotation=angle, va="center", **settings)
            yield call(f"{axes}.{letter}axis.set_label_coords", x, y)
            return
        taken = self._beyond(axis, line_box(*tick_labels))[1] if tick_labels else axis.tick_length
        pad, along = unless(near - max(taken, 0), _LABEL_PAD, _UNNOTICED), x if letter == "x" else y
        overhang = max(-box[0], -box[1], box[2] - self.chart.size[0], box[3] - self.chart.size[1])
        if overhang > -_EDGE:  # another font may need a little more room than the original had
            pad = round((_LABEL_PAD if pad is None else pad) - overhang - _EDGE, 1)
        aside = {letter: along} if abs(along - 0.5) > 0.02 else {}
        yield call(function, lines_of(texts), labelpad=pad, **aside, **settings)

    def _title(self) -> Iterator[str]:
        left, top, right, _ = self.panel.box
        above = [each for each in self._own("title") if each.box[3] <= top + 1 and not each.angle]
        lead = max(above, key=lambda each: each.size, default=None)
        alike = [each for each in above if lead and abs(each.size - lead.size) < 0.2]
        if not (texts := self._take(alike)):
            return
        box = line_box(*texts)
        place: Keywords = {"y": 1 if any(each.side == "top" for each in self.panel.axes) else None}
        if abs(box[0] - left) < 2:
            place["loc"] = "left"
        elif abs(box[0] + box[2] - left - right) > 4:
            place["x"] = within(self.panel.box, ((box[0] + box[2]) / 2, 0))[0]
        pad = unless(top - max(map(baseline, texts)), _TITLE_PAD, _UNNOTICED)
        settings = self.type.settings(texts[0])
        yield call("ax.set_title", lines_of(texts), pad=pad, **place, **settings)

    def _take_tick_labels(self, axis: Axis) -> list[Text]:
        own = self._own("tick label") if axis.labelled else []
        at_axis = [each for each in own if self._is_nearest(axis, each)]
        return self._take([t for t in at_axis if any(t.text in tick.label for tick in axis.ticks)])

    def _own(self, role: str) -> list[Text]:
        return [each for each in self.unused if (each.role, each.panel) == (role, self.number)]

    def _take(self, texts: list[Text]) -> list[Text]:
        for each in texts:
            self.unused.remove(each)
        return texts

    def _is_nearest(self, axis: Axis, text: Text) -> bool:
        """Of the axes that have these words, whether it stands furthest out from this one."""

        def has_it(other: Axis) -> bool:
            said = [other.label] if text.role == "axis label" else [t.label for t in other.ticks]
            return any(text.text in each for each in said)

        rivals = [each for each in self.panel.axes if has_it(each)]
        return max(rivals, key=lambda each: self._beyond(each, text.box)[0], default=None) is axis

    def _beyond(self, axis: Axis, box: Box) -> tuple[float, float]:
        """How far outside the panel's side a box begins and ends."""
        edge = _SIDES.index(axis.side)
        way, at = (-1 if edge < 2 else 1), self.panel.box[edge]
        return way * (box[edge - 2] - at), way * (box[edge] - at)


def _tick_params(marks: dict[str, Keywords]) -> Iterator[str]:
    """What both axes share is said once."""
    both = {k: v for k, v in marks.get("x", {}).items() if marks.get("y", {}).get(k, math.nan) == v}
    if both:
        yield call("ax.tick_params", **both)
    for letter, keywords in marks.items():
        if own := {name: value for name, value in keywords.items() if name not in both}:
            yield call("ax.tick_params", axis=letter, **own)


def _slant(axis: Axis, labels: Sequence[Text], usual: Type) -> Iterator[str]:
    """What `tick_params` cannot say: bold labels, and slanted ones that end at their tick."""
    if not labels:
        return
    own = usual.settings(labels[0])
    settings = {name: own[name] for name in ("fontweight", "fontstyle")}
    if axis.is_horizontal and round(labels[0].angle) % 90:
        left, _, right, _ = labels[0].box
        places = [each.place for each in axis.ticks if labels[0].text in each.label]
        edges = {"left": left, "center": (left + right) / 2, "right": right}
        side = min(edges, key=lambda name: min(abs(edges[name] - each) for each in places))
        settings["ha"] = side if side != "center" else None
    if given(settings):
        letter = "x" if axis.is_horizontal else "y"
        yield call("plt.setp", Code(f"ax.get_{letter}ticklabels()"), **settings)


def _flush(axis: Axis, labels: Sequence[Text]) -> Iterator[str]:
    """Some tools keep the first and the last label within the axis."""
    if not (axis.is_horizontal and len(labels) > 1 and not labels[0].angle):
        return
    for at, edge, side, pick in ((0, 0, "left", min), (-1, 2, "right", max)):
        box, tick = pick(each.box for each in labels), sorted(axis.ticks, key=lambda t: t.value)[at]
        if abs(box[edge] - tick.place) < 1.5 < abs((box[0] + box[2]) / 2 - tick.place):
            yield call(f"ax.get_xticklabels()[{at}].set_ha", side)
