"""A wide chart of several panels, laid out for one column."""

import pytest

from tests.toolchains.helpers import said
from tests.toolchains.test_paper import laid_out, points
from toolchains.boxes import shared

PANELS = """
import numpy as np
x = np.linspace(0, 10, 60)
figure, panels = plt.subplots(1, 2, figsize=(10, 4))
for axes in panels:
    for number in range({series}):
        axes.plot(x, np.sin(x + number), label=f"Dose {{number}}")
    axes.set(title="Response", xlabel="Time (s)", ylabel="Concentration (mg/L)")
    axes.legend({legend})
"""
ABOVE = "loc='lower center', bbox_to_anchor=(0.5, 1.12)"


def column(*more, series=3, legend="loc='upper right'", **paper):
    _, result = laid_out(PANELS.format(series=series, legend=legend), *more, **paper)
    return result.trace, said(result)


def type_pt(trace):
    return points(next(e for e in trace.elements if e.kind == "text" and "x tick" in e.name))


def height_mm(element):
    return (element.box[3] - element.box[1]) / 300 * 25.4


def panel(trace):
    return next(each for each in trace.elements if each.kind == "axes")


def test_the_type_steps_down_so_that_panels_under_their_legends_stay_high_enough():
    trace, words = column(legend=ABOVE)
    assert type_pt(trace) == pytest.approx(5, abs=0.05)
    assert "The type is set at 5 pt" in words
    assert trace.owner_map.shape == (420, 1051)
    assert height_mm(panel(trace)) > 16
    legend = next(each for each in trace.elements if each.kind == "legend")
    assert not any(shared(legend.box, each.box) for each in trace.elements if each.role == "title")


def test_the_type_steps_down_where_a_legend_would_hide_much_more_than_in_the_draft():
    trace, _ = column()
    assert type_pt(trace) < 6.05


def test_the_page_grows_where_even_the_smallest_type_leaves_no_room_unless_its_height_is_stated():
    trace, words = column(series=7, legend=ABOVE)
    assert "mm high, not 36, so that the panels can be read" in words
    assert height_mm(panel(trace)) > 12
    trace, words = column(series=7, legend=ABOVE, size="89x36mm")
    assert (trace.owner_map.shape, "mm high" in words) == ((425, 1051), False)


def test_a_title_that_fits_at_the_smaller_type_is_not_left_wrapped():
    trace, _ = column("panels[0].set_title('Mean response to each large dose')", legend=ABOVE)
    title = next(each for each in trace.elements if each.role == "title")
    assert height_mm(title) < 3


def test_the_frame_does_not_come_to_strike_through_the_tallest_bars_label():
    _, result = laid_out(
        "figure, axes = plt.subplots(figsize=(8, 4.5))\n"
        "axes.bar_label(axes.bar(['East', 'West'], [151, 64]), padding=2)"
    )
    label = next(each for each in result.trace.elements if each.text == "151")
    assert label.box[1] > panel(result.trace).box[1]
    assert type_pt(result.trace) == pytest.approx(7, abs=0.05)
