"""Acts on how a person's program is run: which of its figures, and with which Python."""

import os
from typing import Any

from paircoder import events as e
from paircoder.acts.common import making_room, only_in_pairing
from paircoder.inputs.task import with_python
from paircoder.log.session import Session
from paircoder.log.state import State
from toolchains import InputError


def pick_figure(session: Session, number: int) -> None:
    """Work on this one of the program's figures, counted from 1. No agent is called."""

    def decide(state: State) -> list[e.Event]:
        only_in_pairing(state)
        runs = (each.evidence for each in reversed(state.rounds) if each.evidence)
        known = next((each for each in runs if each.ok), None)
        if not (known and 1 <= number <= len(known.figures)):
            raise InputError(f"The program makes no figure {number}.")
        if number == state.brief.figure:
            return []
        is_shown = number == known.figure and state.brief.figure is None
        return _run_again(state, figure=number, **({"program": None} if is_shown else {}))

    session.update(decide)


def use_python(session: Session, python: str | os.PathLike[str]) -> None:
    """Run the program with this interpreter from now on, and again at once. No agent is called."""
    state = session.catch_up()
    only_in_pairing(state)
    path, abilities, (note,) = with_python(state.brief.toolchain_to_view, python)

    def decide(state: State) -> list[e.Event]:
        is_in_use = state.brief.python == path and not state.ending
        return [] if is_in_use else _run_again(state, python=path, abilities=abilities, note=note)

    session.update(decide)


def _run_again(state: State, **changes: Any) -> list[e.Event]:
    """Like an adjustment, its round is not one of the agents'."""
    brief, present = state.brief, (state.result if state.ending else None) or state.latest
    now = {"figure": brief.figure, "python": brief.python, "abilities": brief.abilities}
    event = e.RunChanged(**now | {"program": present and present.program} | changes)
    opens = event.program is not None and state.latest and state.latest.evidence
    return [*(making_room(state, state.settings.rounds + 1) if opens else ()), event]
