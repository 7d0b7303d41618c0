"""Taking turns at the cores."""

import asyncio

import pytest

from paircoder.runtime.background import PollInterval
from paircoder.runtime.queues import FairQueue
from tests.paircoder.queueing import FOR_EVER, Job, until


def test_a_session_with_many_jobs_takes_turns_with_the_others():
    queue, order = FairQueue(1, FOR_EVER), []

    async def job(session):
        async with queue.turn(session):
            order.append(session)
            await asyncio.sleep(0)

    async def jobs():
        await asyncio.gather(*map(job, "xaaabbc"))

    asyncio.run(jobs())
    assert "".join(order) == "xabcaba"


def test_each_knows_how_many_are_ahead_and_moves_up_when_one_leaves():
    queue = FairQueue(2, FOR_EVER)
    a, b, c, _, d, e = jobs = [Job(queue, session) for session in "abccde"]
    assert [queue.ahead_of(session) for session in "abcde"] == [None, None, 0, 1, 2]
    d.leave()
    until(lambda: queue.ahead_of("e") == 1)
    a.leave()
    until(c.began.is_set)
    assert [queue.ahead_of(session) for session in "cde"] == [1, None, 0]
    assert b.began.is_set() and not (d.began.is_set() or e.began.is_set())
    for job in jobs:
        job.leave()


def test_jobs_that_never_end_give_up_their_places():
    queue = FairQueue(1, patience=0.01)
    jobs = [Job(queue, session) for session in "abcd"]
    until(lambda: all(job.began.is_set() for job in jobs))
    for job in jobs:
        job.leave()


def test_a_job_that_fails_hands_its_place_to_one_on_another_loop():
    queue, waiting = FairQueue(1, FOR_EVER), []

    async def fail():
        async with queue.turn("a"):
            waiting.append(Job(queue, "b"))
            assert queue.ahead_of("b") == 0
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        asyncio.run(fail())
    until(waiting[0].began.is_set)
    waiting[0].leave()


def test_the_more_there_are_who_poll_the_less_often_each_does():
    cadence = PollInterval(shortest=0.25, most_a_second=4)
    with cadence.joined(), cadence.joined():
        assert cadence.seconds == 0.5
    assert cadence.seconds == 0.25
