"""What each event changes in a discovery."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, assert_never

from paircoder import events as e
from paircoder.events import discovery as d
from paircoder.log.discovery_state import Candidate, Discovery
from paircoder.log.state import State
from paircoder.records.usage import Usage
from paircoder.synthesis.examples import Example, key_of, same_literal


def apply(state: State, now: Discovery, event: e.Event) -> State:
    """`state` already has the changes that this event makes in any session."""
    match event:
        case d.Began() | e.Reseated():
            if isinstance(event, d.Began):
                now = replace(now, output_column=event.output_column)
            now = replace(now, by_model=not state.seats["A"].builtin, plan=())
        case d.ExamplesChanged():
            now = _with_examples(now, state.examples, event)
        case e.Asked():
            now = replace(now, shown=now.shown | set(event.prompt.shows))
        case e.Rejected():
            now = _rejected(now, event.call)
        case e.Said():
            steered = (*now.steered_after, len(now.candidates))
            now = replace(now, hinted=True, plan=(), steered_after=steered)
        case e.Reopened():
            now = replace(now, hinted=True, steered_after=(*now.steered_after, len(now.candidates)))
        case e.Withdrew():
            now = replace(now, hinted=now.hinted and bool(state.requests))
        case _ if isinstance(event, d.DiscoveryEvent):
            now = _own_event(now, event)
    return replace(state, discovery=now, **_for_the_session(state, now, event))


def _for_the_session(state: State, now: Discovery, event: e.Event) -> dict[str, Any]:
    """What the end of a discovery's turn means for the session."""
    changes: dict[str, Any] = {}
    if isinstance(event, d.Proposed | d.Questioned):
        changes |= {"rejections": (), "version": state.version + 1}
    if isinstance(event, d.SheetLoaded | d.Tried):
        changes["version"] = state.version + 1
    if isinstance(event, d.Proposed | d.Planned | d.Questioned | d.Searched | e.Rejected):
        changes["granted"] = state.granted and bool(now.plan)
    if isinstance(event, d.Searched):
        changes["usage"] = state.usage + Usage(seconds=event.seconds)
    if isinstance(event, d.Proposed) and event.origin == "person":
        changes |= {"dormant": False, "hold": None if state.hold == "editing" else state.hold}
    return changes


def _with_examples(
    now: Discovery, examples: Mapping[str, Example], event: d.ExamplesChanged
) -> Discovery:
    added = {each.key for each in event.added}
    now = replace(
        now,
        examples=tuple(sorted(examples.values(), key=lambda each: each.size)),
        order=tuple(examples),
        injected=now.injected if event.by == "task" else now.injected | added,
        candidates=tuple(_judged(each, event.added, event.removed) for each in now.candidates),
        searched=False,
        probed=False,
        filled=False,
    )
    # A question about rivals was about the examples as they were.
    return _answered(now, added) if now.awaiting else replace(now, questions=())


def _sheet_event(now: Discovery, event: d.SheetEvent) -> Discovery:
    match event:
        case d.Extended():
            approach = now.approach.model_copy(update={"search_seconds": event.seconds})
            return replace(now, approach=approach, searched=False)
        case d.SheetLoaded():
            return replace(now, sheet=event.sheet, filling=None, filled=False, searched=False)
        case d.Tried():
            tried = tuple(dict.fromkeys((*now.tried, *(each.args for each in event.inputs))))
            return replace(now, tried=tried, filled=False, searched=False)
        case d.Filled():
            # A question that the search is waiting for comes before these.
            keeps = now.awaiting or not now.has_rows
            questions = now.questions if keeps else event.questions
            return replace(now, filling=event, filled=True, questions=questions)


def _own_event(now: Discovery, event: d.DiscoveryEvent) -> Discovery:
    if isinstance(event, d.SheetEvent):
        return _sheet_event(now, event)
    match event:
        case d.Planned(mutations=plan):
            calls = len(plan)
            now = replace(
                now, stage_calls=now.stage_calls + calls, calls_planned=now.calls_planned + calls
            )
            return replace(now, plan=plan, hinted=False)
        case d.Proposed():
            return _proposed(now, event)
        case d.Evaluated():
            old = now.candidate(event.candidate)
            run = [each for each in now.examples if each.key in event.outcomes]
            new = _judged(replace(old, outcomes=old.outcomes | event.outcomes), run)
            return replace(
                now, candidates=tuple(new if each is old else each for each in now.candidates)
            )
        case d.Advanced():
            began = len(now.candidates)
            return replace(now, stage=event.stage, stage_calls=0, stage_began_after=began, plan=())
        case d.Searched():
            return replace(now, searched=True, ranking=event.ranking, out_of_time=event.out_of_time)
        case d.Questioned(about="rivals", questions=questions):
            asks_the_box = bool(questions and now.black_box)
            now = replace(now, probed=True, rival_rounds=now.rival_rounds + asks_the_box)
            return replace(now, questions=questions, awaiting=asks_the_box)
        case d.Questioned(questions=questions):
            now = replace(now, batches=now.batches + 1, calm_batches=now.calm_batches + 1)
            return replace(
                now, questions=questions, awaiting=bool(questions), stage_calls=now.stage_calls + 1
            )
        case d.Dismissed():
            now = replace(now, declined=now.declined | set(event.keys), refusal=event.reason)
            # An example that was called a slip, and that its owner stands by.
            now = replace(now, searched=now.searched and set(event.keys).isdisjoint(now.order))
            return _answered(now, set(event.keys))
        case _:
            assert_never(event)


def _without_call(now: Discovery, call: int) -> Discovery:
    return replace(now, plan=tuple(each for each in now.plan if each.call != call))


def _rejected(now: Discovery, call: int) -> Discovery:
    """A call for inputs is not planned, so it has not been counted yet."""
    return _without_call(now, call) if call else replace(now, stage_calls=now.stage_calls + 1)


def _proposed(now: Discovery, event: d.Proposed) -> Discovery:
    number = len(now.candidates) + 1
    parent = now.candidate(event.parent).number if event.parent else None
    island = next((each.island for each in now.plan if each.call == event.call), None)
    in_view = {"model": (), "search": now.training, "person": now.examples}[event.origin]
    known = {each.key for each in in_view}
    new = Candidate(
        number, event.program, event.origin, parent, island, event.remark, now.shown | known
    )
    return replace(
        _without_call(now, event.call),
        candidates=(*now.candidates, new),
        # What a person wrote may rest on any example, and is passed on to the model.
        shown=new.seen if event.origin == "person" else now.shown,
        steered_after=now.steered_after + (number - 1,) * (event.origin == "person"),
        calm_batches=now.calm_batches if event.origin == "search" and now.by_model else 0,
        probed=False,
    )


def _judged(
    candidate: Candidate, examples: Iterable[Example], removed: Iterable[str] = ()
) -> Candidate:
    """Judges only these examples again. There may be thousands of others."""
    passed = set(candidate.passed.difference(removed))
    for each in examples:
        got = candidate.outcomes.get(each.key)
        right = got and got.value and same_literal(each.output, got.value)
        (passed.add if right else passed.discard)(each.key)
    return replace(candidate, passed=frozenset(passed))


def _answered(now: Discovery, keys: set[str]) -> Discovery:
    left = tuple(each for each in now.questions if key_of(each.args) not in keys)
    return replace(now, questions=left, awaiting=now.awaiting and bool(left))
