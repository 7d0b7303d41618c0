"""Bulky data is folded in prompts, and none of it is lost."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paircoder import Evidence
from paircoder import events as e
from paircoder.pairing.listing import closed_folds, numbered, unfolded, without_line_numbers
from paircoder.pairing.programs import Unusable
from paircoder.pairing.rewriting import next_program
from tests.endpoint import edit, program
from tests.paircoder.pairing.logs import BRIEF
from tests.paircoder.paper import opened, prompts, take
from toolchains import Diagnostic


def numbers(count, between=", ", seed=0):
    draw = random.Random(seed).uniform
    return between.join(f"{draw(-99, 99):.3f}" for _ in range(count))


ROWS = ",\n    ".join(numbers(10, seed=row) for row in range(30))
CHART = f"import matplotlib.pyplot as plt\ny = [\n    {ROWS},\n]\nplt.plot(y, c='red')\n"


def drawing(shapes, between="\n"):
    parts = ['<svg viewBox="0 0 9 9">', *shapes, '<text x="1">Sales</text>', "</svg>"]
    return between.join(parts) + "\n"


def listed(code):
    return numbered(code, list(closed_folds(code)))


def rewritten(reply):
    return next_program(reply, "python", CHART, list(closed_folds(CHART))).code


def test_a_list_shows_how_it_begins_and_later_lines_keep_their_numbers():
    _, _, row, bracket, call = listed(CHART).split("\n")
    assert re.fullmatch(r"3\|     (-?[\d.]+, ){5,6}⟦\w{6}: 29\d more numbers⟧,", row)
    assert (bracket, call) == ("33| ]", "34| plt.plot(y, c='red')")


@pytest.mark.parametrize("between", ["\n", ""])
@pytest.mark.parametrize(
    ("shape", "count"),
    [
        (lambda n: f'<path d="M{numbers(4000, "L", n)}z" fill="#123"/>', 30),
        (lambda n: f'<path id="p{n}" d="M{numbers(30, " ", n)}z"/>', 4000),
        (lambda n: f'<circle cx="{n}" cy="{n % 97}" r="2" fill="#{n:06x}"/>', 20_000),
        (
            lambda n: (
                f"<style>@font-face{{src:url(data:font/woff;base64,{'Qk+9' * 250_000})}}</style>"
            ),
            1,
        ),
    ],
)
def test_a_megabyte_of_svg_is_listed_in_a_few_pages_and_comes_back_whole(shape, count, between):
    code = drawing(map(shape, range(count)), between)
    listing = listed(code)
    assert len(code) > 850_000 and len(listing) < 12_000 and "Sales" in listing
    assert unfolded(without_line_numbers(listing), code) + "\n" == code
    assert next_program(edit(">Sales<", ">Costs<"), "svg", code).code == code.replace(
        "Sales", "Costs"
    )


def test_an_edit_means_the_label_in_view_and_not_the_copy_that_an_editor_keeps():
    copy = f'<g content="&lt;file&gt;{"&lt;cell value=Sales/&gt;" * 90}"/>'
    code = drawing([copy])
    assert len(listed(code)) < 200
    result = next_program(edit("Sales", "Costs"), "svg", code, list(closed_folds(code))).code
    assert copy in result and ">Costs<" in result


def test_code_is_never_folded():
    names = ("".join(random.Random(n).choices("abcdefgh", k=12)) for n in range(4000))
    assert not list(closed_folds("".join(f"{name}(1, 2)\n" for name in names)))


@settings(max_examples=40)
@given(st.lists(st.sampled_from([numbers(150), numbers(150, "\n"), "x = ", "\n", "'", "1", "<g>"])))
def test_a_listing_unfolds_to_its_program(parts):
    code = "".join(["a", *parts, "z"])
    assert unfolded(without_line_numbers(listed(code)), code) == code


MARKED = without_line_numbers(listed(CHART))
ROW = MARKED.split("\n")[2]
MARK = re.search("⟦.*⟧", ROW)[0]


@pytest.mark.parametrize(
    "reply",
    [
        program(MARKED.replace("y", "z")),
        program(re.sub(r": \d+ more numbers", "", MARKED).replace("y =", "z =")),
        program(CHART.replace("y =", "z =").replace(",\n    ", ", ")),
        edit(f"y = [\n{ROW}", f"z = [\n{ROW}"),
        edit(f"2| y = [\n3| {ROW}\n33| ]", f"2| z = [\n3| {ROW}\n33| ]"),
    ],
)
def test_data_that_a_reply_quotes_is_kept(reply):
    result = rewritten(reply)
    assert "z = [" in result and "".join(ROWS.split()) in "".join(result.split())


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (program(MARKED.replace(MARK, "")), "lacks the data"),
        (program(MARKED.replace(MARK, "...")), "lacks the data"),
        (program(MARKED.replace(MARK, "⟦abcdef: 295 more numbers⟧")), "has no fold"),
        (edit(ROW, ROW.replace(MARK, "...")), "leaves part"),
    ],
)
def test_a_reply_that_would_lose_data_is_sent_back(reply, reason):
    with pytest.raises(Unusable, match=reason):
        rewritten(reply)


def test_data_can_be_replaced_on_purpose():
    short = MARKED.replace(ROW, "    1, 2") + "\n"
    assert rewritten(edit(ROW, "    1, 2")) == rewritten(program(short) + "[DROP FOLDS]") == short


def test_a_model_can_ask_to_read_a_fold_but_not_for_ever():
    session = opened(brief=BRIEF.model_copy(update={"code": CHART}))
    take(session)
    for _ in range(2):
        take(session, f"I need the last value.\n[SHOW {MARK[1:7]}]")
    last = ROWS.split("\n")[-1]
    take(session, edit(f"{last},", f"{last}, 7,"))
    folded, shown, refused = prompts(session, "write")
    assert MARK in folded and last not in folded and f"32| {last}," in shown
    assert "No more can be shown" in refused
    assert session.state.latest.program == CHART.replace(",\n]", ", 7,\n]")


def test_the_line_of_a_fault_is_not_folded():
    session = opened(brief=BRIEF.model_copy(update={"code": CHART}))
    failed = Evidence(ok=False, diagnostics=(Diagnostic(message="No.", line=20),))
    session.update(lambda _: [e.Verified(evidence=failed)])
    take(session)
    assert "\n20|     " in prompts(session, "write")[0]
