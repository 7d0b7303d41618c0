"""How a session is played."""

from typing import Any, Literal, TypeVar

from pydantic import Field, ValidationError

from paircoder.records.usage import Budget
from toolchains import InputError, Limits
from toolchains.record import Record

R = TypeVar("R", bound=Record)


class Settings(Record):
    mode: Literal["pair", "single", "self-refine"] = "pair"
    rounds: int = Field(4, ge=1, le=1000)
    switch: str = Field("err1", pattern=r"^((err|fixed|time)[1-9][0-9]{0,3}|none)$")
    """`errN`: after N requests to revise in a row. `fixedN`: every N rounds.
    `timeN`: at the first review after N seconds. `none`: never."""
    test_first: bool = False
    memory: Literal["digest", "full"] = "digest"
    """What the agents are told of earlier rounds."""
    approval: bool = False
    """Each turn waits for a person to allow it."""
    coach: bool = False
    """The Navigator asks and hints, and never gives the solution."""
    fit: bool = False
    """Fit tunes each of a model's programs before it is reviewed."""
    learned_metrics: bool = False
    """CLIP, SigLIP-2 and DINOv2 measure each round against the target, afterwards."""
    budget: Budget = Budget()
    limits: Limits = Limits()


def checked(record: type[R], **values: Any) -> R:
    """Build a record from what a user typed, or say in one line what is wrong with it."""
    try:
        return record.model_validate(values)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        name = " ".join(map(str, error["loc"]))
        advice = "use errN, fixedN, timeN or none" if name == "switch" else error["msg"]
        raise InputError(f"{error['input']!r} will not do for {name}: {advice}.") from None
