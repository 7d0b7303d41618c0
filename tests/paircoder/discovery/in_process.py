"""Plays a discovery with the built-in search in this process, which is much quicker."""

from paircoder import Approach, MemoryStore, Settings
from paircoder.api import read_clues
from paircoder.discovery import rules, running
from paircoder.discovery.filling import fill, lines_of
from paircoder.discovery.opening import open_discovery
from paircoder.inputs.examples import Columns
from paircoder.records.seats import SeatSpec
from paircoder.synthesis.examples import value_of
from toolchains.python.calls import CallResult


class InProcess(running.Evaluator):
    def call(self, program, inputs, function="f", *, twice=False):
        exec(program, names := {})
        return [_result(names[function], args) for args in inputs]

    def trusted(self, work, seconds):
        return work()


def _result(function, args):
    try:
        return CallResult(value=repr(function(*map(value_of, args))))
    except Exception as error:
        return CallResult(error=repr(error))


def opened(examples=(), apply=None, *, output=None, inputs=(), **approach):
    settings, seat = Settings(), SeatSpec(model="builtin")
    reading = read_clues(examples, apply, settings.limits, Columns(output, inputs))
    return open_discovery(reading, seat, Approach(**approach), settings, MemoryStore())


def settled(session):
    while steps := rules.next_steps(state := session.catch_up()):
        evaluator = InProcess(state.discovery, session.store, state.settings.limits)
        match step := steps[0]:
            case rules.Evaluate():
                events = evaluator.evaluate(step.candidate)
            case rules.Search():
                events = evaluator.search()
            case rules.Probe():
                events = evaluator.probe()
            case rules.Fill():
                events = fill(evaluator)
            case _:
                events = [step]
        session.update(lambda _, events=events: events)
    return state.discovery, lines_of(state.discovery, session.store)
