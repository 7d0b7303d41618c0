"""Protects a person's edits: each is a pin, and every later program is checked against them."""

import difflib
import hashlib
import itertools
import re
from collections.abc import Iterable, Iterator

from paircoder.records.outline import Outline, outline
from toolchains.record import Record
from toolchains.text import one_line, shorten

# Any later edit may need one more of these, or one fewer.
_STRUCTURE = re.compile(r"[\W_]*|</[\w:]+>|<g>|else:|try:|finally:|pass")


class Pin(Record):
    """One edited line. Spacing does not count."""

    kept: str = ""
    removed: str = ""
    """The line that was there before. If `kept` is empty, the edit was a deletion."""
    times_kept: int = 0
    times_removed: int = 0
    """How often each of the two lines occurs in the person's program."""
    later_setters: int = 0
    order: tuple[str, str] | None = None
    """For a moved line: it and a line that it was moved past, in their new order."""
    left_block: str | None = None
    """For a re-indented line: the header of its old block, or "" for none."""

    @property
    def key(self) -> str:
        return hashlib.sha256(f"{self.kept}\n{self.removed}".encode()).hexdigest()[:12]

    def complaint(self, program: str) -> str | None:
        """How the program undoes this edit, if it does."""
        now, (kept, removed) = (
            outline(program),
            (shorten(e, 400) for e in (self.kept, self.removed)),
        )
        if now.count(self.kept) < self.times_kept:
            return f"`{kept}` must stay exactly as it is."
        if self.removed and now.count(self.removed) > self.times_removed:
            return f"`{removed}` must not come back."
        if now.later_setters(self.kept) > self.later_setters:
            return f"`{kept}` must not be overridden further down."
        if self.order and now.precedes(self.order[1], self.order[0]):
            above, below = (shorten(each, 400) for each in self.order)
            return f"`{above}` must stay above `{below}`."
        if self.left_block is not None and now.block_of(self.kept) == self.left_block:
            return f"`{kept}` must stay in the block that it was moved to."
        return None


def pins_for(before: str, after: str) -> tuple[Pin, ...]:
    """A program written from nothing is not an edit, so a partner may change all of it."""
    old, new = outline(before), outline(after)
    if not old.lines:
        return ()
    pins = (
        Pin(
            kept=kept,
            removed=removed if new.count(removed) < old.count(removed) else "",
            times_kept=new.count(kept),
            times_removed=new.count(removed),
            later_setters=new.later_setters(kept),
            order=_order(kept, old, new),
            left_block=_left_block(kept, old, new),
        )
        for kept, removed in _edits(old, new)
    )
    return distinct(pin for pin in pins if pin.kept or pin.removed)


def pins_for_either(original: str, latest: str, after: str) -> tuple[Pin, ...]:
    """The editor opened with `original`, but the person may have taken lines from the last round.

    The edit is measured from the nearer of the two, and a line found in the other is not an edit.
    """
    pins, from_latest = pins_for(original, after), pins_for(latest, after)
    begun, last, now = (set(outline(each).lines) for each in (original, latest, after))
    if not last or begun == last:
        return pins
    if len(from_latest) < len(pins):
        # Where a model's text was continued, a missing line may be one that the model dropped.
        continued = (begun - last) & now
        return tuple(
            pin for pin in from_latest if _is_own(pin, begun) and (pin.kept or not continued)
        )
    return tuple(pin for pin in pins if _is_own(pin, last))


def _is_own(pin: Pin, lines_that_stood: set[str]) -> bool:
    moved = pin.order or pin.left_block is not None
    return bool(moved) or pin.kept not in lines_that_stood


def pins_on(program: str, numbers: Iterable[int]) -> tuple[Pin, ...]:
    now, rows = outline(program), dict(enumerate(program.split("\n"), 1))
    lines = dict.fromkeys(one_line(rows.get(number, "")) for number in numbers)
    return tuple(
        Pin(kept=line, times_kept=now.count(line), later_setters=now.later_setters(line))
        for line in lines
        if now.count(line) and not _STRUCTURE.fullmatch(line)
    )


def distinct(pins: Iterable[Pin]) -> tuple[Pin, ...]:
    """Of two pins for the same edit, keeps the later."""
    return tuple({pin.key: pin for pin in pins}.values())


def kept_by(program: str, pins: Iterable[Pin]) -> tuple[Pin, ...]:
    return tuple(pin for pin in pins if not pin.complaint(program))


def complaints(pins: Iterable[Pin], program: str) -> list[str]:
    return list(filter(None, (pin.complaint(program) for pin in pins)))


def _edits(old: Outline, new: Outline) -> Iterator[tuple[str, str]]:
    """Each line that was edited, and the one that it replaced. Either may be empty."""
    was, now = (
        [line for line in each.lines if not _STRUCTURE.fullmatch(line)] for each in (old, new)
    )
    for kind, old_start, old_end, start, end in difflib.SequenceMatcher(
        None, was, now
    ).get_opcodes():
        if kind == "equal":
            yield from (
                (line, "") for line in now[start:end] if _left_block(line, old, new) is not None
            )
        else:
            yield from itertools.zip_longest(now[start:end], was[old_start:old_end], fillvalue="")


def _order(line: str, old: Outline, new: Outline) -> tuple[str, str] | None:
    if old.count(line) != 1 or new.count(line) != 1:
        return None
    at = new.places[line][0]
    above = ((new.lines[index], line) for index in reversed(range(at)))
    below = ((line, new.lines[index]) for index in range(at + 1, len(new.lines)))
    pairs = itertools.chain(above, below)
    return next((pair for pair in pairs if new.precedes(*pair) and old.precedes(*pair[::-1])), None)


def _left_block(line: str, old: Outline, new: Outline) -> str | None:
    """A line whose header was merely reworded has not moved."""
    was, now = old.block_of(line), new.block_of(line)
    if was is None or now is None or was == now:
        return None
    return was if old.depth_of(line) != new.depth_of(line) else None
