"""The fold of a person's finishing touches: adjustments, undoing, and dismissed findings."""

from dataclasses import replace

from paircoder import events as e
from paircoder.figures.finding import Finding
from paircoder.log.state import Round, State, Undo
from paircoder.records.pins import distinct, kept_by
from paircoder.records.revision import SIDE_EFFECT
from toolchains.boxes import area, shared


def adjusted(state: State, event: e.Adjusted) -> State:
    """Changes that follow one another share a round."""
    follows = bool(state.undo) and event.round == len(state.rounds)
    earlier = state.rounds[:-1] if follows else state.rounds
    number = len(earlier) + 1
    edition = state.version + 1
    made = Round(number, event.program, state.driver, by_hand=True, edition=edition, approved=True)
    pins = distinct([*kept_by(event.program, state.pins), *event.pins])
    brief = state.brief.in_style(event.style) if event.restyles else state.brief
    return replace(
        _held(state),
        brief=brief.model_copy(update={"more_fonts": brief.more_fonts + event.fonts}),
        rounds=(*earlier, made),
        pins=pins,
        chosen=None,
        last_override=number,
        undo=(*state.undo, Undo(event, replace(state, undo=()), pins)),
        redo=state.redo[:-1] if state.redo and state.redo[-1].program == event.program else (),
    )


def undone(state: State) -> State:
    """Pins that were set or released since the change stay as they are."""
    last = state.undo[-1]
    then = last.before
    dropped = (pin for pin in then.pins if pin not in last.pins)
    kept = kept_by(then.rounds[-1].program, state.pins)
    look = {"style": then.brief.style, "more_fonts": then.brief.more_fonts}
    added = set(last.pins) - set(then.pins)
    return with_waivers(
        replace(
            _held(state),
            brief=state.brief.model_copy(update=look),
            rounds=then.rounds,
            pins=(*(pin for pin in kept if pin not in added), *dropped),
            chosen=then.chosen if state.ending else None,
            last_override=then.last_override,
            undo=state.undo[:-1],
            redo=(*state.redo, last.change),
        )
    )


def waived(state: State, event: e.Waived) -> State:
    others = tuple(each for each in state.waived if not same_fault(each, event.finding))
    return with_waivers(replace(state, waived=others if event.back else (*others, event.finding)))


def with_waivers(state: State) -> State:
    """In every round, a finding that was dismissed is marked, and leaves the score."""

    def is_waived(finding: Finding) -> bool:
        return any(same_fault(finding, each) for each in state.waived)

    rounds = (
        replace(each, evidence=each.evidence.dismissing(is_waived)) if each.evidence else each
        for each in state.rounds
    )
    return replace(state, rounds=tuple(rounds))


def _held(state: State) -> State:
    return state.revised(
        hold=None if state.ending else state.hold or "editing",
        granted=False,
        dormant=False,
        version=state.version + 1,
    )


def same_fault(one: Finding, other: Finding) -> bool:
    """From round to round its words and its box may change a little."""
    if one.kind != other.kind or (one.axis and other.axis and one.axis != other.axis):
        return False
    if one.kind == SIDE_EFFECT and one.issue != other.issue:
        return False
    if one.element and other.element:
        return one.element == other.element
    both = shared(one.box, other.box)
    return both is not None and 2 * area(both) > max(area(one.box), area(other.box))
