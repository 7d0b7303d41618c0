"""The record: what a click means, and what a forged trace is refused for."""

import random

import numpy as np
import pytest
from pydantic import ValidationError

from toolchains.naming import Names
from toolchains.text import nth
from toolchains.trace import Element, Trace
from toolchains.tracing import dash_style, owners_png


def painted(*elements):
    """Each fills its box, but for a text, which has a letter at either end."""
    numbers = np.zeros((100, 100), np.uint16)
    for number, each in enumerate(elements, 1):
        left, top, right, bottom = map(int, each.box)
        columns = [left, right - 1] if each.kind == "text" else slice(left, right)
        numbers[top:bottom, columns] = number
    return Trace(elements=elements, owners=owners_png(numbers, range(len(elements)), len(elements)))


def element(kind, *box, **fields):
    return Element(kind=kind, name=f"{kind} at {box}", box=box, **fields)


CHART = painted(
    element("axes", 0, 0, 90, 90, line=1),
    element("line", 0, 10, 90, 11, line=2),
    element("bar", 40, 0, 80, 90, line=3, last_line=4, styled_on=(9,), parent=0),
    element("grid", 0, 30, 90, 31),
    element("line", 0, 50, 90, 51),
    element("legend", 0, 70, 90, 90, parent=0),
    element("text", 10, 75, 70, 85, parent=5, font_size=10),
)


@pytest.mark.parametrize(
    ("x", "y", "reach", "meant"),
    [
        pytest.param(60, 53, 0, 2, id="the pixel itself"),
        pytest.param(60, 53, 9, 4, id="a line over a bar"),
        pytest.param(60, 54, 9, 2, id="out of reach over a bar"),
        pytest.param(20, 54, 9, 4, id="within reach on bare ground"),
        pytest.param(41, 10, 9, 2, id="a line under a bar"),
        pytest.param(20, 32, 3, 3, id="a grid on bare ground"),
        pytest.param(60, 32, 9, 2, id="a grid over a bar"),
        pytest.param(40, 80, 0, 6, id="between letters"),
        pytest.param(92, 50, 3, 4, id="from where nothing is"),
        pytest.param(95, 95, 3, None, id="nothing"),
        pytest.param(-1, 50, 3, None, id="outside"),
        pytest.param(float("nan"), 50, 3, None, id="nowhere"),
    ],
)
def test_a_click(x, y, reach, meant):
    assert CHART.at(x, y, reach) == meant


def test_the_empty_corners_of_a_slanted_text_are_not_the_text():
    slanted = element("text", 10, 10, 70, 70, angle=45, font_size=10)
    trace = painted(element("axes", 0, 0, 90, 90), slanted)
    assert (trace.at(13, 40), trace.at(40, 40)) == (1, 0)


def test_a_line_finds_what_it_draws_or_styles():
    assert [CHART.drawn_by(line) for line in (3, 4, 5, 9)] == [[2], [2], [], [2]]


def test_a_legend_brings_its_children_and_axes_do_not():
    assert CHART.mask([5])[70:90, :90].all()
    assert np.array_equal(CHART.mask([0]), CHART.owner_map == 0)
    assert not CHART.mask([]).any()


def test_more_owners_than_a_palette_holds():
    numbers = np.arange(300, dtype=np.uint16).reshape(15, 20)
    elements = tuple(element("bar", 0, 0, 1, index) for index in range(299))
    trace = Trace(elements=elements, owners=owners_png(numbers, range(299), 299))
    again = Trace.model_validate_json(trace.model_dump_json())
    assert again == trace
    assert np.array_equal(again.owner_map + 1, numbers)


@pytest.mark.parametrize(
    "forged",
    [
        {"box": (0, 0, float("inf"), 1)},
        {"box": (5, 0, 1, 1)},
        {"font_size": float("nan")},
        {"parent": 0},
        {"parent": -1},
        {"line": 0},
        {"last_line": 10**12},
        {"fill": "url(x)"},
        {"name": "x" * 1000},
        {"points": [(0, 0)] * 1000},
    ],
    ids=lambda forged: str(forged)[:30],
)
def test_a_forged_element_is_refused(forged):
    first, *others = CHART.model_dump()["elements"]
    with pytest.raises(ValidationError):
        Trace.model_validate({"elements": [first | forged, *others], "owners": CHART.owners})


def test_forged_owners_are_refused():
    huge = owners_png(np.zeros((5001, 5000), np.uint16), [], 0)
    for owners in (b"", b"GIF89a", CHART.owners[:-60], huge):
        with pytest.raises(ValidationError):
            Trace(elements=CHART.elements, owners=owners)
    with pytest.raises(ValidationError, match="not among the elements"):
        Trace(elements=CHART.elements[:-1], owners=CHART.owners)


def test_names_are_told_apart_whatever_they_were():
    def names(*facts):
        elements = [element("shape", 0, 0, 1, 1, **each) for each in facts]
        return Names(elements).all()

    line, dots = {"shape": "line"}, {"shape": "markers"}
    assert names(line, dots, line) == [
        ("first line", False),
        ("markers", True),
        ("second line", False),
    ]
    assert names(dots, dots)[1] == ("second set of markers", False)
    assert [nth(index) for index in (10, 20, 111)] == ["11th", "21st", "112th"]
    seeded = random.Random(0)
    for _ in range(200):
        bars = [{"role": "bar", "index": each} for each in seeded.choices([None, 0, 1], k=6)]
        assert len(set(names(*bars))) == len(bars)


@pytest.mark.parametrize(
    ("pattern", "word"),
    [
        ([], "solid"),
        ([4, 0], "solid"),
        ([4], "dashed"),
        ([1, 2], "dotted"),
        ([6, 2, 1, 2], "dash-dot"),
    ],
)
def test_dashes(pattern, word):
    assert dash_style(pattern, 1) == word
