"""Where a session stands. `fold.py` works it out from the events."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from paircoder import events as e
from paircoder.embeddings.record import Similarity
from paircoder.events.takes import Direction
from paircoder.figures.finding import Finding
from paircoder.inputs.task import Brief
from paircoder.log.discovery_state import Discovery
from paircoder.records.blobs import Blob
from paircoder.records.changes import FileChange
from paircoder.records.evidence import Evidence, two_places
from paircoder.records.pins import Pin, complaints
from paircoder.records.seats import SeatId, Seats, other
from paircoder.records.settings import Settings
from paircoder.records.usage import Usage
from paircoder.synthesis.examples import Example
from toolchains import InputError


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
    by_hand: bool = False
    reviewed_by_hand: bool = False
    similarities: tuple[Similarity, ...] | None = None
    fitted: bool = False
    rebuilt: bool = False
    edition: int = 0
    """Tells apart the programs that one round has held, as it was fitted or adjusted."""
    approved: bool = False
    """A person gave, edited, accepted or chose it, or asked for more once it was finished."""
    data_asked: str = ""
    changes: tuple[FileChange, ...] = ()
    """The files whose change made this round."""
    follows: int | None = None
    """With `changes`, the round that shows how it was before."""
    take: int = 0
    """The number of the take that it was, until a person picked it."""

    @property
    def accepted(self) -> bool:
        return self.review is not None and self.review.verdict == "accept"

    @property
    def is_a_persons(self) -> bool:
        """As opposed to a model's, or to that of a student who holds the Driver's seat."""
        return self.author is None or (self.by_hand and self.approved)

    @property
    def share_passed(self) -> float:
        tests = self.evidence.tests if self.evidence else None
        return tests.passed / max(1, tests.total) if tests else 0

    @property
    def closeness(self) -> float:
        """To the target, or else to passing the tests."""
        return (self.evidence and self.evidence.score) or self.share_passed


@dataclass(frozen=True)
class Request:
    text: str
    answered_in: int | None = None
    """The first round that was written with it in view."""
    pointer: e.Pointer | None = None
    question: str = ""
    """What the pair had asked, if this is the answer."""
    takes: int = 0
    """How many takes it asks for."""
    is_direction: bool = False
    """It is what sets a take apart, and not a person's words."""


@dataclass(frozen=True)
class Take:
    direction: Direction
    tries: tuple[Round, ...] = ()
    rejections: tuple[str, ...] = ()

    @property
    def evidence(self) -> Evidence | None:
        return self.tries[-1].evidence if self.tries else None


@dataclass(frozen=True)
class Takes:
    all: tuple[Take, ...]
    asked_by: tuple[Request, ...]
    task_changed: bool
    version: int
    """The session's. They go on from its last round, so any other change outdates them."""
    picked_in: int | None = None
    forked: frozenset[int] = frozenset()

    @property
    def drawn(self) -> frozenset[int]:
        found = enumerate((each.evidence for each in self.all), 1)
        return frozenset(at for at, each in found if each and each.ok and each.render)


@dataclass(frozen=True)
class Critique:
    """One that has been asked for, and not yet given."""

    round: int
    words: str
    ending: e.Ended | None
    """It holds again afterwards."""


@dataclass(frozen=True)
class Undo:
    change: e.Adjusted
    before: "State"
    pins: tuple[Pin, ...]
    """As the change left them."""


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
    timer: Literal["running", "rang", "switch"] = "running"
    rejections: tuple[str, ...] = ()
    """Why each reply to the present turn was rejected."""
    question: e.Inquired | None = None
    """The present turn waits for its answer."""
    passed_over: str = ""
    """A question that got no answer. No other is put until a person has said something."""
    unfolded: tuple[tuple[str, ...], ...] = ()
    """Each time that a seat has asked to see folds of the latest program, their keys."""
    takes: Takes | None = None
    """The last that were offered."""
    take: int = 0
    """Only in the state that `in_take` gives."""
    critique: Critique | None = None
    blind: frozenset[SeatId] = frozenset()
    usage: Usage = Usage()  # noqa: RUF009
    calling: frozenset[int] = frozenset()
    """The calls that have been made, and whose cost is not in `usage` yet."""
    ending: e.Ended | None = None
    failed_at: int | None = None
    """The `version` at which a step last failed."""

    hold: Literal["paused", "editing", "idle"] | None = None
    """`idle` lasts until a person asks for something."""
    granted: bool = False
    """The present turn may be taken, or finished, even while the session is paused."""
    dormant: bool = False
    """It was forked or imported. Nothing is run or decided until a person goes on with it."""
    revision: int = 0
    """Counts the acts that change what the present turn is about."""
    version: int = 0
    """Counts programs and reviews, so that an act can say which it had seen."""
    requests: tuple[Request, ...] = ()
    task_changed: bool = False
    """No program has been written since a person reworded the task."""
    task_since: int = 0
    """The first round that was written for the task as it is now worded, if it was reworded."""
    pins: tuple[Pin, ...] = ()
    last_override: int = 0
    """The last round that a person wrote or restored for the Driver, or the first of a new task."""
    chosen: int | None = None
    undo: tuple[Undo, ...] = ()
    """The adjustments since the last program or review of any other kind."""
    redo: tuple[e.Adjusted, ...] = ()
    """Those that were undone, until the program moves on."""
    waived: tuple[Finding, ...] = ()
    unconfirmed: frozenset[str] = frozenset()
    """Endpoints that came with an imported session."""

    earlier_briefs: tuple[tuple[int, Brief], ...] = ()
    """From before each change of files, with the last round that ran on them."""
    overwritten: tuple[Blob, ...] = ()
    """What the person's own file held before each write that can be undone."""
    saved_in: int = 0
    """The round that has the person's last save in their own editor."""

    hints: tuple[str, ...] = ()
    """What the student has been told since they last made progress."""
    planted: e.Planted | None = None

    examples: dict[str, Example] = field(default_factory=dict)
    """By input."""
    function: str = "f"
    """What they are examples of."""
    inputs_since: int = 0
    """The first round that ran on the examples and the files as they are now."""
    discovery: Discovery | None = None
    """In a discovery there are candidates in place of rounds, and seat A alone works."""

    name: str = ""
    tags: tuple[str, ...] = ()
    notes: dict[int, str] = field(default_factory=dict)
    ancestors: tuple[str, ...] = ()
    """The sessions that this one was forked from, the parent last."""

    @property
    def title(self) -> str:
        return self.name or self.brief.title

    @property
    def navigator(self) -> SeatId:
        return other(self.driver) if self.settings.mode == "pair" else self.driver

    @property
    def latest(self) -> Round | None:
        return self.rounds[-1] if self.rounds else None

    def round(self, number: int) -> Round:
        if not 1 <= number <= len(self.rounds):
            raise InputError(f"There is no round {number}.")
        return self.rounds[number - 1]

    def as_of(self, number: int) -> Self:
        """With the files that this round ran on."""
        then = next((brief for last, brief in self.earlier_briefs if number <= last), None)
        return replace(self, brief=then) if then else self

    def in_take(self, number: int) -> Self:
        """As if the session had gone the way of this take. With 0, as it is."""
        if not number:
            return self
        take, first = self.offered.all[number - 1], len(self.rounds) + 1
        asked = (*self.offered.asked_by, Request(str(take.direction), is_direction=True))
        asked = tuple(replace(each, answered_in=first if take.tries else None) for each in asked)
        standing = tuple(each for each in self.requests if not each.is_direction)
        state = replace(self, rounds=self.rounds + take.tries, requests=standing + asked)
        return replace(state, take=number, rejections=take.rejections, undo=())

    @property
    def offered(self) -> Takes:
        if not self.takes:
            raise InputError("No takes have been offered.")
        return self.takes

    @property
    def open_takes(self) -> Takes | None:
        """Those that wait for a person to pick one."""
        is_current = self.takes and self.takes.version == self.version
        return self.takes if is_current and not (self.unanswered or self.chosen) else None

    @property
    def can_unpick(self) -> bool:
        is_last = self.takes and self.takes.picked_in == len(self.rounds)
        return bool(is_last) and not (self.unanswered or self.rounds[-1].review)

    @property
    def takes_wanted(self) -> int:
        return max((each.takes for each in self.requests if not each.answered_in), default=0)

    @property
    def may_ask(self) -> bool:
        """Whether the pair may put a question, or takes, to a person."""
        return not (self.passed_over or self.take)

    @property
    def touched(self) -> bool:
        """The last round is a person's adjustment, pick or change of files, and has no review."""
        latest = self.latest
        return bool(self.undo or (latest and (latest.changes or latest.take) and not latest.review))

    def revised(self, **changes: Any) -> Self:
        """With a change to what the present turn is about, so that it is begun again."""
        begun = replace(self, revision=self.revision + 1, rejections=())
        return replace(begun, question=None, critique=None, **changes)

    @property
    def held(self) -> bool:
        return (self.hold is not None or self.settings.approval) and not self.granted

    @property
    def lacks_tests(self) -> bool:
        """The Navigator is to write them first, and has not yet."""
        return self.settings.test_first and self.navigator_tests is None

    @property
    def unanswered(self) -> bool:
        return self.task_changed or any(each.answered_in is None for each in self.requests)

    @property
    def is_as_given(self) -> bool:
        """There is a program, and nobody has worked on it in this session."""
        code = self.brief.code
        reruns = (
            each.changes or (each.is_a_persons and each.program == code) for each in self.rounds
        )
        return code is not None and all(reruns)

    @property
    def wishes_since(self) -> int:
        """The first round that reflects all that a person has asked for or changed, or 0."""
        return max([self.last_override, *(each.answered_in or 0 for each in self.requests)])

    @property
    def baseline(self) -> Round | None:
        """The last approved round before the latest, of those that drew something."""
        earlier = reversed(self.rounds[max(0, self.inputs_since - 1) : -1])
        drawn = (each for each in earlier if each.evidence and each.evidence.render)
        return next((each for each in drawn if each.approved), None)

    @property
    def best(self) -> Round | None:
        """Passing first, then a person's wishes, then closeness, then recency."""
        since = self.wishes_since

        def merit(each: Round) -> tuple[bool, bool, float, int]:
            # A request may lead away from the target, so closeness to that no longer counts.
            closeness = each.share_passed if self.requests else each.closeness
            return (
                bool(each.evidence and each.evidence.ok),
                each.number >= since,
                closeness,
                each.number,
            )

        ranked = sorted(self.rounds[max(0, self.inputs_since - 1) :], key=merit, reverse=True)
        sound = (each for each in ranked if each.evidence and not each.evidence.pasted)
        return next((each for each in sound if not complaints(self.pins, each.program)), None)

    @property
    def result(self) -> Round | None:
        """The program that a person chose, or that was accepted, or else the best."""
        if self.chosen:
            return self.rounds[self.chosen - 1]
        return self.latest if self.latest and self.latest.accepted else self.best

    @property
    def current(self) -> Round | None:
        """The round that a person goes on from."""
        return (self.result if self.ending and not self.undo else None) or self.latest

    @property
    def outscored_by(self) -> Round | None:
        """An earlier round that scores visibly above the one that the Navigator accepted."""
        result, best = self.result, self.best
        if not (result and best) or self.chosen or result.reviewed_by_hand:
            return None
        return None if two_places(best.closeness) == two_places(result.closeness) else best
