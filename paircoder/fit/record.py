"""What Fit changed, and how far it has got."""

from collections.abc import Iterable

from toolchains.editing.spans import Span, rewrite
from toolchains.record import Record


class Change(Record):
    line: int
    name: str
    """In words: `stroke width of the third path`."""
    before: str
    after: str
    is_data: bool = False
    start: int
    end: int
    """`before` stands from `start` to here in the original program."""


class Fit(Record):
    before: float
    after: float
    """The mean absolute error of the render's pixels against the target's, from 0 to 255."""
    changes: tuple[Change, ...] = ()
    program: str
    """With every change."""
    notes: tuple[str, ...] = ()
    """What it could not do, a sentence each."""


class Progress(Record):
    share: float
    """Of the work, from 0 to 1."""
    error: float
    renders: int
    png: bytes | None = None
    """The best render so far, when there is a new one."""


def apply(program: str, changes: Iterable[Change]) -> str:
    """The original program with any of a fit's changes."""
    return rewrite(program, {Span(each.start, each.end): each.after for each in changes})
