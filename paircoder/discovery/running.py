"""All of a discovery that runs in the sandbox: candidates, the black box and the search."""

import json
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from paircoder.events import Event
from paircoder.events import discovery as d
from paircoder.log.discovery_state import MOST_RIVALS, Discovery
from paircoder.records.blobs import Blobs
from paircoder.records.sheets import rows_of
from paircoder.synthesis.examples import (
    Example,
    Inputs,
    key_of,
    literal,
    picture_files,
    same_literal,
    value_of,
)
from paircoder.synthesis.likeness import varied
from paircoder.synthesis.naming import named_after
from paircoder.synthesis.probes import boundaries, probes
from paircoder.synthesis.spelling import Spelling
from toolchains import Limits, Options, Result, SetupError
from toolchains.python import calls
from toolchains.python.calls import SECONDS_PER_CALL, CallResult, call_each
from toolchains.sandbox import Worker

_SECONDS_PER_PICTURE = 10
_SECONDS_FOR_RIVALS = 2
_MOST_ROWS = 300

_searcher = Worker("paircoder.synthesis.explaining")


def prepare() -> None:
    """Starts the workers while the session is being opened."""
    calls.prepare()
    _searcher.prepare()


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
        now, rows = self.now, varied(self.unfilled(), _MOST_ROWS)
        checked = [each.args for each in now.training if each.key in now.injected | now.declined]
        work = partial(_search, now.training, rows, checked, seconds, not now.black_box)
        result = self.trusted(work, seconds)
        if result.errors and not self.now.by_model:
            raise SetupError(f"The built-in search failed. {result.errors[0].message}")
        found, out_of_time = json.loads(result.artifacts.get("json", "[[], false]"))
        named = [named_after(now.input_columns, each) for each in found]
        known = [each.program for each in now.candidates]
        new = [each for each in named if each not in known]
        searched = d.Searched(
            seconds=time.monotonic() - started,
            ranking=tuple([*known, *new].index(each) + 1 for each in named),
            out_of_time=out_of_time,
        )
        return [searched, *(d.Proposed(program=each, origin="search") for each in new)]

    def trusted(self, work: Callable[[], Result], seconds: float) -> Result:
        """`seconds` is processor time, which takes longer on a busy machine."""
        options = self._options.lasting(self.limits.seconds + 4 * seconds)
        return _searcher.run_trusted(work, {}, options)

    def unfilled(self) -> list[Inputs]:
        """The inputs of the rows that have no result."""
        rows, known = rows_of(self.now.sheet, self.blobs), set(self.now.order)
        inputs = (*(row.args for row in rows if row.args and not row.result), *self.now.tried)
        return [each for each in dict.fromkeys(inputs) if key_of(each) not in known]

    def probe(self) -> list[Event]:
        """Asks about the simplest input on which the likeliest rival disagrees with the leader."""
        now = self.now
        assert now.leader
        known = {*(each.key for each in now.examples), *now.declined}
        made_up = probes(now.training, now.approach.seed) + boundaries(now.training)
        inputs = [each for each in made_up if key_of(each) not in known]
        # The search lists its likeliest first. Otherwise the newest are.
        places = {number: place for place, number in enumerate(now.ranking)}
        rivals = sorted(now.rivals, key=lambda e: (places.get(e.number, len(places)), -e.number))
        field = [now.leader, *rivals[:MOST_RIVALS]]
        questions = []
        for args, *outcomes in zip(
            inputs, *(self.call(each.program, inputs) for each in field), strict=True
        ):
            answers: dict[int, str] = {}
            for candidate, value in zip(field, map(_plain, outcomes), strict=True):
                if value and not any(same_literal(value, other) for other in answers.values()):
                    answers[candidate.number] = value
            if len(answers) > 1 and now.leader.number in answers:
                questions.append(d.Question(args=args, answers=answers))
        numbers = [each.number for each in field]
        questions.sort(key=lambda each: numbers.index([*each.answers][1]))
        return [d.Questioned(questions=tuple(questions[:1]), about="rivals")]

    @property
    def _options(self) -> Options:
        return Options(limits=self.limits, cancel=self.cancel)


def _plain(outcome: CallResult) -> str | None:
    """Its value, if that could be an example's output."""
    try:
        return literal(value_of(outcome.value or ""))
    except ValueError:
        return None


def _search(
    examples: Sequence[Example],
    rows: Sequence[Inputs],
    checked: Sequence[Inputs],
    seconds: float,
    slips: bool,
) -> Result:
    from paircoder.synthesis.explaining import Clues, explain

    def values(args: Inputs) -> tuple[object, ...]:
        return tuple(map(value_of, args))

    cases = [(values(each.args), value_of(each.output)) for each in examples]
    places, sure = Spelling(examples).fixed_places, {repr(values(each)) for each in checked}
    found = explain(cases, seconds, Clues(list(map(values, rows)), places, slips, sure))
    return Result(artifacts={"json": json.dumps(found).encode()})
