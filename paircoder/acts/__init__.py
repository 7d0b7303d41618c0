"""What a person can do to a session. Each act only appends events, which the engine then sees.

Each act decides from the latest state and appends in one step, so acts from any number of
threads, tabs and processes happen one after another.
"""

from paircoder.acts.adjust import adjust, dismiss, pin, redo, undo
from paircoder.acts.common import Conflict
from paircoder.acts.examples import (
    add_examples,
    add_rows,
    answer,
    fill_file,
    fill_in,
    hint,
    hold_out,
    propose,
    remove_example,
    search_on,
    skip,
)
from paircoder.acts.files import attach, reload, undo_write_back, write_back
from paircoder.acts.organise import fork, label, note
from paircoder.acts.override import (
    ask_for_hint,
    choose,
    drive,
    go_on_from,
    release,
    review,
    say,
    withdraw,
)
from paircoder.acts.playback import (
    add_rounds,
    carry_on,
    configure,
    go_on,
    interrupt,
    pause,
    resumable,
    resume,
    step,
    stop,
    swap,
)
from paircoder.acts.running import pick_figure, use_python
from paircoder.acts.styling import StyledRound, add_font, recolour, restyle
from paircoder.acts.takes import critique, fork_take, pick

__all__ = [
    "Conflict",
    "StyledRound",
    "add_examples",
    "add_font",
    "add_rounds",
    "add_rows",
    "adjust",
    "answer",
    "ask_for_hint",
    "attach",
    "carry_on",
    "choose",
    "configure",
    "critique",
    "dismiss",
    "drive",
    "fill_file",
    "fill_in",
    "fork",
    "fork_take",
    "go_on",
    "go_on_from",
    "hint",
    "hold_out",
    "interrupt",
    "label",
    "note",
    "pause",
    "pick",
    "pick_figure",
    "pin",
    "propose",
    "recolour",
    "redo",
    "release",
    "reload",
    "remove_example",
    "restyle",
    "resumable",
    "resume",
    "review",
    "say",
    "search_on",
    "skip",
    "step",
    "stop",
    "swap",
    "undo",
    "undo_write_back",
    "use_python",
    "withdraw",
    "write_back",
]
