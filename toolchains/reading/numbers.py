"""The numbers that tick labels spell."""

import functools
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_PLAIN = str.maketrans("−–\u2010\u2011—\u2009\u202f\u00a0μ⋅∙*’", "-----   µ···'")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_POWER = r"(?P<base>10|2|e)\^\{(?P<power>[-+]?\d{1,3}(?:\.\d+)?)\}"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) ?(?:[A-Z]{{0,2}}[$€£¥₹] ?)?(?P<inner>-?)"
    rf"(?:(?:(?P<factor>[\d.,]+) ?[×x·] ?)?{_POWER}"
    r"|(?P<digits>\d[\d.,' ]*?|\.\d+)(?: ?[eE](?P<exponent>[-+]?\d{1,3}))?)"
    r" ?(?P<unit>[^\W\d_]{1,4}(?:/s)?|[%‰°×€$]|°[CF])?"
)
_FORMS = {
    ".": re.compile(r"(\d{1,3}([,' ]\d{3})+|\d*)(\.\d*)?"),
    ",": re.compile(r"(\d{1,3}([.' ]\d{3})+|\d+)(,\d+)?"),
}
_LARGE = {"k": 1, "K": 1, "M": 2, "G": 3, "T": 4, "P": 5}
_SMALL = {"m": -1, "µ": -2, "u": -2, "n": -3, "p": -4}
_WORDS = {"B": 3, "bn": 3, "Bn": 3, "mn": 2, "tn": 4}
_OFFSET = re.compile(
    r"(?:[×x·] ?)?(?:1e(?P<e>[-+]?\d{1,3})|10\^\{(?P<power>[-+]?\d{1,3})\})?(?P<shift> ?[-+].+)?"
)


class Number(NamedTuple):
    value: float
    unit: str


def plain(text: str) -> str:
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+", lambda raised: f"^{{{raised[0].translate(_RAISED)}}}", text)
    return text.translate(_PLAIN).strip()


@functools.lru_cache(4096)
def number_in(text: str, point: str = ".") -> Number | None:
    """`point` is the decimal mark."""
    text = re.sub(r"^\((.*\d.*)\)$", r"-\1", plain(text))  # as accountants write a loss
    if len(text) > 30 or not (found := _NUMBER.fullmatch(text)):
        return None
    digits = found["digits"] or found["factor"] or "1"
    if not _FORMS[point].fullmatch(digits) or digits == ".":
        return None
    value = float(re.sub(rf"[^\d{point}]", "", digits).replace(",", "."))
    base = {"e": math.e, "2": 2.0}.get(found["base"], 10.0)
    power = float(found["power"] or found["exponent"] or 0)
    if abs(power) > 250:
        return None
    sign = -1 if "-" in found["sign"] + found["inner"] else 1
    return Number(sign * value * base**power, found["unit"] or "")


def readings(texts: Sequence[str]) -> Iterator[list[float]]:
    """The ways to read a row of labels, the likeliest first. Their places decide."""
    for point in ".," if any("," in each or "." in each for each in texts) else ".":
        numbers = [found for each in texts if (found := number_in(each, point))]
        if len(numbers) == len(texts):
            yield from _with_prefixes(numbers)


def _with_prefixes(numbers: list[Number]) -> Iterator[list[float]]:
    """`2M` is two million. But `2 MB` is 2, unless other labels are in other multiples."""
    units = {each.unit for each in numbers if each.value}
    if len(units) <= 1 and not units & {*_LARGE, *_WORDS}:
        yield [each.value for each in numbers]
        return
    prefixes = _LARGE | _SMALL
    stems = {each[1:].lstrip("i") if each[:1] in prefixes else each for each in units}
    if len(stems - {""} - set(_WORDS)) > 1:
        return
    is_bytes = any(len(each) > 1 and each.endswith("B") for each in units)
    words = {"B": 0} if is_bytes else _WORDS
    powers = [words.get(each.unit, prefixes.get(each.unit[:1], 0)) for each in numbers]
    for base in (1024,) if any("i" in each for each in units) else (1000, 1024):
        yield [each.value * float(base) ** n for each, n in zip(numbers, powers, strict=True)]


def offset_in(text: str) -> tuple[float, float] | None:
    """The factor and the shift that stand at the end of an axis: `1e-5+2.4`, or `×10^{3}`."""
    found = _OFFSET.fullmatch(plain(text))
    if not found or not any(found.groups()):
        return None
    shift = number_in(found["shift"] or "0")
    power = int(found["e"] or found["power"] or 0)
    is_lone_number = not power and not re.search(r"^\+|e|\^", text)
    if not shift or shift.unit or abs(power) > 250 or is_lone_number:
        return None
    return 10.0**power, shift.value
