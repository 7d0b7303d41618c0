"""What a built-in seat cannot do, and how it says so."""

from paircoder.inputs.task import Brief
from paircoder.log.state import State
from paircoder.pairing import fitting

_CONNECT = "Connect a model: use Models on the page, or --model."
_GO_ON = "Adjust the rest by hand, or connect a model."


def can_rebuild(brief: Brief) -> bool:
    """Whether a program follows from what the target's own file holds."""
    if not brief.target or brief.borrows_look:
        return False
    has_values = brief.target.series > 0 and brief.code is None
    return bool(brief.target.drawing) or (has_values and brief.abilities.rebuilds_charts)


def is_to_rebuild(state: State) -> bool:
    return can_rebuild(state.brief) and not any(each.rebuilt for each in state.rounds)


def builtin_cannot_drive(brief: Brief) -> str | None:
    if not brief.target:
        return f"The built-in Driver is not a model: it needs a picture to trace. {_CONNECT}"
    if not (brief.abilities.runs_svg or can_rebuild(brief)):
        but = " but from a chart in a PDF or an SVG" * brief.abilities.rebuilds_charts
        return (
            f"The built-in Driver is not a model: it traces and fits, and cannot write "
            f"{brief.toolchain} programs{but}. {_CONNECT}"
        )
    return None


def builtin_cannot_go_on(state: State) -> str | None:
    return None if fitting.could_help(state) else builtin_cannot_trace(state)


def builtin_cannot_trace(state: State) -> str | None:
    if state.requests:
        return BUILTIN_CANNOT_READ
    if state.pins:
        return "The built-in Driver can only trace afresh now, which would undo your pinned edits."
    if can_rebuild(state.brief) and not is_to_rebuild(state) and not _should_trace(state):
        return f"The built-in Driver has rebuilt all that it could read. {_GO_ON}"
    return builtin_cannot_drive(state.brief)


def _should_trace(state: State) -> bool:
    """A figure's own shapes and live text are given up only if they cannot be used."""
    rebuilt = next(each for each in state.rounds if each.rebuilt)
    return state.brief.abilities.runs_svg and not (rebuilt.evidence and rebuilt.evidence.ok)


BUILTIN_CANNOT_READ = (
    f"The built-in seats are not a model, and cannot read. Edit the program with Drive. {_CONNECT}"
)
BUILTIN_CANNOT_TEST = f"The built-in Navigator is not a model, and cannot write tests. {_CONNECT}"
