"""Small differences in text: accents, capitals, commas, bold type and cut-off labels."""

import pytest

from tests.paircoder.figures.test_findings import check, jpeg, picture

SIZE = 640, 480
CHART = """\
import matplotlib.pyplot as plt
plt.rc("font", family={font!r})
fig, ax = plt.subplots()
ax.plot([1, 2, 3], [2, 1, 3], label={entry!r})
ax.set(title={title!r}, xlabel="Time (s)", ylabel={side!r})
ax.legend()
"""
TRUTH = {
    "font": "DejaVu Sans",
    "title": "Ventas por año",
    "side": "Power (kW)",
    "entry": "p = 0,05",
}
TARGETS = {
    "exact": lambda: picture(chart(), SIZE),
    "compressed": lambda: jpeg(picture(chart(), (960, 720))),
    "in another font": lambda: picture(chart(font="Liberation Sans"), (960, 720)),
}


def chart(**changes):
    return CHART.format(**TRUTH | changes)


def said(result):
    return {each.text: each.wanted for each in result.findings if each.kind != "font"}


@pytest.mark.parametrize("target", TARGETS)
def test_an_accent_a_capital_and_a_comma_are_findings(target):
    draft = chart(title="Ventas por ano", side="Power (KW)", entry="p = 0.05")
    result = check(draft, TARGETS[target]())
    assert said(result) == {
        "title reads 'Ventas por ano'; the target has 'Ventas por año'": "Ventas por año",
        "y label reads 'Power (KW)'; the target has 'Power (kW)'": "Power (kW)",
        "legend entry reads 'p = 0.05'; the target has 'p = 0,05'": "p = 0,05",
    }
    assert result.score < 0.9


@pytest.mark.parametrize("target", TARGETS)
def test_the_same_details_are_no_finding(target):
    assert said(check(chart(), TARGETS[target]())) == {}


@pytest.mark.parametrize("title", ["Véntas por año", "Ventas poraño", "Ventas p0r año"])
def test_in_the_same_type_a_spare_accent_a_lost_space_and_a_look_alike_are_found(title):
    assert [*said(check(chart(title=title), TARGETS["exact"]())).values()] == [TRUTH["title"]]


def test_a_label_that_the_edge_cuts_is_a_finding():
    result = check(chart() + "fig.subplots_adjust(bottom=0.075)", TARGETS["exact"]())
    assert [(each.kind, each.element) for each in result.findings] == [("clipped", "x label")]


def test_bold_type_of_the_same_width_is_a_finding():
    regular = chart(font="DejaVu Sans Mono")
    bold = regular + "ax.title.set_weight('bold')"
    assert [*said(check(regular, picture(bold, SIZE)))] == [
        "title is regular; the target has bold type"
    ]
    assert [*said(check(bold, jpeg(picture(regular, SIZE))))] == [
        "title is bold; the target has regular type"
    ]


def test_a_dot_that_compression_wipes_out_is_no_finding():
    assert said(check(chart(), jpeg(picture(chart(font="Liberation Serif"), SIZE)))) == {}
