"""A round is judged by what the person wanted, and against what they last approved."""

import functools

import pytest

import toolchains
from paircoder import File, MemoryStore, Task, acts
from paircoder.figures.finding import Finding
from paircoder.records.pictures import store_picture
from paircoder.verify.revising.changes import changes_between, families, sentence
from paircoder.verify.revising.drawn import Drawn
from paircoder.verify.revising.plotted import data_changes
from paircoder.verify.revising.wishes import Wishes
from tests.endpoint import ACCEPT, edit, program
from tests.paircoder.samples import BAR, DRAW, FLAG, SQUARE, run_at, svg
from toolchains.rasters import open_png

CHART = """import matplotlib.pyplot as plt
import numpy as np
fig, (left, right) = plt.subplots(1, 2, figsize=(6, 2.5))
names, sold = ["North", "South", "East"], [3, 7, 5]
left.bar(names, sold, color="#1f77b4")
x = np.arange(1000.0)
wave = np.sin(x / 99)
right.plot(x, wave, label="Sales", color="#ff7f0e")
right.plot(x, wave / 2, label="Costs", color="#2ca02c")
right.scatter([100, 400, 700], [0.1, 0.5, 0.2], s=[10, 30, 20])
right.legend(loc="upper right")
left.set_title("Regions")
left.set_ylabel("Units")
"""
BLOBS = MemoryStore()


def changed(*pairs, code=CHART):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in code
        code = code.replace(old, new)
    return code


@functools.cache
def drawn(code, toolchain="matplotlib"):
    result = toolchains.get(toolchain).run(code, {}, toolchains.Options(trace=True, dpi=60))
    png = result.artifacts["png"]
    return Drawn(result.trace, store_picture(BLOBS, open_png(png), png), BLOBS)


def said(changes):
    return [sentence(each) for each in families(changes)]


@pytest.mark.parametrize(
    "pairs",
    [
        (
            "left.bar(names, sold,",
            "left.barh(names, sold, height=0.4,",
            "30, 20]",
            "60, 40]",
            '"Costs"',
            '"Spent"',
        ),
        (
            "names, sold,",
            '["South", "East", "North"], [7, 5, 3],',
            "right.plot(x, wave,",
            "right.scatter(x, wave,",
        ),
        (
            'left.bar(names, sold, color="#1f77b4")',
            "left.bar(names[:2], sold[:2])\nleft.bar(names[2], 5)",
            "right.legend(",
            "right.plot([0, 999], [0, 0])\nright.plot(400, 0.5, 'o')\nright.legend(",
        ),
    ],
)
def test_restyling_leaves_the_data_unchanged(pairs):
    assert data_changes(drawn(CHART), drawn(changed(*pairs))) == []


@pytest.mark.parametrize(
    ("pairs", "sentences"),
    [
        (
            (
                "[3, 7, 5]",
                "[3, 7.1, 5]",
                "[0.1, 0.5, 0.2]",
                "[0.1, 0.6, 0.2]",
                "x, wave / 2",
                "x, np.where(x == 501, 0, wave / 2)",
            ),
            [
                "bars have changed: 7 is now 7.1.",
                "line 'Costs' have changed",
                "markers have changed.",
            ],
        ),
        (
            (
                "[3, 7, 5]",
                "[7, 5, 3]",
                "x, wave,",
                "x[:900], wave[:900],",
                "x, wave / 2",
                "x + 1, wave / 2",
            ),
            [
                "bars have changed: 3 is now 7, and 2 more differ.",
                "line 'Sales' have changed: there were 1,000, and there are 900.",
                "line 'Costs' have changed.",
            ],
        ),
        (
            (
                'wave, label="Sales"',
                'wave / 2, label="Sales"',
                'wave / 2, label="Costs"',
                'wave, label="Costs"',
                "right.scatter",
                "# ",
            ),
            [
                "line 'Sales' have changed",
                "line 'Costs' have changed",
                "markers are no longer plotted.",
            ],
        ),
    ],
)
def test_each_series_whose_data_changed_is_named(pairs, sentences):
    found = [each.sentence for each in data_changes(drawn(CHART), drawn(changed(*pairs)))]
    assert len(found) == len(sentences)
    assert all(any(wanted in each for each in found) for wanted in sentences), found


MANY = changed(
    '"#2ca02c"', '"#d62728"', '"#ff7f0e"', '"#ff7f0e", lw=3', '"Regions")', '"Regions", size=20)',
    '"Units"', '"Units sold"', "upper right", "lower left",
)  # fmt: skip
EFFECTS = {
    "colour": "The colour of the line 'Costs' in the right panel changed from #2ca02c to #d62728",
    "width": "The line width of the line 'Sales' in the right panel changed from 1.5 pt to 3 pt",
    "title": "The type size of the title in the left panel changed from 12 pt to 20 pt",
    "label": "The wording of the y label in the left panel changed from 'Units' to 'Units sold'",
    "legend": "The legend in the right panel was moved",
}


def test_what_changed_is_said_element_by_element():
    assert changes_between(drawn(CHART), drawn(CHART)) == []
    assert sorted(said(changes_between(drawn(CHART), drawn(MANY)))) == sorted(EFFECTS.values())


@pytest.mark.parametrize(
    ("words", "asked"),
    [
        ("Make Costs red.", "colour"),
        ("Make Sales red, and don't change the title. Thanks!", ""),
        ("Use a colour-blind palette and call the y axis Units sold", "colour label"),
        ("A bigger title. Keep the legend where it is.", "title"),
        ("Thicker lines, and move the legend down", "width legend"),
        ("Legend in the right panel: somewhere else", "legend"),
        ("Make it fit for a journal", " ".join(EFFECTS)),
        ("Die Kurven sollen auffallen", " ".join(EFFECTS)),
    ],
)
def test_only_a_change_that_the_words_cannot_mean_is_a_side_effect(words, asked):
    wishes = Wishes.of([words], drawn(CHART).trace.elements)
    allowed = filter(wishes.allow, changes_between(drawn(CHART), drawn(MANY)))
    assert sorted(said(list(allowed))) == sorted(EFFECTS[each] for each in asked.split())


@pytest.mark.parametrize(
    ("words", "is_about_data"),
    [
        ("Drop the Costs line", True),
        ("Show the shares in percent", True),
        ("South should be 8", True),
        ("Plot only the years since 2010", True),
        ("Restyle it, but keep the data the same", False),
        ("Use the house style without changing any values", False),
        ("Remove the legend and label the lines directly", False),
        ("Colour the mean line red", False),
        ("Call the y axis 'Total value'", False),
        ("Add value labels, and sort the bars", False),
        ("Set the font size to 12", False),
        ("Set the y limit to 10", False),
        ("Rename Total to Sum", False),
        ("Make the data stand out; the values must remain as they are", False),
        ("Restyle it as a pie chart", True),
    ],
)
def test_words_that_are_about_the_data_are_told_from_others(words, is_about_data):
    assert Wishes.of([words], drawn(CHART).trace.elements).about_data == is_about_data


@pytest.mark.parametrize(
    ("words", "is_task", "issues"),
    [
        ("Redraw the target picture with a colour-blind palette", True, "colour"),
        ("Reproduce this bar chart with its legend, grid and the same palette", True, ""),
        ("Blue bars, titled Sales 2024", True, ""),
        (
            "As in the picture, but without the grid and with green bars",
            True,
            "colour missing_grid",
        ),
        ("Use the same colour for all bars", False, "colour"),
        ("Change the colours to match the target", False, ""),
        ("Make everything bigger", False, ""),
        ("Call it Sales. South should be 8", False, "text value"),
    ],
)
def test_only_words_that_depart_from_the_target_excuse_a_difference(words, is_task, issues):
    fields = {
        "colour": {"kind": "colour", "present": "#20a040", "wanted": "#1f77b4"},
        "missing_grid": {"kind": "missing"},
        "text": {"kind": "text", "present": "Sales", "wanted": "Sales 2024"},
        "value": {"kind": "shape"},
    }
    found = [Finding(issue=key, text="", box=(0, 0, 1, 1), **more) for key, more in fields.items()]
    wishes = Wishes.of([words], (), is_task)
    assert [each.issue for each in found if wishes.explain(each, None)] == issues.split()


def test_a_new_shape_in_a_drawing_does_not_make_the_others_seem_changed():
    small = '<rect id="hat" width="5" height="5"/>'
    after = drawn(svg(small, SQUARE, BAR.replace('"70"', '"75"')), "svg")
    found = said(changes_between(drawn(FLAG, "svg"), after))
    assert len(found) == 2 and "was moved" in found[0] and "'hat' is new" in found[1]


SMALL = """import matplotlib.pyplot as plt
plt.figure(figsize=(4, 3))
plt.bar(["North", "South", "East"], [3, 7, 5], color="#1f77b4")
plt.ylabel("Units")
plt.title("Regions")
"""
GREEN = edit('"#1f77b4"', '"#009e73"')


def own(prompt, code=SMALL):
    return Task(prompt=prompt, code=File("plot.py", code.encode()))


def test_a_model_that_changes_the_data_while_restyling_is_caught(endpoint):
    slips = GREEN + edit("[3, 7, 5]", "[3, 8, 5]") + edit('"Regions"', '"Areas"')
    endpoint.script(slips, ACCEPT, edit("[3, 8, 5]", "[3, 7, 5]"), ACCEPT)
    _, bent, mended = run_at(endpoint, own("Make the bars green.")).finish().rounds
    assert not bent.evidence.ok and bent.review.overruled
    assert "7 is now 8. Nobody asked" in str(bent.evidence.errors[0])
    assert bent.evidence.errors[0].line == 3
    revision = mended.evidence.revision
    assert (revision.against, revision.data) == (1, "unchanged")
    assert revision.changes == ("The colour of 3 bars changed from #1f77b4 to #009e73",)
    (effect,) = mended.evidence.findings
    assert "'Regions' to 'Areas', which was not asked for" in effect.text and effect.line == 5
    assert f"F1. {effect.text} (line 5)" in endpoint.requests[-1].text
    assert "The plotted data is unchanged." in endpoint.requests[-1].text


@pytest.mark.parametrize(
    ("words", "claim", "ok"),
    [
        ("Süden hat acht verkauft", "[DATA ASKED: Süden hat acht]", True),
        ("Mach es grün", "[DATA ASKED: Süden hat acht]", False),
        ("South should be 8", "", True),
    ],
)
def test_other_data_may_be_asked_for_and_is_still_said_to_differ(endpoint, words, claim, ok):
    endpoint.script(edit("[3, 7, 5]", "[3, 8, 5]") + claim)
    evidence = run_at(endpoint, own(words), mode="single").finish().latest.evidence
    assert (evidence.ok, evidence.revision.data, evidence.findings) == (ok, "changed", ())


def test_data_that_differs_from_run_to_run_is_not_blamed_on_the_model(endpoint):
    noisy = SMALL + "import os\nplt.plot(list(os.urandom(3)))\n"
    endpoint.script(GREEN)
    evidence = run_at(endpoint, own("Green", noisy), mode="single").finish().latest.evidence
    assert evidence.ok and evidence.revision.data == "partly"


def test_the_task_outranks_the_target(endpoint):
    png = toolchains.get("matplotlib").run(SMALL, {}, toolchains.Options()).artifacts["png"]
    words = "Use the Okabe-Ito palette, and label the y axis 'Revenue'."
    code = changed("#1f77b4", "#e69f00", "Units", "Revenue", "Regions", "Areas", code=SMALL)
    endpoint.script(program(code), "1. The title.\n[REVISE]", edit("Areas", "Regions"), ACCEPT)
    first, second = run_at(endpoint, Task(prompt=words, target=File("t.png", png))).finish().rounds
    assert [each.wanted for each in first.evidence.findings] == ["Regions"]
    assert {each.kind for each in second.evidence.intended} == {"colour", "text"}
    assert second.evidence.findings == () and second.evidence.score >= 0.9
    assert "the target has" not in endpoint.requests[-1].text


def test_a_request_and_an_edit_by_hand_are_no_faults_and_a_side_effect_is(endpoint):
    endpoint.script(program(FLAG, "svg"), ACCEPT, edit("#c82020", "#20a040"), ACCEPT)
    run = run_at(endpoint, DRAW)
    matched = run.finish().latest.evidence.score
    acts.say(run.session, "Make the square green.")
    asked = run.finish().latest
    acts.adjust(run.session, asked.program.replace('x="70"', 'x="60"'), "Moved", pin=False)
    by_hand = run.finish().latest
    for each in (asked, by_hand):
        assert each.evidence.findings == () and each.evidence.score >= matched
        assert each.evidence.intended
    endpoint.script(edit("#2040c8", "#000000") + edit('y="10"', 'y="30"'), ACCEPT)
    acts.say(run.session, "The other one black.")
    last = run.finish().latest.evidence
    assert [each.issue for each in last.findings] == ["moved"] and last.score < matched
    assert last.revision.against == by_hand.number


def test_a_request_to_match_excuses_nothing(endpoint):
    off = FLAG.replace("#c82020", "#20a040")
    endpoint.script(program(off, "svg"), ACCEPT, edit("#20a040", "#20b050"), ACCEPT)
    run = run_at(endpoint, DRAW)
    run.finish()
    acts.say(run.session, "The colour of the square is wrong.")
    evidence = run.finish().latest.evidence
    assert [each.kind for each in evidence.findings] == ["colour"] and not evidence.intended


def test_the_navigator_can_say_what_was_asked_for_in_any_language(endpoint):
    off = FLAG.replace("#c82020", "#20a040")
    endpoint.script(program(off, "svg"), f"[INTENDED F1]\n{ACCEPT}")
    task = Task(prompt="Das Quadrat grün", target=DRAW.target, toolchain="svg")
    only = run_at(endpoint, task).finish().latest
    assert only.accepted and only.evidence.findings and not only.evidence.open_remarks
    assert "INTENDED" not in only.review.remark


def test_a_series_is_compared_with_its_namesake_when_another_is_gone():
    sales = 'right.plot(x, wave, label="Sales", color="#ff7f0e")\n'
    found = data_changes(drawn(CHART), drawn(changed(sales, "", "wave / 2", "wave / 3")))
    assert [(each.how, "Costs" in each.name) for each in found] == [
        ("gone", False),
        ("changed", True),
    ]
