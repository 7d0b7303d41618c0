"""Everything that can happen in a session. These are the stored format: add, never change."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from paircoder.blobs import Blob
from paircoder.evidence.record import Evidence
from paircoder.seats.spec import SeatId, SeatSpec
from paircoder.settings import Settings
from paircoder.task import Brief
from paircoder.usage import Usage
from toolchains.record import Record

Duty = Literal["write", "review", "test"]


class Prompt(Record):
    """One system message, then one user message of text and pictures."""

    system: str
    parts: tuple[str | Blob, ...]

    @property
    def pictures(self) -> list[Blob]:
        return [part for part in self.parts if isinstance(part, Blob)]


class Review(Record):
    verdict: Literal["accept", "revise"]
    points: tuple[str, ...] = ()
    remark: str = ""
    overruled: bool = False
    """The Navigator accepted a program that had failed, which only a person may do."""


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


class Delayed(Record):
    """The provider failed in a way that may pass. The same prompt is sent again."""

    kind: Literal["delayed"] = "delayed"
    seat: SeatId
    reason: str
    seconds: float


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


class Rejected(Record):
    """The reply was not what the turn asked for. The seat is asked again."""

    kind: Literal["rejected"] = "rejected"
    seat: SeatId
    reason: str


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


class Verified(Record):
    kind: Literal["verified"] = "verified"
    evidence: Evidence


class Reviewed(Record):
    kind: Literal["reviewed"] = "reviewed"
    seat: SeatId
    review: Review


class Switched(Record):
    kind: Literal["switched"] = "switched"
    driver: SeatId


class Reseated(Record):
    kind: Literal["reseated"] = "reseated"
    seats: dict[SeatId, SeatSpec]


class Ended(Record):
    kind: Literal["ended"] = "ended"
    status: Literal["accepted", "exhausted", "stopped", "failed"]
    reason: str
    fault: Literal["provider", "setup", "replies", "internal"] | None = None
    """The part that failed."""


class Resumed(Record):
    kind: Literal["resumed"] = "resumed"


Event = (
    Started
    | Asked
    | Delayed
    | Blinded
    | Replied
    | Rejected
    | WroteTests
    | Wrote
    | Verified
    | Reviewed
    | Switched
    | Reseated
    | Ended
    | Resumed
)
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])


@dataclass(frozen=True)
class Token:
    """A piece of a reply on its way. It is shown, but only the finished reply is stored."""

    seat: SeatId
    text: str
    reasoning: bool = False
