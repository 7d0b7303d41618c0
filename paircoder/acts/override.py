"""Acts in which a person does an agent's work, or overrules it."""

from collections.abc import Sequence
from typing import Literal

from paircoder import events as e
from paircoder.acts.common import (
    ROOM,
    Conflict,
    check_budget,
    only_in_pairing,
    reopening,
    typed,
    typed_program,
    verified_round,
)
from paircoder.events.takes import FEWEST_TAKES, MOST_TAKES, ONLY_TAKES
from paircoder.log.session import Session
from paircoder.log.state import State
from paircoder.pairing.abilities import BUILTIN_CANNOT_READ
from paircoder.pointing import Spot, pointer_to
from paircoder.records.pins import pins_for_either
from toolchains import InputError

_MOST_POINTS = 50


def drive(
    session: Session,
    program: str,
    *,
    pin: bool = True,
    original: str | None = None,
    rounds_seen: int | None = None,
) -> None:
    """Make `program` the next round. Lines in neither `original` nor the last are pinned."""
    program = typed_program(program, session.state)

    def decide(state: State) -> list[e.Event]:
        only_in_pairing(state)
        if rounds_seen not in (None, len(state.rounds)):
            raise Conflict(f"Round {len(state.rounds)} arrived while you were editing.")
        latest = state.latest.program if state.latest else ""
        before = latest if original is None else typed(original, len(original))
        pins = pins_for_either(before, latest, program) if pin else ()
        room = 1 if state.seats[state.driver].human else ROOM
        wrote = e.Wrote(seat=state.driver, program=program, by_hand=True, pins=pins)
        return [*reopening(state, room), wrote]

    session.update(decide)


def review(
    session: Session,
    verdict: Literal["accept", "revise"],
    points: Sequence[str] = (),
    *,
    line: int | None = None,
    version_seen: int | None = None,
) -> None:
    """Review the last round, in place of any review that it has. A person may accept anything."""
    kept = tuple(filter(None, (typed(point).strip() for point in points)))
    if len(kept) > _MOST_POINTS:
        raise InputError(f"A review has at most {_MOST_POINTS} points.")

    def decide(state: State) -> list[e.Event]:
        if not (number := len(state.rounds)):
            raise InputError("There is no program to review yet.")
        if version_seen not in (None, state.version):
            raise Conflict(f"Round {number} or its review arrived while you were writing.")
        latest = verified_round(state, number)
        if state.planted and (latest.review or latest.number > 1):
            raise InputError("This fault has been judged already.")
        if line is not None and not 1 <= line <= len(latest.program.splitlines()):
            raise InputError(f"The program has no line {line}.")
        if verdict == "revise" and (line is None if state.planted else not kept):
            wanted = "Click the line that is at fault." if state.planted else "Say what to change."
            raise InputError(wanted)
        given = e.Review(verdict=verdict, points=kept, line=line)
        seat = latest.reviewer or state.navigator
        overrides = not state.seats[state.navigator].human or state.ending
        room = int(verdict == "revise" and bool(overrides))
        standing = _own_points(given, state) if verdict == "revise" else ()
        reviewed = e.Reviewed(seat=seat, review=given, by_hand=True, standing=standing)
        return [*reopening(state, room), reviewed]

    session.update(decide)


def _own_points(given: e.Review, state: State) -> tuple[str, ...]:
    """A person who holds the seat can repeat a point, and a built-in seat cannot read one."""
    driver, navigator, earlier = (
        state.seats[state.driver],
        state.seats[state.navigator],
        state.rounds[-1].review,
    )
    if navigator.human or driver.builtin:
        return ()
    return tuple(point for point in given.points if not (earlier and point in earlier.points))


def say(
    session: Session, text: str, *, about: int | None = None, at: Spot | None = None, takes: int = 0
) -> None:
    """A standing request, or the answer to the pair's question.

    The pair goes on from round `about`, or else from the result. `at` is the place on a picture
    that the words are about. With `takes`, the Driver offers that many designs to pick from.
    """
    if takes and not FEWEST_TAKES <= takes <= MOST_TAKES:
        raise InputError(f"Ask for {FEWEST_TAKES} to {MOST_TAKES} takes.")
    if not (text := typed(text).strip() or ONLY_TAKES * bool(takes)):
        raise InputError("Say what should change.")
    pointer = pointer_to(at, session.catch_up(), session.store) if at else None
    text = f"{pointer.place[:1].upper()}{pointer.place[1:]}: {text}" if pointer else text

    def decide(state: State) -> list[e.Event]:
        only_in_pairing(state)
        if all(state.seats[seat].builtin for seat in (state.driver, state.navigator)):
            raise InputError(BUILTIN_CANNOT_READ)
        if not (driver := state.seats[state.driver]).human:
            check_budget(state)
        if takes and (driver.human or driver.builtin):
            raise InputError("Takes need a model as Driver.")
        finished = state.ending and state.ending.status in ("accepted", "exhausted")
        number = about or (state.result.number if finished and state.result else None)
        restored = _restoring(state, number) if number else []
        # A student's words are for the coach, who would otherwise wait for their next program.
        coach = state.seats[state.navigator]
        asks = _coach_has_spoken(state) and not (coach.builtin or restored or finished)
        approves = bool(state.latest and (finished or state.latest.accepted))
        request = e.Said(text=text, pointer=pointer, approves=approves, takes=takes)
        said: list[e.Event] = [request, *[e.AskedForHint()] * asks]
        return [*reopening(state, len(restored) + ROOM), *restored, *said]

    session.update(decide)


def withdraw(session: Session, text: str) -> None:
    def decide(state: State) -> list[e.Event]:
        return [e.Withdrew(text=text)] if any(each.text == text for each in state.requests) else []

    session.update(decide)


def release(session: Session, key: str | list[str] | None = None) -> None:
    """Release the pin with this key, those with these keys, or all of them."""
    keys = [key] if isinstance(key, str) else key

    def decide(state: State) -> list[e.Event]:
        pins = tuple(pin for pin in state.pins if keys is None or pin.key in keys)
        return [e.Released(pins=pins)] if pins else []

    session.update(decide)


def choose(session: Session, number: int) -> None:
    """End the session, with this round as its result."""

    def decide(state: State) -> list[e.Event]:
        only_in_pairing(state)
        verified_round(state, number)
        ending = e.Ended(status="accepted", reason=f"A person chose round {number}.")
        return [] if state.chosen == number else [e.Chose(round=number), ending]

    session.update(decide)


def go_on_from(session: Session, number: int) -> None:
    """Copy this round as the next one. The rounds between stay in the log."""

    def decide(state: State) -> list[e.Event]:
        only_in_pairing(state)
        restored = _restoring(state, number)
        return [*reopening(state, len(restored) + ROOM), *restored]

    session.update(decide)


def ask_for_hint(session: Session) -> None:
    def decide(state: State) -> list[e.Event]:
        latest = state.latest
        if state.ending or not (latest and latest.evidence):
            return []
        if state.planted:
            left = state.planted.hints[len(state.hints) :]
            return [e.Hinted(text=left[0])] if left and not latest.review else []
        return [e.AskedForHint()] if _coach_has_spoken(state) else []

    session.update(decide)


def _coach_has_spoken(state: State) -> bool:
    coached = state.settings.coach and not state.seats[state.navigator].human
    return bool(coached and state.latest and state.latest.review and not state.latest.accepted)


def _restoring(state: State, number: int) -> list[e.Event]:
    if state.latest and number == state.latest.number:
        return []
    return [e.Restored(round=verified_round(state, number).number)]
