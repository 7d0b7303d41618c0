"""A discovery in the database and in a bundle, whatever people do to it."""

import contextlib
import io
import json
import zipfile
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from paircoder import InputError, Limits, MemoryStore, acts
from paircoder.log.fold import fold
from paircoder.log.session import Session
from paircoder.records.blobs import Blob
from paircoder.records.seats import SeatSpec
from paircoder.synthesis.examples import key_of, same_literal
from sessions.bundles import read_bundle, write_bundle
from sessions.database import SqliteStore
from tests.paircoder.discovery.samples import (
    DOUBLE,
    SQUARE,
    WRONG,
    examples_of,
    opened,
    returning,
    settle,
    take,
)

EXAMPLES = examples_of(lambda n: n * n, [0, 2, 3, 4])
programs = st.sampled_from([SQUARE, DOUBLE, WRONG, returning("{0: 0, 2: 4, 3: 9, 4: 16}.get(n)")])
replies = programs | st.just("Hm.")
keys = st.sampled_from("02345")
typed = st.sampled_from(["3 -> 6", "3 -> 9", "5 -> 25", "4 -> 8"])
seats = st.sampled_from(["one", "two", "builtin"]).map(
    lambda name: dict.fromkeys("AB", SeatSpec(model=name))
)


def respond(session, output):
    for question in session.catch_up().discovery.questions[:1]:
        key = key_of(question.args)
        acts.answer(session, key, output) if output else acts.skip(session, key)


def move(act, *arguments, **named):
    return st.tuples(st.just(act), st.tuples(*arguments), st.fixed_dictionaries(named))


PLAIN = [acts.pause, acts.step, acts.resume, acts.stop, acts.interrupt, acts.carry_on]
moves = st.one_of(
    st.sampled_from([*PLAIN, acts.search_on]).flatmap(move),
    move(take, replies, st.integers(0, 3)),
    move(take, replies),
    move(settle, replies),
    move(acts.add_examples, typed, replacing=st.none() | keys),
    move(acts.remove_example, keys),
    move(acts.hold_out, keys, st.booleans()),
    move(acts.propose, programs, parent=st.none() | st.integers(0, 3)),
    st.sampled_from([acts.hint, acts.withdraw]).flatmap(lambda act: move(act, st.just("Even."))),
    move(respond, st.sampled_from(["", "1"])),
    move(acts.configure, seats=seats),
)
beginnings = st.fixed_dictionaries(
    dict.fromkeys(["curriculum", "rivals", "active"], st.booleans())
    | {"model": st.sampled_from(["one", "one", "builtin"])}
)


def check(state):
    now = state.discovery
    for candidate in now.candidates:
        run = [each for each in now.examples if each.key in candidate.outcomes]
        assert candidate.passed == {
            each.key
            for each in run
            if same_literal(each.output, candidate.outcomes[each.key].value)
        }
    if state.ending and state.ending.status == "solved":
        assert now.leader.passed == set(state.examples)
        assert now.leader.number not in now.memorisers


def imported(bundle):
    return read_bundle(io.BytesIO(bundle), MemoryStore(), Limits())


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(
    beginning=beginnings,
    script=st.lists(st.tuples(moves, st.booleans()), min_size=10, max_size=30),
    cut=st.floats(0, 1),
)
def test_any_acts_and_restarts_replay_to_the_live_state(home, beginning, script, cut):
    store = SqliteStore(home / "any.db")
    live = acting = opened(EXAMPLES, store=store, **beginning)
    states = {}
    for (act, arguments, named), restart in script:
        acting = Session(store, live.id) if restart else acting
        with contextlib.suppress(InputError):
            act(acting, *arguments, **named)
        assert live.catch_up() == acting.catch_up()
        check(states.setdefault(len(live.log), live.state))
    events = [entry.event for entry in SqliteStore(store.path).read(live.id)]
    assert {length: fold(events[:length]) for length in states} == states

    for session in (acts.fork(live, max(1, round(cut * len(events)))), live):
        acts.resume(session)
        check(state := settle(session, SQUARE))
        assert state.ending or state.discovery.awaiting
        waiting = {name: getattr(state, name) for name in ("hold", "granted", "dormant")}
        assert replace(imported(write_bundle(session)).state, **waiting) == state


NOT_A_PICTURE = Blob.of(b"<script>")
EXAMPLE = {"args": ["1"], "output": "1"}


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("started", {"brief": {"prompt": "", "toolchain": "svg"}}),
        ("started", {"seats": {"A": {"model": "human"}, "B": {"model": "human"}}}),
        ("began", {"kind": "resumed", "approach": ..., "black_box": ..., "for_session": ...}),
        ("examples_changed", {"added": [EXAMPLE | {"output": "open('x')"}]}),
        ("examples_changed", {"added": [EXAMPLE, EXAMPLE | {"args": ["1", "2"]}]}),
        ("examples_changed", {"added": [EXAMPLE | {"picture": NOT_A_PICTURE.model_dump()}]}),
        ("planned", {"mutations": [{"call": 1, "island": 0, "parent": 7}]}),
        ("proposed", {"parent": 1}),
        ("evaluated", {"candidate": 0}),
        ("advanced", {"stage": 4}),
        ("searched", {"seconds": float("nan")}),
        ("questioned", {"questions": [{"args": ["exit()"]}]}),
    ],
)
def test_a_damaged_bundle_gets_one_clear_message(kind, changes):
    settle(session := opened(EXAMPLES[:2], rivals=True), SQUARE)
    log = json.loads(zipfile.ZipFile(io.BytesIO(write_bundle(session))).read("session.json"))
    entry = next(each for each in log["events"] if each["event"]["kind"] == kind)
    changed = entry["event"] | changes
    entry["event"] = {name: value for name, value in changed.items() if value is not ...}
    with zipfile.ZipFile(damaged := io.BytesIO(), "w") as bundle:
        bundle.writestr("session.json", json.dumps(log))
        bundle.writestr(f"blobs/{NOT_A_PICTURE.digest}", b"<script>")
    with pytest.raises(InputError, match=r"^The bundle is damaged[^\n]*$"):
        imported(damaged.getvalue())
