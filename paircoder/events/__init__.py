"""Everything that can happen in a session. These are the stored format: add, never change."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from paircoder.embeddings.record import Similarity
from paircoder.events.discovery import Began, DiscoveryEvent, ExamplesChanged
from paircoder.events.takes import MOST_TAKES, TakeEvent
from paircoder.figures.finding import Finding
from paircoder.inputs.datafiles import Data
from paircoder.inputs.task import Brief
from paircoder.records.blobs import Blob
from paircoder.records.changes import FileChange
from paircoder.records.evidence import Evidence
from paircoder.records.pins import Pin
from paircoder.records.projects import Origin, Project
from paircoder.records.seats import SeatId, SeatSpec
from paircoder.records.settings import Settings
from paircoder.records.styles import Font, HouseStyle
from paircoder.records.usage import Usage
from toolchains import Limits
from toolchains.abilities import Abilities
from toolchains.record import Record

Duty = Literal["write", "review", "test", "critique", "mutate", "query"]


class Prompt(Record):
    """One system message, then one user message of text and pictures."""

    system: str
    parts: tuple[str | Blob, ...]
    temperature: float | None = None
    shows: tuple[str, ...] = ()
    """The inputs of the examples that are in it."""

    @property
    def characters(self) -> int:
        return sum(len(part) for part in (self.system, *self.parts) if isinstance(part, str))

    @property
    def pictures(self) -> list[Blob]:
        return [part for part in self.parts if isinstance(part, Blob)]


class Review(Record):
    verdict: Literal["accept", "revise"]
    points: tuple[str, ...] = ()
    remark: str = ""
    overruled: bool = False
    """The Navigator accepted a program that had failed, which only a person may do."""
    line: int | None = None
    """The line that a person points at."""
    intended: tuple[int, ...] = ()
    """The numbers of findings that the Navigator takes to follow from what a person asked for."""


class Pointer(Record):
    """The place on a picture that a request is about."""

    on: Literal["target", "render"]
    round: int
    box: tuple[int, int, int, int]
    crop: Blob
    element: str | None = None
    line: int | None = None
    source: str = ""
    """That line as it stood then: later rounds move it."""

    @property
    def place(self) -> str:
        left, top, right, bottom = self.box
        at = f"the {self.on} at {(left + right) // 2}, {(top + bottom) // 2}"
        return self.element if self.element and self.on == "render" else at


class Started(Record):
    kind: Literal["started"] = "started"
    brief: Brief
    settings: Settings
    seats: dict[SeatId, SeatSpec]


class Asked(Record):
    """The exact prompt that a model is about to be sent."""

    kind: Literal["asked"] = "asked"
    seat: SeatId
    duty: Duty
    prompt: Prompt
    call: int = 0
    """Tells apart the calls of a discovery, several of which may be in flight."""


class Delayed(Record):
    """The provider failed in a way that may pass. The same prompt is sent again."""

    kind: Literal["delayed"] = "delayed"
    seat: SeatId
    reason: str
    seconds: float
    call: int = 0
    usage: Usage = Usage()
    """What the failed try cost."""


class Abandoned(Record):
    """A call was paid for, but gave no reply that was used. It may follow `Ended`."""

    kind: Literal["abandoned"] = "abandoned"
    seat: SeatId
    usage: Usage
    call: int = 0


class Blinded(Record):
    """This seat's model takes no pictures. From here on it gets the evidence as text."""

    kind: Literal["blinded"] = "blinded"
    seat: SeatId
    reason: str


class Replied(Record):
    kind: Literal["replied"] = "replied"
    seat: SeatId
    text: str
    reasoning: str = ""
    finish: str = "stop"
    usage: Usage
    call: int = 0


class Rejected(Record):
    """The reply was not what the turn asked for. The seat is asked again."""

    kind: Literal["rejected"] = "rejected"
    seat: SeatId
    reason: str
    call: int = 0


class Inquired(Record):
    """The reply was a question. Its turn waits for a person's words, or a file, or `WentOn`."""

    kind: Literal["inquired"] = "inquired"
    seat: SeatId
    duty: Duty
    text: str


class WentOn(Record):
    """The question gets no answer. The seat is asked again, and told to go on."""

    kind: Literal["went_on"] = "went_on"
    by_hand: bool = False
    """A person said so. Otherwise nobody was there."""


class Unfolded(Record):
    """The reply asked to see these folds of the listing. The seat is asked again."""

    kind: Literal["unfolded"] = "unfolded"
    seat: SeatId
    keys: tuple[str, ...]


class WroteTests(Record):
    kind: Literal["wrote_tests"] = "wrote_tests"
    seat: SeatId
    tests: str


class Wrote(Record):
    """Opens a round."""

    kind: Literal["wrote"] = "wrote"
    seat: SeatId
    program: str
    remark: str = ""
    seconds: float = 0
    """The time that a seat took without a model."""
    by_hand: bool = False
    """A person wrote it: in their own seat, or in place of whoever sits there."""
    pins: tuple[Pin, ...] = ()
    discovered: bool = False
    fitted: bool = False
    """The built-in Driver made it by fitting the last program."""
    data_asked: str = ""
    """The person's words that, as the Driver says, ask for other data to be plotted."""
    rebuilt: bool = False
    """The built-in Driver made it from a vector target's own values or shapes."""


class Fitted(Record):
    """Fit has tuned the last round's program, before the review."""

    kind: Literal["fitted"] = "fitted"
    program: str
    summary: str
    seconds: float = 0


class Adjusted(Record):
    """A person's small change to a round: with a control, by dragging, or by accepting a fit."""

    kind: Literal["adjusted"] = "adjusted"
    round: int = Field(ge=1)
    program: str
    what: str
    control: str = ""
    """Tells which element's control made it, if one did. That control's next change replaces it."""
    pins: tuple[Pin, ...] = ()
    restyles: bool = False
    style: HouseStyle | None = None
    """With `restyles`, the house style from now on."""
    fonts: tuple[Font, ...] = ()
    """Given to the session, outside any style."""


class Undid(Record):
    kind: Literal["undid"] = "undid"


class Opened(Record):
    """A person opened their own program to work on. It is run, and the agents wait to be asked."""

    kind: Literal["opened"] = "opened"


class FilesChanged(Record):
    """A person attached a file, or saved one in their editor. It has all files as they now are."""

    kind: Literal["files_changed"] = "files_changed"
    changes: tuple[FileChange, ...]
    data: tuple[Data, ...]
    inputs: dict[str, Blob]
    project: Project | None
    origin: Origin | None
    program: str | None = None
    """That of the round which it opens, if it opens one."""
    follows: int | None = Field(None, ge=1)
    """The round that was shown until then."""


class RunChanged(Record):
    """A person picked a figure of the program's, or an interpreter. It has both as they are."""

    kind: Literal["run_changed"] = "run_changed"
    figure: int | None = Field(ge=1)
    python: str | None
    abilities: Abilities
    note: str = ""
    """What works with a new interpreter."""
    program: str | None = None
    """That of the round which it opens, if it opens one."""


class WroteBack(Record):
    """The person's own file now holds `content`: that round, or with none what it held before."""

    kind: Literal["wrote_back"] = "wrote_back"
    round: int | None = Field(ge=1)
    content: Blob


class Waived(Record):
    """A person dismissed a finding, or brought it back."""

    kind: Literal["waived"] = "waived"
    finding: Finding
    back: bool = False


class Verified(Record):
    kind: Literal["verified"] = "verified"
    evidence: Evidence


class Measured(Record):
    """It may come at any time after that round's evidence, even once the session has ended."""

    kind: Literal["measured"] = "measured"
    round: int = Field(ge=1)
    similarities: tuple[Similarity, ...]


class Reviewed(Record):
    """A person's review replaces any that the round already has."""

    kind: Literal["reviewed"] = "reviewed"
    seat: SeatId
    review: Review
    by_hand: bool = False
    standing: tuple[str, ...] = ()
    """A person's own points, which become requests so that no later review can waive them."""


class Switched(Record):
    kind: Literal["switched"] = "switched"
    driver: SeatId


class Reseated(Record):
    kind: Literal["reseated"] = "reseated"
    seats: dict[SeatId, SeatSpec]


class Ended(Record):
    kind: Literal["ended"] = "ended"
    status: Literal["accepted", "solved", "exhausted", "stopped", "failed"]
    reason: str
    fault: Literal["provider", "setup", "replies", "internal"] | None = None
    """The part that failed."""


class Resumed(Record):
    kind: Literal["resumed"] = "resumed"


class Paused(Record):
    """A turn that has begun is finished first."""

    kind: Literal["paused"] = "paused"


class Stepped(Record):
    """One turn may be taken."""

    kind: Literal["stepped"] = "stepped"


class Interrupted(Record):
    """A person is about to drive or review. A turn that has begun is dropped."""

    kind: Literal["interrupted"] = "interrupted"
    text: str = ""
    """As much of the reply as had arrived."""


class Said(Record):
    """A standing request. If a question is waiting, it is the answer."""

    kind: Literal["said"] = "said"
    text: str
    pointer: Pointer | None = None
    approves: bool = False
    """The pair had finished with the last round, so the person goes on from it as it is."""
    takes: int = Field(0, ge=0, le=MOST_TAKES)
    """It asks for this many takes to pick from, in place of one program."""


class Withdrew(Record):
    kind: Literal["withdrew"] = "withdrew"
    text: str


class Pinned(Record):
    kind: Literal["pinned"] = "pinned"
    pins: tuple[Pin, ...]
    what: str = ""
    """The element that these lines draw."""


class Released(Record):
    kind: Literal["released"] = "released"
    pins: tuple[Pin, ...]


class Restored(Record):
    """Opens a round that is a copy of an earlier one, with its evidence and review."""

    kind: Literal["restored"] = "restored"
    round: int


class Chose(Record):
    kind: Literal["chose"] = "chose"
    round: int


class Reconfigured(Record):
    kind: Literal["reconfigured"] = "reconfigured"
    settings: Settings


class Rebriefed(Record):
    kind: Literal["rebriefed"] = "rebriefed"
    prompt: str


class TimeUp(Record):
    """The timer rang. The roles switch after the next review."""

    kind: Literal["time_up"] = "time_up"


class AskedForHint(Record):
    """The coach reviews the same program again, more specifically."""

    kind: Literal["asked_for_hint"] = "asked_for_hint"


class Reopened(Record):
    """The turn that ended the session is taken back, so that whoever is in `seat` can take it."""

    kind: Literal["reopened"] = "reopened"
    seat: SeatId


class Planted(Record):
    """Round 1 has a fault, put there for a student to spot."""

    kind: Literal["planted"] = "planted"
    line: int
    original: str
    hints: tuple[str, ...]


class Hinted(Record):
    """The student has not found the planted fault yet, and reviews again."""

    kind: Literal["hinted"] = "hinted"
    text: str


class HandedOver(Record):
    """The examples went to this discovery, whose result comes back as a round."""

    kind: Literal["handed_over"] = "handed_over"
    session: str = Field(pattern=r"^\w+$")


class Forked(Record):
    """The events before this one are the parent's. The fork begins paused."""

    kind: Literal["forked"] = "forked"
    parent: str


class Imported(Record):
    """The events before this one came from elsewhere, so its endpoints and limits are suspect."""

    kind: Literal["imported"] = "imported"
    limits: Limits
    endpoints: tuple[str, ...] = ()
    """In a fork: those that its parent had not confirmed, which the fork may be given."""


class Confirmed(Record):
    """The owner allows the endpoints that an imported session names."""

    kind: Literal["confirmed"] = "confirmed"


class Labelled(Record):
    kind: Literal["labelled"] = "labelled"
    title: str
    tags: tuple[str, ...]


class Noted(Record):
    """A note on the turn that ended at `position`. An empty one removes it."""

    kind: Literal["noted"] = "noted"
    position: int
    text: str


Event = (
    Started
    | Asked
    | Delayed
    | Abandoned
    | Blinded
    | Replied
    | Rejected
    | Inquired
    | WentOn
    | Unfolded
    | WroteTests
    | Wrote
    | Fitted
    | Adjusted
    | Undid
    | Opened
    | FilesChanged
    | RunChanged
    | WroteBack
    | Waived
    | Verified
    | Measured
    | Reviewed
    | Switched
    | Reseated
    | Ended
    | Resumed
    | Paused
    | Stepped
    | Interrupted
    | Said
    | Withdrew
    | Pinned
    | Released
    | Restored
    | Chose
    | Reconfigured
    | Rebriefed
    | TimeUp
    | AskedForHint
    | Reopened
    | Planted
    | Hinted
    | Forked
    | Imported
    | Confirmed
    | Labelled
    | Noted
    | HandedOver
    | Began
    | ExamplesChanged
    | DiscoveryEvent
    | TakeEvent
)
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])


@dataclass(frozen=True)
class Token:
    """A piece of a reply on its way. It is shown, but only the finished reply is stored."""

    seat: SeatId
    text: str
    reasoning: bool = False
    call: int = 0
