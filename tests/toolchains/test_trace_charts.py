"""Each program marks its lines with comments, by which the tests know them."""

import functools
import io

import numpy as np
import pytest
from PIL import Image

import toolchains
from toolchains import Options
from toolchains.paper import Paper

CHART = """\
import matplotlib.pyplot as plt
COLOUR = "#cc0000"  # colour
fig, (left, right) = plt.subplots(1, 2, figsize=(8, 4))  # axes
def series(values, label):
    return left.plot([0, 1, 2], values, "s--", color=COLOUR, label=label)  # plot
line, = series([1, 3, 2], "Train")  # helper
line.set_linewidth(3)  # wider
left.set_xticks([0, 2, 50])  # ticks
left.set_xlim(-0.5, 2.5)
left.grid(linestyle=":")  # grid
left.set_title("Score")  # title
left.legend(loc="lower right")  # legend
twin = left.twinx()  # twin
twin.scatter([0, 1], [1e7, 2e7], marker="v")
for shift, label in enumerate(["sales", "costs"]):
    right.bar([shift, shift + 3, shift + 6], [1, 2, 3],  # bars
              color=["white", "blue", "#008000"], label=label)
right.errorbar([3], [2.5], yerr=0.2, capsize=3, label="aim")
right.axvspan(5, 8, color="red", alpha=0.1)  # veil
right.spines["top"].set_color("red")  # spine
inset = right.inset_axes([0.1, 0.7, 0.2, 0.2], xticks=[], yticks=[])
fig.colorbar(inset.imshow([[1, 2]]), ax=right, ticks=[1])
fig.tight_layout()
plt.savefig("chart.png", bbox_inches="tight")
"""

KINDS = """\
import matplotlib.pyplot as plt, pandas as pd
top, low = plt.figure(figsize=(8, 6)).subfigures(2, 1)
top.add_subplot(131, projection="polar", xticks=[0], yticks=[]).plot([0, 1], [1, 2])  # polar
top.add_subplot(132, projection="3d", xticks=[], yticks=[], zticks=[]).set_zlabel("Z")  # solid
top.add_subplot(133).pie([1, 0, 2])  # pie
a, b, c = low.subplots(1, 3)  # low
(pd.DataFrame({"u": [1, 2]})  # pandas
    .plot.bar(ax=a))
b.boxplot([[1, 2, 3, 4]])  # box
b.fill_between([0, 1], 1, 2)  # band
b.legend([b.vlines([0, 1], 1, 2)], ["posts"])  # posts
b.set_yscale("log")  # log
b.minorticks_off()
a.tick_params(gridOn=True, grid_color="red")  # red grid
c.table([["cell"]], loc="center")  # table
c.text(0.9, 0.1, "runs off the edge of the picture")  # long
c.axis("off")
plt.close()
"""


@functools.cache
def run(program, trace=True, paper=None):
    result = toolchains.get("matplotlib").run(
        program, {}, Options((800, 600), trace=trace, paper=paper)
    )
    assert not result.errors, result.errors
    return result


def named(program, **options):
    return {each.name: each for each in run(program, **options).trace.elements}


def marked(program, mark):
    return next(n for n, line in enumerate(program.splitlines(), 1) if line.endswith(f"# {mark}"))


def pixels(result):
    return np.asarray(Image.open(io.BytesIO(result.artifacts["png"])).convert("RGB"))


def test_tracing_changes_nothing_else():
    assert run(CHART).model_copy(update={"trace": None}) == run(CHART, trace=False)


@pytest.mark.parametrize(
    ("program", "name", "mark"),
    [
        (CHART, "background", "axes"),
        (CHART, "line 'Train' in the left panel", "plot"),
        (CHART, "markers of 'Train' in the left panel", "plot"),
        (CHART, "x tick '2' in the left panel", "ticks"),
        (CHART, "y tick '2.00' in the left panel", "axes"),
        (CHART, "y offset of the twin axes in the left panel", "twin"),
        (CHART, "grid in the left panel", "grid"),
        (CHART, "title in the left panel", "title"),
        (CHART, "legend key 'Train' in the left panel", "legend"),
        (CHART, "third bar of 'costs' in the right panel", "bars"),
        (CHART, "top spine in the right panel", "spine"),
        (CHART, "left spine in the right panel", "axes"),
        (KINDS, "angle tick '0°' in the top left panel", "polar"),
        (KINDS, "z label in the top middle panel", "solid"),
        (KINDS, "third slice in the top right panel", "pie"),
        (KINDS, "second bar of 'u' in the bottom left panel", "pandas"),
        (KINDS, "grid in the bottom left panel", "red grid"),
        (KINDS, "y tick marks in the bottom left panel", "low"),
        (KINDS, "median in the bottom middle panel", "box"),
        (KINDS, "area in the bottom middle panel", "band"),
        (KINDS, "lines of 'posts' in the bottom middle panel", "posts"),
        (KINDS, "y tick '10^0' in the bottom middle panel", "log"),
        (KINDS, "text 'cell' in the bottom right panel", "table"),
    ],
    ids=lambda value: value[:40].partition("\n")[0],
)
def test_an_element_has_its_name_and_its_line(program, name, mark):
    assert named(program)[name].line == marked(program, mark)


def test_setters_callers_and_values_style_an_element():
    elements = named(CHART)
    styling = {marked(CHART, mark) for mark in ("wider", "helper", "colour")}
    assert set(elements["line 'Train' in the left panel"].styled_on) == styling
    assert marked(CHART, "plot") in elements["legend entry 'Train' in the left panel"].styled_on


def test_the_exact_call_and_the_place_in_one_execution_of_it():
    bar, line = named(CHART)["third bar of 'costs' in the right panel"], marked(CHART, "bars")
    assert (bar.call, bar.ordinal) == ((line, 4, line + 1, len(CHART.splitlines()[line])), 2)


def test_looks():
    elements = named(CHART)
    line, title = elements["line 'Train' in the left panel"], elements["title in the left panel"]
    assert (line.stroke, line.dashes, len(line.points)) == ("#cc0000", "dashed", 3)
    assert line.stroke_width / title.font_size == pytest.approx(3 / 12, rel=0.01)
    x, y = line.points[-1]
    assert tuple(pixels(run(CHART))[int(y), int(x)]) == (204, 0, 0)
    assert elements["markers of 'Train' in the left panel"].marker == "square"
    assert elements["markers in the left panel"].marker == "down triangle"
    assert {"error bars of 'aim' in the right panel", "y tick '1' of the colour bar"} <= {*elements}
    assert not named(KINDS)["area in the bottom middle panel"].marker


def test_axes_are_in_the_figures_order_and_their_boxes_are_their_frames():
    elements = named(CHART)
    roles = [each.role for each in elements.values() if each.kind == "axes"]
    assert roles == ["panel", "panel", "inset", "twin axes", "colour bar"]
    left, top, right, _ = elements["right panel"].box
    red = np.flatnonzero((pixels(run(CHART))[round(top)] == (255, 0, 0)).all(axis=1))
    assert (red.min(), red.max()) == pytest.approx((left, right), abs=1.5)


@pytest.mark.parametrize(
    ("mosaic", "places"),
    [
        ("AA;BC", ["top", "bottom left", "bottom right"]),
        ("AB;AC", ["left", "top right", "bottom right"]),
    ],
)
def test_a_panel_that_spans_others_is_in_no_corner(mosaic, places):
    trace = run(
        f"import matplotlib.pyplot as plt\nplt.subplot_mosaic({mosaic!r})[1]['A'].plot([1, 2])"
    ).trace
    assert [each.name for each in trace.elements if each.kind == "axes"] == [
        f"{each} panel" for each in places
    ]


def test_only_drawn_strings_are_there_and_clipped_ones_reach_past_the_edge():
    assert "50" not in [each.text for each in named(CHART).values()]
    assert (
        named(KINDS)["text 'runs off the edge of the picture' in the bottom right panel"].box[2]
        > 850
    )


def test_white_on_white_and_a_faint_veil_can_be_clicked():
    trace, elements = run(CHART).trace, named(CHART)

    def clicked(name):
        left, top, right, bottom = elements[f"{name} in the right panel"].box
        return trace.elements[trace.at((left + right) / 2, (top + bottom) / 2)]

    assert clicked("first bar of 'sales'").fill == "#ffffff"
    assert clicked("first bar of 'sales'").kind == "bar"
    assert clicked("third bar of 'sales'").line == marked(CHART, "veil")


def test_fitting_it_to_paper_is_credited_to_no_line():
    paper = Paper(width_mm=150, dpi=100)
    result, on_paper = run(CHART, paper=paper), named(CHART, paper=paper)
    assert result.trace.owner_map.shape == pixels(result).shape[:2]
    for name in ("title in the left panel", "line 'Train' in the left panel", "background"):
        assert on_paper[name].line == named(CHART)[name].line
        assert on_paper[name].styled_on == named(CHART)[name].styled_on


def test_crowds_are_merged_and_heavy_strokes_are_still_owned():
    program = """\
import matplotlib.pyplot as plt, numpy as np
plt.axis([0, 900, 0, 1])
for x in range(450):
    plt.gca().add_artist(plt.Rectangle((x, 0), 1, 1))
plt.scatter(np.linspace(500, 800, 6000), np.full(6000, 0.5), c=np.arange(6000))
"""
    trace, elements = run(program).trace, named(program)
    assert len(elements) < 450
    assert elements["remaining shapes"].line == 4
    assert trace.elements[trace.at(*elements["markers"].points[200])].line == 5


def test_a_failure_while_tracing_costs_only_the_trace():
    program = """\
import matplotlib.pyplot as plt
line, = plt.plot([1, 2])
line.get_label = lambda: 1 / 0
"""
    assert run(program).trace is None
    assert run(program).artifacts == run(program, trace=False).artifacts
