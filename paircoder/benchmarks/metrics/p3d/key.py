"""What a case of P3D-Bench is graded against."""

from typing import Literal

from paircoder.benchmarks.base import Key
from toolchains.record import Record

Track = Literal["text-to-3d", "image-to-3d", "assembly-3d"]


class QaItem(Record, extra="ignore"):
    split: Literal["semantic", "param"]
    question: str
    options: tuple[str, ...]
    answer: str
    """The letter of an option."""


class P3dKey(Key):
    track: Track
    mesh: bytes | None = None
    """As STL. The hub's cases have none."""
    parts: tuple[bytes, ...] = ()
    questions: tuple[QaItem, ...] = ()
    too_large: bool = False
    """Too large to store and measure, so its meshes are left out."""
