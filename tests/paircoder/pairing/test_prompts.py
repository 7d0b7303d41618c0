import pytest

import toolchains
from benchmarks import prompts as benchmark
from paircoder import Evidence, File, MemoryStore, Task
from paircoder import events as e
from paircoder.inputs import task
from paircoder.inputs.storing import Target
from paircoder.inputs.task import Data
from paircoder.log.fold import fold
from paircoder.pairing.prompts import build
from paircoder.records.pictures import store_picture
from tests.endpoint import program
from tests.paircoder.pairing.logs import BRIEF, log_of, passing, played
from tests.paircoder.samples import FLAG, encoded, flag, run_at
from toolchains import Diagnostic

BLOBS = MemoryStore()
TARGET, RENDER = (store_picture(BLOBS, flag(paper)) for paper in ("white", "grey"))
WITH_TARGET = BRIEF.model_copy(update={"target": Target(name="flag.png", picture=TARGET)})
CRASHED = Evidence(ok=False, diagnostics=(Diagnostic(message="NameError: no such", line=1),))


def prompt_for(duty, state, seat="A"):
    toolchain = toolchains.get("python" if duty == "test" else "matplotlib")
    return build(duty, seat, state, toolchain, BLOBS)


def text_of(prompt):
    return "\n".join(part for part in prompt.parts if isinstance(part, str))


def after(rounds, **settings):
    return played([passing(0.5, render=RENDER)] * rounds, brief=WITH_TARGET, rounds=99, **settings)


@pytest.mark.parametrize("mode", ["pair", "self-refine"])
@pytest.mark.parametrize(
    ("duty", "role"), [("write", "Driver"), ("review", "Navigator"), ("test", "Navigator")]
)
def test_each_turn_states_the_role_first_and_again_last(mode, duty, role):
    prompt = prompt_for(duty, after(1, mode=mode))
    assert prompt.system.startswith(f"You are the {role}")
    assert f"# Your turn\nYou are now the {role}." in prompt.parts[-1]


@pytest.mark.parametrize("duty", ["write", "review"])
def test_what_stays_the_same_comes_first(duty):
    early, late = prompt_for(duty, after(1)), prompt_for(duty, after(4), "B")
    assert (early.system, early.parts[:2]) == (late.system, late.parts[:2])
    assert "Draw a chart." in late.parts[0]
    assert late.pictures == [TARGET.preview, RENDER.preview]


def test_the_new_driver_gets_the_raw_evidence_and_the_review():
    text = text_of(prompt_for("write", played([CRASHED]), "B"))
    assert "- error, line 1: NameError: no such\n  That line is: program_1()" in text
    assert "1. Fault 1." in text
    assert "That review was yours" in text


def test_the_navigator_reads_what_the_toolchain_measured():
    measured = Evidence(ok=True, facts=("It has 3 panels.",))
    assert "\n- It has 3 panels.\n" in text_of(prompt_for("review", played([measured]), "B"))


def test_a_program_has_its_line_numbers_and_cannot_close_its_own_fence():
    code = "one = '```{{x}}'\n\ntwo = 2\n"
    state = played([passing()], brief=BRIEF.model_copy(update={"code": code}))
    for duty in ("write", "review"):
        listing = "````python\n1| one = '```{{x}}'\n2| \n3| two = 2\n````"
        assert listing in text_of(prompt_for(duty, state))


def test_earlier_rounds_are_a_digest_of_bounded_size():
    text = text_of(prompt_for("write", played([CRASHED, passing(0.5), passing(0.6)])))
    assert "- Round 1 fails (NameError: no such). Review: Fault 1.\n" in text
    assert "- Round 2 passes, score 0.50. Review: Fault 2.\n" in text
    assert [f"program_{n}()" in text for n in (1, 2, 3)] == [False, False, True]
    assert len({len(text_of(prompt_for("write", after(n)))) for n in (20, 40)}) == 1


@pytest.mark.parametrize(
    ("point", "kept"),
    [
        ("图例的顺序反了。", "Review: 图例的顺序反了。"),
        ("Misplaced ", " Misplaced…\n"),
        ("Reversed ", " Reversed…\n"),
    ],
)
def test_the_digest_cuts_a_review_between_words_if_it_has_any(point, kept):
    review = e.Review(verdict="revise", points=(point * 50,))
    log = [
        e.Reviewed(seat=each.seat, review=review) if isinstance(each, e.Reviewed) else each
        for each in log_of([passing()] * 2)
    ]
    assert kept in text_of(prompt_for("write", fold(log)))


def test_full_history_sends_every_round_whole():
    prompt = prompt_for("write", after(3, memory="full"))
    assert all(f"program_{n}()" in text_of(prompt) for n in (1, 2, 3))
    assert len(prompt.pictures) == 4


def test_tests_are_written_from_the_task_alone():
    assert "program_1" not in text_of(prompt_for("test", after(1)))


def test_the_driver_is_told_where_the_data_is_and_how_it_begins():
    data = Data(name="Sales.xlsx", path="data.csv", rows=12, head="month,sold\nJan,3", tail="Sum,9")
    state = played([], brief=BRIEF.model_copy(update={"data": data}))
    text = text_of(prompt_for("write", state))
    assert "`data.csv`, a plain CSV of 12 rows.\nIt begins:\n```\nmonth,sold\nJan,3\n```" in text
    assert "It ends:\n```\nSum,9\n```" in text


def test_data_beside_tests_may_be_theirs_to_read():
    data = Data(name="data.pickle", path="data.pickle")
    tests = task.Tests(path="tests.py", excerpt="import program")
    state = played([], brief=BRIEF.model_copy(update={"data": data, "tests": tests}))
    text = text_of(build("write", "A", state, toolchains.get("python"), BLOBS))
    assert "`data.pickle`" in text and "reads its data" not in text


def test_five_rounds_stay_within_the_prompt_budget():
    total = benchmark.measure()
    assert total.calls == 10
    assert total.characters <= 48_000
    assert total.pictures <= 24


@pytest.mark.parametrize(("paper", "told"), [("white", False), ((0, 0, 0, 0), True)])
def test_the_driver_is_told_of_a_transparent_background(endpoint, paper, told):
    endpoint.script(program(FLAG, "svg"))
    task = Task(target=File("flag.png", encoded(flag(paper))), toolchain="svg")
    run_at(endpoint, task, mode="single").finish()
    assert ("is transparent" in endpoint.requests[0].text) == told


def test_the_driver_is_told_the_size_where_the_toolchain_can_say_it():
    state = after(0)
    assert "proportions, as figsize=(4, 2.67) does." in text_of(prompt_for("write", state))
    assert "proportions." in text_of(build("write", "A", state, toolchains.get("svg"), BLOBS))
