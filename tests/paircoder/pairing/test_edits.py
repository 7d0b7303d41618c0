"""From a reply's search-and-replace blocks to the next program."""

import contextlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.edits import requests_in
from paircoder import acts
from paircoder.pairing.programs import Unusable
from paircoder.pairing.rewriting import begun_program, next_program
from tests.endpoint import ACCEPT, edit, program
from tests.paircoder.pairing.logs import BRIEF
from tests.paircoder.paper import opened, prompts, take

CODE = """import matplotlib.pyplot as plt

for name in ("a", "b"):
    plt.plot(load(name), lw=1)
    plt.grid()

plt.title("Sales")
plt.grid()
plt.show()
"""
OLD, NEW = "    plt.plot(load(name), lw=1)", "    plt.plot(load(name), lw=2)"
PLAIN = edit(OLD, NEW)


def edited(reply, code=CODE, **more):
    return next_program(reply, "python", code, **more).code


@pytest.mark.parametrize(
    "reply",
    [
        PLAIN,
        f"Thicker.\n\n```python\n{PLAIN}```\nAnything else?",
        f"plot.py\n```diff\n{PLAIN}```",
        f"```python\n**`fig/plot.py`**\n{PLAIN}```",
        f"<think>{edit(OLD, 'pass')}</think>\n{PLAIN}",
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("SEARCH", "SEARCH>"),
        PLAIN.replace("<<<<<<<", "-------").replace(">>>>>>>", "+++++++"),
        PLAIN.replace("<<<<<<<", "<<<<<").replace("=======", "========"),
        PLAIN.replace(">>>>>>>", "=======\n>>>>>>>"),
        PLAIN.replace("SEARCH\n", "SEARCH\n:start_line:4\n-------\n"),
        "1. Thicker:\n" + "".join(f"   {each}\n" for each in PLAIN.splitlines()),
        f"{PLAIN}\nTo sum up:\n{PLAIN}",
        edit(f"```python\n{OLD}\n```", f"```python\n{NEW}\n```"),
        edit(f"4| {OLD}", f"4| {NEW}"),
        edit(f"4| {OLD}", NEW),
        edit(OLD, f"4| {NEW}"),
        edit(f"9| {OLD}", NEW),
        edit(OLD.strip(), NEW.strip()),
        edit(f"\t{OLD.strip()}  ", f"\t{NEW.strip()}"),
        edit(f"\n{OLD}\n", f"\n{NEW}\n"),
        edit(OLD.replace(", ", ","), NEW),
        edit("lw=1", "lw=2"),
        edit(OLD, "    draw()") + edit("    draw()", NEW),
        program(
            "\n".join(f"{n}| {e}" for n, e in enumerate(CODE.replace(OLD, NEW).split("\n")[:-1], 1))
        ),
        program(CODE.replace(OLD, NEW)),
    ],
)
def test_an_edit_is_applied_however_it_is_set_out(reply):
    assert edited(reply) == CODE.replace(OLD, NEW)


def test_the_prose_around_edits_is_the_remark():
    reply = f"Thicker lines.\nplot.py\n```python\n{PLAIN}```\nShall I thin the grid?"
    assert next_program(reply, "python", CODE).remark == "Thicker lines. Shall I thin the grid?"


def test_an_empty_replacement_deletes_and_the_next_edit_still_counts():
    reply = '<<<<<<< SEARCH\nplt.title("Sales")\n=======\n>>>>>>> REPLACE\n\n' + PLAIN
    assert edited(reply) == CODE.replace('plt.title("Sales")\n', "").replace(OLD, NEW)


def test_new_lines_take_the_programs_tabs_and_repeated_ones_keep_their_spacing():
    code = "def draw():\n\tif  ready:  \n\t\tplot()\n"
    reply = edit("if ready:\n    plot()", "if ready:\n    plot()\n    if more:\n        grid()")
    assert edited(reply, code) == code + "\t\tif more:\n\t\t\tgrid()\n"


def test_a_docstrings_underline_is_not_the_divider():
    code = '"""\nHeading\n=======\nText.\n"""\nx = 1\n'
    reply = edit("Heading\n=======\nText.", "Another\n=======\nWords.")
    assert edited(reply, code) == code.replace("Heading", "Another").replace("Text", "Words")


TWICE = "a()\nshow()\nb()\nshow()\n"


@pytest.mark.parametrize(
    ("reply", "wanted"),
    [
        (edit("4| show()", "save()"), "a()\nshow()\nb()\nsave()\n"),
        (
            edit("a()", "z()\nz()\na()") + edit("4| show()", "save()"),
            "z()\nz()\na()\nshow()\nb()\nsave()\n",
        ),
        (edit("show()", "one()") + edit("show()", "two()"), "a()\none()\nb()\ntwo()\n"),
        (edit("a()", "b()") + edit("b()", "a()"), "b()\nshow()\na()\nshow()\n"),
    ],
)
def test_a_number_or_an_edit_for_each_place_tells_matches_apart(reply, wanted):
    assert edited(reply, TWICE) == wanted


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (PLAIN + edit('plt.title("Sale")', ""), 'Edit 2 searches for `plt.title("Sale")`'),
        (edit('plt.title("Sale")', ""), 'Line 7 is `plt.title("Sales")`'),
        (edit("grid()", "grid(False)"), "matches 2 places, on lines 5, 8"),
        (edit("import matplotlib.pyplot as plt\nplt.show()", ""), "do not follow one another"),
        (edit("w=1", "w=2"), "Edit 1"),
        (edit("", "plt.legend()"), "nothing to search for"),
        (edit(OLD, OLD), "change nothing"),
        (edit(CODE.strip(), ""), "delete the whole program"),
        (edit(OLD, f"{NEW}\n    # ... rest unchanged"), "leaves part"),
        (PLAIN + PLAIN[:50], "ended inside edit 2"),
        (PLAIN.replace("=======\n", ""), "no ======= line"),
        (PLAIN.replace(">>>>>>> REPLACE\n", "") + PLAIN, "no >>>>>>> REPLACE"),
        (PLAIN + PLAIN.partition("\n")[2], "no <<<<<<< SEARCH"),
        (edit(OLD, f"{NEW}\n=======\n{OLD}"), "more than one"),
        (f"lib/style.py\n{PLAIN}", "for lib/style.py, which cannot be changed"),
        (f"```diff\n-{OLD}\n+{NEW}\n```", "no SEARCH/REPLACE edit"),
        ("It fails here:\n```python\nimport matplotlib.pyplot as plt\n```", "left part"),
    ],
)
def test_a_reply_that_cannot_be_applied_says_why(reply, reason):
    with pytest.raises(Unusable, match=re.escape(reason)):
        edited(reply, other_files=["lib/style.py"])


def test_only_a_program_that_exists_can_be_edited_or_left_as_it_is():
    assert edited("The title is there already. [NO CHANGE]") == CODE
    assert edited("<<<<<<< SEARCH\n=======\nx = 1\n>>>>>>> REPLACE", "") == "x = 1\n"
    for reply in (PLAIN, "[NO CHANGE]"):
        with pytest.raises(Unusable):
            edited(reply, "")


def test_a_person_who_cuts_in_gets_the_finished_edits_and_no_markers():
    assert begun_program(f"```python\n{PLAIN}{PLAIN[:30]}", CODE) == CODE.replace(OLD, NEW)
    assert begun_program(f"```python\n{PLAIN[:30]}", CODE) == ""


def test_a_pin_in_a_minified_drawing_holds_only_its_own_tag():
    code = "<svg>" + "".join(f'<rect id="r{n}" fill="red"/>' for n in range(30)) + "</svg>\n"
    session = opened(brief=BRIEF.model_copy(update={"code": code}))
    acts.drive(session, code.replace('"r3" fill="red', '"r3" fill="blue'))
    for text in (None, None, edit('"blue"', '"red"'), edit('"r7" fill="red"', '"r7" fill="tan"')):
        take(session, text)
    assert [each.program.count("red") for each in session.state.rounds] == [30, 29, 28]


lines = st.lists(st.text("ab \t(=)", max_size=5), min_size=1, max_size=8)


@given(lines, st.integers(0, 7), lines)
def test_an_edit_changes_nothing_but_its_own_lines(around, at, new):
    before, after = ("".join(f"{each}\n" for each in part) for part in (around[:at], around[at:]))
    new = "\n".join(["new", *(each.replace("=", "") for each in new), "end"])
    assert edited(edit("old", new), f"{before}old\n{after}") == f"{before}{new}\n{after}"


@given(st.lists(st.sampled_from([*PLAIN.splitlines(), *CODE.splitlines(), "```", "3| "])))
def test_no_marker_ever_reaches_the_program(parts):
    with contextlib.suppress(Unusable):
        result = edited("\n".join(["<<<<<<< SEARCH", *parts]))
        assert not re.search("<{7}|={7}|>{7}", result)


def test_an_edit_that_does_not_apply_or_undoes_a_pin_is_sent_back():
    session = opened(brief=BRIEF.model_copy(update={"code": CODE}))
    take(session)
    acts.pin(session, [7])
    take(session, PLAIN + edit("plt.legend()", ""))
    take(session, edit('plt.title("Sales")', ""))
    take(session, PLAIN)
    _, absent, pinned = prompts(session, "write")
    assert "Edit 2 searches for `plt.legend()`, which is not in the program." in absent
    assert "undid a person's pinned edit" in pinned
    assert [each.program for each in session.state.rounds] == [CODE, CODE.replace(OLD, NEW)]


def test_the_benchmark_counts_every_reply_of_a_driver_to_a_request():
    session = opened(brief=BRIEF.model_copy(update={"code": CODE}))
    for text in (None, "Hm.", PLAIN, None, ACCEPT, None):
        take(session, text)
    acts.say(session, "As it was.")
    take(session, program(CODE))
    first, second = requests_in(session)
    assert (first.written, first.sent_back, first.lines_changed) == (len(PLAIN) + 3, 1, 1)
    assert second.share > 1
