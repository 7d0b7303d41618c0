"""Controls for what seaborn, pandas, a loop over data or a helper module has chosen."""

import pytest

import toolchains
from tests.toolchains.editing.trying import Drawn, draw, miss, new_lines
from toolchains import Options

PINK = "#d01c8b"
TABLE = """\
import io
import matplotlib.pyplot as plt
import pandas as pd
rows = "day,sex,v,w\\nMon,f,3,1\\nMon,m,5,2\\nTue,f,4,3\\nTue,m,2,5\\nMon,f,6,4\\nTue,m,7,6"
table = pd.read_csv(io.StringIO(rows))
"""
SEABORN = f"""{TABLE}import seaborn as sns
fig, axes = plt.subplots(1, 3, figsize=(9, 4))
sns.barplot(table, x="day", y="v", hue="sex", errorbar=None, ax=axes[0])
sns.boxplot(table, x="day", y="v", ax=axes[1])
sns.scatterplot(table, x="w", y="v", hue="sex", palette={{"f": "red", "m": "navy"}}, ax=axes[2])
fig.tight_layout()
fig.savefig("a.png")
fig.savefig("a.pdf")
"""
LOOPS = f"""{TABLE}import marks
for sex in ("f", "m"):
    fig, (bars, ax) = plt.subplots(1, 2)
    table.groupby("day")[["v", "w"]].mean().plot.bar(ax=bars, colormap="viridis")
    for at, (day, part) in enumerate(table.groupby("day")):
        ax.plot(part.w, part.v, color=plt.cm.Set1(at))
        ax.text(part.w.min(), part.v.min(), day)
    ax.set_yscale("log")
    ax.set_title(f"Sex {{sex}}")
    marks.letter(bars)
    fig.savefig(f"{{sex}}.png")
    plt.close(fig)
"""
MARKS = b"def letter(ax): ax.annotate('A', (0.1, 0.9), xycoords='axes fraction')"
FIRST_BAR = "first bar of the first series in the left panel"


def of_loops(program=LOOPS, figure=2):
    options = Options(size=(640, 480), trace=True, figure=figure)
    result = toolchains.get("matplotlib").run(program, {"marks.py": MARKS}, options)
    assert not result.diagnostics, (result.diagnostics, program)
    return Drawn(program, "matplotlib", result.trace, result.artifacts["png"])


def fills(drawn):
    return [each.fill for each in drawn.trace.elements if each.role in ("bar", "legend key")]


def test_seaborn_shows_exactly_the_colour_that_was_picked_and_keeps_the_others():
    before = draw(SEABORN, "matplotlib")
    assert before.element(FIRST_BAR).line == 8
    after, old = before.set(FIRST_BAR, "colour", PINK), before.element(FIRST_BAR).fill
    assert fills(after) == [PINK if each == old else each for each in fills(before)]
    (again,) = after.written("legend key 'f' in the left panel", "colour", "#000000")
    assert again.endswith('ax=axes[0], palette=["#000000", "#e1812c"], saturation=1)')


@pytest.mark.parametrize(
    ("name", "key", "value", "written"),
    [
        ("first box in the middle panel", "colour", PINK, f'color="{PINK}", saturation=1)'),
        ("markers in the right panel", "colour-2", PINK, f'{{"f": "red", "m": "{PINK}"}}'),
        ("legend key 'f' in the right panel", "colour", PINK, f'{{"f": "{PINK}", "m": "navy"}}'),
        ("x label in the middle panel", "text", "Day", 'axes[1].set_xlabel("Day")'),
        ("legend entry 'f' in the left panel", "text", "Women", '.texts[0].set_text("Women")'),
    ],
)
def test_a_seaborn_control_changes_one_line(name, key, value, written):
    (line,) = draw(SEABORN, "matplotlib").written(name, key, value)
    assert written in line


def test_a_colour_among_seaborns_options_is_changed_there():
    call = 'sns.regplot(table, x="w", y="v", ci=None, line_kws={"color": "g"})'
    program = f"{TABLE}import seaborn as sns\n{call}"
    (line,) = draw(program, "matplotlib").written("line", "colour", PINK)
    assert line.endswith(f'line_kws={{"color": "{PINK}"}})')


def test_a_category_from_a_table_is_renamed_by_its_words_before_the_layout_and_every_save():
    after = draw(SEABORN, "matplotlib").set("x tick 'Mon' in the left panel", "text", "Monday")
    assert after.program.endswith(SEABORN[SEABORN.index("fig.tight_layout") :])
    for name, renamed in [("Monday", '{"Mon": "M"}'), ("Tue", '{"Mon": "Monday", "Tue": "M"}')]:
        changed = after.handle(f"x tick '{name}' in the left panel").set("text", "M")
        (line,) = new_lines(SEABORN, changed)
        assert renamed in line


def test_one_pass_of_a_loop_over_data_is_changed_and_changed_again_in_place():
    line = "second line in the right panel"
    after = of_loops(of_loops().handle(line).set("colour", PINK))
    assert after.element(line).stroke == PINK
    assert after.element("first line in the right panel").stroke == "#e41a1c"
    (written,) = new_lines(LOOPS, after.handle(line).set("colour", "#000000"))
    assert written.endswith('color="#000000" if day == "Tue" else plt.cm.Set1(at))')


def test_a_colour_that_is_looked_up_by_a_value_from_the_data_is_changed_where_it_is_listed():
    program = f"""{TABLE}shades = {{"Mon": "navy", "Tue": "teal"}}
for day, part in table.groupby("day"):
    plt.plot(part.w, part.v, color=shades.get(day))
"""
    (written,) = draw(program, "matplotlib").written("second line", "colour", PINK)
    assert written == f'shades = {{"Mon": "navy", "Tue": "{PINK}"}}'


def test_what_no_argument_sets_changes_in_its_own_figure_alone():
    bar = "first bar of 'v' in the left panel"
    before = of_loops()
    coloured = of_loops(before.handle("legend key 'v' in the left panel").set("colour", PINK))
    assert fills(coloured).count(PINK) == 3
    assert len(new_lines(LOOPS, coloured.handle(bar).set("colour", "#000000"))) == 1
    titled = coloured.handle("title in the right panel").set("text", "Men")
    assert of_loops(titled).element("title in the right panel").text == "Men"
    assert of_loops(titled, figure=1).looks_like(of_loops(figure=1))


@pytest.mark.parametrize("name", ["text 'Tue' in the right panel", "text 'A' in the left panel"])
def test_a_label_from_a_loop_or_a_helper_is_dragged_alone(name):
    before = of_loops()
    after = of_loops(before.handle(name).move(30, -25))
    assert miss(before, after, name, 30, -25) < 2
    assert miss(before, after, "text 'Mon' in the right panel", 0, 0) == 0
    assert len(new_lines(LOOPS, after.handle(name).move(5, 5))) == 1


def test_nothing_is_written_before_a_statement_that_makes_the_figure_too():
    drawn = draw(f"{TABLE}table.plot(colormap='jet').figure.savefig('a.png')\n", "matplotlib")
    assert "colour" not in {each.key for each in drawn.handle("line 'v'").controls}


def test_one_series_of_the_scripts_own_wrapper_is_recoloured_alone():
    before = draw(
        "import matplotlib.pyplot as plt\n"
        "def curve(y, *look):\n"
        "    plt.plot([0, 1], y, *look)\n"
        "ax = plt.gca()\n"
        "curve([0, 1], 'k')\n"
        "curve([1, 0], 'r')\n",
        "matplotlib",
    )
    after = before.set("second line", "colour", PINK)
    strokes = [each.stroke for each in after.trace.elements if each.line == 3]
    assert strokes == ["#000000", PINK]
