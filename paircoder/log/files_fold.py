"""The fold of what happens to a person's own files: replaced, saved, and written back."""

from dataclasses import replace

from paircoder import events as e
from paircoder.log.pairing_fold import with_round
from paircoder.log.state import Round, State
from paircoder.records.pins import kept_by


def changed(state: State, event: e.FilesChanged) -> State:
    """Its round is run at once. No agent takes it up unasked, unless it only lacked a file."""
    old, count = state.brief, len(state.rounds)
    files = {"inputs": event.inputs, "project": event.project, "origin": event.origin}
    data = {"data": next(iter(event.data), None), "more_data": event.data[1:]}
    state = replace(state, brief=old.model_copy(update=files | data))
    if event.origin != old.origin:
        state = replace(state, overwritten=(), saved_in=count + (event.program is not None))
    if event.program is None:
        return state.revised() if event.changes else state
    if any(not each.is_script for each in event.changes):
        state = replace(state, earlier_briefs=(*state.earlier_briefs, (count, old)))
        state = replace(state, inputs_since=count + 1)
    made = Round(count + 1, event.program, state.driver, by_hand=True, changes=event.changes)
    is_asked = state.unanswered or all(each.is_new for each in event.changes)
    return with_round(state, replace(made, follows=event.follows, approved=True)).revised(
        ending=None,
        hold=state.hold or (None if is_asked and not state.ending else "idle"),
        pins=kept_by(event.program, state.pins),
        last_override=made.number,
        dormant=False,
    )


def run_changed(state: State, event: e.RunChanged) -> State:
    """Its round takes the place of one that could not be run. No agent takes it up unasked."""
    old = state.brief
    now = {"figure": event.figure, "python": event.python, "abilities": event.abilities}
    state = replace(state, brief=old.model_copy(update=now))
    if event.program is None:
        return state
    ran = state.rounds if state.rounds[-1].evidence else state.rounds[:-1]
    earlier = (*state.earlier_briefs, (len(ran), old))
    state = replace(state, rounds=ran, earlier_briefs=earlier, inputs_since=len(ran) + 1)
    author = state.driver if ran else None
    made = Round(len(ran) + 1, event.program, author, by_hand=bool(ran), edition=state.version + 1)
    hold = state.hold or (None if state.unanswered else "idle")
    state = with_round(state, replace(made, approved=True))
    return state.revised(ending=None, hold=hold, dormant=False)


def written(state: State, event: e.WroteBack) -> State:
    if not (origin := state.brief.origin):
        return state
    earlier = state.overwritten
    update = {"origin": origin.model_copy(update={"content": event.content})}
    return replace(
        state,
        brief=state.brief.model_copy(update=update),
        overwritten=(*earlier, origin.content) if event.round else earlier[:-1],
    )
