import numpy as np
import pytest
from pytest import approx

from tests.toolchains.reading.charts import bars, bottom_axis, left_axis, read, read_svg

NAMES = ("north", "south", "east", "west")
A, B = (3.5, 7.25, 1, 5), (2, 4.5, 6.75, 3)
X = (1, 2, 3, 4)


@pytest.mark.parametrize("kind", ["pdf", "svg"])
def test_stacked_bars_have_their_own_sizes_names_and_colours(kind):
    def draw(axes):
        axes.bar(NAMES, A, label="Rain", color="#336699")
        axes.bar(NAMES, B, bottom=A, label="Snow", color="#cc5500")
        axes.set(title="Wet days", xlabel="Region", ylabel="Days")
        axes.legend(title="Kind")

    chart = read(draw, kind)
    rain, snow = chart.series
    assert (rain.name, rain.kind, rain.x, rain.y, rain.base) == ("Rain", "bar", NAMES, A, ())
    assert (snow.name, snow.y, snow.base, snow.style.fill) == ("Snow", B, A, "#cc5500")
    (panel,) = chart.panels
    assert [panel.title, *(each.label for each in panel.axes)] == ["Wet days", "Region", "Days"]
    assert (chart.legends[0].title, chart.notes, rain.exact) == ("Kind", (), True)
    assert chart.millimetres == approx((127, 88.9), abs=0.1)


def test_horizontal_bars_may_be_negative_and_have_errors():
    (series,) = read(lambda axes: axes.barh(NAMES, (3, -2, 0, 5), xerr=0.5, capsize=3)).series
    values = dict(zip(series.x, zip(series.y, series.y_low, strict=True), strict=True))
    assert series.horizontal
    assert values == {"north": (3, 2.5), "south": (-2, -2.5), "east": (0, -0.5), "west": (5, 4.5)}


def test_a_bar_on_a_cut_axis_has_its_whole_value():
    def draw(axes):
        axes.bar(NAMES, (81, 94, 77, 88))
        axes.set_ylim(70, 100)

    assert read(draw).series[0].y == (81, 94, 77, 88)


def test_hatches_tell_grouped_bars_apart():
    def draw(axes):
        for shift, values, hatch, name in ((-0.2, A, "//", "old"), (0.2, B, "xx", "new")):
            axes.bar(np.add(X, shift), values, 0.4, fc="w", ec="k", hatch=hatch, label=name)
        axes.set_xticks(X, ["2001", "2002", "2003", "2004"])
        axes.legend()

    old, new = read(draw).series
    assert (old.name, old.y, new.name, new.y) == ("old", A, "new", B)
    assert old.x == new.x == ("2001", "2002", "2003", "2004")


def test_a_histogram_has_its_bins():
    (series,) = read(lambda axes: axes.hist([1, 1, 3, 5, 5, 5], [0, 2, 4, 6])).series
    assert (series.kind, series.x, series.y) == ("histogram", (1, 3, 5), (2, 1, 3))
    assert series.widths == (2, 2, 2)


def test_lines_keep_their_markers_gaps_and_the_points_under_a_legend():
    def draw(axes):
        axes.plot(X, A, "k^--", label="first")
        axes.plot((*X, 5), (2, 4.5, np.nan, 3, 7), "ks-", label="second")
        axes.legend(loc="upper right", framealpha=1)

    first, second = read(draw).series
    assert (first.name, first.x, first.y, first.style.marker) == ("first", X, A, "triangle")
    assert (second.name, second.y, second.gaps) == ("second", (2, 4.5, 3, 7), (2,))
    assert first.style.dashes and not second.style.dashes


def test_each_shape_of_marker_is_a_series():
    def draw(axes):
        for index, marker in enumerate("osDvx+*"):
            axes.scatter(X, np.add(A, index), marker=marker, color="k")

    series = read(draw).series
    shapes = ["circle", "square", "diamond", "triangle down", "cross", "plus", "star"]
    assert [each.style.marker for each in series] == shapes
    assert np.array([each.y for each in series]) == approx(np.add.outer(range(7), A), abs=0.002)


def test_error_bars_in_both_directions():
    chart = read(lambda axes: axes.errorbar(X, A, [[0.5] * 4, [1] * 4], 0.25, "o", capsize=4))
    (series,) = chart.series
    assert (series.kind, series.y, chart.notes) == ("errorbar", A, ())
    assert (series.y_low[0], series.y_high[0], series.x_low[0]) == (3, 4.5, 0.75)


def test_stacked_areas_have_their_own_sizes():
    first, second = read(lambda axes: axes.stackplot(X, A, B)).series
    assert (first.kind, first.x, first.y, second.y, second.base) == ("area", X, A, B, A)


def test_boxes_have_five_series_and_their_outliers():
    groups = [[1, 2, 3, 4, 5], [2, 4, 5, 6, 20]]
    series = read(lambda axes: axes.boxplot(groups, tick_labels=["a", "b"])).series
    assert [each.y for each in series] == [(1, 2), (2, 4), (3, 5), (4, 6), (5, 6), (20,)]
    assert (series[2].part, series[2].x, series[5].kind) == ("median", ("a", "b"), "scatter")


@pytest.mark.parametrize("look", [{"explode": (0, 0.1, 0, 0)}, {"wedgeprops": {"width": 0.4}}])
def test_a_pie_is_in_percent(look):
    (pie,) = read(lambda axes: axes.pie((10, 25, 5, 10), labels=NAMES, **look)).series
    assert (pie.kind, pie.x, pie.y, pie.exact) == ("pie", NAMES, (20, 50, 10, 20), True)


@pytest.mark.parametrize("method", ["imshow", "pcolormesh"])
def test_a_heat_map_is_estimated_from_its_colours(method):
    cells = np.array([A, B, (8, 0, 2.5, 6)])
    chart = read(lambda axes: axes.figure.colorbar(getattr(axes, method)(cells)))
    rows = np.array([each.y for each in chart.series])
    assert rows == approx(cells if method == "imshow" else cells[::-1], abs=0.08)
    assert not any(each.exact for each in chart.series)
    assert "estimated from its colours" in chart.notes[0]


def test_arrows_shadings_and_reference_lines_are_not_data():
    def draw(axes):
        axes.plot(X, A)
        axes.axhline(4.4, color="red")
        axes.axvspan(1.2, 1.6, alpha=0.2)
        axes.annotate("dip", (3, 1), (3.2, 6), arrowprops={"arrowstyle": "->"})

    chart = read(draw)
    assert [each.y for each in chart.series] == [A]
    assert len(chart.panels[0].extras) == 4
    assert chart.notes == (
        "Lines from edge to edge are not taken as data: y = 4.4.",
        "3 shapes could not be read as data.",
    )


def test_axes_that_are_moved_half_a_pixel_do_not_move_the_values():
    axes = left_axis((0, 10, 20, 30), shift=0.5) + bottom_axis(NAMES)
    assert read_svg(axes + bars((50, 120, 35, 160))).series[0].y == (10, 24, 7, 32)


def test_categories_whose_labels_are_left_out_are_numbered():
    chart = read_svg(
        left_axis((0, 10, 20)) + bottom_axis("abd", (100, 180, 340)) + bars([50, 75, 25, 100])
    )
    assert (chart.series[0].x, chart.series[0].y) == (("a", "b", "#3", "d"), (10, 15, 5, 20))
    assert chart.notes == ("Some categories have no label, and are numbered.",)


def test_the_lines_around_a_band_are_series():
    def draw(axes):
        axes.plot(X, np.add(A, 2), X, A)
        axes.fill_between(X, A, np.add(A, 2), alpha=0.2)

    assert [(each.kind, each.y[0]) for each in read(draw).series] == [
        ("area", 2),
        ("line", 5.5),
        ("line", 3.5),
    ]


def test_a_box_may_have_no_whiskers():
    groups = [[1, 2, 3, 4, 5], [2, 2, 4, 6, 6]]
    assert [each.y[1] for each in read(lambda axes: axes.boxplot(groups)).series] == [2, 2, 4, 6, 6]


def test_parts_of_violins_are_not_called_exact():
    chart = read(lambda axes: axes.violinplot([A, B], showmedians=True))
    assert not any(each.exact for each in chart.series)
    assert any("violins" in each for each in chart.notes)
