"""A program as a prompt shows it: with line numbers, and with its bulky data folded.

A fold's mark stands for its text wherever a reply quotes it, so data that a model has not seen
survives its edits.
"""

import functools
import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from toolchains.editing.spans import Span, rewrite
from toolchains.text import counted

_MARK = re.compile(r"⟦\s*([0-9a-f]{6})[^⟦⟧\n]*⟧")

# In characters. A longer program has shorter runs folded, and at last its repeated lines.
_COMFORTABLE, _LONG = 24_000, 48_000
_SHORTEST_RUNS = (1000, 300, 120)
_SHORTEST_REPEAT, _LONGEST_REPEAT = 600, 12_000
_OPENED_BY_CITING, OPENED_BY_ASKING = 4000, 40_000
_SEEN_FIRST = 3
_HEAD = 40

_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
# Between numbers: punctuation, a path's commands, and the words for a gap.
_BETWEEN = r"""(?:[\s,;:&()\[\]{}'"+\-\\MLHVCSQTAZmlhvcsqtaz]|(?:np\.)?nan|NaN|None|null)"""
_RUN = re.compile(
    rf"(?<![\w.#])\d(?:{_BETWEEN}{{0,80}}+[\d.][\d.eE]*+){{15,}}+"
    r"|(?P<encoded>(?<=base64,)[A-Za-z0-9+/=\s]{100,}(?<!\s)"
    r"|(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{300,}+"
    # draw.io keeps its own copy of the drawing in an attribute.
    r'|(?<=content=")&lt;[^"]{1000,}+)'
)
_PIECE = re.compile(r".*?(?:\n|>(?=<))|.+")
_VARYING = re.compile(r""""[^"]*"|'[^']*'|[-\d.][-\d.,\s]*""")
_LINE_NUMBER = re.compile(r"[ \t]*(\d{0,9}) ?\| ?")


@dataclass(frozen=True)
class Fold:
    start: int
    text: str
    what: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @functools.cached_property
    def key(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:6]

    @property
    def mark(self) -> str:
        return f"⟦{self.key}: {self.what}⟧"


def numbered(program: str, closed: Sequence[Fold]) -> str:
    rows, at, line, row = [], 0, 1, ["1| "]
    for fold in (*closed, Fold(len(program), "", "")):
        first, *others = program[at : fold.start].split("\n")
        row.append(first)
        for each in others:
            rows.append("".join(row))
            line += 1
            row = [f"{line}| ", each]
        if fold.text:
            row.append(fold.mark)
        at, line = fold.end, line + fold.text.count("\n")
    return "\n".join(rows if program.endswith("\n") else [*rows, "".join(row)])


def folded(text: str, closed: Sequence[Fold]) -> str:
    return rewrite(text, {Span(each.start, each.end): each.mark for each in closed})


def split_number(row: str) -> tuple[int | None, str]:
    """A row of a listing, as its number and its line. A new row may have only the bar."""
    found = _LINE_NUMBER.match(row)
    return (int(found[1] or 0), row[found.end() :]) if found else (None, row)


def without_line_numbers(code: str) -> str:
    """For code that was copied from a listing."""
    rows = [split_number(each) for each in code.split("\n")]
    has_numbers = [bool(number) for number, line in rows if number or line.strip()]
    is_copied = sum(has_numbers) > len(has_numbers) / 2
    return "\n".join(line for _, line in rows) if is_copied else code


def unfolded(text: str, program: str) -> str:
    """Raises `KeyError` for a mark that is not one of the program's."""
    known = {each.key: each.text for each in folds_of(program)}
    return _MARK.sub(lambda mark: mark[0] if mark[0] in program else known[mark[1]], text)


@functools.lru_cache(maxsize=8)
def folds_of(program: str) -> tuple[Fold, ...]:
    """In order, and each before those that lie inside it. They depend on nothing but the text."""
    found = list(_RUN.finditer(program))
    for shortest in _SHORTEST_RUNS:
        runs = [_fold_of(each) for each in found if len(each[0]) >= shortest]
        size = len(program) - sum(len(each.text) - len(each.mark) for each in runs)
        if size <= _COMFORTABLE:
            break
    repeats = _repeats(program, runs) if size > _LONG else ()
    ordered = sorted([*repeats, *runs], key=lambda each: (each.start, -each.end))
    # Two texts with one key could be mistaken for each other, so the later stays in view.
    owners: dict[str, str] = {}
    return tuple(each for each in ordered if owners.setdefault(each.key, each.text) == each.text)


def closed_folds(
    program: str, cited: Collection[int] = (), asked_for: Collection[str] = ()
) -> Iterator[Fold]:
    """All but small ones on the `cited` lines, and those whose key is `asked_for`."""
    for_citing, for_asking = _OPENED_BY_CITING, OPENED_BY_ASKING
    line, counted_to, closed_to = 1, 0, 0
    for fold in folds_of(program):
        if fold.start < closed_to:
            continue
        line, counted_to = line + program.count("\n", counted_to, fold.start), fold.start
        lines, size = range(line, line + fold.text.count("\n") + 1), len(fold.text)
        if fold.key in asked_for and size <= for_asking:
            for_asking -= size
        elif size <= for_citing and any(each in lines for each in cited):
            for_citing -= size
        else:
            closed_to = fold.end
            yield fold


def _fold_of(run: re.Match[str]) -> Fold:
    """A list's first values stay in view, to show what kind of values they are."""
    if run["encoded"]:
        return Fold(run.start(), run[0], f"{len(run[0]):,} encoded characters")
    starts = [each.start() for each in _NUMBER.finditer(run[0])]
    hidden = [each for each in starts if each >= _HEAD] or [0]
    return Fold(run.start() + hidden[0], run[0][hidden[0] :], counted(len(hidden), "more number"))


def _repeats(program: str, runs: list[Fold]) -> Iterator[Fold]:
    """Lines or tags that differ from earlier ones only in their numbers, such as a plot's dots."""
    seen = Counter[str]()

    def is_repeat(piece: tuple[int, int]) -> bool:
        form = _VARYING.sub("", program[slice(*piece)]).strip()
        seen[form] += 1
        return seen[form] > _SEEN_FIRST

    for repeated, pieces in groupby(_pieces(program, runs), is_repeat):
        for start, end, count in _bundled(pieces) if repeated else ():
            if len(text := program[start:end].rstrip("\n")) >= _SHORTEST_REPEAT:
                yield Fold(start, text, f"{count:,} more like those above")


def _pieces(program: str, runs: list[Fold]) -> Iterator[tuple[int, int]]:
    """Lines, or the tags of a long line. None ends inside a run."""
    start, waiting = 0, runs[::-1]
    for piece in _PIECE.finditer(program):
        while waiting and waiting[-1].end <= piece.end():
            waiting.pop()
        if not (waiting and waiting[-1].start < piece.end()):
            yield start, piece.end()
            start = piece.end()


def _bundled(pieces: Iterator[tuple[int, int]]) -> Iterator[tuple[int, int, int]]:
    """Each bundle's start, end and count. It is small enough to be shown when asked for."""
    first, last = next(pieces)
    count = 1
    for start, end in pieces:
        if end - first > _LONGEST_REPEAT:
            yield first, last, count
            first, count = start, 0
        last, count = end, count + 1
    yield first, last, count
