"""The cheapest sequences of pieces and constants that spell several outputs at once.

A place is how much of each output has been spelled. The cheapest way to and from each place is
found first. Only the steps near the cheapest route are then tried on the user's other rows.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, takewhile
from typing import NamedTuple

from paircoder.synthesis.cells.cuts import TOKEN, Pieces
from paircoder.synthesis.cells.expressions import (
    FAILED,
    Expression,
    distinct,
    failure_cost,
    price,
)
from paircoder.synthesis.search.terms import Column

JOINED = "joined"
"""In place of a template, for an expression that puts its parts one after another."""
Place = tuple[int, ...]
_PIECE_COST, _MID_WORD_COST, _MIXING_COST = 0.5, 1.0, 1.3
_DETOUR, _MOST_ROUTES, _MOST_PLACES, _MOST_SOURCES = 3.5, 16, 400, 12


class _Step(NamedTuple):
    to: Place
    cost: float
    """Besides that of the piece."""
    choices: list[Expression]

    @property
    def estimate(self) -> float:
        """Pieces often share their parts, which are paid for once."""
        return self.cost + min((each.cost + each.own_cost) / 2 for each in self.choices)


class _Route(NamedTuple):
    cost: float
    between: float
    nodes: frozenset[Expression]
    pieces: tuple[Expression, ...]
    elsewhere: Column


class Joining:
    def __init__(
        self,
        outputs: dict[int, str],
        cells: Sequence[Expression],
        pieces: Pieces,
        numerals: Callable[[dict[int, str]], Iterable[Expression]],
    ) -> None:
        self._outputs, self._cells, self._numerals = outputs, cells, numerals
        self._pieces: defaultdict[str, Pieces] = defaultdict(lambda: defaultdict(list))
        """By the letter that they begin with in the first output, and then by their texts."""
        for values, alike in pieces.items():
            if all(values[r] is not FAILED and values[r] in text for r, text in outputs.items()):
                texts = tuple(values[row] for row in outputs)
                if any(texts):
                    self._pieces[texts[0][:1]][texts] += alike

    def best(self) -> list[Expression]:
        start, end = (0,) * len(self._outputs), tuple(map(len, self._outputs.values()))
        steps, waiting = dict[Place, list[_Step]](), [start]
        while waiting and len(steps) < _MOST_PLACES:
            if (place := waiting.pop()) not in steps:
                steps[place] = list(self._steps(place))
                waiting += [step.to for step in steps[place]]
        order = sorted(steps, key=sum)
        ahead = defaultdict[Place, float](lambda: math.inf, {end: 0})
        for place in reversed(order):
            ahead[place] = min([ahead[place], *(s.estimate + ahead[s.to] for s in steps[place])])
        if start == end or ahead[start] == math.inf:
            return []
        behind = defaultdict[Place, float](lambda: math.inf, {start: 0})
        blank = ("",) * len(self._cells[0].elsewhere)
        routes = defaultdict(list, {start: [_Route(0, 0, frozenset(), (), blank)]})
        for place in order:
            here = routes[place] = self._varied(routes[place])
            for step in steps[place] if here else ():
                cost = behind[place] + step.estimate
                if cost + ahead[step.to] <= ahead[start] + _DETOUR:
                    behind[step.to] = min(behind[step.to], cost)
                    routes[step.to] += _extended(here, step)
        return [self._joined(route) for route in routes[end]]

    def _steps(self, place: Place) -> Iterator[_Step]:
        rests = {
            row: text[at:] for (row, text), at in zip(self._outputs.items(), place, strict=True)
        }
        first = next(iter(rests.values()))
        options: Pieces = defaultdict(list)
        for texts, alike in (self._pieces[""] | self._pieces[first[:1]]).items():
            if all(map(str.startswith, rests.values(), texts)):
                options[texts] += alike
        if not all(self._splits(place, str.isdigit)):
            for piece in self._numerals(rests):
                options[tuple(piece.values[row] for row in rests)].append(piece)
        common = "".join(
            each[0] for each in takewhile(_are_alike, zip(*rests.values(), strict=False))
        )
        ends = [token.end() for token in TOKEN.finditer(common)]
        for size in (
            {1, *ends[:3], *ends[-3:], *(ends if len(rests) == 1 else ())} if common else ()
        ):
            constant = self._cells[0].constant(common[:size], self._price(common[:size]))
            options[(common[:size],) * len(rests)].append(constant)
        for texts, choices in options.items():
            to = tuple(at + len(text) for at, text in zip(place, texts, strict=True))
            splits = sum(self._splits(to, str.isdigit)) + sum(self._splits(to, str.isalpha))
            yield _Step(to, _PIECE_COST + _MID_WORD_COST * splits / len(to), choices)

    def _splits(self, place: Place, is_kind: Callable[[str], bool]) -> list[bool]:
        """For each output, whether the place is inside a word or a number."""
        pairs = zip(self._outputs.values(), place, strict=True)
        return [0 < at < len(text) and is_kind(text[at - 1 : at + 1]) for text, at in pairs]

    def _price(self, constant: str) -> float:
        """Digits, and words that the cells have too, are more likely to be taken from there."""
        cost, is_alone = 0.0, len(set(self._outputs.values())) == len(self._outputs) == 1
        for token in TOKEN.findall(constant):
            is_given = any(
                all(token.lower() in str(cell.values[row]).lower() for row in self._outputs)
                for cell in self._cells
            )
            if token.isdigit():
                cost += (0.9 + 0.6 * is_given + is_alone) * len(token) ** 0.7
            elif token.isalpha():
                cost += (0.3 + (0.5 + is_given) * is_alone) * len(token) ** 0.7 + 1.2 * is_given
        return cost

    def _varied(self, routes: list[_Route]) -> list[_Route]:
        rows = self._cells[0].rows
        kept: dict[object, _Route] = {}
        for route in sorted(routes, key=lambda r: r.cost + failure_cost(r.elsewhere, rows)):
            # Two readings of a date may agree on its year, and part later on.
            dates = frozenset(each for each in route.nodes if each.noun == "date")
            kept.setdefault((route.elsewhere, dates), route)
        return list(kept.values())[:_MOST_ROUTES]

    def _joined(self, route: _Route) -> Expression:
        values = _concatenated(*(each.values for each in route.pieces))
        cost = route.cost - price(route.nodes) - _PIECE_COST
        return Expression(JOINED, cost, route.pieces, values, route.elsewhere)


def _are_alike(letters: tuple[str, ...]) -> bool:
    return len(set(letters)) == 1


def _extended(routes: list[_Route], step: _Step) -> Iterator[_Route]:
    # Pieces that are alike on every row may still go well with different neighbours.
    by_source = defaultdict(list)
    for each in sorted(step.choices, key=lambda each: each.cost):
        by_source[_source_of(each, "date", "day", "time")].append(each)
    groups = list(by_source.values())[:_MOST_SOURCES]
    ranked = (enumerate(distinct(alike, 8, routes[0].nodes)) for alike in groups)
    for rank, choice in chain.from_iterable(ranked):
        piece = _trimmed(choice)
        for route in routes[: max(4, _MOST_ROUTES // (rank + 1))]:
            nodes, between = route.nodes | piece.nodes, route.between + step.cost
            between += _MIXING_COST * _mixes_days(route.pieces, piece)
            # A cell is read as a date in one way only, and one text is seldom rounded in two.
            dated = [each.parts for each in nodes if each.noun == "date"]
            if len(dated) == len(set(dated)):
                roundings = {each.template for each in nodes if each.noun in ("rounded", "time")}
                cost = price(nodes) + between + max(0, len(roundings) - 1)
                cost += _cuts_dates((*route.pieces, piece), dated)
                elsewhere = _concatenated(route.elsewhere, piece.elsewhere)
                yield _Route(cost, between, nodes, (*route.pieces, piece), elsewhere)


def _mixes_days(before: Sequence[Expression], piece: Expression) -> bool:
    """A day of one date beside the month of another would fit only by chance."""
    for earlier in reversed(before[-2:]):
        if earlier.parts or len(str(earlier.values[0])) > 2:
            days = {_source_of(each, "date", "day") for each in (earlier, piece)}
            return len(days) > 1 and None not in days
    return False


def _cuts_dates(pieces: Sequence[Expression], dated: list[tuple[Expression, ...]]) -> bool:
    """Once a cell is read as a date, its year is better taken from that than cut from its text."""
    cuts = (each for each in pieces if dated and not _source_of(each, "date"))
    return any(cell in each.nodes for each in cuts for (cell,) in dated)


def _source_of(piece: Expression, *nouns: str) -> Expression | None:
    while piece.parts and piece.noun not in nouns:
        piece = piece.parts[0]
    return piece if piece.parts else None


def _trimmed(piece: Expression) -> Expression:
    """Spaces that lie around it only on other rows are not wanted."""
    if all(each == each.strip() for each in piece.everywhere):
        return piece
    trimmed = piece.then("{0}.strip()", 0.4)
    return trimmed if trimmed.values == piece.values else piece


def _concatenated(*columns: Column) -> Column:
    return tuple(
        FAILED if FAILED in texts else "".join(texts) for texts in zip(*columns, strict=True)
    )
