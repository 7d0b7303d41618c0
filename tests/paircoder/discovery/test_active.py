"""Active mode: it chooses the inputs, and a black box or a person answers."""

import itertools

import pytest

from paircoder import Approach, File, InputError, acts, discover
from paircoder import events as e
from paircoder.discovery.opening import open_discovery
from paircoder.events import discovery as d
from paircoder.inputs.examples import ParsedExamples
from paircoder.records.seats import SeatSpec
from paircoder.synthesis.examples import key_of
from tests.endpoint import program
from tests.paircoder.discovery.samples import (
    PATIENT,
    SQUARE,
    SQUARES,
    logged,
    opened,
    outcome,
    prompts,
    returning,
    run_at,
    settle,
    take,
)

SECRET = "def legacy(n):  # swordfish\n    assert n >= 0, 'swordfish'\n    return n * n\n"


def box(source=SECRET):
    return File("box.py", source.encode())


def questions(session):
    return [key_of(each.args) for each in session.state.discovery.questions]


def answering(*programs):
    """A model that asks about twenty new numbers, and writes these programs."""
    numbers, left = itertools.count(3), iter(programs)

    def answer(request):
        if "Navigator" not in request.system:
            return program(next(left))
        return "\n".join(f"f({n})" for n in itertools.islice(numbers, 20))

    return [answer] * 20


def test_batches_grow_until_five_in_a_row_hold_no_surprise(endpoint):
    endpoint.script(*answering(returning("n * n if n < 20 else 0"), SQUARE))
    run = run_at(endpoint, [], black_box=box())
    assert outcome(run.finish()) == ("solved", 9, SQUARE)
    sizes = [len(each.questions) for each in logged(run.session, d.Questioned)]
    assert sizes == [2, 4, 6, 8, 10, 12, 14]
    assert "50 of 50 right before the model" in run.state.ending.reason
    assert "Choose 2 new inputs. `f` takes 1 argument." in endpoint.requests[0].text


def test_the_source_is_in_no_prompt_and_no_candidates_folder(endpoint):
    listing = "import os\n\ndef f(n):\n    return os.listdir()"
    endpoint.script("f(-1)\nf(3)", *answering(listing, *[SQUARE] * 3))
    run = run_at(endpoint, [], black_box=box())
    now = run.finish().discovery
    assert (run.state.ending.status, now.declined) == ("solved", {"-1"})
    assert now.candidate(1).outcomes["3"].value == "['program.py']"
    assert "These got no answer, so they may be the wrong kind" in endpoint.requests[-1].text
    assert not any(
        word in str(each.body) for each in endpoint.requests for word in ("sword", "legacy")
    )


def test_the_black_box_is_confined_and_its_error_is_told(tmp_path):
    escaping = f"def f(n):\n    open({str(tmp_path / 'out')!r}, 'w').close()\n    return n\n"
    ending = discover(black_box=box(escaping)).finish().ending
    assert ending.status == "exhausted"
    assert "No input got an answer" in ending.reason
    assert "Error" in ending.reason
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("source", "check"),
    [
        ("def f(n):\n    return 3 * n + 1\n", "f(50) == 151"),
        ("def f(text):\n    return text.upper()\n", "f('one two') == 'ONE TWO'"),
    ],
)
def test_the_built_in_seat_finds_its_own_inputs(source, check):
    state = discover(black_box=box(source), approach=Approach(**PATIENT)).finish()
    assert state.ending.status == "solved"
    exec(f"{state.discovery.leader.program}\nassert {check}", {})


def test_it_stops_after_fifty_calls():
    blank = opened()
    session = open_discovery(
        ParsedExamples(()),
        SeatSpec(model="one"),
        Approach(),
        blank.state.settings,
        blank.store,
        black_box=box(),
    )
    assert outcome(settle(session, "Hm.", returning("0")))[:2] == ("exhausted", 50)


@pytest.mark.parametrize(
    ("source", "examples", "message"),
    [
        ("x = (", [], "not a Python file that defines a function"),
        ("def f(): pass", [], "from 1 to 20 arguments"),
        ("def f(a, b): pass", SQUARES, "takes 2 arguments, unlike"),
    ],
)
def test_a_box_that_cannot_be_asked_is_refused(source, examples, message):
    with pytest.raises(InputError, match=message):
        discover(examples, black_box=box(source))


def test_a_typed_example_must_suit_the_box():
    with pytest.raises(InputError, match="takes 1 argument, unlike"):
        acts.add_examples(discover(black_box=box()).session, "f(1, 2) = 3")


@pytest.mark.parametrize(
    ("reply", "asked"),
    [
        ("1. `f(1)` - the simplest (I think)\n2. f(2) -> (4)", ["1", "2"]),
        ("```python\nf('a)')  # f(9)\nf('a)')\nf([1, (2, 3)])\n```", ["'a)'", "[1, (2, 3)]"]),
        ("f(n)\nf(range(3))\nf(1, 2)\nf(3)\nf(4, 5)\nf(6, 7)", ["1, 2", "4, 5"]),
    ],
)
def test_calls_are_read_from_a_chatty_reply(reply, asked):
    session = opened([], active=True)
    take(session, reply)
    assert questions(session) == asked


def test_a_person_is_the_black_box():
    session = opened([], active=True)
    assert settle(session, "f(3)\nf(-1)").ending is None
    acts.answer(session, "3", "9")
    assert (take(session), questions(session)) == (None, ["-1"])
    acts.skip(session, "-1")
    while settle(session, SQUARE).ending is None:
        acts.answer(session, key := questions(session)[0], str(int(key) ** 2))
    assert outcome(session.state) == ("solved", 7, SQUARE)
    assert "# The current guess" in prompts(session, "query")[1]
    assert not logged(session, e.Rejected)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_box_that_takes_text_is_asked_about_capitals_and_spaces(seed):
    slug = box("def slug(s):\n    return s.lower().replace(' ', '-')\n")
    state = discover(
        [], model="builtin", black_box=slug, approach=Approach(seed=seed, **PATIENT)
    ).finish()
    exec(state.discovery.leader.program, names := {})
    assert names["f"]("Grace B Hopper") == "grace-b-hopper"


def test_a_box_with_a_syntax_error_is_refused_with_its_line():
    with pytest.raises(InputError, match="Line 2: expected ':'"):
        discover([], model="builtin", black_box=box("import math\ndef f(n)\n    return n\n"))
