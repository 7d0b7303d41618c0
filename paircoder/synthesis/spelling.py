"""Writes a result as its column's examples are written."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from paircoder.synthesis.examples import Example, value_of

_SAMPLE = 200


def cell_of(example: Example) -> str:
    value = value_of(example.output)
    return example.cell or (value if isinstance(value, str) else example.output)


class Spelling:
    """`decimal_mark` is the sheet's, if that is not where the examples came from."""

    def __init__(self, examples: Sequence[Example], decimal_mark: str = "") -> None:
        pairs = [(value_of(each.output), cell_of(each)) for each in examples[:_SAMPLE]]
        self._truth = next((cell for value, cell in pairs if isinstance(value, bool)), "True")
        numbers = [(value, cell) for value, cell in pairs if type(value) in (int, float)]
        parts = [_parts(*each) for each in numbers]
        self._point = decimal_mark or next((point for _, point, _ in parts if point), ".")
        group = next((m[0] for whole, *_ in parts if (m := re.search(r"(?<=\d)\D", whole))), "")
        self._group = group if group != self._point else ",."[group == ","]
        counts = {len(decimals) for *_, decimals in parts}
        self._is_padded = any(decimals.endswith("0") for *_, decimals in parts)
        self._least = (
            min(counts, default=0) if self._is_padded or len(counts) == 1 < len(parts) else 0
        )
        self.fixed_places = (
            self._least if len(counts) == 1 and (self._is_padded or self._least == 2) else None
        )
        """The decimals that every result has, if that is as good as certain."""
        widths = {len(cell) for _, cell in numbers}
        self._width = widths.pop() if len(widths) == 1 and counts == {0} else 0

    def ways(self, value: object, args: Sequence[object]) -> list[str]:
        """The likeliest spelling, and another if the examples leave that open."""
        if isinstance(value, bool):
            case = (
                str.upper if self._truth.isupper() else str.lower if self._truth.islower() else str
            )
            return [case(str(value))]
        if not isinstance(value, int | float):
            return ["" if value is None else value if isinstance(value, str) else repr(value)]
        # A spreadsheet keeps 15 digits, which also hides a binary fraction's noise.
        number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)
        if self._is_padded and self.fixed_places and number.adjusted() < 20:
            number = number.quantize(Decimal(10) ** -self.fixed_places, ROUND_HALF_UP)
        own = max(0, -int(number.normalize().as_tuple().exponent))
        text = self._written(number, max(own, self._least))
        if (code := text.zfill(self._width)) != text and any(code in str(each) for each in args):
            return [code, text]
        is_money = self._least == 2 and all(round(e, 2) == e for e in args if isinstance(e, float))
        is_open = own < self._least and not (self._is_padded or is_money)
        return [text, self._written(number, own)] if is_open else [text]

    def _written(self, number: Decimal, places: int) -> str:
        marks = {ord(","): self._group, ord("."): self._point}
        return f"{number:z,.{places}f}".translate(marks)


def _parts(value: float, cell: str) -> tuple[str, str, str]:
    """The whole part, the decimal mark and the decimals. The value tells 1,200 from 1.200."""
    found = re.fullmatch(r"(.*)([.,])(\d+)", cell)
    if found and re.sub(r"\D", "", found[1]).lstrip("0") == str(abs(int(value))).lstrip("0"):
        return found[1], found[2], found[3]
    return cell, "", ""
