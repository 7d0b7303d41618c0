"""What several acts need."""

from paircoder.events import Event, Reconfigured, Resumed
from paircoder.events.discovery import Advanced
from paircoder.log.state import Round, State
from paircoder.records.settings import Settings, checked
from toolchains import InputError
from toolchains.text import valid

LONGEST_TEXT = 10_000
# One round to do what was asked, and one to mend it.
ROOM = 2


class Conflict(InputError):
    """The session has moved on since the person last saw it. Nothing was changed."""


def reopening(state: State, room: int = 0) -> list[Event]:
    """The events that reopen the session, and allow this many more rounds."""
    events: list[Event] = [Resumed()] if state.ending else []
    return [*events, *making_room(state, len(state.rounds) + room)]


def making_room(state: State, rounds: int) -> list[Event]:
    if rounds <= state.settings.rounds:
        return []
    return [Reconfigured(settings=checked(Settings, **dict(state.settings) | {"rounds": rounds}))]


def going_on(state: State) -> list[Event]:
    """The same for a discovery. One that has used up its calls begins its stage again."""
    if state.discovery and state.ending and state.ending.status in ("solved", "exhausted"):
        return [Resumed(), Advanced(stage=state.discovery.stage)]
    return reopening(state)


def verified_round(state: State, number: int) -> Round:
    chosen = state.round(number)
    if chosen.evidence is None:
        raise InputError(f"Round {number} has not been run.")
    return chosen


def only_in_pairing(state: State) -> None:
    if state.planted:
        raise InputError("In spot the fault, the program is only reviewed.")
    if state.discovery:
        raise InputError("That is for a pairing session, and this is a discovery.")


def check_budget(state: State) -> None:
    if spent := state.settings.budget.spent_by(state.usage):
        raise InputError(f"The budget of {spent} is spent. Raise it, and ask again.")


def typed_program(program: str, state: State) -> str:
    state.settings.limits.check_size(
        "The program", len(program.encode(errors="replace")), "program"
    )
    if not program.strip():
        raise InputError("The program is empty.")
    return typed(program, len(program)).rstrip("\n") + "\n"


def typed(text: str, longest: int = LONGEST_TEXT) -> str:
    """Text as it can be stored, whichever browser or script it came from."""
    if len(text) > longest:
        raise InputError(f"That is over the limit of {longest:,} characters.")
    return valid(text.replace("\r\n", "\n").replace("\r", "\n"))
