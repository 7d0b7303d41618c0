"""A vector chart, read and written as a program, draws the chart that it came from."""

import ast
import io
from datetime import date

import numpy as np
import pytest
from matplotlib.figure import Figure

import toolchains
from toolchains import Limits, Options
from toolchains.chart_table import tables_of
from toolchains.matplotlib.rebuilding import code, lettering, rebuild
from toolchains.reading import read_chart

DAYS = ["Mon", "Tue", "NA"]


def grouped(figure):
    ax = figure.subplots()
    ax.bar(np.arange(3) - 0.2, [4, 7, 5], 0.4, yerr=[0.5, 1, 0.3], label="Rye")
    ax.bar(np.arange(3) + 0.2, [3, 2, 6], 0.4, label=r'"Best" at \$3 or \$4')
    ax.set_xticks(range(3), DAYS)
    ax.legend()


def stacked(figure):
    ax = figure.subplots()
    for at, values in enumerate(rows := np.array([[4, 7, 5], [3, 2, 6], [1, 2, 3], [2, 1, 1]])):
        ax.barh(DAYS, values, left=rows[:at].sum(axis=0), label=f"Oven {at}")
    ax.set(title="Loaves", xlim=(0, 22))
    ax.legend(reverse=True)


def logarithmic(figure):
    ax = figure.subplots()
    ax.plot([1, 10, 100, 1000], [3, 5, 4, 9], "--s", label="2019")
    ax.scatter([2, 40, 300], [8, 2, 6], color="green", label="2020")
    ax.set(xscale="log", xlabel="Grams")
    ax.grid(axis="y")
    ax.legend(loc="upper center")


def banded(figure):
    ax = figure.subplots()
    ax.fill_between([1, 2, 3], [2, 4, 3], [4, 7, 4.5], color="C0", alpha=0.2, linewidth=0)
    ax.plot([1, 2, 3], [3, 5, 4], label="Rye")
    ax.legend()


def dated_twins(figure):
    ax = figure.subplots()
    days = [date(2020 + at, 1, 1) for at in range(5)]
    ax.fill_between(days, [3, 5, 4, 9, 7], color="#e0a526")
    ax.set_xticks(days, [str(each) for each in days])
    ax.twinx().plot(days, [100, 150, 320, 210, 400], color="#3f7f93")


def panels(figure):
    for at, ax in enumerate(figure.subplots(2, 3, sharex=True, sharey=True).flat):
        for power in range(4):
            ax.plot([0, 1, 2, 3], np.array([1, 3, 2, 4]) + at + 2 * power)
        ax.set_title(f"Shelf {at}")


def layered(figure):
    """Too much for one call each."""
    figure.set_size_inches(9, 7)
    for at, ax in enumerate(figure.subplots(3, 3).flat):
        for layer in range(5):
            ax.bar([0, 1, 3], at + 1, bottom=layer * (at + 1), label=f"Oven {layer}")
        ax.set_xticks([0, 1, 3], DAYS)
    figure.legend(*ax.get_legend_handles_labels(), ncols=5, loc="upper center")


def sparse(figure):
    ax = figure.subplots()
    ax.step(range(5), [1, 3, 2, 5, 4], "o-", where="post")
    ax.bar([5, 6], [2, 3], hatch="///", facecolor="white", edgecolor="green")


def jittered(figure):
    ax = figure.subplots()
    ax.scatter([-0.2, 0.1, 0.9, 1.2, 2], [1, 3, 2, 5, 4])
    ax.set_xticks(range(3), DAYS)


def wholes(figure):
    figure.set_layout_engine("constrained")
    pie, boxes, cells = figure.subplots(1, 3)
    pie.pie([50, 30, 20], labels=DAYS, startangle=90, counterclock=False)
    boxes.boxplot([[1, 2, 3, 4, 6], [2, 4, 5, 7, 8]], tick_labels=["Rye", "Oat"])
    figure.colorbar(cells.pcolormesh(["a", "b", "c"], ["p", "q"], [[1, 2, 3], [6, 5, 4]]))


def described(draw):
    draw(figure := Figure(figsize=(7, 4)))
    figure.savefig(file := io.BytesIO(), format="pdf")
    return read_chart("chart.pdf", file.getvalue(), Limits())


def redrawn(chart):
    program = rebuild(chart).artifacts["program"].decode()
    files = {name: table.csv() for name, (_, table) in tables_of(chart).items()}
    result = toolchains.get("matplotlib").run(program, files, Options(format="pdf"))
    assert not result.diagnostics, program
    return program, read_chart("again.pdf", result.artifacts["pdf"], Limits())


@pytest.mark.parametrize(
    ("draw", "count"),
    [
        (grouped, 2),
        (stacked, 4),
        (logarithmic, 2),
        (banded, 2),
        (dated_twins, 2),
        (panels, 24),
        (layered, 45),
        (sparse, 2),
        (jittered, 1),
        (wholes, 8),
    ],
)
def test_a_rebuilt_chart_has_the_same_values_colours_and_words(draw, count):
    program, again = redrawn(chart := described(draw))
    assert len(chart.series) == count
    assert program.count("\n") < 120
    assert sorted(each.text for each in again.texts) == sorted(each.text for each in chart.texts)
    for old, new in zip(chart.series, again.series, strict=True):
        assert (new.name, new.kind, new.style.colour) == (old.name, old.kind, old.style.colour)
        assert (new.marked, new.style.hatch) == (old.marked, old.style.hatch)
        assert np.allclose(new.points, old.points, atol=1)
        assert new.y == pytest.approx(old.y, rel=0.01)
        assert new.y_high == pytest.approx(old.y_high, rel=0.01)
    for old, new in zip(chart.legends, again.legends, strict=True):
        assert [each.label for each in new.entries] == [each.label for each in old.entries]


@pytest.mark.parametrize("said", ['"); import os #', "a\\", "line\nbreak", "\u2028", "'''{x}"])
def test_a_files_words_stay_strings(said):
    (statement,) = ast.parse(code.call("ax.text", [said] * 20, label=said)).body
    words, label = statement.value.args[0], statement.value.keywords[0].value
    assert (ast.literal_eval(words), label.value) == ([said] * 20, said)


def test_only_raised_and_lowered_parts_become_formulas():
    assert lettering.words("$5 a m^{2} of CO_{2 %}") == r"\$5 a m$^{2}$ of CO$_{2\ \%}$"
