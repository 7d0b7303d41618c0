"""What can happen in a discovery, besides what can in any session. Add, never change."""

from typing import Literal

from pydantic import Field, field_validator

from paircoder.records.blobs import Blob
from paircoder.records.sheets import UserSheet
from paircoder.synthesis.examples import Example, Inputs, value_of
from toolchains.python.calls import CallResult
from toolchains.record import Record


class Approach(Record):
    """How a function is searched for. The first three are the paper's ablations."""

    curriculum: bool = True
    premise: bool = True
    """The prompt asks for the smallest step up the ladder of transformations."""
    feedback: bool = True
    rivals: bool = True
    """Once a program fits, others that do are looked for, and an input on which they disagree."""
    active: bool = False
    """It chooses inputs and asks for their outputs: of the black box, or else of the person."""
    samples: int | None = Field(None, ge=1, le=100)
    """Direct sampling in place of the search: up to this many calls, none told of another."""
    seed: int = 0
    search_seconds: float = Field(5, gt=0, le=600)


class BlackBox(Record):
    source: Blob
    function: str
    arity: int = Field(ge=1, le=20)


class Began(Record):
    """Follows `Started`, and makes the session a discovery."""

    kind: Literal["began"] = "began"
    approach: Approach
    black_box: BlackBox | None = None
    for_session: str | None = None
    """The pairing session that takes the result."""
    input_columns: tuple[str, ...] = ()
    """The headings of the arguments, if the examples came from a table."""
    output_column: str = ""


class ExamplesChanged(Record):
    """One that is added replaces any with the same input. A pairing session has these too."""

    kind: Literal["examples_changed"] = "examples_changed"
    added: tuple[Example, ...] = ()
    removed: tuple[str, ...] = ()
    by: Literal["task", "person", "black box"] = "person"
    function: str | None = Field(None, pattern=r"^\w{1,100}$")


class Mutation(Record):
    """One model call, with all that was drawn by chance for it."""

    call: int
    island: int
    parent: int | None
    others: tuple[int, ...] = ()
    regressions: tuple[str, ...] = ()


class Planned(Record):
    """These calls go out together. They replace any that are still planned."""

    kind: Literal["planned"] = "planned"
    mutations: tuple[Mutation, ...]


class Proposed(Record):
    kind: Literal["proposed"] = "proposed"
    program: str
    origin: Literal["model", "search", "person"]
    parent: int | None = None
    call: int = 0
    remark: str = ""


class Evaluated(Record):
    kind: Literal["evaluated"] = "evaluated"
    candidate: int
    outcomes: dict[str, CallResult]
    """By input. Whether one is right is worked out anew when an example is corrected."""


class Advanced(Record):
    """The stage begins, or begins again, with its whole allowance of calls."""

    kind: Literal["advanced"] = "advanced"
    stage: int = Field(ge=0)


class Searched(Record):
    kind: Literal["searched"] = "searched"
    seconds: float
    ranking: tuple[int, ...] = ()
    """The candidates that it found, new or not, the most plausible first."""
    out_of_time: bool = False


class Extended(Record):
    """The built-in search runs again, with this much time from now on."""

    kind: Literal["extended"] = "extended"
    seconds: float = Field(gt=0, le=600)


class Question(Record):
    args: Inputs
    answers: dict[int, str] = Field(default_factory=dict)
    """What each rival candidate says."""

    @field_validator("args")
    @classmethod
    def _literals(cls, args: Inputs) -> Inputs:
        for text in args:
            value_of(text)
        return args


class Questioned(Record):
    kind: Literal["questioned"] = "questioned"
    questions: tuple[Question, ...]
    about: Literal["rivals", "batch"]


class Dismissed(Record):
    """These inputs have no answer: the person skipped them, or the black box refused."""

    kind: Literal["dismissed"] = "dismissed"
    keys: tuple[str, ...]
    reason: str = ""
    """The black box's error. It may quote the source, so no prompt has it."""


class SheetLoaded(Record):
    """It replaces any earlier one. Its rows that have a result are added as examples."""

    kind: Literal["sheet_loaded"] = "sheet_loaded"
    sheet: UserSheet


class Tried(Record):
    """More rows to fill, which a person typed."""

    kind: Literal["tried"] = "tried"
    inputs: tuple[Question, ...]


class Filled(Record):
    """The leader was run on the rows that have no result, beside its rivals."""

    kind: Literal["filled"] = "filled"
    candidates: tuple[int, ...]
    """The leader first. With none, nothing is filled."""
    cells: Blob
    count: int
    doubtful: int
    lines: dict[str, int] = Field(default_factory=dict)
    """The row of each input that is asked about, or that the leader gets wrong."""
    questions: tuple[Question, ...] = ()
    """The most telling first."""


SearchEvent = Planned | Proposed | Evaluated | Advanced | Searched | Questioned | Dismissed
SheetEvent = Extended | SheetLoaded | Tried | Filled
DiscoveryEvent = SearchEvent | SheetEvent
