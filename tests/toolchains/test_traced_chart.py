"""The description of a chart that is made from its trace."""

import pytest

import toolchains
from toolchains import Options
from toolchains.traced_chart import chart_of

PROGRAM = """\
import datetime as dt
import matplotlib.pyplot as plt
_, ((bars, lying, dated), (cells, pie, stack)) = plt.subplots(2, 3, figsize=(9, 6))
bars.bar(["Aug", "Sep"], [30, 42], color="#3b88c3", label="rain")
bars.bar(["Aug", "Sep"], [5, 0], bottom=[30, 42], label="snow")
bars.twinx().semilogy([0, 1], [10, 2000], "o--", label="flow")
bars.set_title("Weather")
bars.legend()
lying.barh([0.2, 1.2], [7, 9], 0.4)
lying.set_yticks([0, 1], ["near", "far"])
dated.scatter([dt.date(2024, 1, 5), dt.date(2024, 3, 1)], [1.5, 2.5], s=[20, 80])
cells.imshow([[1, 2], [3, 4]])
pie.pie([1, 3], labels=["a", "b"])
stack.stackplot([0, 1, 2], [1, 2, 3], [4, 4, 2])
"""


@pytest.fixture(scope="module")
def described():
    result = toolchains.get("matplotlib").run(PROGRAM, {}, Options((900, 600), trace=True))
    return chart_of(result.trace)


def test_each_series_has_its_values_in_the_programs_units(described):
    assert [(each.kind, each.name, each.x, each.y) for each in described.series] == [
        ("bar", "rain", ("Aug", "Sep"), (30, 42)),
        ("bar", "snow", ("Aug", "Sep"), (5, 0)),
        ("line", "flow", ("Aug", "Sep"), (10, 2000)),
        ("bar", "", ("near", "far"), (7, 9)),
        ("scatter", "", ("2024-01-05", "2024-03-01"), (1.5, 2.5)),
        ("heatmap", "0", (0, 1), (1, 2)),
        ("heatmap", "1", (0, 1), (3, 4)),
        ("pie", "", ("a", "b"), (25, 75)),
        ("area", "", (0, 1, 2), (1, 2, 3)),
        ("area", "", (0, 1, 2), (4, 4, 2)),
    ]


def test_its_axes_map_each_point_back_to_its_value(described):
    panel = described.panels[0]
    rain, snow, flow = panel.series
    assert (snow.base, flow.twin, panel.axes_of(flow)[1].scale) == ((30, 42), True, "log")
    for series in rain, flow:
        values = [panel.axes_of(series)[1].value_at(y) for _, y in series.points]
        assert values == pytest.approx(series.y, rel=1e-3)


def test_it_has_the_texts_the_legend_and_the_colours(described):
    assert described.panels[0].title == "Weather"
    assert [each.label for each in described.legends[0].entries] == ["rain", "snow"]
    assert described.series[0].style.fill == "#3b88c3"
