"""The ways in which an output may write a number."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import product

from paircoder.synthesis.cells.amounts import Targets
from paircoder.synthesis.cells.expressions import Expression, literal

Solver = Callable[[Targets, int | None], list[Expression]]
_MARKS = {("", "."): 0, (",", "."): 0.3, ("", ","): 0.5, (".", ","): 0.7}
_MARKS |= {(" ", ","): 0.9, (" ", "."): 0.9, ("'", "."): 0.9}
_NUMERALS = {
    (group, point): re.compile(
        r"(?P<sign>[-+]?)(?P<money>[$€£¥]?)(?P<late>-?)(?P<whole>"
        + (rf"\d{{1,3}}(?:[{group}]\d{{3}}){{1,6}}(?!\d)|" if group else "")
        + rf"\d{{1,20}})(?:[{point}](?P<part>\d{{1,20}}))?",
        re.ASCII,
    )
    for group, point in _MARKS
}


def numerals(rests: dict[int, str], solve: Solver) -> Iterator[Expression]:
    """Pieces for the number with which each of these remainders of the outputs begins."""
    seen = set()
    for (group, point), cost in _MARKS.items():
        found = {
            row: m for row, rest in rests.items() if (m := _NUMERALS[group, point].match(rest))
        }
        texts = [each[0] for each in found.values()]
        if len(found) < len(rests) or len({each["money"] for each in found.values()}) > 1:
            return
        targets = {row: _value(each) for row, each in found.items()}
        # Thousands may be grouped even though no example has any.
        is_unproven = (key := (*targets.values(), *texts)) in seen
        seen.add(key)
        if is_unproven and (group != "," or max(map(abs, targets.values())) >= 1000):
            continue
        money = next(iter(found.values()))["money"]
        cost = (-0.2 if money else 1.2) if is_unproven else cost
        for places, spec, extra in _specs(list(found.values()), group):
            for number in solve(targets, places):
                piece = _formatted(number, spec, cost + extra, places is None)
                piece = _respelled(piece, group, point, money, "$-" in "".join(texts))
                if [piece.values[row] for row in found] == texts:
                    yield piece


def exponents(amounts: Sequence[Expression], outputs: Sequence[str]) -> Iterator[Expression]:
    """Pieces such as 1.23E+04."""
    if found := re.search(r"\d\.?(\d*)([eE])[-+]\d", outputs[0]):
        spec = f".{len(found[1])}{found[2]}"
        yield from (e.then("float({0})", 0).then(f'format({{0}}, "{spec}")', 1) for e in amounts)


def _value(numeral: re.Match[str]) -> Decimal:
    sign = "-" * ("-" in numeral["sign"] + numeral["late"])
    return Decimal(f"{sign}{re.sub('[^0-9]', '', numeral['whole'])}.{numeral['part'] or ''}")


def _specs(found: list[re.Match[str]], group: str) -> Iterator[tuple[int | None, str, float]]:
    """The decimals, if those are fixed; the format; and its cost."""
    parts = [each["part"] or "" for each in found]
    sign = "+" * any(each["sign"] == "+" for each in found)
    widths = {"": 0.0}
    if padded := [each for each in found if re.match(r"0\d", each["whole"])]:
        widths = {f"0{len(each[0].replace(each['money'], ''))}": 0.4 for each in padded}
    elif {len(each[0]) for each in found} == {2} and not any(parts):
        widths["02"] = 1.2
    for (width, cost), is_fixed in product(widths.items(), (True, False)):
        start = f"{sign}z{width}{',' * bool(group)}"
        if is_fixed and len(set(map(len, parts))) == 1:
            yield len(parts[0]), f"{start}.{len(parts[0])}f", cost
        elif not is_fixed and not any(each.endswith("0") for each in parts):
            yield None, f"{start}f", cost + 0.6


def _formatted(number: Expression, spec: str, cost: float, is_trimmed: bool) -> Expression:
    if not any(isinstance(each, Decimal) and each.is_signed() for each in number.everywhere):
        spec = spec.replace("z", "")  # which is there to keep the sign off a zero
    number = number.then("{0}.normalize()", 0) if is_trimmed else number
    return number.then(f'format({{0}}, "{spec}")', cost)


def _respelled(piece: Expression, group: str, point: str, money: str, late: bool) -> Expression:
    if (group, point) == ("", ","):
        piece = piece.then('{0}.replace(".", ",")', 0)
    elif group not in ("", ","):
        piece = piece.then(f'{{0}}.translate(str.maketrans(",.", {literal(group + point)}))', 0)
    if money:
        piece = piece.then(f'"{money}" + {{0}}', 0.2)
    if money and not late and any("-" in each for each in piece.everywhere):
        piece = piece.then(f'{{0}}.replace("{money}-", "-{money}")', 0)
    return piece
