"""What the checks find in real renders, and what they leave alone."""

import io

import pytest
from PIL import Image

import toolchains
from paircoder.figures.checks import check
from toolchains import Options
from toolchains.paper import paper_for

COLUMN = paper_for("column", dpi=200, type_pt=7)
NAMES = "[f'Category {n}' for n in range(9)]"


def checked(name, program, paper):
    result = toolchains.get(name).run(program, {}, Options((640, 480), paper=paper, trace=True))
    assert not result.errors, result.errors
    return check(Image.open(io.BytesIO(result.artifacts["png"])), result.trace, paper)


def chart(*lines, paper=None):
    """Its own lines are counted from 2."""
    return checked("matplotlib", "\n".join(["import matplotlib.pyplot as plt", *lines]), paper)


def drawing(*lines, paper=COLUMN):
    start = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100" font-size="10">'
    return checked("svg", "\n".join([start, *lines, "</svg>"]), paper)


@pytest.mark.parametrize(
    ("kind", "words", "fault"),
    [
        ("clipped", "title is cut off at the top", "plt.title('Yield', y=1.12)"),
        ("collision", "x tick labels run into", f"plt.xticks(range(9), {NAMES})"),
        (
            "collision",
            "x tick labels run into",
            "plt.xticks([1, 1.1, 1.2], ['Alpha', 'Gamma', 'Delta'], rotation=30)",
        ),
        (
            "collision",
            "56,675",
            "for x in 0, 1: plt.text(0.7 * x, 6, f'56,67{5 + x}', backgroundcolor='w')",
        ),
        ("legend", "covers part of the line 'a'", "plt.legend(loc='center', framealpha=1)"),
        ("tiny", "too small to read", "plt.xlabel('Time', size=3)"),
        ("contrast", "The contrast is 1.6 to 1", "plt.xlabel('Time', color='#ccc')"),
        ("contrast", "darker colour", "plt.plot([0, 8], [8, 0], color='#ffff99')"),
    ],
)
def test_one_fault_is_one_finding_on_its_line(kind, words, fault):
    (found,) = chart("plt.plot([0, 8], [0, 8], label='a')", fault)
    assert (found.kind, found.line) == (kind, 3)
    assert words in found.text
    left, top, right, bottom = found.box
    assert 0 <= left < right <= 640 and 0 <= top < bottom <= 480


@pytest.mark.parametrize(
    ("second", "kinds"),
    [("'C3'", ["colour-blind"]), ("'C3--'", []), ("'C3o-'", [])],
)
def test_colours_merge_only_where_nothing_else_tells_series_apart(second, kinds):
    lines = ("plt.plot([0, 1], 'C2', label='a')", f"plt.plot([0, 2], {second}, label='b')")
    assert [each.kind for each in chart(*lines, "plt.legend()")] == kinds


def test_what_only_looks_like_a_fault_is_left_alone():
    assert not chart(
        "from matplotlib.patheffects import withStroke",
        f"plt.bar({NAMES}, range(9), color='C2', label='plain')",
        f"plt.bar({NAMES}, 1, bottom=range(9), color='C3', hatch='//', label='hatched')",
        "plt.xticks(rotation=40, ha='right'); plt.subplots_adjust(bottom=0.25); plt.legend()",
        "plt.text(0, 5, 'Halo', color='w', path_effects=[withStroke(linewidth=3, foreground='k')])",
        "plt.text(3, 8, 'Boxed', color='w', bbox={'color': 'navy'})",
    )


@pytest.mark.parametrize(
    "lines",
    [
        [
            f"plt.bar({NAMES}, range(9), label='A series with a name')",
            "plt.title('A title that is a good deal too long to fit on one line of a column')",
            "plt.xlabel('Kind'); plt.legend(loc='upper left', bbox_to_anchor=(1, 1))",
        ],
        [
            "figure, panels = plt.subplots(2, 2); figure.suptitle('All'); figure.supxlabel('Day')",
            "for n, axes in enumerate(panels.flat):",
            "    axes.plot([0, 900], 'k', label=f'The long name of series {n}')",
            "    axes.set(title='Panel', xlabel='Time', ylabel='Count')",
            "figure.legend(loc='upper center', bbox_to_anchor=(0.5, 0), ncols=4)",
        ],
    ],
)
def test_a_crowded_draft_is_laid_out_cleanly_for_a_column(lines):
    assert {each.kind for each in chart(*lines)} == {"clipped", "collision"}
    assert chart(*lines, paper=COLUMN) == ()


def test_type_in_a_drawing_is_measured_on_its_paper():
    text = '<text x="10" y="50" font-size="3">Note</text>'
    (found,) = drawing(text)
    assert (found.kind, found.line) == ("tiny", 2)
    assert "only 3.8 pt on paper" in found.text
    assert drawing(text, paper=paper_for("double-column", dpi=100)) == ()


def test_a_drawing_is_checked_as_a_chart_is():
    found = drawing(
        '<text x="180" y="20">Far too long</text>',
        '<text x="10" y="50">One label</text><text x="30" y="53">Another</text>',
        '<rect y="70" width="60" height="30" fill="#d62728"/>',
        '<rect x="70" y="70" width="60" height="30" fill="#2ca02c"/>',
        '<text x="140" y="90" fill="#ddd">Faint</text>',
    )
    kinds = [("clipped", 2), ("collision", 3), ("contrast", 6), ("colour-blind", 5)]
    assert [(each.kind, each.line) for each in found] == kinds
