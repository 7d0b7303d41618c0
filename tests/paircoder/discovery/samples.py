"""Examples and programs for a discovery's tests, and two ways to play one."""

import toolchains
from paircoder import Approach, Example, MemoryStore, Settings, discover
from paircoder import events as e
from paircoder.discovery import rules
from paircoder.discovery.opening import open_discovery
from paircoder.discovery.running import Evaluator
from paircoder.discovery.turns import Mutate, Query
from paircoder.events import discovery as d
from paircoder.inputs.examples import ParsedExamples
from paircoder.records.seats import SeatSpec
from paircoder.synthesis.examples import value_of
from tests.endpoint import MODEL, program
from tests.paircoder.pairing.logs import CALL
from toolchains.python.calls import CallResult

PYTHON = toolchains.get("python")


def returning(expression):
    return f"def f(n):\n    return {expression}\n"


def saying(expression):
    return program(returning(expression))


def examples_of(function, inputs):
    return [Example.of([each], function(each)) for each in inputs]


SQUARE, DOUBLE, WRONG = returning("n * n"), returning("n + n"), returning("None")
# The search stops by itself once it has an answer, however busy the machine is.
PATIENT = {"search_seconds": 120}
SQUARES = examples_of(lambda n: n * n, range(11, 21))
FACTORS = {30: [2, 3, 5], 1: [], 2: [2], 12: [2, 2, 3], 3: [3], 4: [2, 2], 6: [2, 3], 8: [2, 2, 2]}
PRIMES = examples_of(FACTORS.get, FACTORS)
FACTORISE = """def f(n):
    factors, p = [], 2
    while n > 1:
        while n % p == 0:
            factors.append(p)
            n //= p
        p += 1
    return factors
"""


def run_at(endpoint, examples=SQUARES, *, settings=None, store=None, **options):
    """With the real engine and sandbox. `options` are those of `Approach`, or of `discover`."""
    approach = {name: options.pop(name) for name in options.keys() & Approach.model_fields}
    return discover(
        examples,
        model=MODEL,
        api_base=endpoint.url,
        approach=Approach(**{"rivals": False, **approach}),
        settings=settings,
        store=store,
        **options,
    )


def logged(session, kind):
    return [entry.event for entry in session.log if isinstance(entry.event, kind)]


def prompts(session, duty="mutate"):
    return [each.prompt.parts[-1] for each in logged(session, e.Asked) if each.duty == duty]


def outcome(state):
    return state.ending.status, state.usage.calls, state.discovery.leader.program


class PaperEvaluator(Evaluator):
    """Runs the tests' own programs in this process. Its search only ever finds `DOUBLE`."""

    def call(self, program, inputs, function="f", *, twice=False):
        exec(program, names := {})
        return [CallResult(value=repr(names[function](*map(value_of, args)))) for args in inputs]

    def search(self):
        known = DOUBLE in (each.program for each in self.now.candidates)
        return [d.Searched(seconds=0), *[d.Proposed(program=DOUBLE, origin="search")] * (not known)]


def opened(examples=SQUARES, *, store=None, settings=None, model="one", **approach):
    """A discovery to be played on paper."""
    return open_discovery(
        ParsedExamples(examples),
        SeatSpec(model=model),
        Approach(**{"rivals": False, **approach}),
        settings or Settings(),
        store or MemoryStore(),
    )


def take(session, reply=WRONG, which=-1):
    """One of the steps that are due, which is returned. `reply` is a program, or else prose."""
    state = session.catch_up()
    if not (steps := rules.next_steps(state)):
        return None
    step = steps[which % len(steps)]
    evaluator = PaperEvaluator(state.discovery, session.store, state.settings.limits)
    match step:
        case Query() if not state.discovery.by_model:
            events = [step.asking([(str(100 + step.batch),)], state)]
        case Mutate() | Query():
            text = program(reply) if reply.startswith("def") else reply
            text = f"f({100 + step.batch})" if step.duty == "query" and text != reply else text
            prompt = step.prompt(state, PYTHON, session.store)
            asked = e.Asked(seat="A", duty=step.duty, prompt=prompt, call=step.call)
            replied = e.Replied(seat="A", text=text, usage=CALL, call=step.call)
            events = [asked, replied, step.read(replied, state, PYTHON)]
        case rules.Evaluate():
            events = evaluator.evaluate(step.candidate)
        case rules.Search() | rules.Probe() | rules.Consult():
            events = getattr(evaluator, type(step).__name__.lower())()
        case _:
            events = [step]
    session.update(lambda _: events)
    return step


def settle(session, *replies):
    """Until it ends or waits. The model gives these replies in turn, and then the last for ever."""
    replies = list(replies or [WRONG])
    for _ in range(1000):
        if not (step := take(session, replies[0])):
            return session.state
        if isinstance(step, Mutate | Query) and len(replies) > 1:
            replies.pop(0)
    raise AssertionError("It never comes to rest.")


def until_calls(session, count, reply=WRONG):
    while session.state.usage.calls < count:
        assert take(session, reply)
