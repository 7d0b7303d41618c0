"""Leases, playing in the background, and summaries."""

import subprocess
import sys
import threading

import pytest

from paircoder import Settings, Token, acts, pair
from paircoder.pairing.opening import open_session
from paircoder.records.seats import choose_seats
from sessions import summaries
from sessions.runner import Runner
from tests.endpoint import ACCEPT, MODEL, Reply, program
from tests.paircoder.pairing.logs import log_of, passing
from tests.paircoder.samples import GREET, HELLO

HOLDER = """
import pathlib, sys
from sessions.leases import Leases

lease = Leases(pathlib.Path(sys.argv[1])).take("one")
print(flush=True)
input()
"""
QUITTER = """
import pathlib, sys
from sessions.runner import Runner
from tests.toolchains.test_workers import sleepers, wait_until

runner = Runner(pathlib.Path(sys.argv[1]))
runner.play(runner.open(sys.argv[2]))
wait_until(sleepers)
runner.close()
"""


@pytest.fixture
def runner(home):
    return Runner(home)


@pytest.fixture
def session(runner, endpoint):
    seats = choose_seats(MODEL, api_base=endpoint.url)
    return open_session(GREET, seats, Settings(), runner.store)[0]


def test_a_dead_processes_lease_is_free_at_once(runner, home):
    command = [sys.executable, "-c", HOLDER, home / "leases"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        assert (runner.running("one"), runner.running("another")) == (True, False)
        assert runner.leases.take("one", patience=0) is None
        holder.kill()
    assert runner.leases.take("one", patience=0)


def test_one_runner_plays_while_another_looks_on(runner, session, endpoint, home):
    endpoint.script(held := Reply(program(HELLO), reasoning="Hm.", hold_at=11), ACCEPT)
    arrived = threading.Event()
    session.listeners.append(lambda news: news == Token("A", "Here it is.") and arrived.set())
    playing = runner.play(session)
    assert arrived.wait(60)

    onlooker = Runner(home)
    assert onlooker.play(onlooker.open(session.id)) is None
    assert onlooker.newest()[0].status == "running"
    draft = runner.playing(session.id).drafts.get(0)
    assert (draft.position, draft.reasoning, draft.text) == (2, "Hm.", "Here it is.")

    held.release.set()
    playing.result(60)
    assert (runner.playing(session.id).drafts.get(0), onlooker.running(session.id)) == (None, False)
    assert onlooker.newest()[0].status == "accepted"


def test_a_stop_through_another_connection_hangs_up(runner, session, endpoint, home):
    endpoint.script(held := Reply(program(HELLO), hold_at=5))
    playing = runner.play(session)
    assert held.held.wait(60)
    acts.stop(Runner(home).open(session.id))
    playing.result(60)
    assert held.hung_up.wait(60)
    assert session.state.ending.status == "stopped"


def test_after_a_crash_at_any_point_no_finished_call_is_repeated(runner, session, endpoint):
    replies = [program(HELLO), ACCEPT]
    endpoint.script(*replies)
    runner.play(session).result(60)
    log = [entry.event for entry in session.log]
    for length in range(1, len(log)):
        if log[length - 1].kind == "replied":
            continue  # a reply and its meaning are one append
        runner.store.append(f"cut{length}", 0, log[:length])
        cut = runner.open(f"cut{length}")
        assert runner.summary(cut).status == "paused"
        endpoint.script(*replies[cut.state.usage.calls :])
        runner.play(cut).result(60)
        assert (cut.state.ending.status, cut.state.usage.calls) == ("accepted", 2)


def test_summaries_are_newest_first_and_follow_their_logs(runner):
    log = log_of([passing(0.9), passing(0.5)], rounds=2)
    runner.store.append("old", 0, log[:1])
    runner.store.append("new", 0, log[:1])
    assert [(each.session, each.rounds, each.program) for each in runner.newest()] == [
        ("new", 0, None),
        ("old", 0, None),
    ]
    runner.store.append("old", 1, log[1:])
    old = runner.newest()[1]
    assert (old.status, old.rounds, old.calls, old.score) == ("exhausted", 2, 4, 0.9)
    assert (old.title, old.models, old.program) == ("Draw a chart.", "one + two", "program_1()\n")
    assert [each.session for each in runner.newest(limit=1)] == ["new"]


def test_a_session_that_goes_on_while_it_is_listed_is_in_the_list(runner, monkeypatch):
    log, refresh = log_of([passing(0.9)]), summaries.refresh

    def refresh_and_go_on(store, session):
        refresh(store, session)
        store.append(session, 1, log[1:])

    runner.store.append("busy", 0, log[:1])
    monkeypatch.setattr(summaries, "refresh", refresh_and_go_on)
    assert [each.session for each in runner.newest()] == ["busy"]


def test_a_summary_that_is_up_to_date_needs_no_fold(runner, monkeypatch):
    runner.store.append("one", 0, log_of([passing(0.9)], accept_at=1))
    folded = runner.newest()
    monkeypatch.setattr(summaries, "Session", None)
    assert runner.newest() == folded
    assert runner.newest()[0].ok is True


def test_quitting_in_mid_render_leaves_the_session_paused(runner, home):
    session = pair(GREET, model="human", store=runner.store).session
    acts.drive(session, "import os; os.execv('/bin/sleep', ['sleep', '600'])\n")
    ended = subprocess.run([sys.executable, "-c", QUITTER, home, session.id], capture_output=True)
    assert (ended.returncode, ended.stderr) == (0, b"")
    assert runner.summary(runner.open(session.id)).status == "paused"
    assert session.catch_up().rounds[-1].evidence is None
