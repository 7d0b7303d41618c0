"""Acts that decide when a session goes on, and with whom."""

from dataclasses import replace

from paircoder import events as e
from paircoder.acts.common import ROOM, going_on, making_room, only_in_pairing, reopening, typed
from paircoder.discovery.opening import check_seat
from paircoder.engine import next_steps
from paircoder.inputs.task import LONGEST_PROMPT
from paircoder.log.session import Session
from paircoder.log.state import State
from paircoder.pairing.abilities import builtin_cannot_go_on
from paircoder.pairing.opening import check_tester
from paircoder.pairing.rules import due
from paircoder.pairing.turns import Turn
from paircoder.records.seats import SeatId, Seats
from paircoder.records.settings import Settings
from toolchains import InputError


def stop(session: Session) -> None:
    stopped = e.Ended(status="stopped", reason="You stopped the run.")
    session.update(lambda state: [] if state.ending else [stopped])


def pause(session: Session) -> None:
    """The turn in flight is finished, and the next one waits."""
    session.update(lambda state: [] if state.ending or state.hold == "paused" else [e.Paused()])


def step(session: Session) -> None:
    """Allow one turn."""

    def decide(state: State) -> list[e.Event]:
        return [*reopening(state), e.Stepped()] if resumable(state) and not state.granted else []

    session.update(decide)


def resume(session: Session, seats: Seats | None = None, *, confirm: bool = False) -> None:
    """Go on with a session that was paused, stopped or failed, perhaps with other seats.

    `confirm` allows the endpoints that an imported session names.
    """

    def decide(state: State) -> list[e.Event]:
        if not resumable(state):
            return []
        endpoints = {seat.endpoint for seat in (seats or state.seats).values()}
        if (foreign := state.unconfirmed & endpoints) and not confirm:
            raise InputError(
                f"This session was imported, and would send its prompts to {min(foreign)}. "
                "Allow that on the page or with --api-base, or choose other models."
            )
        events: list[e.Event] = [e.Confirmed()] if foreign else []
        events += changes(state, seats, None, None)
        return [*events, e.Resumed()] if state.ending or state.hold else events

    session.update(decide)


def resumable(state: State) -> bool:
    return state.ending is None or state.ending.status in ("stopped", "failed")


def interrupt(session: Session, text: str = "") -> None:
    """Make the agents wait while a person edits. `text` is the reply that this cuts short."""

    def decide(state: State) -> list[e.Event]:
        coming = due(state)
        a_persons_turn = isinstance(coming, Turn) and state.seats[coming.seat].human
        idle = state.ending or state.held or state.planted or state.question or a_persons_turn
        return [] if idle else [e.Interrupted(text=typed(text, len(text)))]

    session.update(decide)


def carry_on(session: Session) -> None:
    """Go on after `interrupt`, without a program or a review from the person."""
    session.update(lambda state: [e.Resumed()] if state.hold == "editing" else [])


def go_on(session: Session) -> None:
    """Leave the pair's question unanswered: it is told to go on with its best guess."""

    def decide(state: State) -> list[e.Event]:
        return [*reopening(state), e.WentOn(by_hand=True)] if state.question else []

    session.update(decide)


def add_rounds(session: Session, count: int = 2) -> None:
    def decide(state: State) -> list[e.Event]:
        only_in_pairing(state)
        left = max(0, state.settings.rounds - len(state.rounds))
        return reopening(state, room=left + count)

    session.update(decide)


def swap(session: Session, driver: SeatId | None = None) -> None:
    """Naming the new `driver` makes it safe to ask twice."""

    def decide(state: State) -> list[e.Event]:
        only_in_pairing(state)
        if state.settings.mode != "pair":
            raise InputError("Only a pair can swap roles.")
        if driver == state.driver:
            return []
        if state.seats[state.navigator].builtin and (reason := builtin_cannot_go_on(state)):
            raise InputError(reason)
        if state.lacks_tests:
            check_tester(state.seats[state.driver])
        return [e.Switched(driver=state.navigator)]

    session.update(decide)


def configure(
    session: Session,
    *,
    seats: Seats | None = None,
    settings: Settings | None = None,
    prompt: str | None = None,
) -> None:
    """Change who sits where, how the session is played, or its task."""
    session.update(lambda state: changes(state, seats, settings, prompt))


def changes(
    state: State, seats: Seats | None, settings: Settings | None, prompt: str | None
) -> list[e.Event]:
    seats, settings = seats or state.seats, settings or state.settings
    prompt = state.brief.prompt if prompt is None else typed(prompt, LONGEST_PROMPT).strip()
    if (settings.mode, settings.test_first) != (state.settings.mode, state.settings.test_first):
        raise InputError("The mode, and test first, are fixed when a session starts.")
    if state.lacks_tests:
        check_tester(seats[state.navigator])
    if state.planted and not seats[state.navigator].human:
        raise InputError("In spot the fault, the Navigator is a person.")
    if state.discovery:
        check_seat(seats["A"], state.discovery.examples)
    if state.brief.prompt and not (prompt or state.brief.target or state.brief.tests):
        raise InputError("The task cannot be empty.")
    events: list[e.Event] = []
    events += [e.Reseated(seats=seats)] if seats != state.seats else []
    events += [e.Reconfigured(settings=settings)] if settings != state.settings else []
    if prompt != state.brief.prompt:
        only_in_pairing(state)
        settled = replace(state, settings=settings)
        room = ROOM if state.rounds else 0
        return [*events, e.Rebriefed(prompt=prompt), *reopening(settled, room)]
    events += _turn_for_new_seat(seats, replace(state, settings=settings))
    if state.discovery:
        return [*events, *going_on(state)] if events and _ran_out(state) else events
    more = (settings.rounds, settings.budget) != (state.settings.rounds, state.settings.budget)
    # A built-in seat that could not go on leaves rounds for whoever takes its place.
    relieved = seats != state.seats and len(state.rounds) < settings.rounds
    return [*events, e.Resumed()] if _ran_out(state) and (more or relieved) else events


def _turn_for_new_seat(seats: Seats, state: State) -> list[e.Event]:
    """Reopens the last turn, or a fork would end as its parent did without asking its new model."""
    at_work: list[SeatId] = ["A"] if state.discovery else [state.navigator, state.driver]
    new = [name for name in at_work if seats[name].model != state.seats[name].model]
    coming = next_steps(replace(state, dormant=False)) if new and state.dormant else ()
    ends = any(isinstance(step, e.Ended) for step in coming)
    if not ends or state.planted or state.settings.budget.spent_by(state.usage):
        return []
    if state.discovery:
        return [] if seats["A"].builtin else [e.Reopened(seat="A")]
    latest = state.rounds[-1]
    if state.settings.mode == "single":
        return [] if latest.by_hand or latest.author is None else [e.Reopened(seat=new[0])]
    if latest.accepted and latest.reviewed_by_hand:
        return []
    taken_back = [e.Reopened(seat=new[0])] if latest.accepted else []
    return [*taken_back, *making_room(state, latest.number + ROOM)]


def _ran_out(state: State) -> bool:
    return bool(state.ending and state.ending.status == "exhausted" and not state.planted)
