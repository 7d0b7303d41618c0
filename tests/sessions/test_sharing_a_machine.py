"""Many sessions in one runner."""

import gc
import tempfile
import weakref

import psutil
import pytest

from paircoder import File, Limits, Settings, Task, acts
from paircoder.pairing.opening import open_session
from paircoder.records.seats import choose_seats
from paircoder.runtime.queues import FairQueue
from sessions.runner import Runner
from tests.paircoder.queueing import FOR_EVER, Job, until
from tests.paircoder.samples import HELLO

LOOP = "while True:\n    pass\n"


@pytest.fixture
def runner(home):
    return Runner(home)


def begin(runner, program):
    """Built-in seats check the program, and accept it if it runs."""
    task = Task(code=File("program.py", program.encode()), toolchain="python")
    settings = Settings(limits=Limits(seconds=FOR_EVER))
    session, _ = open_session(task, choose_seats("builtin"), settings, runner.store)
    return session, runner.play(session)


def processes():
    return set(psutil.Process().children(recursive=True))


def collected(reference):
    gc.collect()
    return reference() is None


def test_a_round_waits_for_its_turn_and_one_that_is_stopped_leaves_the_queue(runner):
    runner.queues["round"] = FairQueue(1, FOR_EVER)
    other = Job(runner.queues["round"], "other")
    first, stopping = begin(runner, HELLO)
    until(lambda: runner.queued(first.id) == {"round": 0})
    second, playing = begin(runner, HELLO)
    until(lambda: runner.queued(second.id) == {"round": 1})

    acts.stop(first)
    stopping.result(120)
    assert (runner.queued(first.id), runner.queued(second.id)) == ({}, {"round": 0})
    other.leave()
    playing.result(120)
    assert (first.state.latest.evidence, second.state.ending.status) == (None, "accepted")


def test_endless_loops_stall_nobody_and_leave_nothing_behind(runner, tmp_path, monkeypatch):
    begin(runner, HELLO)[1].result(120)  # which starts the worker
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    runner.queues["round"], before = FairQueue(1, patience=0.05), processes()

    looping = [begin(runner, LOOP) for _ in range(2)]
    session, playing = begin(runner, HELLO)
    playing.result(120)
    assert session.state.ending.status == "accepted"
    assert [each.state.latest.evidence for each, _ in looping] == [None, None]

    while looping:
        session, playing = looping.pop()
        acts.stop(session)
        playing.result(120)
    until(lambda: processes() <= before)
    until(lambda: not any(str(temporary) in each.path for each in psutil.Process().open_files()))
    assert not any(temporary.iterdir())
    kept, session = weakref.ref(session), None
    until(lambda: collected(kept))
