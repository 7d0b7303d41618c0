"""Learned metrics in a session. `tests/paircoder/learned` tests the real models."""

import threading

import pytest

import paircoder
from paircoder import Settings, Task, acts, embeddings, events
from paircoder.embeddings.record import Similarity
from paircoder.inputs.files import File
from tests.endpoint import ACCEPT, MODEL, program, revise
from ui.cli.transcript import transcript

DISC = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="3"/></svg>'
)
BAR = DISC.replace('circle cx="4" cy="4" r="3"', 'rect width="8" height="2"')


@pytest.fixture
def held(monkeypatch):
    """Until it is set, no measurement ends. Each is lower than the one before."""
    release, values = threading.Event(), iter([0.9, 0.5, 0.1])

    def similarities(target, render, cancel):
        while not (release.wait(0.01) or cancel.is_set()):
            pass
        return (Similarity(metric="CLIP", model="held", value=next(values)),)

    monkeypatch.setattr(embeddings, "similarities", similarities)
    return release


def paired(endpoint, **settings):
    replies = [program("<svg", "svg"), revise("Broken."), program(BAR, "svg"), revise("Round.")]
    endpoint.script(*replies, program(DISC, "svg"), ACCEPT)
    task = Task(target=File("disc.svg", DISC.encode()), toolchain="svg")
    return paircoder.pair(task, model=MODEL, api_base=endpoint.url, settings=Settings(**settings))


def test_they_neither_delay_a_round_nor_choose_the_best(endpoint, held):
    run = paired(endpoint, learned_metrics=True)
    for event in run:
        if isinstance(event, events.Ended):
            held.set()
    kinds = [entry.event.kind for entry in run.session.log]
    assert kinds[-3:] == ["ended", "measured", "measured"]
    failed, worse, better = run.state.rounds
    assert failed.similarities is None
    assert worse.similarities[0].value > better.similarities[0].value
    assert run.state.best is better
    assert (
        list(transcript(entry.event for entry in run.session.log))[-1] == "Round 3: CLIP is 0.500."
    )


def test_stopping_does_not_wait_for_them(endpoint, held):
    run = paired(endpoint, learned_metrics=True)
    for event in run:
        if isinstance(event, events.Verified) and event.evidence.ok:
            acts.stop(run.session)
    assert not any(each.similarities for each in run.state.rounds)


def test_they_are_not_measured_unasked(endpoint, held):
    held.set()
    assert not any(each.similarities for each in paired(endpoint).finish().rounds)


def test_a_round_that_is_being_adjusted_is_not_measured(endpoint, held):
    held.set()
    run = paired(endpoint, learned_metrics=True)
    acts.adjust(run.session, run.finish().result.program.replace("<svg", "<svg id='a'"), "An id")
    *_, accepted, adjusted = run.finish().rounds
    assert accepted.similarities and adjusted.evidence.ok and adjusted.similarities is None
