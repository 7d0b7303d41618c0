from datetime import date

import numpy as np
import pytest
from pytest import approx

from tests.toolchains.reading.charts import bars, bottom_axis, left_axis, read, read_svg

X, Y = (1, 2, 3, 4), (3.5, 7.25, 1, 5)
LINE = '<path d="M100 200L180 100L260 150L340 225" fill="none" stroke="teal"/>'


@pytest.mark.parametrize(
    ("values", "settings"),
    [
        (np.multiply(Y, 1e7), {}),
        (np.multiply(Y, -1e-6), {"axes.formatter.use_mathtext": True, "mathtext.fontset": "cm"}),
        (np.add(Y, 1e6), {}),
    ],
)
def test_a_factor_or_an_offset_at_the_end_of_the_axis(values, settings):
    (series,) = read(lambda axes: axes.plot(X, values), settings=settings).series
    assert series.y == approx(values, abs=np.ptp(values) * 1e-4)


@pytest.mark.parametrize("kind", ["pdf", "svg"])
def test_log_axes_with_error_bars_beside_their_labels(kind):
    def draw(axes):
        axes.errorbar((0.01, 1, 30, 900), (0.9, 0.3, 0.08, 0.03), xerr=0.004, fmt="o")
        axes.set(xscale="log", yscale="log")

    (panel,) = read(draw, kind).panels
    assert [each.scale for each in panel.axes] == ["log", "log"]
    assert panel.series[0].x == approx((0.01, 1, 30, 900), rel=1e-3)
    assert panel.series[0].y == approx((0.9, 0.3, 0.08, 0.03), rel=1e-3)


@pytest.mark.parametrize(
    ("days", "settings"),
    [
        ([date(2023, 11, 20), date(2024, 2, 29), date(2024, 6, 3)], {}),
        ([date(2024, 1, 25), date(2024, 2, 2), date(2024, 2, 19)], {"date.converter": "concise"}),
        ([date(2003, 2, 1), date(2007, 3, 1), date(2012, 10, 1)], {}),
    ],
)
def test_dates_are_in_iso_form(days, settings):
    def draw(axes):
        axes.plot(days, Y[:3])
        axes.figure.autofmt_xdate()

    (series,) = read(draw, settings=settings).series
    assert (series.x, series.exact) == (tuple(map(str, days)), True)


def test_years_that_are_plain_numbers_stay_so():
    assert read(lambda axes: axes.plot((1990, 1997, 2003, 2015), Y)).series[0].x == (
        1990,
        1997,
        2003,
        2015,
    )


def test_panels_share_axes_and_come_in_reading_order():
    def draw(grid):
        for index, axes in enumerate(grid.flat):
            axes.plot(X, np.add(Y, index))
            axes.set_title(f"Site {index}")

    panels = read(draw, nrows=2, ncols=2, sharex=True, sharey=True).panels
    assert [each.title for each in panels] == [f"Site {index}" for index in range(4)]
    assert [each.series[0].y[0] for each in panels] == [3.5, 4.5, 5.5, 6.5]
    assert [each.labelled for each in panels[1].axes] == [False, False]


def test_each_series_is_measured_on_its_own_twin():
    def draw(axes):
        axes.bar(X, Y)
        axes.twinx().plot(X, (120, 480, 333, 250), "r")

    columns, line = read(draw).series
    assert (columns.y, columns.twin, line.y, line.twin) == (Y, False, (120, 480, 333, 250), True)
    assert columns.exact and line.exact


def test_an_inset_is_a_panel_of_its_own():
    def draw(axes):
        axes.plot(X, Y)
        axes.inset_axes((0.6, 0.6, 0.35, 0.35)).plot(X, (10, 40, 20, 30))

    assert [each.series[0].y for each in read(draw).panels] == [Y, (10, 40, 20, 30)]


def test_axes_may_cross_and_run_backwards():
    def draw(axes):
        axes.plot((-2, -1, 1.5, 3), (-3.5, 2, 1, 4))
        axes.spines[["left", "bottom"]].set_position("zero")
        axes.spines[["top", "right"]].set_visible(False)
        axes.invert_xaxis()

    (series,) = read(draw).series
    assert (series.x, series.y) == ((-2, -1, 1.5, 3), (-3.5, 2, 1, 4))


def test_suffixes_on_axes_with_no_frame():
    chart = read_svg(
        left_axis(("0", "500k", "1M", "1.5M"))
        + bottom_axis(("1 KiB", "32 KiB", "1 MiB", "32 MiB"))
        + LINE
    )
    assert chart.series[0].x == approx((2**10, 2**15, 2**20, 2**25), rel=1e-4)
    assert chart.series[0].y == (5e5, 1.5e6, 1e6, 2.5e5)


def test_a_scale_that_is_not_understood_gives_no_values():
    def draw(axes):
        axes.plot(X, (-900, -3, 0.4, 700), "o-")
        axes.set_yscale("symlog")

    chart = read(draw)
    assert (chart.series, chart.notes) == ([], ("The upright axis has labels that fit no scale.",))


@pytest.mark.parametrize(
    ("body", "note"),
    [
        (left_axis((0, 10, 20, 30), marks=False) + bottom_axis(X) + LINE, "no tick marks"),
        (
            left_axis((0, 10, 20, 30)) + bottom_axis(("Jan", "Apr", "Jul"), (70, 190, 311)) + LINE,
            "no year",
        ),
    ],
)
def test_what_is_in_doubt_is_said_and_not_exact(body, note):
    chart = read_svg(body)
    assert [each.exact for each in chart.series] == [False]
    assert note in chart.notes[0]


def test_numbers_that_fit_no_scale_name_bars():
    chart = read_svg(left_axis((0, 10, 20)) + bottom_axis((3, 4, 5, 8)) + bars((50, 75, 25, 100)))
    assert (chart.series[0].x, chart.notes) == (("3", "4", "5", "8"), ())
