"""Deleting, searching, links, and waking a session."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from paircoder import InputError, acts, engine, pair
from paircoder.records.blobs import blobs_in
from paircoder.verify.verifier import Verifier
from sessions import summaries
from sessions.runner import Runner
from sessions.summaries import Query
from tests.endpoint import ACCEPT, MODEL, Reply, program
from tests.paircoder.pairing.logs import BRIEF, SEATS
from tests.paircoder.paper import ADA, PEOPLE, opened, settle
from tests.paircoder.samples import DRAW, FLAG, GREET, HELLO, SQUARE, svg


@pytest.fixture
def runner(home):
    return Runner(home)


def rows(runner):
    tables = ("sessions", "events", "blobs", "blob_uses", "summaries", "links")
    return sum(runner.store.db.table(name).count for name in tables)


def test_deleting_keeps_what_a_fork_needs_and_frees_the_rest(runner):
    run = pair(DRAW, model="builtin", store=runner.store)
    run.finish()
    fork = acts.fork(run.session, round=1)
    acts.drive(run.session, svg(SQUARE))
    run.finish()
    runner.links.create(run.session, "watch")
    runner.delete(run.session.id)
    needed = blobs_in(tuple(entry.event for entry in runner.open(fork.id).log))
    kept = {row["digest"] for row in runner.store.db.table("blobs").rows}
    assert kept == {blob.digest for blob in needed}
    for act in (acts.fork, lambda session: acts.label(session, "Gone")):
        with pytest.raises(InputError, match="has been deleted"):
            act(run.session)
    runner.delete(fork.id)
    assert rows(runner) == 0


def test_deleting_hangs_up_on_a_model(runner, endpoint):
    endpoint.script(held := Reply(program(HELLO), hold_at=5))
    session = pair(GREET, model=MODEL, api_base=endpoint.url, store=runner.store).session
    playing = runner.play(session)
    assert held.held.wait(60)
    runner.store.delete(session.id)  # as when the engine had no time to see the stop before it
    playing.result(60)
    assert held.hung_up.wait(60)
    assert (rows(runner), runner.running(session.id)) == (0, False)


def test_deleting_during_a_verification_leaves_no_pictures(runner, monkeypatch):
    session = pair(DRAW, model="human", store=runner.store).session
    acts.drive(session, FLAG)
    verify = Verifier.verify

    def verify_and_delete(*arguments):
        evidence = verify(*arguments)
        runner.delete(session.id)
        return evidence

    monkeypatch.setattr(Verifier, "verify", verify_and_delete)
    runner.play(session).result(60)
    assert rows(runner) == 0


def test_search_and_filters(runner):
    chart = opened(runner.store)
    settle(chart, accept=True)
    fork = acts.fork(chart)
    acts.say(fork, "A smaller legend, 50% at most")
    logo = opened(runner.store, PEOPLE, BRIEF.model_copy(update={"toolchain": "svg"}))
    acts.label(logo, "Straße", ["week-1"])
    acts.note(logo, 1, "Ask about viewBox")

    def found(**query):
        return [each.session for each in runner.newest(query=Query(**query))]

    assert found(text="CHART draw") == [logo.id, fork.id, chart.id]
    assert found(text="legend") == found(text="%") == found(text=fork.id) == [fork.id]
    assert found(text="STRASSE week-1 viewbox") == found(toolchain="svg") == [logo.id]
    assert found(model="two") == found(family=chart.id) == [fork.id, chart.id]
    assert found(model="two", status="accepted") == [chart.id]
    assert found(model="tw") == found(text="legend viewbox") == found(text="' or \udcff") == []
    assert summaries.choices(runner.store) == {
        "toolchain": ["matplotlib", "svg"],
        "model": ["Ada", "Ben", "one", "two"],
        "status": ["accepted", "paused"],
    }


def test_a_session_that_is_new_or_at_rest_is_listed_with_no_fold(runner, monkeypatch):
    settle(ended := opened(runner.store))
    acts.fork(ended)
    monkeypatch.setattr(summaries, "Session", None)
    assert [each.status for each in runner.newest()] == ["paused", "exhausted"]


@pytest.mark.parametrize(
    ("seats", "after_a_swap"),
    [
        (PEOPLE, [{"review"}, {"drive"}]),
        (SEATS, [{"drive"}, {"review"}]),
        (SEATS | {"A": ADA}, [{"review"}, {"review"}]),
    ],
)
def test_a_link_to_a_persons_seat_rotates_with_them(runner, seats, after_a_swap):
    session = opened(runner.store, seats)
    links = [runner.links.create(session, role) for role in ("watch", "drive", "review")]

    def roles():
        return [link.roles(session.state) - {"watch"} for link in links]

    assert roles() == [set(), {"drive"}, {"review"}]
    acts.swap(session)
    assert roles() == [set(), *after_a_swap]


def test_a_link_is_revoked_only_through_its_own_session(runner):
    session = opened(runner.store)
    link = runner.links.create(session, "watch")
    runner.links.revoke("another", link.token)
    assert [runner.links.find(link.token)] == runner.links.of(session.id) == [link]
    runner.links.revoke(session.id, link.token)
    assert runner.links.find(link.token) is runner.links.find("") is None


def until_it_ends(runner, session):
    """Waits on the runner, with the test's own time limit."""
    while not session.catch_up().ending or runner.running(session.id):
        threading.Event().wait(0.02)
    return session.state


def test_many_wakes_at_once_play_it_once(runner, endpoint, home):
    endpoint.script(program(HELLO), ACCEPT)
    session = pair(GREET, model=MODEL, api_base=endpoint.url, store=runner.store).session
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda each: each.wake(session.id), [runner, Runner(home)] * 3))
    assert until_it_ends(runner, session).ending.status == "accepted"
    assert len(endpoint.requests) == 2


def test_an_act_just_as_playing_ends_is_not_missed(runner, monkeypatch):
    session = pair(DRAW, model="human", partner="builtin", store=runner.store).session

    def act():
        acts.drive(runner.open(session.id), FLAG)
        runner.wake(session.id)

    async def play_and_linger(played, crew):
        await engine.play(played, crew)
        if not played.state.rounds:
            await asyncio.to_thread(act)

    monkeypatch.setattr("sessions.runner.play", play_and_linger)
    runner.play(session)
    assert until_it_ends(runner, session).ending.status == "accepted"
