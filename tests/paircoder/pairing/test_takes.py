"""Takes are written side by side and wait for a person. A critique changes nothing."""

import io

import pytest

import toolchains
from paircoder import InputError, Limits, MemoryStore, Settings, Task, acts, pair
from paircoder.engine import next_steps
from paircoder.log.session import Session
from paircoder.pairing.programs import Unusable
from paircoder.pairing.takes import directions_in, may_offer_takes
from paircoder.records.settings import Budget
from sessions.bundles import read_bundle, write_bundle
from tests.endpoint import ACCEPT, MODEL, Reply, program
from tests.paircoder.paper import kinds, opened
from tests.paircoder.samples import DRAW, svg

OFFER = "[TAKES]\n1. Red: a warm square\n2. Green: a calm square\n3. Blue: a cool square"
COLOURS = ("red", "green", "blue")
CRITIQUE = "It is plain.\n1. Round its corners.\n2. Give it a margin."


def square(colour):
    return program(svg(f'<rect width="60" height="60" fill="{colour}"/>'), "svg")


def a_take(request):
    return next(square(each) for at, each in enumerate(COLOURS, 1) if f"take {at} " in request.text)


def started(endpoint, *replies, prompt="A square", **options):
    endpoint.script(*replies)
    task = Task(prompt=prompt, toolchain="svg")
    run = pair(task, model=MODEL, api_base=endpoint.url, **{"attended": True} | options)
    run.finish()
    return run


def offering(endpoint):
    run = started(endpoint, square("grey"), ACCEPT)
    endpoint.script(OFFER, *[a_take] * 3)
    acts.say(run.session, "More colour", takes=3)
    run.finish()
    return run


def others(session):
    ids = sorted(set(session.store._logs) - {session.id})
    return {each.state.title: each.state for each in (Session(session.store, at) for at in ids)}


@pytest.mark.parametrize(
    "reply",
    [
        "[TAKES]\n1. Slope: two years\n2. Dots: one row each",
        "Gladly.\n\n**[TAKES]**\n\n1. **Slope**: two years\n2. **Dots:** one row each\n\nPick one!",
        "\\[TAKES\\]:\n- Slope — two years\n- Dots - one\n  row each",
        "<think>[TAKES]\n1. No</think>[TAKES] 1) Slope. two years\n2) Dots. one row each",
    ],
)
def test_takes_are_read_as_models_list_them(reply):
    assert [*map(str, directions_in(reply))] == ["Slope: two years", "Dots: one row each"]


@pytest.mark.parametrize("count", [0, 1, 7])
def test_too_few_or_too_many_are_sent_back(count):
    with pytest.raises(Unusable, match="2 to 6"):
        directions_in("[TAKES]\n" + "1. One\n" * count)


def test_takes_are_not_offered_for_code():
    assert not may_offer_takes(opened().state, toolchains.get("python"))


def test_takes_are_written_at_once_and_nothing_is_accepted(endpoint):
    held = []

    def once_all_have_begun(request):
        held.append(Reply(a_take(request), hold_at=5))
        for reply in held if len(held) == 3 else ():
            reply.release.set()
        return held[-1]

    run = started(endpoint, OFFER, *[once_all_have_begun] * 3, prompt="Three takes on a square")
    state = run.state
    assert (state.title, state.open_takes.drawn) == ("A square", {1, 2, 3})
    assert (state.ending, state.rounds, next_steps(state), state.usage.calls) == (None, (), (), 4)
    second = next(each for each in endpoint.requests if "take 2 of 3" in each.text)
    assert "- Red: a warm square\n- Blue: a cool square" in second.text
    assert "[TAKES]" not in second.system and "[QUESTION]" not in second.system


def test_the_pick_is_the_result_and_the_others_are_forks(endpoint):
    session = offering(endpoint).session
    acts.pick(session, 2)
    acts.pick(session, 2)
    state = session.state
    assert (state.ending.status, state.result.number) == ("accepted", 2)
    assert "green" in state.result.program and state.result.evidence.ok
    forks = others(session)
    assert sorted(forks) == ["Blue · A square", "Red · A square"]
    assert "blue" in forks["Blue · A square"].result.program
    assert not any(map(next_steps, forks.values()))


def test_a_pick_is_undone_and_each_take_is_forked_once(endpoint):
    session = offering(endpoint).session
    acts.pick(session, 2)
    acts.undo(session)
    state = session.state
    assert (len(state.rounds), state.ending, state.requests) == (1, None, ())
    acts.pick(session, 3)
    assert "blue" in session.state.result.program and len(session.store._logs) == 4
    copy = read_bundle(io.BytesIO(write_bundle(session)), MemoryStore(), Limits())
    assert copy.state.result.program == session.state.result.program


def test_the_pair_goes_on_from_the_pick(endpoint):
    run = offering(endpoint)
    acts.pick(run.session, 1)
    endpoint.script(square("darkred"), ACCEPT)
    acts.say(run.session, "Darker")
    run.finish()
    asked = endpoint.requests[-2].text
    assert 'fill="red"' in asked and "just one. It began as Red" in asked and "Blue" not in asked
    assert not run.state.can_unpick and "darkred" in run.state.result.program


def test_other_words_set_the_takes_aside_and_one_can_still_be_forked(endpoint):
    run = offering(endpoint)
    position = len(run.session.log)
    endpoint.script(square("pink"), ACCEPT)
    acts.say(run.session, "None of these: pink")
    run.finish()
    assert "did not pick\nThey had asked: More colour\n1. Red" in endpoint.requests[-2].text
    assert [each.text for each in run.state.requests] == ["None of these: pink"]
    with pytest.raises(InputError, match="no takes"):
        acts.pick(run.session, 1)
    assert "blue" in acts.fork_take(run.session, 3, position).state.result.program


def test_a_take_that_fails_is_mended_once_and_spoils_no_other(endpoint):
    def reply(request):
        if "Mend this take" in request.text:
            return square("red") if "began as Red" in request.text else program("<svg", "svg")
        return "[QUESTION] Which?" if "take 3 " in request.text else program("<svg", "svg")

    run = started(endpoint, OFFER, *[reply] * 7)
    takes = run.state.open_takes
    assert (takes.drawn, [len(each.tries) for each in takes.all]) == ({1}, [2, 2, 0])
    assert run.state.ending is None and len(endpoint.requests) == 8
    with pytest.raises(InputError, match="no picture"):
        acts.pick(run.session, 2)


def test_asked_for_takes_a_program_is_sent_back(endpoint):
    run = started(endpoint, square("grey"), ACCEPT)
    endpoint.script(square("red"), OFFER, *[a_take] * 3)
    acts.say(run.session, "", takes=3)
    run.finish()
    assert "rejected" in kinds(run.session) and len(run.state.rounds) == 1
    assert run.state.open_takes.drawn == {1, 2, 3}


def test_with_nobody_to_pick_one_is_drawn(endpoint):
    run = started(endpoint, OFFER, square("red"), ACCEPT, attended=False)
    assert run.state.ending.status == "accepted" and "wrote_take" not in kinds(run.session)
    assert "- Green: a calm square" in endpoint.requests[1].text


def test_takes_keep_to_the_budget(endpoint):
    run = started(endpoint, OFFER, settings=Settings(budget=Budget(tokens=1)))
    assert run.state.ending.status == "exhausted" and len(endpoint.requests) == 1


@pytest.mark.parametrize("in_words", [False, True])
def test_a_critique_changes_nothing(endpoint, in_words):
    run = started(endpoint, square("grey"), ACCEPT)
    endpoint.script(*["[CRITIQUE]"] * in_words, CRITIQUE)
    (acts.say if in_words else acts.critique)(run.session, "Is it dull?")
    run.finish()
    state, asked = run.state, endpoint.requests[-1]
    assert (state.ending.status, len(state.rounds), state.requests) == ("accepted", 1, ())
    assert "senior designer" in asked.system and "Is it dull?" in asked.text and asked.pictures
    said = next(each.event for each in run.session.log if each.event.kind == "critiqued")
    assert (said.seat, said.points) == ("B", ("Round its corners.", "Give it a margin."))
    assert read_bundle(io.BytesIO(write_bundle(run.session)), MemoryStore(), Limits()).state.ending


def test_builtin_seats_give_neither():
    run = pair(DRAW, model="builtin")
    run.finish()
    with pytest.raises(InputError, match="model as Navigator"):
        acts.critique(run.session)
    with pytest.raises(InputError, match="not a model"):
        acts.say(run.session, "", takes=3)
