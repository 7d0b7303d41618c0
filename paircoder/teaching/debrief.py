"""What each seat did in a session, from its log alone."""

import itertools
import time
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields
from datetime import UTC, datetime

from paircoder import events as e
from paircoder.log.fold import apply, fold
from paircoder.log.session import Session
from paircoder.log.state import Round, State
from paircoder.log.store import Entry
from paircoder.records.seats import SeatId
from paircoder.tables.writing import spreadsheet
from paircoder.teaching.spotting import caught

# After this long with nothing done, the people are taken to have left.
_AWAY_SECONDS = 30 * 60


@dataclass
class SeatRow:
    seat: SeatId
    who: str
    seconds_driving: float = 0
    seconds_navigating: float = 0
    programs: int = 0
    reviews: int = 0
    faults_caught: int = 0
    faults_missed: int = 0
    hints_used: int = 0
    hints_asked_for: int = 0


def debrief(log: Sequence[Entry], until: float | None = None, after: int = 1) -> list[SeatRow]:
    """A row for each occupant of each seat. Time counts unless the session is paused or over.

    With `until`, so does the time from its last event to then. The first `after` events do not.
    """
    tallies: dict[tuple[SeatId, str], SeatRow] = {}
    state, faulted = fold([entry.event for entry in log[:after]]), set[int]()

    def tally(seat: SeatId, by_hand: bool = False) -> SeatRow:
        occupant = state.seats[seat]
        who = "a person, overriding" if by_hand and not occupant.human else occupant.label
        return tallies.setdefault((seat, who), SeatRow(seat, who))

    entries = [*log[after - 1 :], *([Entry(until, e.TimeUp())] if until else [])]
    for before, entry in itertools.pairwise(entries):
        event = entry.event
        counts = not (
            state.ending or state.hold == "paused" or isinstance(event, e.Forked | e.Imported)
        )
        seconds = min(max(0, entry.at - before.at), _AWAY_SECONDS) * counts
        tally(state.driver).seconds_driving += seconds
        tally(state.navigator).seconds_navigating += seconds
        if isinstance(event, e.Wrote):
            tally(event.seat, event.by_hand).programs += 1
        elif isinstance(event, e.Hinted):
            tally(state.navigator).hints_used += 1
            tally(state.navigator).hints_asked_for += state.rounds[-1].review is None
        elif isinstance(event, e.AskedForHint):
            tally(state.driver).hints_asked_for += 1
        elif isinstance(event, e.Reviewed):
            latest = state.rounds[-1]
            reviewer, revises = tally(event.seat, event.by_hand), event.review.verdict == "revise"
            _count_review(reviewer, event.review, state, again=latest.number in faulted)
            faulted |= {latest.number} if revises else set()
            if revises and state.settings.coach and not event.by_hand:
                tally(state.driver).hints_used += 1
            if revises and latest.accepted and latest.reviewer and not _has_fault(latest):
                tally(latest.reviewer, latest.reviewed_by_hand).faults_missed += 1
        state = apply(state, event)
    for seat in (state.driver, state.navigator):
        tally(seat)
    return sorted(tallies.values(), key=lambda each: each.seat)


def _count_review(reviewer: SeatRow, review: e.Review, state: State, again: bool) -> None:
    """A fault is caught once, however often its review is amended or made more specific."""
    reviewed = state.rounds[-1]
    reviewer.reviews += 1
    if state.planted:
        found = caught(review, state.planted)
        last_try = review.verdict == "accept" or len(state.hints) >= len(state.planted.hints)
        reviewer.faults_caught += found
        reviewer.faults_missed += last_try and not found
    elif review.verdict == "accept" or review.overruled:
        reviewer.faults_missed += _has_fault(reviewed)
    elif not again:
        reviewer.faults_caught += _has_fault(reviewed) or reviewed.accepted


def _has_fault(reviewed: Round) -> bool:
    evidence = reviewed.evidence
    return evidence is not None and (not evidence.ok or bool(evidence.open_remarks))


def as_csv(sessions: Iterable[Session]) -> bytes:
    """What a fork or a copy shares with another of them is counted once, in the original."""
    counts = [each.name for each in fields(SeatRow)]
    rows: list[list[object]] = [["session", "title", "started", "outcome", "result", *counts]]
    sessions = sorted(sessions, key=_generation)
    for index, session in enumerate(sessions):
        counted = max([1, *(_in_common(session, each) for each in sessions[:index])])
        state = session.state
        started = datetime.fromtimestamp(session.log[0].at, UTC).isoformat(timespec="seconds")
        about = [session.id, state.title, started, state.ending.status if state.ending else "open"]
        about.append(
            state.result.evidence.summary if state.result and state.result.evidence else ""
        )
        for tally in debrief(session.log, time.time(), after=counted):
            cells = (round(each) if isinstance(each, float) else each for each in astuple(tally))
            rows.append([*about, *cells])
    return spreadsheet(rows)


def _generation(session: Session) -> int:
    return sum(isinstance(entry.event, e.Forked | e.Imported) for entry in session.log)


def _in_common(one: Session, other: Session) -> int:
    """How many events both begin with."""
    same = (mine == theirs for mine, theirs in zip(one.log, other.log, strict=False))
    return sum(itertools.takewhile(bool, same))
