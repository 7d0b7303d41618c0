"""The fold of takes and critiques. A take folds as the session would, had it gone that way."""

from dataclasses import replace
from typing import assert_never

from paircoder import events as e
from paircoder.events import takes as t
from paircoder.log import adjustment_fold, pairing_fold
from paircoder.log.state import Critique, Request, State, Take, Takes


def apply(state: State, event: t.TakeEvent) -> State:
    match event:
        case t.Offered():
            return _offered(state, event)
        case t.WroteTake():
            wrote = e.Wrote(seat=event.seat, program=event.program)
            made = pairing_fold.wrote(state.in_take(event.take), wrote)
            return replace(_with_take(state, made), granted=state.granted and bool(state.calling))
        case t.VerifiedTake():
            verified = e.Verified(evidence=event.evidence)
            return _with_take(state, pairing_fold.verified(state.in_take(event.take), verified))
        case t.Picked():
            return _picked(state, event.take)
        case t.Unpicked():
            return _unpicked(state)
        case t.AskedForCritique():
            return _asked_for_critique(state, event)
        case t.Critiqued():
            return _critiqued(state)
        case _:
            assert_never(event)


def rejected(state: State, event: e.Rejected) -> State:
    number = event.call if state.open_takes else 0
    within = state.in_take(number)
    within = replace(within, rejections=(*within.rejections, event.reason))
    return _with_take(state, within) if number else within


def passed_over(state: State, takes: Takes) -> State:
    """With nobody there to pick, the takes were a question that got no answer."""
    choices = "\n".join(f"- {each.direction}" for each in takes.all)
    question = f"Which one of these takes should be drawn?\n{choices}"
    requests = (*state.requests, *takes.asked_by)
    return state.revised(
        takes=None, requests=requests, task_changed=takes.task_changed, passed_over=question
    )


def _offered(state: State, event: t.Offered) -> State:
    """What asked for them goes with them, and stands again only if one is picked."""
    new, answered = _new_and_answered(state)
    words = tuple(each for each in new if each.text != t.ONLY_TAKES)
    takes = Takes(tuple(map(Take, event.directions)), words, state.task_changed, state.version)
    return state.revised(takes=takes, requests=answered, task_changed=False, granted=False)


def _new_and_answered(state: State) -> tuple[tuple[Request, ...], tuple[Request, ...]]:
    new = tuple(each for each in state.requests if each.answered_in is None)
    return new, tuple(each for each in state.requests if each not in new)


def _with_take(state: State, within: State) -> State:
    takes = state.offered
    each = list(takes.all)
    tries = within.rounds[len(state.rounds) :]
    each[within.take - 1] = replace(
        each[within.take - 1], tries=tries, rejections=within.rejections
    )
    takes = replace(takes, all=tuple(each))
    return replace(state, takes=takes, brief=within.brief, usage=within.usage)


def _picked(state: State, number: int) -> State:
    takes, within = state.offered, state.in_take(number)
    made = replace(within.rounds[-1], number=len(state.rounds) + 1, approved=True, take=number)
    forked = takes.forked | (takes.drawn - {number})
    return adjustment_fold.with_waivers(pairing_fold.with_round(state, made)).revised(
        takes=replace(takes, forked=forked, picked_in=made.number),
        requests=within.requests,
        last_override=made.number,
        chosen=made.number,
        hold="idle",
        dormant=False,
    )


def _unpicked(state: State) -> State:
    number, version = len(state.rounds), state.version + 1
    return state.revised(
        takes=replace(state.offered, picked_in=None, version=version),
        rounds=state.rounds[:-1],
        requests=tuple(each for each in state.requests if each.answered_in != number),
        last_override=min(state.last_override, number - 1),
        version=version,
        redo=(),
        chosen=None,
        ending=None,
        hold=None,
    )


def _asked_for_critique(state: State, event: t.AskedForCritique) -> State:
    new, answered = _new_and_answered(state)
    words = " ".join(each.text for each in new) if event.passed_on else event.words
    # Otherwise a review would follow, and changes that nobody asked for.
    hold = state.hold or ("idle" if event.passed_on else None)
    state = state.revised(requests=answered if event.passed_on else state.requests, hold=hold)
    critique = Critique(state.round(event.round).number, words, state.ending)
    return replace(state, critique=critique, ending=None, granted=True, dormant=False)


def _critiqued(state: State) -> State:
    ending = state.critique.ending if state.critique else None
    return state.revised(ending=ending, granted=False)
