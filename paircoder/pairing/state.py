"""Where a pairing session stands: a pure fold over its events."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, assert_never

from paircoder import events as e
from paircoder.evidence.record import Evidence
from paircoder.seats.spec import SeatId, Seats, other
from paircoder.settings import Settings
from paircoder.task import Brief
from paircoder.usage import Usage


@dataclass(frozen=True)
class Round:
    """One program, its evidence and its review."""

    number: int
    program: str
    author: SeatId | None
    """None for the program that the user started from."""
    traced: bool = False
    evidence: Evidence | None = None
    review: e.Review | None = None
    reviewer: SeatId | None = None

    @property
    def accepted(self) -> bool:
        return self.review is not None and self.review.verdict == "accept"

    @property
    def merit(self) -> tuple[bool, float, int]:
        """Passing first, then score, then recency."""
        assert self.evidence
        tests = self.evidence.tests
        share_passed = tests.passed / max(1, tests.total) if tests else 0
        return self.evidence.ok, self.evidence.score or share_passed, self.number


@dataclass(frozen=True)
class State:
    brief: Brief
    settings: Settings
    seats: Seats
    driver: SeatId = "A"
    rounds: tuple[Round, ...] = ()
    navigator_tests: str | None = None
    rounds_since_switch: int = 0
    objections: int = 0
    """Requests to revise in a row, since the last switch."""
    rejections: tuple[str, ...] = ()
    """Why each reply so far to the present turn was of no use."""
    blind: frozenset[SeatId] = frozenset()
    usage: Usage = Usage()  # noqa: RUF009
    ending: e.Ended | None = None

    @property
    def navigator(self) -> SeatId:
        return other(self.driver) if self.settings.mode == "pair" else self.driver

    @property
    def latest(self) -> Round | None:
        return self.rounds[-1] if self.rounds else None

    @property
    def best(self) -> Round | None:
        eligible = [each for each in self.rounds if each.evidence and not each.evidence.pasted]
        return max(eligible, key=lambda each: each.merit, default=None)

    @property
    def result(self) -> Round | None:
        """The program that was accepted, or else the best."""
        return self.latest if self.latest and self.latest.accepted else self.best

    @property
    def outscored_by(self) -> Round | None:
        """An earlier round that scores above the accepted one."""
        return self.best if self.best is not self.result else None


def fold(events: Iterable[e.Event]) -> State:
    started, *later = events
    assert isinstance(started, e.Started)
    code = started.brief.code
    rounds = () if code is None else (Round(1, code, author=None),)
    first = State(started.brief, started.settings, started.seats, rounds=rounds)
    return functools.reduce(apply, later, first)


def apply(state: State, event: e.Event) -> State:  # noqa: C901
    match event:
        case e.Started() | e.Asked() | e.Delayed():
            return state
        case e.Blinded():
            return replace(state, blind=state.blind | {event.seat})
        case e.Replied():
            return replace(state, usage=state.usage + event.usage)
        case e.Rejected():
            return replace(state, rejections=(*state.rejections, event.reason))
        case e.WroteTests():
            return replace(state, navigator_tests=event.tests, rejections=())
        case e.Wrote():
            traced = state.seats[event.seat].builtin
            opened = Round(len(state.rounds) + 1, event.program, event.seat, traced)
            usage = state.usage + Usage(seconds=event.seconds)
            return replace(state, rounds=(*state.rounds, opened), usage=usage, rejections=())
        case e.Verified():
            usage = state.usage + Usage(seconds=event.evidence.seconds)
            return replace(_amend(state, evidence=event.evidence), usage=usage)
        case e.Reviewed():
            return replace(
                _amend(state, review=event.review, reviewer=event.seat),
                rounds_since_switch=state.rounds_since_switch + 1,
                objections=state.objections + 1 if event.review.verdict == "revise" else 0,
                rejections=(),
            )
        case e.Switched():
            return replace(state, driver=event.driver, rounds_since_switch=0, objections=0)
        case e.Reseated():
            unchanged = {seat for seat in state.blind if state.seats[seat] == event.seats[seat]}
            return replace(state, seats=event.seats, blind=frozenset(unchanged))
        case e.Ended():
            return replace(state, ending=event)
        case e.Resumed():
            return replace(state, ending=None, rejections=())
        case _:
            assert_never(event)


def _amend(state: State, **changes: Any) -> State:
    return replace(state, rounds=(*state.rounds[:-1], replace(state.rounds[-1], **changes)))
