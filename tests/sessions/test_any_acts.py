"""Whatever people do, in whatever order, the log is the whole truth."""

import contextlib
import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from paircoder import File, InputError, Limits, MemoryStore, acts
from paircoder import events as e
from paircoder.log.fold import fold
from paircoder.log.session import Session
from paircoder.pairing.rules import due
from paircoder.pairing.turns import Turn
from paircoder.records.pins import complaints
from paircoder.records.seats import SeatSpec
from paircoder.teaching.debrief import debrief
from sessions.bundles import read_bundle, write_bundle
from sessions.database import SqliteStore
from tests.endpoint import ACCEPT, program
from tests.paircoder.pairing.logs import BRIEF, SEATS
from tests.paircoder.paper import ADA, PEOPLE, PYTHON, REVISE, opened, settle, take

LINES = ["x = 1", "x = 2", "show(x)", "if x:", "    show(x)", "# x = 1"]
programs = st.lists(st.sampled_from(LINES), min_size=1, max_size=4).map("\n".join)
numbers = st.integers(0, 4)
wishes = st.sampled_from(["Red.", "Smaller."])
seats = st.sampled_from([SEATS, SEATS, PEOPLE, SEATS | {"A": ADA}, SEATS | {"B": SeatSpec()}])
policies = st.sampled_from(["err1", "err2", "fixed1", "time60", "none"])


def ring(session):
    session.update(lambda state: [] if state.ending else [e.TimeUp()])


def reconfigure(session, **changed):
    acts.configure(session, settings=session.catch_up().settings.model_copy(update=changed))


def attach(session, rows):
    acts.attach(session, File("t.csv", b"name,size\n" + b"a,1\n" * (rows + 1)))


def move(act, *arguments, **named):
    return st.tuples(st.just(act), st.tuples(*arguments), st.fixed_dictionaries(named))


PLAIN = [acts.pause, acts.step, acts.resume, acts.stop, acts.interrupt, acts.carry_on, acts.swap]
PLAIN += [acts.add_rounds, acts.release, acts.ask_for_hint, acts.undo, acts.go_on, ring]
replies = st.none() | st.sampled_from([ACCEPT, REVISE, "Hm.", "Which?"]) | programs.map(program)
moves = st.one_of(
    st.sampled_from(PLAIN).flatmap(move),
    move(take, replies, ok=st.booleans(), score=st.sampled_from([None, 0.2, 0.9])),
    move(settle, st.booleans()),
    move(acts.drive, programs, pin=st.booleans()),
    move(acts.adjust, programs, wishes, number=st.none() | numbers, pin=st.booleans()),
    move(acts.pin, st.lists(numbers), number=st.none() | numbers),
    move(acts.review, st.sampled_from(["accept", "revise"]), st.just(["No."])),
    move(acts.say, wishes, about=st.none() | numbers),
    move(attach, numbers),
    move(acts.withdraw, wishes),
    move(acts.choose, numbers),
    move(acts.go_on_from, numbers),
    move(acts.configure, seats=seats),
    move(acts.configure, prompt=wishes),
    move(reconfigure, switch=policies, approval=st.booleans(), coach=st.booleans()),
    move(acts.note, numbers, wishes),
)
beginnings = st.fixed_dictionaries(
    {
        "seats": seats,
        "brief": st.sampled_from([BRIEF, BRIEF.model_copy(update={"code": "x = 1\n"})]),
        "mode": st.sampled_from(["pair", "pair", "self-refine", "single"]),
        "rounds": st.integers(1, 3),
        "switch": policies,
    }
)


def check(state, store):
    if isinstance(turn := due(state), Turn):
        assert turn.prompt(state, PYTHON, store).parts
    if state.result:
        assert complaints(state.pins, state.result.program) == []
    if state.ending and state.ending.status in ("accepted", "exhausted"):
        assert not state.unanswered


@settings(max_examples=100, suppress_health_check=list(HealthCheck))
@given(
    beginning=beginnings,
    script=st.lists(st.tuples(moves, st.booleans()), min_size=10, max_size=30),
    cut=st.floats(0, 1),
)
def test_any_acts_and_restarts_replay_to_the_live_state(home, beginning, script, cut):
    store = SqliteStore(home / "any.db")
    live = acting = opened(store, **beginning)
    states = {1: live.state}
    for (act, arguments, named), restart in script:
        acting = Session(store, live.id) if restart else acting
        with contextlib.suppress(InputError):
            act(acting, *arguments, **named)
        assert live.catch_up() == acting.catch_up()
        check(states.setdefault(len(live.log), live.state), live.store)
    check(settle(live), live.store)

    events = [entry.event for entry in SqliteStore(store.path).read(live.id)]
    assert {length: fold(events[:length]) for length in states} == states
    assert debrief(live.log)

    fork = acts.fork(live, max(1, round(cut * len(events))))
    assert fork.log[:-1] == live.log[: len(fork.log) - 1]
    acts.resume(fork)
    check(settle(fork), fork.store)
    for session in (live, fork):
        copy = read_bundle(io.BytesIO(write_bundle(session)), MemoryStore(), Limits())
        assert copy.log[:-1] == session.log
        waiting = {name: getattr(session.state, name) for name in ("hold", "granted", "dormant")}
        assert replace(copy.state, **waiting) == session.state


def at_once(home, session, act, count=6):
    """Each thread has its own connection and handle, as tabs and processes do."""
    handles = [Session(SqliteStore(home / "any.db"), session.id) for _ in range(count)]
    with ThreadPoolExecutor(count) as pool:
        return [each.exception() for each in list(map(pool.submit, [act] * count, handles))]


def test_nothing_said_at_once_is_lost(home):
    session = opened(SqliteStore(home / "any.db"))
    assert not any(at_once(home, session, lambda handle: acts.say(handle, str(id(handle)))))
    assert len(session.catch_up().requests) == 6


def test_of_several_edits_to_one_round_one_lands_and_the_rest_are_told(home):
    session = opened(SqliteStore(home / "any.db"))
    errors = at_once(home, session, lambda handle: acts.drive(handle, "x = 1", rounds_seen=0))
    assert [type(error) for error in errors if error] == [acts.Conflict] * 5
    assert len(session.catch_up().rounds) == 1
