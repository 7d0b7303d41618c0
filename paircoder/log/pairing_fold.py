"""The fold of a pairing session's rounds: programs, evidence and reviews."""

import re
from dataclasses import replace
from typing import Any

from paircoder import events as e
from paircoder.log import adjustment_fold
from paircoder.log.state import Request, Round, State
from paircoder.records.pins import distinct, kept_by
from paircoder.records.seats import SeatId, other
from paircoder.records.usage import Usage

_NOTICEABLE_GAIN = 0.01


def wrote(state: State, event: e.Wrote) -> State:
    seat, number = state.seats[event.seat], len(state.rounds) + 1
    how = event.model_dump(include={"by_hand", "fitted", "rebuilt"})
    traced = seat.builtin and not (event.discovered or any(how.values()))
    opened = Round(number, event.program, event.seat, traced, **how)
    is_override = event.by_hand and not seat.human
    opened = replace(opened, approved=is_override, data_asked=event.data_asked)
    state = replace(with_round(state, opened), usage=state.usage + Usage(seconds=event.seconds))
    if event.discovered:
        return state.revised()
    if not event.by_hand:
        return _answered(state)
    state = _by_a_person(state)
    state = replace(state, pins=distinct([*state.pins, *event.pins]))
    return _answered(state) if seat.human else replace(state, last_override=number)


def restored(state: State, number: int) -> State:
    """What was asked for after that round has to be done again."""
    copy = replace(state.rounds[number - 1], number=len(state.rounds) + 1, changes=())
    if state.as_of(number) is not state:  # it has to be run on the new files
        copy = Round(copy.number, copy.program, copy.author, by_hand=copy.by_hand)
    requests = tuple(
        replace(each, answered_in=None) if (each.answered_in or 0) > number else each
        for each in state.requests
    )
    return _by_a_person(
        approved(with_round(state, copy)), last_override=copy.number, requests=requests
    )


def retested(state: State) -> State:
    """The examples have changed, so the last program is tested again, as a round of its own."""
    latest = state.rounds[-1]
    again = Round(latest.number + 1, latest.program, latest.author, by_hand=latest.by_hand)
    return with_round(state, again).revised(inputs_since=again.number, dormant=False)


def approved(state: State, number: int | None = None) -> State:
    """A person approves this round, or the last."""
    number = number or len(state.rounds)
    rounds = (
        replace(each, approved=True) if each.number == number else each for each in state.rounds
    )
    return replace(state, rounds=tuple(rounds))


def chose(state: State, number: int) -> State:
    state = approved(state, number)
    pins = kept_by(state.rounds[number - 1].program, state.pins)
    return replace(_answered(state), chosen=number, pins=pins, undo=(), redo=(), question=None)


def fitted(state: State, event: e.Fitted) -> State:
    state = replace(_amend(state, fitted=True), usage=state.usage + Usage(seconds=event.seconds))
    if event.program == state.rounds[-1].program:
        return state
    state = replace(state, redo=(), version=state.version + 1)
    return _amend(
        state, program=event.program, evidence=None, similarities=None, edition=state.version
    )


def verified(state: State, event: e.Verified) -> State:
    state = _amend(state, evidence=event.evidence)
    if project := state.brief.project:
        update = {"project": project.having_read(event.evidence.read)}
        state = replace(state, brief=state.brief.model_copy(update=update))
    state = adjustment_fold.with_waivers(state) if state.waived else state
    if state.ending and state.undo and event.evidence.ok:
        state = replace(state, chosen=len(state.rounds))
    *earlier, latest = state.rounds[-2:]
    progress = earlier and (
        latest.closeness > earlier[0].closeness + _NOTICEABLE_GAIN
        or _first_error(latest) != _first_error(earlier[0])
    )
    usage = state.usage + Usage(seconds=event.evidence.seconds)
    return replace(state, usage=usage, hints=() if progress else state.hints)


def measured(state: State, event: e.Measured) -> State:
    rounds = list(state.rounds)
    rounds[event.round - 1] = replace(rounds[event.round - 1], similarities=event.similarities)
    return replace(state, rounds=tuple(rounds))


def reviewed(state: State, event: e.Reviewed) -> State:
    review, earlier = event.review, state.rounds[-1].review
    revises = review.verdict == "revise"
    # A review that is only amended is not a second one.
    objected = earlier is not None and earlier.verdict == "revise"
    coached = revises and state.settings.coach and not event.by_hand
    # Amending one begins the Driver's turn again, and that turn has been allowed already.
    granted = state.granted and earlier is not None
    state = replace(
        _amend(state, review=review, reviewer=event.seat, reviewed_by_hand=event.by_hand),
        rounds_since_switch=state.rounds_since_switch + (earlier is None),
        objections=state.objections + (not objected) if revises else 0,
        timer="switch" if state.timer == "rang" and earlier is None else state.timer,
        hints=(*state.hints, " ".join(review.points)) if coached else state.hints,
        version=state.version + 1,
        rejections=(),
        granted=granted,
        undo=(),
        redo=(),
    )
    if not event.by_hand:
        return _excused(state, review.intended)
    struck = set(earlier.points if earlier and revises else ()) - set(review.points)
    kept = (each for each in state.requests if each.text not in {*struck, *event.standing})
    state = replace(state, requests=(*kept, *map(Request, dict.fromkeys(event.standing))))
    return _by_a_person(state if revises else approved(_answered(state)))


def _excused(state: State, numbers: tuple[int, ...]) -> State:
    """They are dismissed as a person would dismiss them, who can also bring them back."""
    evidence = state.rounds[-1].evidence
    for number, finding in evidence.open_remarks.items() if evidence else ():
        if number in numbers:
            state = adjustment_fold.waived(state, e.Waived(finding=finding))
    return state


def unreviewed(state: State) -> State:
    """The review that is taken back no longer counts towards a switch."""
    return _amend(state, review=None, reviewer=None, reviewed_by_hand=False).revised(
        objections=max(0, state.objections - 1),
        rounds_since_switch=max(0, state.rounds_since_switch - 1),
    )


def reopened(state: State, seat: SeatId) -> State:
    """Removes the acceptance. Single mode has no review, so there it removes the program."""
    if state.settings.mode == "single":
        state = replace(state, rounds=state.rounds[:-1], undo=(), redo=())
        return state.revised(version=state.version + 1)
    driver = other(seat) if state.settings.mode == "pair" else state.driver
    return replace(unreviewed(state), driver=driver)


def _first_error(attempt: Round) -> str:
    """Without its numbers: on another line, or with another wrong value, it is the same error."""
    errors = attempt.evidence.errors if attempt.evidence else ()
    return re.sub(r"-?\d[\d.]*", "0", errors[0].message.partition("\n")[0]) if errors else ""


def with_round(state: State, opened: Round) -> State:
    rounds = (*state.rounds, opened)
    state = replace(state, rounds=rounds, chosen=None, undo=(), redo=(), version=state.version + 1)
    return replace(state, rejections=(), unfolded=(), granted=False)


def _by_a_person(state: State, **changes: Any) -> State:
    """They have finished editing, and their own program outranks their earlier pins."""
    hold = "paused" if state.hold == "paused" else None
    pins = kept_by(state.rounds[-1].program, state.pins)
    return state.revised(hold=hold, dormant=False, pins=pins, **changes)


def _answered(state: State) -> State:
    now = len(state.rounds)
    requests = tuple(replace(each, answered_in=each.answered_in or now) for each in state.requests)
    since = now if state.task_changed else state.last_override
    return replace(state, requests=requests, task_changed=False, last_override=since)


def _amend(state: State, **changes: Any) -> State:
    return replace(state, rounds=(*state.rounds[:-1], replace(state.rounds[-1], **changes)))
