"""Two agents pair-program against a real toolchain. `docs/python.md` has examples."""

from paircoder import acts, events
from paircoder.api import Run, check, discover, pair, read
from paircoder.events import Event, Token
from paircoder.events.discovery import Approach
from paircoder.inputs.files import File
from paircoder.inputs.task import Task
from paircoder.log.state import Round, State
from paircoder.log.store import MemoryStore, Store
from paircoder.records.evidence import Evidence
from paircoder.records.settings import Settings
from paircoder.records.usage import Budget, Usage
from paircoder.synthesis.examples import Example
from toolchains import InputError, Limits, PairCoderError, SetupError
from toolchains.chart import Chart

__all__ = [
    "Approach",
    "Budget",
    "Chart",
    "Event",
    "Evidence",
    "Example",
    "File",
    "InputError",
    "Limits",
    "MemoryStore",
    "PairCoderError",
    "Round",
    "Run",
    "Settings",
    "SetupError",
    "State",
    "Store",
    "Task",
    "Token",
    "Usage",
    "acts",
    "check",
    "discover",
    "events",
    "pair",
    "read",
]
