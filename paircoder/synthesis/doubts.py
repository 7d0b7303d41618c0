"""Which of a function's results on the user's rows cannot be trusted, and which to ask about."""

import ast
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from paircoder.records.sheets import Doubt
from paircoder.synthesis.examples import Example, Inputs, same, value_of
from paircoder.synthesis.likeness import Likeness, classes, shape
from toolchains.syntax import tree_of

FAILED: Any = ...
_SAMPLE, _ENOUGH_ALIKE = 500, 6
_GAPS = (None, "")
_WORTH: dict[Doubt | None, float] = {"missing": 0.01, "unlike": 0.5}
"""Of an answer for each row, beside one that decides between rivals."""


class Verdict(NamedTuple):
    """Rows with one verdict are likely to be settled by one answer."""

    reason: Doubt | None
    kind: Hashable = None
    rivals: frozenset[int] = frozenset()
    """Those that disagree."""


class Doubter:
    def __init__(self, examples: Sequence[Example], program: str, rows: Sequence[Inputs]) -> None:
        inputs = [tuple(map(value_of, each.args)) for each in examples[:_SAMPLE]]
        outputs = [value_of(each.output) for each in examples[:_SAMPLE]]
        columns = list(zip(*inputs, strict=True))
        self._columns = {n: columns[n] for n in _used(program, len(columns)) or range(len(columns))}
        self._inputs = {n: Likeness(column) for n, column in self._columns.items()}
        self._outputs = Likeness(outputs)
        self._checks_itself = self._outputs.is_strict or "strptime(" in program
        """On a row of another kind, it would fail or give something odd."""
        self._is_constant = len(set(map(repr, outputs))) == 1 < len(outputs) < _ENOUGH_ALIKE
        changes = any(output not in args for args, output in zip(inputs, outputs, strict=True))
        self._unchanged = None if changes else set[str]().union(*map(classes, outputs))
        """What the examples have, if all they show is a value that stays as it is."""
        self._shapes = set(map(self._shape, inputs))
        sample = [self._shape(tuple(map(value_of, each))) for each in rows[:_SAMPLE]]
        covered = sum(each in self._shapes for each in sample) / max(1, len(sample))
        self._has_few_shapes = covered >= 0.5
        self._is_free_text = covered < 0.3 and len(self._shapes) == len(inputs) > 2
        self._types = {float if type(each) is int else type(each) for each in outputs}

    def judge(self, args: Sequence[Any], result: Any, rivals: Sequence[Any]) -> Verdict:
        """A result is `FAILED` where its program raised."""
        gaps = tuple(n for n, e in self._columns.items() if args[n] in _GAPS and args[n] not in e)
        # Text may well have an empty part, such as a middle name.
        is_void = len(gaps) == len(self._columns) or None in (args[n] for n in gaps)
        if gaps and (is_void or result is FAILED):
            return Verdict("missing", gaps)
        novelty = frozenset[str]().union(
            *(each.novelty(args[n]) for n, each in self._inputs.items())
        )
        if result is FAILED or (float if type(result) is int else type(result)) not in self._types:
            return Verdict("fails", novelty)
        others = (
            n for n, each in enumerate(rivals) if each is not FAILED and not same(result, each)
        )
        if differing := frozenset(others):
            return Verdict("rivals", rivals=differing)
        if self._is_constant:
            return Verdict("constant", self._shape(args))
        kind = self._unlike(args, result, novelty)
        return Verdict("unlike", kind) if kind else Verdict(None)

    def _unlike(self, args: Sequence[Any], result: Any, novelty: frozenset[str]) -> Hashable:
        """What sets the row apart from every example, if anything does."""
        if self._unchanged and (new := classes(result) - self._unchanged):
            return frozenset(new)
        if self._is_free_text:  # every row is unlike the others, so only a missing trait tells
            return self._outputs.lacking(result)
        # What comes through unchanged, as a minus sign may, did not trouble the rule.
        if self._outputs.oddness(result, novelty) > 0.5:
            return shape(result) or "empty"
        if self._checks_itself:
            return None
        if self._has_few_shapes and self._shape(args) not in self._shapes:
            return self._shape(args)
        return novelty - self._outputs.novelty(result)

    def _shape(self, args: Sequence[Any]) -> tuple[str, ...]:
        return tuple(re.sub(r" ?([^\w ]) ?", r"\1", shape(args[n])) for n in self._columns)


def most_telling(verdicts: Sequence[Verdict]) -> list[int]:
    """One row of each kind. First is the one whose answer would settle most."""
    kinds = defaultdict(list)
    for place, verdict in enumerate(verdicts):
        if verdict.reason:
            kinds[verdict].append(place)

    def worth(verdict: Verdict) -> float:
        related = (rows for each, rows in kinds.items() if each.rivals & verdict.rivals)
        settled = sum(map(len, related)) or len(kinds[verdict])
        return settled * _WORTH.get(verdict.reason, 1) + len(verdict.rivals) / 9

    return [kinds[each][0] for each in sorted(kinds, key=worth, reverse=True)]


def _used(program: str, arity: int) -> list[int]:
    """The arguments that the program reads."""
    for function in tree_of(program).body:
        if isinstance(function, ast.FunctionDef) and function.name == "f":
            read = {each.id for each in ast.walk(function) if isinstance(each, ast.Name)}
            names = [each.arg for each in function.args.args]
            return [n for n in range(arity) if n >= len(names) or names[n] in read]
    return list(range(arity))
