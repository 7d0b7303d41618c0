"""The seats that need no model."""

import pytest

from paircoder import Evidence, File, InputError, Settings, Task, events, pair
from paircoder.export import rounds
from paircoder.figures.vectorise import RECIPES
from paircoder.inputs.task import Brief
from paircoder.seats import builtin
from tests.endpoint import MODEL, program, revise
from tests.paircoder.samples import CRASH, DRAW, HELLO, events_of


def test_with_no_key_a_picture_is_traced_to_shapes_and_can_be_exported():
    run = pair(Task(target=DRAW.target, prompt="Make it green."))
    state = run.finish()
    assert (state.ending.status, state.usage.calls, state.brief.toolchain) == ("accepted", 0, "svg")
    assert state.seats["A"].label == "built-in, not a model"
    assert state.result.evidence.score > 0.95
    assert "<image" not in state.result.program
    assert "your words were not used" in events_of(run, events.Wrote)[0].remark

    def exported(name):
        return rounds.export(name, state, state.result, run.crew.toolchain, run.session.store)

    assert exported("program.svg").content == state.result.program.encode()
    assert exported("render.png").content.startswith(b"\x89PNG")
    assert exported("render.pdf").content.startswith(b"%PDF")
    with pytest.raises(InputError, match="no such file"):
        exported("render.gif")


def test_the_tracer_tries_other_settings_until_it_has_none_left(endpoint):
    endpoint.script(*[revise("Closer.")] * len(RECIPES))
    settings = Settings(rounds=9, switch="none")
    run = pair(DRAW, model="builtin", partner=MODEL, api_base=endpoint.url, settings=settings)
    assert "no more settings" in run.finish().ending.reason
    remarks = [each.remark for each in events_of(run, events.Wrote)]
    assert remarks == [f"Traced with {recipe.description}." for recipe in RECIPES]
    assert run.state.result.evidence.ok


@pytest.mark.parametrize(
    ("task", "settings", "reason"),
    [
        (Task(prompt="A fox."), Settings(), "needs a picture"),
        (Task(target=DRAW.target, toolchain="matplotlib"), Settings(), "cannot write matplotlib"),
        (Task(code=File("a.py", b"x = 1")), Settings(test_first=True), "cannot write tests"),
    ],
)
def test_they_say_what_they_cannot_do_and_how_to_connect_a_model(task, settings, reason):
    with pytest.raises(InputError, match=f"not a model.*{reason}.*Connect a model"):
        pair(task, settings=settings)


def test_they_review_a_program_that_they_cannot_mend():
    state = pair(Task(code=File("a.py", CRASH.encode()))).finish()
    assert "line 2: ZeroDivisionError" in state.latest.review.points[0]
    assert "not a model" in state.ending.reason


def test_the_evidence_can_navigate_for_a_model(endpoint):
    endpoint.script(program(CRASH), program(HELLO))
    task = Task(prompt="Greet.", toolchain="python")
    state = pair(task, model=MODEL, partner="builtin", api_base=endpoint.url).finish()
    assert (state.ending.status, state.usage.calls) == ("accepted", 2)
    assert "cannot tell whether it does what the words ask" in state.result.review.remark


def test_a_low_score_is_a_fault_even_when_no_region_stands_out():
    review = builtin.review(Evidence(ok=True, score=0.7), Brief(prompt="", toolchain="svg"))
    assert review.verdict == "revise"
    assert "0.70" in review.points[0]
