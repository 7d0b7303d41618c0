"""The goal for text: the cheapest sequence of pieces that spells every output at once."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from operator import contains
from typing import NamedTuple

from paircoder.synthesis.search.bank import Bank, Work
from paircoder.synthesis.search.kinds import FAULTS, NUMBER, TEXT, TRUTH
from paircoder.synthesis.search.matching import BRANCH_COST, Goal, keep_cheaper
from paircoder.synthesis.search.operators import applied
from paircoder.synthesis.search.terms import Column, Found, Term, cost_of, mask_of, spell
from paircoder.synthesis.search.writing import CodeBody, fill

_NUMBER_FORMATS = {"": 0, ",": 2, ".2f": 2, ",.2f": 2, ".1f": 2, ".0f": 3, ".3f": 3, "b": 2}
_NUMBER_FORMATS |= {".0%": 2, ".1%": 2, ".2%": 3, "x": 3, "X": 3, "o": 4, "02x": 3, "02X": 3}
_CASES = ("upper", "lower", "title", "capitalize")
Offsets = tuple[int, ...]


class TextPiece(NamedTuple):
    texts: Column
    cost: int
    term: Term
    layout: str = ""
    """A format specification."""


Path = tuple[TextPiece | str, ...]


class Joining(Goal):
    MOST_THOROUGH, MOST_PARTIAL, MOST_STEPS, MOST_CONDITIONS = 600, 1500, 300, 12

    def __init__(self, target: Column, bank: Bank, found: Found) -> None:
        super().__init__(target, bank, found)
        self.lowered = [text.lower() for text in target]
        self.pieces: dict[Column, tuple[int, TextPiece]] = {}
        """Each with the rows in whose output it occurs."""
        self.conditions: dict[int, Term] = {}
        self.counts: defaultdict[str, int] = defaultdict(int)
        self.changed = False
        self.widths = sorted(_widths(target))
        self.marks = sorted({mark for text in target for mark in re.findall(r"(\W|0)\1", text)})[:3]

    def inspect(self, terms: list[Term]) -> None:
        for term in terms:
            self.counts[term.kind] += 1
            if term.kind == TRUTH and term.cost <= 5:
                keep_cheaper(self.conditions, mask_of(term.values), term)
            elif not term.fixed:
                self.offer(term, self.counts[term.kind] < self.MOST_THOROUGH)

    def offer(self, term: Term, thorough: bool = True) -> None:
        if term.kind == TEXT:
            self._note(TextPiece(term.values, term.cost, term))
            with suppress(*FAULTS):
                self._variants(term, thorough)
        elif term.kind == NUMBER and thorough:
            for layout, extra in self._layouts(term).items():
                with suppress(*FAULTS):
                    if any(format(term.values[at], layout) in self.target[at] for at in (0, -1)):
                        texts = tuple(format(value, layout) for value in term.values)
                        self._note(TextPiece(texts, term.cost + extra, term, layout))

    def review(self) -> Work:
        if not self.changed:
            return
        self.changed = False
        if whole := self._spelling(self.everything):
            self.found(whole)
        yield 20_000
        conditions = sorted(self.conditions.items(), key=lambda each: each[1].cost)
        for holds, condition in conditions[: self.MOST_CONDITIONS]:
            if 1 < holds.bit_count() < self.rows - 1 and (then := self._spelling(holds)):
                if otherwise := self._spelling(self.everything ^ holds):
                    self.answer("{1} if {0} else {2}", BRANCH_COST, condition, then, otherwise)
                yield 20_000

    def _layouts(self, term: Term) -> dict[str, int]:
        padded = {f"0{width}{base}": 2 + (base == "b") for width in self.widths for base in "db"}
        # Left to itself, a float spells 2.5 in the examples and 3.9979999999999998 later.
        bare = {"": 3} if isinstance(term.values[0], float) else {}
        return _NUMBER_FORMATS | padded | bare

    def _variants(self, term: Term, thorough: bool) -> None:
        """Changes of case and padding are tried only on text that is already in the outputs."""
        if all(map(contains, self.lowered, map(str.lower, term.values))):
            templates = {f"{{0}}.{case}()": 1 for case in _CASES}
            for width in self.widths if thorough else ():
                templates[f"{{0}}.zfill({width})"] = 2
                for mark in map(spell, self.marks):
                    templates[f"{{0}}.rjust({width}, {mark})"] = 3
                    templates[f"{{0}}.ljust({width}, {mark})"] = 3
            for template, cost in templates.items():
                changed = applied(template, cost, term)
                self._note(TextPiece(changed.values, changed.cost, changed))

    def _note(self, piece: TextPiece) -> None:
        rows = mask_of(map(contains, self.target, piece.texts))
        partly = rows.bit_count() > 1 and len(self.pieces) < self.MOST_PARTIAL
        if (rows == self.everything or partly) and any(piece.texts):
            earlier = self.pieces.get(piece.texts)
            if earlier is None or piece.cost < earlier[1].cost:
                self.pieces[piece.texts] = (rows, piece)
                self.changed = True

    def _spelling(self, mask: int) -> Term | None:
        """Dijkstra's search, where a place is how much of each output has been spelled."""
        rows = [row for row in range(self.rows) if mask >> 8 * row & 1]
        outputs = [self.target[row] for row in rows]
        by_initial = defaultdict(list)
        for within, piece in self.pieces.values():
            if not mask & ~within:
                texts = [piece.texts[row] for row in rows]
                by_initial[texts[0][:1]].append((texts, piece))
        ticket, done = count(), set[Offsets]()
        queue: list[tuple[float, int, Offsets, Path]] = [(0, next(ticket), (0,) * len(rows), ())]
        while queue and len(done) < self.MOST_STEPS:
            cost, _, offsets, path = heapq.heappop(queue)
            if offsets in done:
                continue
            done.add(offsets)
            self.bank.budget.check()
            rests = [text[at:] for text, at in zip(outputs, offsets, strict=True)]
            if not any(rests):
                return self._term(path, partly=mask != self.everything)
            options = by_initial[""] + (by_initial[rests[0][0]] if rests[0] else [])
            for texts, step, price in _steps(rests, options, path):
                after = tuple(at + len(text) for at, text in zip(offsets, texts, strict=True))
                heapq.heappush(queue, (cost + price, next(ticket), after, (*path, step)))
        return None

    def _term(self, path: Path, partly: bool) -> Term | None:
        pieces = [step for step in path if isinstance(step, TextPiece)]
        # Few rows can be spelled by any long enough sequence of pieces.
        if sum(piece.cost for piece in pieces) > 10 if partly else not pieces:
            return None
        fixed = "".join(step for step in path if isinstance(step, str))
        cost = sum(piece.cost + 1 for piece in pieces) + cost_of(fixed) - 2 + (not pieces)
        parts = tuple(step.term for step in _merged(path) if isinstance(step, TextPiece))
        return Term(self.target, TEXT, cost, partial(_write, _merged(path)), parts)


def _steps(
    rests: list[str], options: list[tuple[list[str], TextPiece]], path: Path
) -> Iterator[tuple[list[str], TextPiece | str, float]]:
    for texts, piece in options:
        if all(map(str.startswith, rests, texts)):
            yield texts, piece, piece.cost + 1
    letter = rests[0][:1]
    if letter and all(rest.startswith(letter) for rest in rests):
        continues = bool(path) and isinstance(path[-1], str)
        yield [letter] * len(rests), letter, 1.5 if continues and letter.isalnum() else 1.0


def _widths(outputs: Column) -> set[int]:
    """The lengths that every output has, or has a run of digits of."""
    lengths = [{len(text), *map(len, re.findall(r"\d+|\w+", text))} for text in outputs]
    return set.intersection(*lengths) - {0, 1}


def _merged(path: Path) -> list[TextPiece | str]:
    """Letters become strings."""
    steps: list[TextPiece | str] = []
    for step in path:
        if isinstance(step, str) and steps and isinstance(steps[-1], str):
            steps[-1] += step
        else:
            steps.append(step)
    return steps


def _write(steps: Sequence[TextPiece | str], block: CodeBody) -> str:
    if all(isinstance(step, str) or step.term.kind == TEXT for step in steps) and len(steps) < 3:
        codes = [spell(step) if isinstance(step, str) else block.code(step.term) for step in steps]
        return fill(['""', "{0}", "{0} + {1}"][len(codes)], codes)
    if len(steps) == 1 and isinstance(only := steps[0], TextPiece) and not only.layout:
        return f"str({block.code(only.term)})"
    return 'f"' + "".join(_field(step, block) for step in steps) + '"'


def _field(step: TextPiece | str, block: CodeBody) -> str:
    if isinstance(step, str):
        return spell(step)[1:-1].replace("{", "{{").replace("}", "}}")
    code = block.code(step.term)
    # Before Python 3.12 a field may hold neither a backslash nor the enclosing quote.
    if len(code) > 30 or re.search(r"[\\'{}#]", code):
        code = block.named(step.term, "part" if step.term.kind == TEXT else "value")
    return "{" + code.replace('"', "'") + (f":{step.layout}" if step.layout else "") + "}"
