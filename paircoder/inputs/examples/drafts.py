"""Examples as the parsers find them: plain values, and where each was written."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from paircoder.inputs.examples.rows import SheetFile
from toolchains import InputError, Limits

T = TypeVar("T")


@dataclass(frozen=True)
class RawExample:
    where: str
    args: tuple[Any, ...]
    output: Any
    cell: str = ""
    """The output as it was written."""


@dataclass(frozen=True)
class RawExamples:
    examples: list[RawExample]
    function: str | None = None
    columns: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    input_columns: tuple[str, ...] = ()
    output_column: str = ""
    sheet: SheetFile | None = None


def within_limit(items: Iterable[T], limits: Limits, spare: int = 0) -> Iterator[T]:
    """Stops reading at the first one too many. `spare` allows for titles and headings."""
    for count, item in enumerate(items, start=1):
        if count > limits.examples + spare:
            raise InputError(
                f"there are more examples than the limit of {limits.examples:,}. "
                "Use fewer, or raise examples in the settings."
            )
        yield item
