"""What a toolchain may offer beyond running: controls for a person, and parameters for Fit."""

from typing import TYPE_CHECKING, Literal, Protocol, runtime_checkable

from toolchains.base import Size
from toolchains.boxes import Box
from toolchains.editing.control import Offer
from toolchains.trace import Trace

if TYPE_CHECKING:  # numpy takes long to import
    from toolchains.editing.parameters import IsFree, SearchSpace

Subject = Literal["shapes", "chart"]


@runtime_checkable
class Editable(Protocol):
    traces: bool
    """Its renders come with a trace, so that each element has controls of its own."""

    def controls(self, program: str, trace: Trace | None, element: int | None) -> Offer:
        """Of that element of the trace, or of the whole program. Nothing is run."""


@runtime_checkable
class HoldsPictures(Protocol):
    def with_picture(
        self, program: str, trace: Trace, box: Box, content: bytes, media_type: str
    ) -> str:
        """With this picture in the program itself, on top of that box of the render."""


@runtime_checkable
class Tunable(Protocol):
    subject: Subject
    """What it draws, which decides how Fit searches."""

    def parameters(self, program: str, size: Size, is_free: "IsFree") -> "SearchSpace":
        """The numbers and colours that Fit may change, for a render of this size."""
