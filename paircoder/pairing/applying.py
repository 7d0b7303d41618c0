"""Applies edits to a program: all of them, each at one certain place, or none."""

import difflib
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from paircoder.pairing.edits import Edit
from paircoder.pairing.listing import Fold
from paircoder.pairing.programs import Unusable
from toolchains.editing.spans import Span, rewrite
from toolchains.text import one_line, shorten

_QUOTED = 160
_MOST_PLACES_NAMED = 6
_TYPOGRAPHY = str.maketrans("\u2018\u2019“”", "''\"\"")
# From the strictest, since a looser reading may find more places.
_READINGS: tuple[Callable[[str], str], ...] = (
    str.rstrip,
    str.strip,
    lambda line: "".join(line.translate(_TYPOGRAPHY).split()),
)


@dataclass(frozen=True)
class _Place:
    span: Span
    line: int
    new: str

    def lies_in(self, fold: Fold) -> bool:
        return fold.start <= self.span.start and self.span.end - 1 <= fold.end

    def overlaps(self, other: "_Place") -> bool:
        return self.span.start < other.span.end and other.span.start < self.span.end


def applied(edits: Sequence[Edit], program: str, hidden: Collection[Fold] = ()) -> str:
    """Edits quote the program as it was listed, or else what earlier ones have made of it.

    A match that the model could see wins over those in `hidden` folds.
    """
    program += "" if program.endswith("\n") else "\n"
    listed, waiting = program, list[_Place]()
    for number, edit in enumerate(edits, 1):
        if not edit.old.strip():
            raise _sent_back(number, "has nothing to search for. Quote a line beside the place.")
        places = _places(edit, program)
        if len(places) > 1 and program is listed:
            places = [each for each in places if not any(map(each.lies_in, hidden))] or places
        twins = [at for at, each in enumerate(edits, 1) if each.old == edit.old]
        if len(places) == len(twins):  # one edit for each place, in order
            places = [places[twins.index(number)]]
        elif edit in edits[: number - 1]:
            continue
        if waiting and (not places or any(map(places[0].overlaps, waiting))):
            program, waiting = _rewritten(program, waiting), []
            places = _places(edit, program)
        if len(places) != 1:
            raise _sent_back(number, _several(edit, places) if places else _absent(edit, listed))
        waiting += places
    return _rewritten(program, waiting)


def _rewritten(program: str, places: list[_Place]) -> str:
    return rewrite(program, {each.span: each.new for each in places})


def _places(edit: Edit, program: str) -> list[_Place]:
    """Whole lines if any match, and else a part of a line, as in a minified SVG."""
    whole_lines = _found(rf"(?m)^{re.escape(edit.old)}\n", edit.new and f"{edit.new}\n", program)
    places = whole_lines or _as_lines(edit, program) or _within_lines(edit, program)
    return [each for each in places if each.line == edit.line] or places


def _as_lines(edit: Edit, program: str) -> list[_Place]:
    """Blank lines need not be quoted rightly. Nor need indentation, which the new lines follow."""
    rows = [each for each in enumerate(re.finditer(r".*\n", program), 1) if each[1][0].strip()]
    old = [each for each in edit.old.split("\n") if each.strip()]
    for read in _READINGS:
        wanted, lines = list(map(read, old)), [read(row[0]) for _, row in rows]
        starts = [at for at, each in enumerate(lines) if each == wanted[0]]
        windows = (slice(at, at + len(old)) for at in starts)
        if found := [rows[each] for each in windows if lines[each] == wanted]:
            return [
                _Place(
                    Span(each[0][1].start(), each[-1][1].end()),
                    each[0][0],
                    _new_lines(edit, old, [row[0][:-1] for _, row in each]),
                )
                for each in found
            ]
    return []


def _new_lines(edit: Edit, quoted: list[str], real: list[str]) -> str:
    """Lines that the edit only repeats stay exactly as the program has them."""
    if not edit.new.strip():
        return ""
    old, new = edit.old.split("\n"), edit.new.split("\n")
    for end in (0, -1):  # blank lines around both halves are only context
        while not (old[end].strip() or new[end].strip()):
            del old[end], new[end]
    kept = dict(zip(quoted, real, strict=True))
    indents = {_indent(one): _indent(other) for one, other in kept.items()}
    return "".join(f"{kept.get(line) or _reindented(line, indents)}\n" for line in new)


def _reindented(line: str, indents: dict[str, str]) -> str:
    """`indents` gives the program's indentation for each that the edit quoted."""
    if not line.strip() or all(one == other for one, other in indents.items()):
        return line
    own = _indent(line)
    nearest = min(indents, key=lambda each: (len(each) > len(own), abs(len(each) - len(own))))
    real, deeper = indents[nearest], len(own.expandtabs(4)) - len(nearest.expandtabs(4))
    width = max(0, len(real.expandtabs(4)) + deeper)
    has_tabs = any("\t" in each for each in indents.values())
    return ("\t" * (width // 4) + " " * (width % 4) if has_tabs else " " * width) + line.lstrip()


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _within_lines(edit: Edit, program: str) -> list[_Place]:
    """Never inside a word or a number: `x = 1` is not in `max = 10`."""
    old, new = edit.old.strip("\n"), edit.new.strip("\n")
    if old not in program:
        old, new = old.strip(), new.strip()
    before = r"(?<!\w)" if old[0].isalnum() else ""
    after = r"(?!\w|\.\d)" if old[-1].isalnum() else ""
    return _found(before + re.escape(old) + after, new, program)


def _found(pattern: str, new: str, program: str) -> list[_Place]:
    places, line, counted_to = [], 1, 0
    for found in re.finditer(pattern, program):
        line, counted_to = line + program.count("\n", counted_to, found.start()), found.start()
        places.append(_Place(Span(*found.span()), line, new))
    return places


def _several(edit: Edit, places: list[_Place]) -> str:
    lines = list(dict.fromkeys(str(each.line) for each in places))
    named = ", ".join(lines[:_MOST_PLACES_NAMED]) + "…" * (len(lines) > _MOST_PLACES_NAMED)
    return (
        f"matches {len(places)} places, on line{'s' * (len(lines) > 1)} {named}: "
        f"{_quote(edit.old)}. Quote enough around it to tell them apart."
    )


def _absent(edit: Edit, program: str) -> str:
    lines = [one_line(each) for each in program.split("\n")]
    whole = " ".join(lines)
    quoted = filter(None, map(one_line, edit.old.split("\n")))
    if (missing := next((each for each in quoted if each not in whole), None)) is None:
        return (
            f"quotes lines that do not follow one another, or that an earlier edit changed: "
            f"{_quote(edit.old)}. Leave none out."
        )
    heads = [each[:_QUOTED] for each in lines]
    nearest = difflib.get_close_matches(missing[:_QUOTED], heads, n=1)
    hint = f" Line {heads.index(nearest[0]) + 1} is {_quote(nearest[0])}." if nearest else ""
    return f"searches for {_quote(missing)}, which is not in the program.{hint}"


def _quote(text: str) -> str:
    return f"`{shorten(one_line(text), _QUOTED)}`"


def _sent_back(number: int, reason: str) -> Unusable:
    return Unusable(f"Edit {number} {reason} No edit was applied, so send them all again.")
