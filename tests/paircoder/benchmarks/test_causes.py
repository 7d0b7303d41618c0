import pytest

from paircoder import Budget, Settings, Task, discover, pair
from paircoder.benchmarks.grades import Grade
from paircoder.benchmarks.outcomes import outcome_of
from paircoder.events.discovery import Approach
from paircoder.inputs.files import File
from paircoder.synthesis.examples import Example
from tests.endpoint import ACCEPT, MODEL, program, revise

TESTS = File("tests.jsonl", b'{"stdin": "2", "stdout": "4"}')
RIGHT, LUCKY = "print(int(input()) * 2)", "print(4)"
OFF = [f"print({number})" for number in (5, 6, 7)]
AGAIN = revise("Line 1 is off.")


def graded(session):
    def grade(text):
        return Grade.of_tests(text.strip() == RIGHT)

    state = session.state
    result = state.discovery.leader if state.discovery else state.result
    return outcome_of(session, grade(result.program if result else ""), grade)


@pytest.mark.parametrize(
    ("programs", "last_review", "cause", "kind", "nth"),
    [
        ([LUCKY], ACCEPT, "wrong", "reviewed", 1),
        ([RIGHT, LUCKY], ACCEPT, "worsened", "reviewed", 1),
        ([OFF[0], OFF[1], f" {OFF[0]}\n\n"], AGAIN, "swinging", "verified", 3),
        ([OFF[0], "print(x)", "\n# Again.\nprint(x)"], AGAIN, "repeated", "verified", 3),
        (["print(x)", "print(1 / 0)"], AGAIN, "never-ran", "verified", 1),
        (OFF, AGAIN, "budget", "reviewed", 3),
    ],
)
def test_a_cause_and_its_turn(programs, last_review, cause, kind, nth, endpoint):
    for code in programs:
        endpoint.script(program(code), last_review if code is programs[-1] else AGAIN)
    settings = Settings(rounds=len(programs))
    run = pair(Task(tests=TESTS), model=MODEL, api_base=endpoint.url, settings=settings)
    run.finish()

    outcome = graded(run.session)
    turns = [at for at, entry in enumerate(run.session.log, 1) if entry.event.kind == kind]
    assert (outcome.cause, outcome.position) == (cause, turns[nth - 1])
    assert len(outcome.course) == len(programs)


def test_a_mended_task_has_no_cause_and_a_rising_course(endpoint):
    endpoint.script(program(OFF[0]), AGAIN, program(RIGHT), ACCEPT)
    run = pair(Task(tests=TESTS), model=MODEL, api_base=endpoint.url)
    state = run.finish()
    outcome = graded(run.session)
    first, last = outcome.course
    assert (outcome.cause, first.quality, last.quality) == (None, 0, 1)
    assert 0 < first.tokens < last.tokens == state.usage.tokens


def test_a_spent_budget(endpoint):
    endpoint.script(program(OFF[0]))
    settings = Settings(budget=Budget(tokens=1))
    run = pair(Task(tests=TESTS), model=MODEL, api_base=endpoint.url, settings=settings)
    run.finish()
    assert graded(run.session).cause == "budget"


def test_memorised_examples(endpoint):
    table = {number: number**3 % 47 for number in range(11, 19)}
    endpoint.script(program(f"def f(n):\n    return {table}[n]"))
    examples = [Example.of([given], result) for given, result in table.items()]
    approach = Approach(samples=1, rivals=False)
    run = discover(examples, model=MODEL, api_base=endpoint.url, approach=approach)
    run.finish()
    outcome = graded(run.session)
    assert outcome.cause == "memorised"
    assert run.session.log[outcome.position - 1].event.kind == "evaluated"
