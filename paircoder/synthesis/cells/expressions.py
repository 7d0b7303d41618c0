"""An expression over a row's cells, known by its values on the examples and on the other rows."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from paircoder.synthesis.cells.preamble import NAMES
from paircoder.synthesis.search.kinds import FAULTS
from paircoder.synthesis.search.terms import Column, spell
from paircoder.synthesis.search.writing import SLOT

FAILED: Any = ...
"""The value of an expression that raises."""
BRACE = "\x01"
"""Stands for `{` in a literal, where `{3}` would be taken for a part."""
_FAILURE_COST = 3


class Expression:
    """A unit of cost is about three bits, as in the general search."""

    __slots__ = (
        *("_elsewhere", "_made", "_nodes", "cost", "noun", "own_cost", "parts", "rows"),
        *("template", "values"),
    )

    def __init__(
        self,
        template: str,
        own_cost: float,
        parts: tuple["Expression", ...],
        values: Column,
        elsewhere: Column | None = None,
        rows: int = 0,
    ) -> None:
        self.template, self.own_cost, self.parts, self.values = template, own_cost, parts, values
        self.cost: float = own_cost + sum(each.cost for each in parts)
        self.rows: int = parts[0].rows if parts else rows
        """How many of the other rows are the user's. The rest are made up."""
        self.noun = ""
        """What to call it in the program, if it deserves a line of its own."""
        self._elsewhere = elsewhere
        self._made: dict[tuple[object, ...], Expression] = {}
        self._nodes: frozenset[Expression] | None = None

    def then(
        self,
        template: str,
        cost: float,
        *others: "Expression",
        noun: str = "",
        values: Column | None = None,
    ) -> "Expression":
        """`{0}` is this one. Made twice, it is the same object, which a rule pays for once."""
        if (made := self._made.get(key := (template, *others))) is None:
            parts = (self, *others)
            values = values or evaluate(template, *(each.values for each in parts))
            made = self._made[key] = Expression(template, cost, parts, values)
            made.noun = noun
        return made

    def constant(self, value: object, cost: float) -> "Expression":
        rest = (value,) * len(self.elsewhere)
        return Expression(literal(value), cost, (), (value,) * len(self.values), rest, self.rows)

    @property
    def elsewhere(self) -> Column:
        if self._elsewhere is None:
            self._elsewhere = evaluate(self.template, *(each.elsewhere for each in self.parts))
        return self._elsewhere

    @property
    def everywhere(self) -> list[Any]:
        """Its values on the examples and the user's rows, where it has one."""
        known = (*self.values, *self.elsewhere[: self.rows])
        return [each for each in known if each is not FAILED and each is not None]

    @property
    def nodes(self) -> frozenset["Expression"]:
        if self._nodes is None:
            self._nodes = frozenset([self]).union(*(each.nodes for each in self.parts))
        return self._nodes


def price(nodes: Iterable[Expression]) -> float:
    # Rounded, since a set's order would otherwise decide ties.
    return round(sum(each.own_cost for each in nodes), 6)


def failure_cost(elsewhere: Column, rows: int) -> float:
    return _FAILURE_COST * elsewhere[:rows].count(FAILED) / max(1, rows)


def distinct(
    alike: Iterable[Expression], most: int, paid: frozenset[Expression] = frozenset()
) -> list[Expression]:
    """Of expressions that agree on the examples, the best few that differ on other rows."""
    costs = {each: price(each.nodes - paid) if paid else each.cost for each in alike}
    kept: dict[Column, Expression] = {}
    for each in sorted(costs, key=costs.__getitem__)[: 5 * most]:
        kept.setdefault(each.elsewhere, each)
    return sorted(kept.values(), key=lambda e: costs[e] + failure_cost(e.elsewhere, e.rows))[:most]


def evaluate(template: str, *columns: Sequence[Any]) -> Column:
    function, results = _compiled(template, len(columns)), []
    for given in zip(*columns, strict=True):
        try:
            results.append(FAILED if FAILED in given else function(*given))
        except FAULTS:
            results.append(FAILED)
    if template.startswith("Decimal("):  # which also reads "nan" and "1e999"
        return tuple(
            e if e is FAILED or (e.is_finite() and e.adjusted() < 30) else FAILED for e in results
        )
    return tuple(results)


@functools.lru_cache(maxsize=8192)
def _compiled(template: str, arity: int) -> Callable[..., Any]:
    parameters = ", ".join(f"_{place}" for place in range(arity))
    body = SLOT.sub(r"_\1", template).replace(BRACE, "{")
    function: Callable[..., Any] = eval(f"lambda {parameters}: {body}", NAMES)
    return function


def literal(value: object) -> str:
    return spell(value).replace("{", BRACE)


def pattern(regex: str) -> str:
    is_plain = regex.isprintable() and '"' not in regex and "\\" in regex
    return f'r"{regex}"'.replace("{", BRACE) if is_plain else literal(regex)


def escaped(text: str) -> str:
    """As `re.escape`, which also escapes spaces and hyphens."""
    return re.sub(r"([.^$*+?{}\[\]\\|()])", r"\\\1", text)
