"""Wrong values, named in the chart's own units, against a target with other margins and type."""

import re

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from skimage import data

import toolchains
from paircoder.figures.bitmap import spelling
from paircoder.figures.bitmap.description import describe
from paircoder.figures.compare import compare
from paircoder.figures.findings.chart.search import laid_over
from paircoder.verify.offers import control_for
from tests.paircoder.figures.test_findings import check, jpeg, picture, run
from toolchains.editing.handle import Handle

SIZE = 900, 620
CHART = """\
import matplotlib.pyplot as plt
plt.rc("font", family={font!r}, size=9)
fig, ((bars, line), (dots, cells)) = plt.subplots(2, 2, figsize=(7.5, 5.17))
fig.subplots_adjust({margins})
months, snow = ["Aug", "Sep", "Oct"], [10, 20, 15]
bars.bar(months, snow, color="#3b88c3", label="snow")
bars.bar(months, [25, {bar}, 30], bottom=snow, color="#f4900c", label="rain")
bars.set(ylim=(0, 70), yticks=[0, 20, 40, 60])
line.semilogy(range(14), [2, 3, 5, 9, 14, {point}, 40, 65, 90, 150, 250, 400, 600, 800], "r")
line.set(ylim=(1, 1000), xticks=[0, 5, 10])
dots.scatter([1, 2, 3, 4], [2, {dot}, 3, 8], color="green")
dots.set(ylim=(0, 10), xticks=[1, 2, 3, 4], yticks=[0, 5, 10])
cells.imshow([[10, 30, 50], [70, {cell}, 90]], aspect="auto")
cells.set_xticks(range(3), ["red", "tan", "blue"])
cells.set_yticks(range(2), ["north", "south"])
"""
TRUTH = {"bar": 36, "point": 25, "dot": 6, "cell": 40}
FAULTS = {"bar": 42, "point": 50, "dot": 7, "cell": 60}
DRAFT = {"font": "DejaVu Sans", "margins": ""}


def target():
    looks = {"font": "Liberation Sans", "margins": "left=0.08, top=0.93, bottom=0.15"}
    return picture(CHART.format(**TRUTH | looks), SIZE)


def faults(result):
    return [each for each in result.findings if each.kind not in ("layout", "font")]


def test_a_faithful_draft_has_no_finding():
    result = check(CHART.format(**TRUTH | DRAFT), target())
    assert faults(result) == []
    assert result.score > 0.9


def test_each_wrong_value_is_named_with_the_targets_and_can_be_copied():
    draft = CHART.format(**FAULTS | DRAFT)
    found, trace = faults(check(draft, target())), run(draft, SIZE).trace
    assert {each.text.partition(";")[0]: float(each.wanted) for each in found} == {
        "Sep, rain in the top left panel: 42": 36,
        "x = 5 in the top right panel: 50": pytest.approx(25, abs=1.5),
        "x = 2 in the bottom left panel: 7": 6,
        "south, tan in the bottom right panel: 60": 40,
    }
    for each in found:
        index = [element.name for element in trace.elements].index(each.element)
        handle = Handle(draft, toolchains.get("matplotlib"), trace, index)
        mended = handle.set(control_for(each, handle), each.wanted)
        assert mended == draft.replace(f", {each.present}, ", f", {each.wanted}, ", 1) != draft


STROKES = """\
import matplotlib.pyplot as plt
plt.rc("font", family={font!r}, size=9)
fig, ((bars, boxes), (steps, slim)) = plt.subplots(2, 2, figsize=(7.5, 5.17))
fig.subplots_adjust({margins})
bars.bar(["red", "tan", "blue", "pink"], [30, {bar}, 20, 45], yerr=[{error}, 1, 4, 5], capsize=6,
         facecolor="white", edgecolor="r", ecolor="r", hatch={hatch!r})
bars.set(ylim=(0, 60), yticks=[0, 20, 40, 60])
boxes.boxplot([[1, 3, {median}, 8, 9], [2, 4, 5, 6, 8]], tick_labels=["north", "south"], widths=0.5)
boxes.set(ylim=(0, 10), yticks=[0, 5, 10])
steps.step([0, 2, 4, 6], [1, {step}, 4, 8], "g", where="post")
steps.set(ylim=(0, 10), xticks=[0, 2, 4, 6], yticks=[0, 5, 10])
slim.bar(["one", "two", "six"], [3, 5, 4], [0.8, {width}, 0.8])
slim.set(ylim=(0, 6), yticks=[0, 2, 4, 6])
"""


def test_hatched_bars_error_bars_boxes_steps_and_widths_are_measured():
    truth = {"bar": 36, "error": 10, "median": 5, "step": 6, "width": 0.8}
    looks = {"font": "Liberation Sans", "margins": "left=0.08, top=0.93", "hatch": "xxx"}
    wanted = picture(STROKES.format(**truth | looks), SIZE)
    draft = DRAFT | {"hatch": "xx"}
    faithful = check(STROKES.format(**truth | draft), wanted)
    assert faults(faithful) == []
    assert faithful.score > 0.9
    wrong = {"bar": 42, "error": 5, "median": 6, "step": 7, "width": 0.5}
    said = dict(e.text.split("; ") for e in faults(check(STROKES.format(**wrong | draft), wanted)))
    assert {own: float(re.findall(r"[\d.]+", theirs)[0]) for own, theirs in said.items()} == {
        "tan in the top left panel: 42": pytest.approx(36, abs=0.6),
        "red, upper end of the error bar in the top left panel: 35": pytest.approx(40, abs=0.6),
        "north, median in the top right panel: 6": 5,
        "x = 2 in the bottom left panel: 7": 6,
        "second bar in the bottom right panel is too narrow": 1.6,
    }


def test_twin_and_log_axes_and_dense_dashes_are_right_in_a_padded_and_compressed_target():
    chart = """\
import matplotlib.pyplot as plt, numpy as np
fig, (left, right) = plt.subplots(1, 2, figsize=(7.5, 5.17), layout="constrained")
left.loglog([1, 10, 100], [1, 3, 10], "o-")
x = np.arange(90)
right.plot(x, np.random.default_rng(1).normal(size=90), "r--")
right.twinx().plot(x, x**2, "b").pop().axes.tick_params(length=0)
"""
    result = check(chart, jpeg(ImageOps.expand(picture(chart, SIZE), (25, 8, 12, 20), "white")))
    assert result.findings == ()
    assert result.score > 0.97


def test_a_drafts_points_are_laid_where_the_target_has_them():
    draft = CHART.format(**TRUTH | DRAFT)
    laid = laid_over(target(), picture(draft, SIZE), run(draft, SIZE).trace)
    (dots,) = (each for each in laid.series if each.kind == "scatter")
    assert {target().getpixel((int(x), int(y))) for x, y in dots.points} == {(0, 128, 0)}


def test_a_bitmap_is_described_as_far_as_its_axes():
    axes = [axis for panel in describe(np.asarray(target())).panels for axis in panel.axes]
    (log,) = (each for each in axes if each.scale == "log")
    assert (log.side, log.exact) == ("left", False)
    assert log.limits == pytest.approx((1, 1000), rel=0.04)
    assert ["Aug", "Sep", "Oct"] in [[tick.label for tick in each.ticks] for each in axes]


def test_axes_that_the_target_lacks_are_said_once_and_blame_no_mark():
    other = Image.new("RGB", SIZE, "white")
    ImageDraw.Draw(other).ellipse((200, 100, 700, 500), fill="#553388")
    result = check(CHART.format(**TRUTH | DRAFT), other)
    assert [each.issue for each in result.findings].count("unsure") == 1
    assert not {"value", "values"} & {each.issue for each in result.findings}
    assert result.score < 0.6


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("−0.5", -0.5),
        ("$1,000", 1000),
        ("2M", 2e6),
        ("10^{-3}", 1e-3),
        ("10²", 100),
        ("10º", 1),
        ("Jul", None),
    ],
)
def test_a_tick_label_has_its_value(label, value):
    assert spelling.number(label) == value


def test_a_photograph_in_a_drawing_is_one_finding():
    render = Image.new("RGB", (600, 400), "white")
    ImageDraw.Draw(render).rectangle((20, 20, 580, 380), outline="#3b88c3", width=6)
    wanted = render.copy()
    wanted.paste(Image.fromarray(data.chelsea()).resize((240, 160)), (310, 120))
    assert [each.issue for each in compare(wanted, render).findings] == ["photograph"]
