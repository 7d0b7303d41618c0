"""What a person can do to a session. An act is only an append; whoever plays it will notice.

Each act decides from the latest state and appends in one step, so acts from any number of
threads, tabs and processes happen one after another.
"""

from paircoder.acts.common import Conflict
from paircoder.acts.hands import (
    ask_for_hint,
    choose,
    drive,
    go_on_from,
    release,
    review,
    say,
    withdraw,
)
from paircoder.acts.keeping import fork, label, note
from paircoder.acts.pace import (
    add_rounds,
    carry_on,
    configure,
    interrupt,
    pause,
    resumable,
    resume,
    step,
    stop,
    swap,
)

__all__ = [
    "Conflict",
    "add_rounds",
    "ask_for_hint",
    "carry_on",
    "choose",
    "configure",
    "drive",
    "fork",
    "go_on_from",
    "interrupt",
    "label",
    "note",
    "pause",
    "release",
    "resumable",
    "resume",
    "review",
    "say",
    "step",
    "stop",
    "swap",
    "withdraw",
]
