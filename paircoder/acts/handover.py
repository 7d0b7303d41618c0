"""Hands a pairing session's examples to a discovery, and its result back."""

from paircoder import events as e
from paircoder.acts.common import ROOM, reopening
from paircoder.discovery.opening import open_discovery
from paircoder.events.discovery import Approach
from paircoder.inputs.examples import ParsedExamples
from paircoder.log.session import Session
from paircoder.log.state import State
from paircoder.records.pins import complaints
from paircoder.records.seats import SeatSpec
from paircoder.records.settings import Settings
from paircoder.synthesis.merging import merged
from toolchains import InputError


def hand_over(pairing: Session, seat: SeatSpec) -> Session:
    state = pairing.catch_up()
    if state.discovery or not state.examples:
        raise InputError("Add some examples to a Python pairing session first.")
    settings = Settings(budget=state.settings.budget, limits=state.settings.limits)
    given = ParsedExamples(tuple(state.examples.values()))
    session = open_discovery(
        given, seat, Approach(), settings, pairing.store, for_session=pairing.id
    )
    pairing.update(lambda _: [e.HandedOver(session=session.id)])
    return session


def hand_back(discovery: Session) -> str | None:
    """Makes a solved discovery's function a round of the session that asked. Returns its id."""
    now, ending, store = discovery.state.discovery, discovery.state.ending, discovery.store
    if not (now and now.leader and now.for_session and ending and ending.status == "solved"):
        return None
    if not store.has(now.for_session):
        return None
    pairing, found = Session(store, now.for_session), now.leader.program

    def decide(state: State) -> list[e.Event]:
        # A fork or an import names that session too, but was never asked by it.
        asked = e.HandedOver(session=discovery.id) in (entry.event for entry in pairing.log)
        program = merged(state.latest.program if state.latest else "", found, state.function)
        new = all(each.program != program for each in state.rounds)
        if not (asked and new) or complaints(state.pins, program):
            return []
        remark = f"Discovered from the examples. {ending.reason}"
        return [
            *reopening(state, ROOM),
            e.Wrote(seat=state.driver, program=program, remark=remark, discovered=True),
        ]

    pairing.update(decide)
    return pairing.id
