"""All of a discovery that runs in the sandbox: candidates, the black box and the search."""

import json
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from paircoder.events import Event
from paircoder.events import discovery as d
from paircoder.log.discovery_state import Discovery
from paircoder.records.blobs import Blobs
from paircoder.synthesis.examples import (
    Example,
    Inputs,
    key_of,
    literal,
    picture_files,
    same_literal,
    value_of,
)
from paircoder.synthesis.naming import named_after
from paircoder.synthesis.probes import probes
from toolchains import Limits, Options, Result, SetupError
from toolchains.python.calls import SECONDS_PER_CALL, CallResult, call_each
from toolchains.sandbox import Worker

_SECONDS_PER_PICTURE = 10
_SECONDS_FOR_RIVALS = 2
_MOST_RIVALS = 4

_searcher = Worker("paircoder.synthesis.search")


@dataclass(frozen=True)
class Evaluator:
    now: Discovery
    blobs: Blobs
    limits: Limits
    cancel: threading.Event = field(default_factory=threading.Event)

    def call(
        self, program: str, inputs: Sequence[Inputs], function: str = "f", *, twice: bool = False
    ) -> list[CallResult]:
        files = picture_files(self.now.examples, self.blobs)
        seconds = _SECONDS_PER_PICTURE if files else SECONDS_PER_CALL
        return call_each(program, function, inputs, files, self._options, seconds, twice=twice)

    def evaluate(self, number: int) -> list[Event]:
        candidate = self.now.candidate(number)
        inputs = [each.args for each in self.now.examples if each.key not in candidate.outcomes]
        got = self.call(candidate.program, inputs, twice=True)
        outcomes = dict(zip(map(key_of, inputs), got, strict=True))
        return [d.Evaluated(candidate=number, outcomes=outcomes)]

    def consult(self) -> list[Event]:
        box, inputs = self.now.black_box, [each.args for each in self.now.questions]
        assert box
        outcomes = self.call(
            self.blobs.get(box.source).decode(errors="replace"), inputs, box.function
        )
        answered = {
            args: output
            for args, each in zip(inputs, outcomes, strict=True)
            if (output := _plain(each))
        }
        added = tuple(Example(args=args, output=output) for args, output in answered.items())
        refused = tuple(key_of(args) for args in inputs if args not in answered)
        reason = next((each.error for each in outcomes if each.error), "")
        events: list[Event] = [d.Dismissed(keys=refused, reason=reason)] if refused else []
        return [*events, d.ExamplesChanged(added=added, by="black box")] if added else events

    def search(self) -> list[Event]:
        seconds, started = self.now.approach.search_seconds, time.monotonic()
        seconds = min(seconds, _SECONDS_FOR_RIVALS) if self.now.by_model else seconds
        work = partial(_search, self.now.training, seconds)
        result = _searcher.run_trusted(
            work, {}, self._options.lasting(self.limits.seconds + seconds)
        )
        if result.errors and not self.now.by_model:
            raise SetupError(f"The built-in search failed. {result.errors[0].message}")
        known = {each.program for each in self.now.candidates}
        found = json.loads(result.artifacts.get("json", "[]"))
        named = [named_after(self.now.input_columns, each) for each in found]
        proposed = [
            d.Proposed(program=each, origin="search") for each in named if each not in known
        ]
        return [d.Searched(seconds=time.monotonic() - started), *proposed]

    def probe(self) -> list[Event]:
        """Asks about the simplest input on which the leader and a rival give different answers."""
        now = self.now
        assert now.leader
        known = {*(each.key for each in now.examples), *now.declined}
        inputs = [
            each for each in probes(now.training, now.approach.seed) if key_of(each) not in known
        ]
        field = [now.leader, *now.rivals[-_MOST_RIVALS:]]
        for args, *outcomes in zip(
            inputs, *(self.call(each.program, inputs) for each in field), strict=True
        ):
            answers: dict[int, str] = {}
            for candidate, value in zip(field, map(_plain, outcomes), strict=True):
                if value and not any(same_literal(value, other) for other in answers.values()):
                    answers[candidate.number] = value
            if len(answers) > 1 and now.leader.number in answers:
                question = d.Question(args=args, answers=answers)
                return [d.Questioned(questions=(question,), about="rivals")]
        return [d.Questioned(questions=(), about="rivals")]

    @property
    def _options(self) -> Options:
        return Options(limits=self.limits, cancel=self.cancel)


def _plain(outcome: CallResult) -> str | None:
    """Its value, if that could be an example's output."""
    try:
        return literal(value_of(outcome.value or ""))
    except ValueError:
        return None


def _search(examples: Sequence[Example], seconds: float) -> Result:
    from paircoder.synthesis.search import search

    pairs = [(tuple(map(value_of, each.args)), value_of(each.output)) for each in examples]
    return Result(artifacts={"json": json.dumps(search(pairs, seconds)).encode()})
