"""Shapes that look like another kind of series, or like another series of the legend."""

import numpy as np
import pytest
from pytest import approx

from tests.toolchains.reading.charts import bars, bottom_axis, left_axis, read, read_svg

NAMES = ("north", "south", "east", "west")
A, B = (3.5, 7.25, 1, 5), (2, 4.5, 6.75, 3)
X = (1, 2, 3, 4)


def named(chart):
    return {each.name: each for each in chart.series}


@pytest.mark.parametrize("x", [X, (1, 4)])
def test_a_level_line_and_its_band_are_no_bars(x):
    def draw(axes):
        axes.plot(X, np.add(A, 20), label="rising")
        axes.plot(x, [15] * len(x), "C1", label="level")
        axes.fill_between(x, 14.5, 16, color="C1", alpha=0.2, linewidth=0)
        axes.legend(loc="upper right")

    series = named(read(draw))
    level, band = series["level"], series["level band"]
    assert (len(series), level.kind, level.x, set(level.y)) == (3, "line", x, {15})
    assert (band.kind, band.band, set(band.base), set(band.y)) == ("area", True, {14.5}, {1.5})


@pytest.mark.parametrize("marker", ["", "o"])
def test_a_line_keeps_its_name_from_its_band_and_its_single_runs(marker):
    def draw(axes):
        axes.fill_between(X, np.subtract(A, 1), np.add(A, 2), color="C0", alpha=0.2)
        axes.plot(X, np.add(B, 10), "C0", alpha=0.3)
        axes.plot(X, A, "C0", marker=marker, label="mean")
        axes.legend()

    series = named(read(draw))
    assert series.keys() == {"mean", "mean band", "mean faint"}
    assert (series["mean"].y, series["mean band"].y) == (A, (3, 3, 3, 3))


def test_the_layers_of_a_stack_that_is_afloat_are_no_bands():
    chart = read(lambda axes: axes.stackplot(X, A, B, A, colors=["none", "C0", "C1"]))
    assert [each.band for each in chart.series] == [False, False]


def test_a_hatch_counts_for_more_than_an_outline():
    def draw(axes):
        axes.bar(np.subtract(X, 0.2), A, 0.4, fc="C0", ec="w")
        hatched = axes.bar(np.add(X, 0.2), B, 0.4, fc="C0", ec="w", hatch="///")
        axes.legend([*axes.fill([], [], color="C0"), hatched], ["plain", "hatched"])

    assert {name: each.y for name, each in named(read(draw)).items()} == {"plain": A, "hatched": B}


@pytest.mark.parametrize(("colours", "names"), [("rr", ["", ""]), ("rbrb", [*"abcd"])])
def test_lookalikes_are_named_only_if_colours_show_the_legends_order(colours, names):
    def draw(axes):
        for index, colour in enumerate(colours):
            axes.plot(X, np.add(A, index), colour, label="abcd"[index])
        axes.axhline(0.5, color="k", label="limit")
        axes.legend(reverse=True, loc="upper right")

    chart = read(draw)
    assert [each.name for each in chart.series] == names
    assert any("no name" in each for each in chart.notes) == (not names[0])


@pytest.mark.parametrize("kind", ["pdf", "svg"])
def test_error_bars_may_cross_the_axis_or_have_no_length(kind):
    def draw(axes):
        axes.bar(NAMES, (0.02, 7, 4, 5), yerr=(0.05, 1, 0, 0), capsize=4)
        axes.set_ylim(0, 9)

    (series,) = read(draw, kind).series
    assert series.y_low == approx((-0.03, 6, 4, 5), abs=0.002)
    assert series.y_high == approx((0.07, 8, 4, 5), abs=0.002)


def test_the_caps_of_an_error_bar_of_no_length_are_no_error_in_x():
    (series,) = read(lambda axes: axes.errorbar(X, A, (1, 0, 0, 0.5), fmt="o", capsize=4)).series
    assert (series.y_low, series.x_low) == ((2.5, 7.25, 1, 4.5), ())


@pytest.mark.parametrize("method", ["axhspan", "axvspan"])
@pytest.mark.parametrize("look", [{"alpha": 0.1}, {"color": "0.9"}])
def test_one_shading_is_no_bar(method, look):
    def draw(axes):
        axes.plot(X, A)
        getattr(axes, method)(0, 1.5, **look)

    assert [each.y for each in read(draw).series] == [A]


def test_a_faint_bar_that_reaches_the_top_is_no_shading():
    def draw(axes):
        axes.bar(NAMES, A, alpha=0.4)
        axes.set_ylim(0, max(A))

    assert read(draw).series[0].y == A


def test_a_shading_along_an_axis_is_no_colour_bar():
    def draw(axes):
        axes.axhspan(-0.04, 0.05, color="r", alpha=0.1)
        for seed in range(6):
            values = np.random.default_rng(seed).choice([0, 0, 0.02, 0.3], 14)
            axes.plot(range(1, 15), values, alpha=0.7)
        axes.set(ylim=(-0.06, 1), xlabel="round")

    chart = read(draw)
    assert [each.x for each in chart.series] == [tuple(range(1, 15))] * 6


def test_rounded_tick_labels_give_estimates():
    axes = left_axis((0, 4, 9, 13, 18)) + bottom_axis(NAMES)
    chart = read_svg(axes + bars((50, 100, 25, 200)))
    assert chart.series[0].y == approx((4.45, 8.9, 2.2, 17.8), abs=0.1)
    assert not chart.series[0].exact
    assert chart.notes == ("The upright axis has labels that are rounded.",)
