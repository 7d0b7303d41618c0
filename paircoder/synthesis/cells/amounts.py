"""Decimal arithmetic on the numbers in the cells, rounded as a spreadsheet rounds."""

import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, permutations, product

from paircoder.synthesis.cells.expressions import FAILED, Expression, distinct, literal, pattern
from paircoder.synthesis.search.kinds import FAULTS
from paircoder.tables.numbers import Kind, read_cell

Targets = dict[int, Decimal]
"""The number that each example's output has, by the example's place."""

_IN_TEXT = {r"-?\d+(?:\.\d+)?": 1.8, r"\d+": 1.5, r"\d[\d,]*(?:\.\d+)?": 2.0}
_OF_TWO = {
    "{0} - {1}": 1,
    "{0} / {1}": 1,
    "{0} * (1 + {1})": 2,
    "{0} * (1 - {1})": 2,
    "{0} * (1 + {1} / 100)": 2.3,
    "{0} * (1 - {1} / 100)": 2.3,
    "{0} / (1 + {1})": 2.6,
    "({0} - {1}) / {1}": 2.3,
    "({0} - {1}) / {0}": 2.3,
    "{0} / {1} ** 2": 3,
    "{0} * 60 + {1}": 2.5,
    "{0} + {1} / 60": 2.5,
}
_OF_A_PRODUCT = ("{0} + {1}", "{0} * {1}", *list(_OF_TWO)[:6])
_UNITS = (60, 12, 24, 7, 100, 1000, 3600)
_MODES = {"HALF_UP": 0, "FLOOR": 0.9, "DOWN": 0.8, "CEILING": 1.0, "UP": 1.05}
_MODES |= {"HALF_EVEN": 2.5, "HALF_DOWN": 2.5}
_STEPS = {"1": 0.4, "5": 1.0, "25": 1.4, "2": 1.6, "15": 2, "3": 2.2}
_MOST_PAIRED, _MOST_IN_THREES, _MOST_IN_TEXT, _MOST_DIGITS = 12, 5, 3, 6


def amounts_in(cell: Expression) -> Iterator[Expression]:
    """The number that the cell is, or those that it holds. `cell` is its text."""
    texts = cell.everywhere
    read = [each for each in map(read_cell, texts) if each.is_number]
    if 2 * len(read) > len(texts) - texts.count("") and read:
        kinds = {each.kind for each in read}
        marks = (
            ("" if Kind.POINT in kinds else ",") if kinds & {Kind.COMMA, Kind.OPEN_COMMA} else ""
        )
        for mark in (marks if Kind.COMMA in kinds else "." + marks) or ".":
            yield from _whole(cell, texts, mark)
        return
    for regex, cost in _IN_TEXT.items():
        most = max(
            (len(re.findall(regex, each)) for each in cell.values if each is not FAILED), default=0
        )
        for place in [*range(min(most, 4)), -1][: 2 * most]:
            part = cell.then(
                f"re.findall({pattern(regex)}, {{0}})[{place}]", cost + 0.1 * abs(place)
            )
            yield part.then(
                'Decimal({0}.replace(",", ""))' if "," in regex else "Decimal({0})", 0.1
            )


def _whole(cell: Expression, texts: Sequence[str], mark: str) -> Iterator[Expression]:
    if mark == "." and all(re.fullmatch(r"[-+\d.eE]*|\D*", each) for each in texts):
        yield cell.then("Decimal({0})", 0.1)
        return
    code = '{0}.replace("(", "-")' if any("(" in each for each in texts) else "{0}"
    code = code + '.replace("−", "-")' * any("−" in each for each in texts)
    code = rf're.sub(r"[^\d{mark}-]", "", {code})' + '.replace(",", ".")' * (mark == ",")
    yield (number := cell.then(f"Decimal({code})", 0.3 + 0.3 * (mark == ","), noun="number"))
    if any("%" in each for each in texts):
        yield number.then("{0} / 100", 0)


def combined(amounts: Sequence[Expression]) -> Iterator[Expression]:
    """Sums, products, shares, discounts, and the likes of hours and minutes."""
    by_values: dict[object, Expression] = {}
    for each in amounts:
        if each.cost < 2 or len(by_values) < _MOST_IN_TEXT:
            by_values.setdefault(each.values, each)
    several = list(by_values.values())[:_MOST_PAIRED]
    for each in several:
        if any(value < 0 for value in each.everywhere):
            yield each.then("abs({0})", 0.9)
    for whole, unit, sign in product(several[:2], _UNITS, ("//", "%")):
        yield whole.then(f"{{0}} {sign} {unit}", 2)
    for one, other in combinations(several, 2):
        pairs = [one.then(f"{{0}} {sign} {{1}}", 1, other) for sign in "*+"]
        yield from pairs
        for third in several if len(several) <= _MOST_IN_THREES else ():
            if third is not one and third is not other:
                yield pairs[1].then("{0} + {1}", 0.7, third)
                yield pairs[1].then("{0} - {1}", 1.2, third)
                yield from (pairs[0].then(e, _OF_TWO.get(e, 1), third) for e in _OF_A_PRODUCT)
    for (one, other), (template, cost) in product(permutations(several, 2), _OF_TWO.items()):
        yield one.then(template, cost, other)


def formulas(
    targets: Targets, single: Sequence[Expression], others: Sequence[Expression], places: int | None
) -> list[Expression]:
    """Those that give the targets. With `places`, they give no more decimals on any row.

    Only `single` numbers are rounded to coarse steps, or have a constant added.
    """
    finest = max(0, *(-int(each.normalize().as_tuple().exponent) for each in targets.values()))
    unit = Decimal(10) ** -max(finest, places or 0)
    found: list[Expression] = []
    for place, source in enumerate((*single, *others)):
        given = [source.values[row] for row in targets]
        if FAILED not in given:
            try:
                found += _from(source, targets, unit, places is not None, place < len(single))
            except FAULTS:
                continue
    return distinct((each for each in found if _gives(each, targets)), 10)


def _from(
    source: Expression, targets: Targets, unit: Decimal, is_fixed: bool, is_single: bool
) -> Iterator[Expression]:
    # A part of a cell that is the same in every example has no real part in the result.
    if len(targets) > 2 and len({source.values[row] for row in targets}) == 1 and source.cost > 2:
        return
    # Something can be fitted to one or two examples from any number, so only a whole cell is tried.
    is_tunable = len(set(targets.values())) > 2 or source.cost < 2
    is_near = all(abs(source.values[row] - wanted) < unit for row, wanted in targets.items())
    is_field = sum(each.noun == "date" for each in source.nodes) == 1
    may_scale = is_tunable and not (is_near or is_field)
    scalings = [source, *(_scaled(source, targets, unit) if may_scale else ())]
    if is_single and may_scale:
        scalings += _shifted(source, targets, unit)
    for each in scalings:
        if all(abs(each.values[row] - wanted) < unit for row, wanted in targets.items()):
            is_exact = _gives(each, targets)
            if is_exact and (not is_fixed or _stays_within(each, unit)):
                yield each
            # Where no example needed rounding, nothing speaks for an unusual way to round.
            for mode in ["HALF_UP", "DOWN"] if is_exact else _MODES:
                extra = is_exact * (0.8 * (mode == "DOWN") + 1.2 * (not is_fixed))
                yield _rounded(
                    each, unit, mode, extra + 1.2 * (each is not source and mode != "HALF_UP")
                )
    if is_single and is_near and not is_fixed and unit < 1 and not _gives(source, targets):
        yield _rounded(source, unit / 2, "HALF_UP")  # no example happens to end in a five
    if is_single and (is_tunable or len(targets) > 2):
        yield from _stepped(source, targets, unit)


def _stays_within(number: Expression, unit: Decimal) -> bool:
    return unit == 1 and " / " not in number.template and all(e % 1 == 0 for e in number.everywhere)


def _scaled(source: Expression, targets: Targets, unit: Decimal) -> Iterator[Expression]:
    """Rounding hides a factor, so the shortest ones that would round to the targets are tried."""
    pairs = [(source.values[row], y) for row, y in targets.items() if source.values[row]]
    if not pairs or not any(targets.values()):
        return
    bounds = [sorted(((y - unit) / x, (y + unit) / x)) for x, y in pairs]
    low, high = max(each[0] for each in bounds), min(each[1] for each in bounds)
    if low > high or high <= 0:
        return
    if (power := high.adjusted()) and low <= Decimal(10) ** power:
        yield source.then(f"{{0}} {'*/'[power < 0]} {10 ** abs(power)}", 1.3)
    if len(ratios := {y / x for x, y in pairs}) == 1 < len(pairs):
        unit = unit.scaleb(-9) if len(ratios.pop().as_tuple().digits) < 5 else unit  # it is exact
    is_counted = unit == 1 and all(x % 1 == 0 for x, _ in pairs)
    bounds = [sorted(((y - unit / 2) / x, (y + unit / 2) / x)) for x, y in pairs]
    low, high = max(each[0] for each in bounds), min(each[1] for each in bounds)
    for sign, (least, most) in (
        {"*": (low, high), "/": (1 / high, 1 / low)}.items() if 0 < low <= high else ()
    ):
        for factor, cost in _shortest(least, most):
            if factor != 1 and (sign == "*" or factor > 1):
                yield source.then(
                    f"{{0}} {sign} {_spelled(factor)}",
                    1 + cost + 1.5 * is_counted + 0.2 * (sign == "/"),
                )


def _shortest(low: Decimal, high: Decimal) -> Iterator[tuple[Decimal, float]]:
    """A constant with as many digits as the examples leave free was tuned to them, and costs more.

    Then its neighbours fit as well, and are its rivals.
    """
    for digits in range(1, _MOST_DIGITS + 1):
        step = Decimal(10) ** (high.adjusted() + 1 - digits)
        first, last = math.ceil(low / step), math.floor(high / step)
        if first <= last:
            freedom = float((high - low) / step)
            is_tuned = freedom > 0.3
            cost = 0.9 * digits - 0.5 * (1 < high < 2) + min(2.5, 6 * freedom)
            yield (first + last) // 2 * step, cost
            for end in (low + (high - low) / 5, high - (high - low) / 5) if is_tuned else ():
                yield end.quantize(step / 10), cost + 0.9
            return


def _shifted(source: Expression, targets: Targets, unit: Decimal) -> Iterator[Expression]:
    """A line that misses the origin, such as that from Celsius to Fahrenheit."""
    points = sorted({(source.values[row], y) for row, y in targets.items()})
    (x0, y0), (x1, y1) = points[0], points[-1]
    if x0 == x1 or y0 == y1:
        return
    if y0 - x0 == y1 - x1 != 0:
        yield _plus(source, y0 - x0)
    slope = (y1 - y0) / (x1 - x0)
    if len(points) < 3 or any(abs(y0 + slope * (x - x0) - y) > unit for x, y in points):
        return
    for offset in {(y0 - slope * x0).quantize(step) for step in (1, unit)} - {0}:
        rest = {row: y - offset for row, y in targets.items()}
        yield from (_plus(each, offset, 1) for each in _scaled(source, rest, unit))
    if zero := (x0 - y0 / slope).quantize(1):
        yield from _scaled(_plus(source, -zero, 1), targets, unit)


def _stepped(source: Expression, targets: Targets, unit: Decimal) -> Iterator[Expression]:
    """Rounded to fives, say; and the ends of a band, which lie a constant away from that."""
    first, wanted = next(iter(targets.items()))
    gaps = [y - source.values[row] for row, y in targets.items()]
    spread, furthest = max(gaps) - min(gaps), max(map(abs, gaps))
    largest = 4 * max(abs(source.values[row]) for row in targets)
    for digits, power in product(_STEPS, range(6)) if furthest else ():
        step = int(digits) * unit * 10**power
        if (
            spread > step
            or furthest > 2 * step
            or any((y - wanted) % step for y in targets.values())
        ):
            continue
        if step > largest or (len(targets) == 1 and digits not in "15"):
            continue
        for mode in list(_MODES)[:5]:
            rounded = _rounded(source, step, mode)
            offset = wanted - rounded.values[first]
            inwards = {"HALF_UP": (step / 2, -step / 2), "CEILING": (-step, unit - step)}
            is_natural = offset in inwards.get(mode, (step, step - unit, unit))
            if not offset:
                yield rounded
            elif len(targets) > 1 and abs(offset) <= step:
                yield rounded.then(_adding(offset), 1.2 if is_natural else 3.5)


def _rounded(number: Expression, step: Decimal, mode: str, extra: float = 0) -> Expression:
    digits = "".join(map(str, step.normalize().as_tuple().digits))
    size, cost = _spelled(step), _STEPS[digits] + _MODES[mode] + extra
    if digits == "1" and step <= 1:
        return number.then(f"{{0}}.quantize({size}, ROUND_{mode})", cost, noun="rounded")
    template = f"({{0}} / {size}).quantize(1, ROUND_{mode}) * {size}"
    return number.then(template, cost, noun="rounded")


def _plus(number: Expression, offset: Decimal, extra: float = 0) -> Expression:
    digits = len(offset.normalize().as_tuple().digits)
    return number.then(_adding(offset), 1.2 + 1.1 * digits + extra)


def _adding(offset: Decimal) -> str:
    return f"{{0}} {'+-'[offset < 0]} {_spelled(abs(offset))}"


def _spelled(number: Decimal) -> str:
    text = f"{number.normalize():f}"
    return f"Decimal({literal(text)})" if "." in text else text


def _gives(number: Expression, targets: Targets) -> bool:
    return all(number.values[row] == wanted for row, wanted in targets.items())
