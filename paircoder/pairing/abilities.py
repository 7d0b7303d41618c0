"""What a built-in seat cannot do, and how it says so."""

from paircoder.inputs.task import Brief
from paircoder.log.state import State
from paircoder.pairing import fitting

_CONNECT = "Connect a model: use Models on the page, or --model."


def builtin_cannot_drive(brief: Brief) -> str | None:
    if not brief.target:
        return f"The built-in Driver is not a model: it needs a picture to trace. {_CONNECT}"
    if not brief.abilities.runs_svg:
        return (
            f"The built-in Driver is not a model: it traces and fits, and cannot write "
            f"{brief.toolchain} programs. {_CONNECT}"
        )
    return None


def builtin_cannot_go_on(state: State) -> str | None:
    return None if fitting.could_help(state) else builtin_cannot_trace(state)


def builtin_cannot_trace(state: State) -> str | None:
    if state.requests:
        return BUILTIN_CANNOT_READ
    if state.pins:
        return "The built-in Driver can only trace afresh now, which would undo your pinned edits."
    return builtin_cannot_drive(state.brief)


BUILTIN_CANNOT_READ = (
    f"The built-in seats are not a model, and cannot read. Edit the program with Drive. {_CONNECT}"
)
BUILTIN_CANNOT_TEST = f"The built-in Navigator is not a model, and cannot write tests. {_CONNECT}"
