"""Hand edits stick: each is a pin, and every later program is checked against the pins."""

import difflib
import functools
import hashlib
import itertools
import re
from collections.abc import Iterable

from toolchains.record import Record

_COMMENTED_OUT = re.compile(r"<!--.*?-->|^[ \t]*(\"\"\"|''').*?\1[ \t]*$", re.DOTALL | re.MULTILINE)
# A line that sets something outright, so that a second one like it would cancel it.
_SETTER = re.compile(
    r"(\w+) ?=(?!=)(?!.*\b\1\b)"
    r"|[\w.\[\], ]+\.(set_\w+|legend|grid|title|suptitle|[xy](label|lim|scale|ticks))\("
)


class Pin(Record):
    """One edited line. Spacing does not count."""

    kept: str = ""
    removed: str = ""
    """What stood there before. With nothing kept, the edit was a deletion."""
    times_kept: int = 0
    times_removed: int = 0
    """How often each line stands in the person's program."""
    later_setters: int = 0

    @property
    def key(self) -> str:
        return hashlib.sha256(f"{self.kept}\n{self.removed}".encode()).hexdigest()[:12]

    def complaint(self, program: str) -> str | None:
        """How the program undoes this edit, if it does."""
        lines = lines_of(program)
        if lines.count(self.kept) < self.times_kept:
            return f"`{self.kept}` must stay exactly as it is."
        if self.removed and lines.count(self.removed) > self.times_removed:
            return f"`{self.removed}` must not come back."
        if _later_setters(self.kept, program) > self.later_setters:
            return f"`{self.kept}` must not be overridden further down."
        return None


def pins_for(before: str, after: str) -> tuple[Pin, ...]:
    old, new = lines_of(before), lines_of(after)
    edits = (
        edit
        for kind, old_start, old_end, start, end in difflib.SequenceMatcher(
            None, old, new
        ).get_opcodes()
        if kind != "equal"
        for edit in itertools.zip_longest(new[start:end], old[old_start:old_end], fillvalue="")
    )
    pins = (
        Pin(
            kept=kept,
            removed=removed if new.count(removed) < old.count(removed) else "",
            times_kept=new.count(kept),
            times_removed=new.count(removed),
            later_setters=_later_setters(kept, after),
        )
        for kept, removed in edits
    )
    return tuple(dict.fromkeys(pin for pin in pins if pin.kept or pin.removed))


def complaints(pins: Iterable[Pin], program: str) -> list[str]:
    return list(filter(None, (pin.complaint(program) for pin in pins)))


def squeezed(line: str) -> str:
    return " ".join(line.split())


@functools.lru_cache(256)
def lines_of(program: str) -> tuple[str, ...]:
    """The lines that take effect: none that is blank or inside a block comment."""
    return tuple(filter(None, map(squeezed, _COMMENTED_OUT.sub("", program).split("\n"))))


def _later_setters(line: str, program: str) -> int:
    """How many later lines set the same thing, at the top level of a script."""
    if not (setter := _SETTER.match(line)):
        return 0
    top = [squeezed(each) for each in program.split("\n") if not each[:1].isspace()]
    if line not in top:
        return 0
    later = filter(None, map(_SETTER.match, top[top.index(line) + 1 :]))
    return sum(each[0].replace(" ", "") == setter[0].replace(" ", "") for each in later)
