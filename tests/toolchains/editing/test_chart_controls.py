import ast
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toolchains
from tests.toolchains.editing.trying import AWKWARD, another_value, draw, miss, new_lines
from toolchains.editing.handle import Handle
from toolchains.matplotlib.controls.strings import as_typed, for_matplotlib

BARS = """\
import matplotlib.pyplot as plt

names = ['Ångström', 'Beta', 'Gamma']
values = [12, 19, 7]
colours = ['#4C72B0', 'seagreen', (0.8, 0.2, 0.2)]
fig, ax = plt.subplots(figsize=(6, 4.5))
bars = ax.bar(
    names,
    values,
    color=colours,  # one each
)
for i, (bar, value) in enumerate(zip(bars, values)):
    ax.text(bar.get_x(), value + 0.3, f'{value}%')
ax.axhline(10, ls='--', lw=2, c='gray', label='Goal')
ax.set(title='Sales', xlabel='Team', ylim=(0, 25))
ax.legend(loc='upper right', bbox_to_anchor=(1, 0.95))
plt.tight_layout()
plt.show()
"""
LINES = """\
import matplotlib.pyplot as plt
x = [1, 2, 3, 4]
data = {"one": [1, 4, 9, 16], "two": [2, 3, 5, 8]}
plt.plot(x, [3, 6, 2, 9], "r--o", label="first")
plt.plot(x, [5, 5, 6, 6], label="second")
for name in data:
    plt.plot(x, data[name], label=name)
plt.plot(x, [8, 8, 9, 12], label="last")
plt.annotate("peak", xy=(4, 16), xytext=(3, 14), arrowprops=dict(arrowstyle="->"))
plt.title("Growth"); plt.ylabel("Size")
plt.legend()
"""
FRAME = """\
import matplotlib.pyplot as plt
import pandas as pd
table = pd.DataFrame({"A": [3, 5], "B": [4, 1]}, index=["north", "south"])
fig, (left, right) = plt.subplots(1, 2, figsize=(8, 4), layout="constrained")
table.plot(kind="bar", ax=left, title="Bars", rot=0)
def trend(ax, colour, heading):
    ax.plot([1, 3, 2], color=colour)
    ax.set_title(heading)
trend(right, "navy", "Trend")
"""
PINK = "#d01c8b"


def chart(program):
    return draw(program, "matplotlib")


@pytest.mark.parametrize(
    ("program", "name", "key", "value", "written"),
    [
        (BARS, "third bar", "value", 9.5, "values = [12, 19, 9.5]"),
        (BARS, "first bar", "colour-of-this-bar", PINK, "['#D01C8B', 'seagreen', (0.8,"),
        (BARS, "third bar", "colour-of-this-bar", "#ff0000", "'seagreen', (1, 0, 0)]"),
        (BARS, "first bar", "bar-width", 0.5, "width=0.5,"),
        (BARS, "x tick 'Beta'", "text", "it's", "names = ['Ångström', 'it\\'s', 'Gamma']"),
        (BARS, "text '19%'", "text", "most", "'most' if i == 1 else f'{value}%')"),
        (BARS, "line 'Goal'", "line-width", 3, "ls='--', lw=3, c='gray'"),
        (BARS, "line 'Goal'", "position", 11, "ax.axhline(11, ls"),
        (BARS, "x label", "text", "Club", "ax.set(title='Sales', xlabel='Club', ylim=(0, 25))"),
        (BARS, "axes", "y-axis-to", 30, "ylim=(0, 30))"),
        (BARS, "axes", "y-label", "Share", "ax.set_ylabel('Share')"),
        (BARS, "legend", "place", "lower left", "ax.legend(loc='lower left')"),
        (BARS, "legend entry 'Goal'", "text", "Aim", "c='gray', label='Aim')"),
        (BARS, "background", "height-in-inches", 3, "figsize=(6, 3))"),
        (LINES, "line 'first'", "line-style", "dotted", '"r:o", label="first")'),
        (LINES, "line 'first'", "colour", PINK, f'"--o", label="first", color="{PINK}")'),
        (LINES, "line 'two'", "value-3", 6, '"two": [2, 3, 6, 8]}'),
        (LINES, "line 'two'", "legend-entry", "2", 'label="2" if name == "two" else name)'),
        (LINES, "title", "font-size", 15, 'plt.title("Growth", fontsize=15); plt.ylabel'),
        (LINES, "x tick '1.0'", "rotation", 45, 'plt.tick_params(axis="x", labelrotation=45)'),
        (LINES, "arrow of text 'peak'", "line-width", 2, 'arrowstyle="->", linewidth=2))'),
        (FRAME, "first bar of 'B' in the left panel", "colour", PINK, f'["#1f77b4", "{PINK}"]'),
        (FRAME, "second bar of 'B' in the left panel", "value", 2, '"B": [4, 2]}'),
        (FRAME, "line in the right panel", "colour", PINK, f'trend(right, "{PINK}", "Trend")'),
        (FRAME, "title in the right panel", "text", "Up", 'trend(right, "navy", "Up")'),
    ],
)
def test_a_change_rewrites_only_what_it_concerns(program, name, key, value, written):
    (line,) = chart(program).written(name, key, value)
    assert written in line


def test_a_sample_of_controls_changes_the_picture_and_reads_back():
    offered = [
        (drawn, index, control)
        for drawn in map(chart, (BARS, LINES))
        for index, element in enumerate(drawn.trace.elements)
        if element.kind != "spine" and "legend " not in element.role and "tick" not in element.role
        for control in Handle(
            drawn.program, toolchains.get("matplotlib"), drawn.trace, index
        ).controls
    ]
    for drawn, index, control in random.Random(3).sample(offered, 4):
        value, name = another_value(control), drawn.trace.elements[index].name
        assert drawn.handle(name).set(control.key, control.value) == drawn.program
        changed = drawn.set(name, control.key, value)
        again = Handle(changed.program, toolchains.get("matplotlib"), changed.trace, index)
        assert {c.key: c.value for c in again.controls}[control.key] == value, (name, control)
        assert not changed.looks_like(drawn), (name, control)


def test_every_control_leaves_valid_python():
    for drawn in map(chart, (BARS, LINES, FRAME)):
        kinds = {(each.kind, each.role, each.axis): each.name for each in drawn.trace.elements}
        for handle in map(drawn.handle, kinds.values()):
            for control in handle.controls:
                changed = handle.set(control.key, another_value(control))
                assert changed != drawn.program
                ast.parse(changed)


def test_defaults_are_read_from_the_render():
    drawn = chart(LINES)
    assert drawn.control("line 'last'", "line-width").value == 1.5
    assert drawn.control("title", "font-size").value == 12
    assert drawn.control("axes", "x-axis-to").value == pytest.approx(4.15, abs=0.01)
    assert drawn.control("line 'one'", "line-width").shared
    assert not drawn.control("line 'last'", "line-width").shared


@pytest.mark.parametrize("name", ["line 'second'", "line 'one'"])
def test_recolouring_a_line_leaves_the_others_their_default_colours(name):
    def colours(drawn):
        return {e.name: e.stroke for e in drawn.trace.elements if e.name.startswith("line")}

    before = chart(LINES)
    assert colours(before.set(name, "colour", PINK)) == colours(before) | {name: PINK}


def test_setting_twice_leaves_one_statement():
    once = chart(BARS).set("y tick '5'", "font-size", 14)
    twice = once.handle("y tick '5'").set("font-size", 8)
    assert new_lines(BARS, twice) == ["ax.tick_params(axis='y', labelsize=8)"]


@pytest.mark.parametrize(
    ("program", "name"),
    [
        (BARS, "legend"),
        (BARS, "x label"),
        (BARS, "text '7%'"),
        (LINES, "text 'peak'"),
        (FRAME, "title in the left panel"),
    ],
)
def test_a_drag_lands_where_it_was_dropped_and_the_next_adds_nothing(program, name):
    drawn = chart(program)
    moved = drawn.move(name, -21, 7)
    assert miss(drawn, moved, name, -21, 7) <= 2
    again = moved.handle(name).move(5, -3)
    assert again != moved.program
    assert [again.count(each) for each in "=(\n"] == [moved.program.count(each) for each in "=(\n"]


@pytest.mark.parametrize(
    ("typed", "next_year"),
    [
        ("2012: Ayr's {12} crates", "2013: Ely's {13} crates"),
        ("Ayrshire\nin 2012, 0.12", "Ayrshire\nin 2013, 0.12"),
        ("Harvest", "Harvest"),
    ],
)
def test_a_reworded_f_string_still_follows_what_it_computes(typed, next_year):
    program = (
        "import matplotlib.pyplot as plt\ntown, year = 'Ayr', 2012\n"
        'title = f"{town}: {year % 100:d} crates, {year}"\nplt.plot([1, 2])\nplt.title(title)\n'
    )
    changed = chart(program).set("title", "text", typed)
    assert changed.element("title").text == typed
    later = chart(changed.program.replace("'Ayr', 2012", "'Ely', 2013"))
    assert later.element("title").text == next_year


def test_typed_text_is_drawn_as_typed():
    typed = f"{AWKWARD}\nnext"
    assert chart(LINES).set("title", "text", typed).element("title").text == typed


@settings(max_examples=30)
@given(st.text(st.characters(exclude_categories=("Cc", "Cs", "Cn"), exclude_characters="$")))
def test_any_text_becomes_the_literal(typed):
    program = chart(LINES).handle("title").set("text", typed)
    assert ast.parse(program).body[-3].value.args[0].value == typed


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("Cost in $", "Cost in $"),
        (r"$\alpha^2$ in m", r"$\alpha^2$ in m"),
        ("From $5 to $10", r"From \$5 to \$10"),
        ("Price ($) by cost ($)", r"Price (\$) by cost (\$)"),
        (r"$\alph$", r"\$\alph\$"),
    ],
)
def test_dollar_signs_stay_unless_they_enclose_a_formula(typed, written):
    assert for_matplotlib(typed) == written
    assert as_typed(written) == typed


def test_pinning_a_bar_covers_its_values():
    assert {4, 5, 7, 11} <= {*chart(BARS).handle("first bar").lines}


def test_a_value_that_takes_for_ever_to_follow_is_given_up():
    drawn = chart(LINES)
    doubling = "n = 1; " + "n = n + n; " * 60
    program = LINES.replace("x = [1,", doubling + "x = [1,").replace('"r--o"', "x[ n ]")
    assert (
        Handle(
            program, toolchains.get("matplotlib"), drawn.trace, drawn.index("line 'first'")
        ).controls
        == ()
    )


def test_no_bars_own_colour_makes_the_legend_wrong():
    bars = 'import matplotlib.pyplot as plt\nplt.bar([1, 2, 3], [3, 5, 4], label="Rain")\n'

    def own_colours(program):
        drawn = draw(program, "matplotlib")
        handles = [drawn.handle(each.name) for each in drawn.trace.elements if each.kind == "bar"]
        return ["colour-of-this-bar" in {each.key for each in it.controls} for it in handles]

    assert own_colours(bars) == [True, True, True]
    assert own_colours(f"{bars}plt.legend()\n") == [False, True, True]
