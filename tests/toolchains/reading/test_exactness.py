"""What is called exact has earned it, and what is left out is said."""

import numpy as np
import pytest
from matplotlib.patches import Ellipse

from tests.toolchains.reading.charts import bottom_axis, left_axis, read, read_svg
from toolchains.chart_table import tables_of

X = np.arange(8.0)
RANDOM = np.random.default_rng(1)
SAMPLES, LAYERS = RANDOM.normal(size=(80, 3)), RANDOM.integers(1, 9, (4, 8))
ACROSS, UP = np.meshgrid(np.linspace(-3, 3, 20), np.linspace(-2, 2, 20))
HILLS = np.exp(-(ACROSS**2) - UP**2) - np.exp(-((ACROSS - 1) ** 2) - (UP - 1) ** 2)


def spike(axes):
    axes.plot([1, 2, 300, 2, 1])
    axes.set_ylim(0, 5)


def sideways(axes):
    axes.plot(X, X**2)
    axes.tick_params(labelrotation=90)


def squared(axes):
    axes.plot(X, 90 + X * 1.4)
    axes.set_yscale("function", functions=(np.square, np.sqrt))


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda axes: axes.contour(ACROSS, UP, HILLS), "contours"),
        (lambda axes: axes.violinplot(SAMPLES, showextrema=False), "violins"),
        (lambda axes: axes.hexbin(*SAMPLES.T[:2], gridsize=6), "something else"),
        (lambda axes: axes.pcolormesh([0, 1, 3, 7], [0, 2, 3, 8], LAYERS[:3, :3]), "mosaic"),
        (spike, "cut off"),
        (sideways, "on its side"),
        (squared, "do not fit its scale"),
    ],
)
def test_what_only_looks_like_a_series_is_not_exact(draw, words):
    chart = read(draw)
    assert not any(each.exact for each in chart.series)
    assert words in " ".join(chart.notes)


def test_a_drawing_among_points_casts_no_doubt_on_them():
    def draw(axes):
        axes.scatter(*SAMPLES.T[:2])
        axes.add_patch(Ellipse((0, 0), 4, 2, angle=30, fill=False))

    assert {each.kind: each.exact for each in read(draw).series} == {"scatter": True, "line": False}


def test_markers_with_a_clear_filling_are_seen_by_their_outline():
    chart = read(lambda axes: axes.plot(X, X**2, "o", mfc=(0, 0, 0, 0), mec="red"))
    assert [each.y for each in chart.series] == [tuple(X**2)]


def test_faint_markers_keep_their_opacity_and_a_box_around_words_is_no_bar():
    def draw(axes):
        axes.scatter(np.arange(99), np.arange(99), alpha=0.5)
        axes.text(0, 80, "Slope 1\nby design", bbox={"facecolor": "white"})

    assert [(each.kind, each.style.opacity) for each in read(draw).series] == [("scatter", 0.5)]


def test_a_slanted_name_may_take_two_lines():
    def draw(axes):
        axes.bar(["North\nshore", "Hills", "South\nshore", "Town"], [1, 2, 3, 4])
        axes.tick_params(axis="x", labelrotation=45)

    assert read(draw).series[0].x == ("North shore", "Hills", "South shore", "Town")


@pytest.mark.parametrize("spine", ["black", "none"])
def test_rows_of_bars_that_share_the_last_ones_axis_are_read_or_noted(spine):
    rows = "".join(
        f'<text x="90" y="{top + 24}" text-anchor="end">row {name}</text>'
        f'<path d="M100 {top}v40" stroke="{spine if top < 210 else "black"}"/>'
        f'<rect x="100" y="{top + 5}" width="{top + 30}" height="30" fill="teal"/>'
        for name, top in zip("abcde", range(10, 211, 50), strict=True)
    )
    chart = read_svg(bottom_axis("0246") + '<path d="M100 250H370" stroke="black"/>' + rows)
    values = [y for each in chart.series for y in each.y]
    assert values == [1, 2.25, 3.5, 4.75, 6] or (
        spine == "none" and "in no panel" in chart.notes[-1]
    )


def test_two_values_on_a_grid_are_no_axis():
    def draw(axes):
        axes.grid()
        for bottom, values in ((0, [0.2, 0.5]), ([0.2, 0.5], [0.8, 0.5])):
            axes.bar(["a", "b"], values, bottom=bottom)
        axes.text(1, 0.2, "52%", ha="center", va="center")
        axes.text(1, 0.8, "48%", ha="center", va="center")

    assert [each.y for each in read(draw).series] == [(0.2, 0.5), (0.8, 0.5)]


def test_a_stream_graphs_layers_have_their_own_thickness():
    chart = read(lambda axes: axes.stackplot(X, LAYERS, baseline="wiggle"))
    assert [list(each.y) for each in chart.series] == LAYERS.tolist()
    assert all(each.exact for each in chart.series)


def test_a_level_line_is_data_if_the_legend_names_it_and_is_noted_if_not():
    def draw(axes):
        axes.plot(X, X**2, color="red")
        axes.annotate("bend", (3, 9), (1, 30), color="red", arrowprops={"arrowstyle": "->"})
        axes.axhline(20, color="green", label="limit")
        axes.axhline(12.5, color="black", linestyle=":")
        axes.legend()

    chart = read(draw)
    assert [(each.name, each.y[-1]) for each in chart.series] == [("", 49), ("limit", 20)]
    assert "not taken as data: y = 12.5." in " ".join(chart.notes)


def test_markers_under_a_legend_are_kept_and_a_name_may_take_two_lines():
    def draw(axes):
        for name, level in (("one", 0), ("two and\nmore", 0.01), ("three", 0.02)):
            axes.scatter(*(np.mgrid[:30, :20] + level), s=9, label=name)
        axes.legend(loc="center")

    found = {each.name: len(each.x) for each in read(draw).series}
    assert found == {"one": 600, "two and\nmore": 600, "three": 600}


def test_bars_in_groups_between_numbered_ticks_keep_their_places():
    def draw(axes):
        for n, hatch in enumerate(("/", "////", "xx")):
            axes.bar(np.arange(3) + n / 4, [2, 3, 4], 0.25, hatch=hatch, edgecolor="black")
        axes.set_xticks(np.arange(6) / 2)

    sparse, dense, crossed = read(draw).series
    assert (dense.x, crossed.style.hatch) == ((0.25, 1.25, 2.25), "x")
    assert sparse.style.hatch_lines[0] > 3 * dense.style.hatch_lines[0] > 0


def test_an_axis_ends_where_its_line_does_though_its_ticks_were_moved_to_pixels():
    spines = '<path d="M100 250H340M60 250V100" stroke="black"/>'
    axes = left_axis("0123") + bottom_axis("0246", [100.5, 180.5, 260.5, 340.5]) + spines
    dots = "".join(
        f'<circle cx="{x}" cy="{y}" r="3" fill="red"/>' for x, y in ((140, 200), (300, 150))
    )
    assert read_svg(axes + dots).series[0].x == (1, 5)


def test_a_ring_that_is_filled_between_two_outlines_is_one_hollow_marker():
    def ring(x, y):
        circles = "".join(
            f"M{x - r} {y}a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0z" for r in (6, 4)
        )
        return f'<path d="{circles}" fill="red" fill-rule="evenodd"/>'

    (found,) = read_svg(
        left_axis("0123") + bottom_axis("0246") + ring(140, 200) + ring(300, 150)
    ).series
    assert (found.y, found.style.marker_fill, found.style.marker_width) == ((1, 2), None, 1.5)


def test_facets_that_share_a_label_have_the_same_headings():
    def draw(panels):
        for axes in panels:
            axes.plot(X, X**2)
        panels[0].set_ylabel("Flux")
        panels[1].set_xlabel("Time")

    tables = tables_of(read(draw, ncols=3, sharey=True)).values()
    assert [table.headings for _, table in tables] == [["Time", "Flux"]] * 3


@pytest.mark.parametrize(("error", "exact"), [(0, True), (9, False)])
def test_the_values_that_an_svg_states_count_if_the_colours_bear_them_out(error, exact):
    values = (3.125, 11.5, 20.25, 28.75)
    cells = "".join(
        f'<rect x="{200 + n % 2 * 50}" y="{100 + n // 2 * 50}" width="50" height="50" '
        f'fill="rgb({value * 8.5:.0f},0,0)" aria-roledescription="rect mark" '
        f'aria-label="Row: {n // 2}; Rain: {value + error}"/>'
        for n, value in enumerate(values)
    )
    stops = '<stop stop-color="red"/><stop offset="1"/>'
    ramp = f'<linearGradient id="r" x2="0" y2="1">{stops}</linearGradient>'
    bar = '<rect x="60" y="100" width="14" height="150" fill="url(#r)"/>'
    rows = read_svg(ramp + bar + left_axis([0, 10, 20, 30]) + cells).series
    assert [each.exact for each in rows] == [exact] * 2
    assert rows[0].y + rows[1].y == pytest.approx(values, abs=0 if exact else 0.3)
