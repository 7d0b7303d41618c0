"""A person's finishing touches. None of them calls an agent."""

from collections.abc import Sequence

from paircoder import events as e
from paircoder.acts.common import (
    Conflict,
    making_room,
    only_in_pairing,
    typed,
    typed_program,
    verified_round,
)
from paircoder.events.takes import Unpicked
from paircoder.log.session import Session
from paircoder.log.state import Round, State
from paircoder.records.pins import pins_for, pins_on
from toolchains import InputError


def adjust(
    session: Session,
    program: str,
    what: str,
    *,
    number: int | None = None,
    pin: bool = True,
    version_seen: int | None = None,
    control: str = "",
) -> None:
    """A small change to round `number`, or the last. It is run but not reviewed, and can be undone.

    A session that has ended stays so, with this as its result. In any other, the agents wait.
    """
    program, what = typed_program(program, session.state), typed(what)

    def decide(state: State) -> list[e.Event]:
        base = _round(state, number)
        if version_seen not in (None, state.version):
            raise Conflict("The program has changed in the meantime. Try it again.")
        if program.rstrip("\n") == base.program.rstrip("\n"):
            return []
        pins = pins_for(base.program, program) if pin else ()
        aside = f" (in round {base.number}, leaving later edits aside)" * (base is not state.latest)
        made = e.Adjusted(
            round=base.number, program=program, what=what + aside, control=control, pins=pins
        )
        return with_room(state, made)

    session.update(decide)


def undo(session: Session) -> None:
    """Take back the last adjustment, or else the pick of a take."""
    session.update(lambda state: [e.Undid()] if state.undo else [Unpicked()] * state.can_unpick)


def redo(session: Session) -> None:
    """Make the adjustment that was undone last again."""
    session.update(lambda state: with_room(state, state.redo[-1]) if state.redo else [])


def with_room(state: State, change: e.Adjusted) -> list[e.Event]:
    """An adjustment does not use up one of the agents' rounds."""
    opens = not (state.ending or (state.undo and state.round(change.round) is state.latest))
    return [*(making_room(state, state.settings.rounds + 1) if opens else ()), change]


def pin(
    session: Session, lines: Sequence[int], *, number: int | None = None, what: str = ""
) -> None:
    """Pin these lines of round `number`, or the last, under the name `what`."""

    def decide(state: State) -> list[e.Event]:
        program = _round(state, number).program
        pins = pins_on(program, lines)
        if not pins:
            raise InputError("There is nothing to pin on those lines.")
        present = (state.result if state.ending else None) or state.rounds[-1]
        if any(each.complaint(present.program) for each in pins):
            raise InputError(f"Round {present.number} has changed that. Go on from this one first.")
        new = tuple(each for each in pins if each.kept not in {pin.kept for pin in state.pins})
        return [e.Pinned(pins=new, what=typed(what))] if new else []

    session.update(decide)


def dismiss(
    session: Session, number: int, finding: int, *, back: bool = False, text: str | None = None
) -> None:
    """Dismiss a finding of a round, counted from 1, in all rounds; or bring it `back`.

    With `text`, only if that is still what the finding says.
    """

    def decide(state: State) -> list[e.Event]:
        only_in_pairing(state)
        evidence = verified_round(state, number).evidence
        found = dict(enumerate(evidence.remarks if evidence else (), 1)).get(finding)
        if found is None or text not in (None, found.text):
            raise InputError(f"Round {number} has no such finding.")
        return [e.Waived(finding=found, back=back)] if found.dismissed == back else []

    session.update(decide)


def _round(state: State, number: int | None) -> Round:
    only_in_pairing(state)
    return state.round(len(state.rounds) if number is None else number)
