"""Numbers that were plotted as text, which matplotlib spaces evenly as they come."""

import re
from collections.abc import Sequence
from itertools import pairwise

from paircoder.figures.finding import Finding
from paircoder.tables.grid import quote
from paircoder.tables.numbers import Kind, read_cell
from paircoder.verify.data_use.series import finding_about
from toolchains.trace import Trace

_YEAR_OR_CODE = re.compile(r"(?:1[6-9]|20)\d\d|0\d+")


def numbers_as_categories(trace: Trace) -> tuple[Finding, ...]:
    """One finding for each such axis."""
    found: dict[tuple[str, ...], Finding] = {}
    for series in trace.series:
        element = trace.elements[series.element]
        is_bar = element.kind == "bar"
        for texts, is_measured in (series.heights, True), (series.positions, False):
            if texts not in found and _are_amounts(texts, is_measured, is_bar):
                odd = [each for each in texts if not read_cell(each).is_number]
                cause = f", perhaps because of {quote(odd[0])}" if odd else ""
                number = next(each for each in texts if each not in odd)
                text = (
                    f"The numbers of the {series.name}, such as {quote(number)}, are text{cause}. "
                    "They are drawn as evenly spaced categories, and not by their size. "
                    "Convert them to numbers"
                )
                found[texts] = finding_about(element, text, trace)
    return tuple(found.values())


def _are_amounts(texts: Sequence[str], is_measured: bool, is_bar: bool) -> bool:
    """Years, codes and sizes in order are often meant as names, but never as a bar's length."""
    cells = [each for each in map(read_cell, texts) if each.kind is not Kind.MISSING]
    numbers = [each for each in cells if each.is_number]
    if len(numbers) < 2 or 2 * len(numbers) <= len(cells):
        return False
    if is_measured and is_bar:
        return True
    if all(_YEAR_OR_CODE.fullmatch(each.digits) for each in numbers):
        return False
    values = [float(each.plain(Kind.POINT)) for each in numbers]
    steps = {round(after - before, 9) for before, after in pairwise(values)}
    if is_measured:
        return len(steps) > 1
    is_in_order = min(steps) > 0 or max(steps) < 0
    are_whole = all(each.kind is Kind.WHOLE and not each.unit for each in numbers)
    return not is_in_order and not (are_whole and len(cells) == len(texts))
