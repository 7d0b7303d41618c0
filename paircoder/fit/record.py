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


def after(program: str, earlier: Iterable[Change], later: Iterable[Change]) -> tuple[Change, ...]:
    """All as changes of the original program, though the `later` ones were made to its revision."""
    made = sorted(earlier, key=lambda each: each.start)
    for change in sorted(later, key=lambda each: -each.start):
        revised, shift, met = apply(program, made), 0, list[tuple[Change, int]]()
        for each in made:
            if each.start + shift > change.end:
                break
            if each.start + shift + len(each.after) >= change.start:
                met.append((each, each.start + shift))
            shift += len(each.after) - len(each.before)
        # Changes that touch become one.
        first = min([change.start, *(at for _, at in met)])
        last = max([change.end, *(at + len(each.after) for each, at in met)])
        start, end = first - shift + sum(len(e.after) - len(e.before) for e, _ in met), last - shift
        names = dict.fromkeys([*(each.name for each, _ in met), change.name])
        joined = Change(
            line=program.count("\n", 0, start) + 1,
            name=", ".join(names),
            before=program[start:end],
            after=revised[first : change.start] + change.after + revised[change.end : last],
            is_data=change.is_data,
            start=start,
            end=end,
        )
        made = [each for each in made if all(each is not other for other, _ in met)]
        made = sorted([*made, joined], key=lambda each: each.start)
    return tuple(each for each in made if each.before != each.after)
