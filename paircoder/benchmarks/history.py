"""A session's log as the programs that it tried, whichever engine played it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from paircoder import events as e
from paircoder.events import discovery as d
from paircoder.log.fold import apply, fold
from paircoder.log.state import State
from paircoder.log.store import Entry
from paircoder.records.evidence import Evidence
from paircoder.records.usage import Usage


@dataclass
class Tried:
    program: str
    ran: bool
    error: str
    tried_at: int
    """The position in the log of its evidence."""
    judged_at: int
    """The position of its review, if it had one."""
    leading: str
    """The program that would have been the result, had the session ended here."""
    usage: Usage


def tries_in(log: Sequence[Entry]) -> list[Tried]:
    state, tries = fold([log[0].event]), dict[int, Tried]()
    for position, entry in enumerate(log, 1):
        state = apply(state, entry.event)
        match entry.event:
            case e.Verified(evidence=evidence):
                number, program = len(state.rounds), state.rounds[-1].program
                ran, error = _ran(evidence), evidence.errors[0].message if evidence.errors else ""
            case d.Evaluated(candidate=number, outcomes=outcomes) if state.discovery:
                program = state.discovery.candidate(number).program
                errors = [each.error for each in outcomes.values() if each.error]
                ran, error = len(errors) < len(outcomes), next(iter(errors), "")
            case e.Reviewed() if tries:
                tries[max(tries)].judged_at = position
                continue
            case _:
                continue
        gist = re.sub(r"line \d+", "", error.partition("\n")[0])
        tries[number] = Tried(program, ran, gist, position, position, result_of(state), state.usage)
    return list(tries.values())


def result_of(state: State) -> str:
    """A session's final program, or an empty one if it never had any."""
    result = state.discovery.leader if state.discovery else state.result or state.latest
    return result.program if result else ""


def first_draft(log: Sequence[Entry]) -> tuple[e.Event, ...]:
    """The calls by which a model wrote round 1, and that program."""
    events = [entry.event for entry in log]
    asks = (at for at, each in enumerate(events) if getattr(each, "duty", "") == "write")
    writes = (at for at, each in enumerate(events) if isinstance(each, e.Wrote))
    start, end = next(asks, None), next(writes, None)
    if start is None or end is None or not isinstance(events[end - 1], e.Replied):
        return ()
    kinds = (e.Asked, e.Blinded, e.Replied, e.Rejected, e.Inquired, e.WentOn, e.Wrote)
    return tuple(each for each in events[start : end + 1] if isinstance(each, kinds))


def _ran(evidence: Evidence) -> bool:
    """A wrong answer counts as having run. A crash in the program, in every test, does not."""
    if evidence.ok or not evidence.tests:
        return evidence.ok
    return evidence.tests.passed > 0 or any(each.line is None for each in evidence.errors)
