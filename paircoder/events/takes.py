"""Takes to pick from, and a critique of the design. Add, never change."""

from typing import Literal

from pydantic import Field

from paircoder.records.evidence import Evidence
from paircoder.records.seats import SeatId
from toolchains.record import Record

FEWEST_TAKES, MOST_TAKES = 2, 6
ONLY_TAKES = "Show me different takes."
"""The request of a person who asks for takes, and says no more."""


class Direction(Record):
    """What sets one take apart."""

    name: str
    idea: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.idea}" if self.idea else self.name


class Offered(Record):
    """The Driver answers with takes. Each is then written by a call of its own number."""

    kind: Literal["offered"] = "offered"
    seat: SeatId
    directions: tuple[Direction, ...] = Field(min_length=FEWEST_TAKES, max_length=MOST_TAKES)


class WroteTake(Record):
    kind: Literal["wrote_take"] = "wrote_take"
    seat: SeatId
    take: int = Field(ge=1)
    program: str
    remark: str = ""


class VerifiedTake(Record):
    kind: Literal["verified_take"] = "verified_take"
    take: int = Field(ge=1)
    evidence: Evidence


class Picked(Record):
    """The take becomes the next round."""

    kind: Literal["picked"] = "picked"
    take: int = Field(ge=1)


class Unpicked(Record):
    kind: Literal["unpicked"] = "unpicked"


class AskedForCritique(Record):
    kind: Literal["asked_for_critique"] = "asked_for_critique"
    round: int = Field(ge=1)
    words: str = ""
    passed_on: bool = False
    """The person's new requests asked for it, and the Driver has passed them on."""


class Critiqued(Record):
    """Suggestions, which change nothing until a person asks for one."""

    kind: Literal["critiqued"] = "critiqued"
    seat: SeatId
    remark: str = ""
    points: tuple[str, ...] = ()


TakeEvent = Offered | WroteTake | VerifiedTake | Picked | Unpicked | AskedForCritique | Critiqued
