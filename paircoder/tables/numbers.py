"""How each column spells its numbers, and the same numbers as pandas reads them."""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple


def _number(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}\s'’]\d{{3}})+"
    lakhs = rf"[1-9]\d?(?:{thousands}\d\d)+{thousands}\d{{3}}"
    digits = rf"(?:(?:\d+|{grouped}|{lakhs})(?:{decimal}\d+)?|{decimal}\d+)(?:[eE][-+]?\d+)?"
    return re.compile(rf"[-+−]?{digits}")


_POINT_NUMBER = _number(decimal=r"\.", thousands=",")
_COMMA_NUMBER = _number(decimal=",", thousands=r"\.")
_MISSING = re.compile(
    r"|[-–—?.…:*/_]+|#[A-Z/#_]+\d?/?[!?]?|#+|Err:\d+|x|[\[(]\w?[A-Za-z]{1,2}[\])]|(?i:n[./]?[adp]\.?"
    r"|nan|null|none|missing|unknown|pending|error|tb[acd]|no data|not (?:available|applicable))"
)
_MISSING_TO_PANDAS = {"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None"}
_SIGN = r"[$¢-¥₠-₿]"
_CURRENCY = (
    rf"[A-Z]{{0,2}}{_SIGN}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR"
    r"|kr\.?|Rs\.?|Rp|RM|Fr\.|zł|Kč|Ft|元|円"
)
_MEASURE = r"°[CF]?|[kKM]|bn|[mk]?g|[mck]?m|[mk]?[lL]|lbs?|m?s|min|h|[kMG](?:Wh?|B|Hz)|x|×"
# 1 Jan, 9 AM and 2024 est. are labels.
_MONTH = r"jan|feb|mar|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz]"
_WORD = rf"(?!(?i:{_MONTH}|[ap]\.?m\b))[^\d\s()]\D{{0,11}}?"
_AMOUNT = re.compile(
    rf"(?P<lead>[-+−(]?)\s*(?:(?P<before>{_CURRENCY})\s*)?"
    r"(?P<digits>[-+−(]?[\d.,][\d.,\s'’]*?(?:[eE][-+]?\d+)?[-)]?|-)"
    rf"(?:\s*(?P<after>[%‰]|{_CURRENCY})|\s?(?P<mark>[*†‡]+|[\[(][a-z]{{1,2}}[\])])"
    rf"|\s?(?P<measure>{_MEASURE})|(?<!(?:19|20)\d\d)\s(?P<word>{_WORD}))?(?P<close>\)?)"
)
_LONGEST_AMOUNT = 60
_CODE = re.compile(r"\d{3}(?:[ .]\d{3}){2,}|0\d+")
_GAP = re.compile(r"[\s'’]")
_SHAPE = str.maketrans("12345678", "99999999")
_FULL_WIDTH = {code: code - 0xFEE0 for code in (0xFF04, 0xFF05, *range(0xFF0B, 0xFF1A))} | {
    0xFFE5: "¥"
}
_NEGATIVE = re.compile(r"^\((\d[\d.,\s'’]*)\)$|^(\d[\d.,]*)-$")


class Kind(Enum):
    MISSING = auto()
    TEXT = auto()
    DOTTED = auto()  # 31.01.2024 or 1,2,3: a sign that 1.2 and 1,2 beside it are not numbers
    CODE = auto()  # 007 or 555 123 456: a number only among other numbers
    WHOLE = auto()
    POINT = auto()  # 1.5 or 1,234,567: the decimal mark must be a point
    COMMA = auto()  # 1,5 or 1.234.567: it must be a comma
    OPEN_POINT = auto()  # 1.234
    OPEN_COMMA = auto()  # 1,234


class Cell(NamedTuple):
    kind: Kind
    digits: str = ""
    """With a plain sign, and its own decimal mark and separators."""
    unit: str = ""
    is_measure: bool = False
    """Its unit is not money or percent, so it may be a label, such as `5 years`."""

    @property
    def is_number(self) -> bool:
        return self.kind not in (Kind.MISSING, Kind.TEXT, Kind.DOTTED)

    def plain(self, decimal: Kind) -> str:
        """The bare number. `decimal` is the decimal mark, if the cell is ambiguous."""
        mark = self.kind if self.kind in (Kind.POINT, Kind.COMMA) else decimal
        digits = _GAP.sub("", self.digits).replace("." if mark is Kind.COMMA else ",", "")
        return digits.replace(",", ".").replace("−", "-")


@functools.lru_cache(maxsize=4096)
def read_cell(typed: str) -> Cell:
    """Accountants write -5 as (5) or 5-, and 0 as $ -. Some keyboards have digits of their own."""
    text = typed.strip().translate(_FULL_WIDTH)
    if _MISSING.fullmatch(text):
        return Cell(Kind.MISSING)
    if len(text) > _LONGEST_AMOUNT or not (found := _AMOUNT.fullmatch(text)):
        return Cell(Kind.TEXT)
    money, measure = found["before"] or found["after"] or "", found["measure"] or found["word"]
    digits = "0" if money and found["digits"] == "-" else found["digits"].strip()
    digits = _NEGATIVE.sub(r"-\1\2", found["lead"] + digits + found["close"])
    point, comma = _POINT_NUMBER.fullmatch(digits), _COMMA_NUMBER.fullmatch(digits)
    if not point and not comma:
        return Cell(Kind.TEXT if text.strip("0123456789.,") else Kind.DOTTED)
    if (money or measure) and digits == "000":  # a heading for thousands
        return Cell(Kind.TEXT)
    if _CODE.fullmatch(text):
        kind = Kind.CODE
    elif not (point and comma):
        kind = Kind.POINT if point else Kind.COMMA
    elif "," in digits:
        kind = Kind.POINT if found["before"] in ("$", "£") else Kind.OPEN_COMMA
    else:
        kind = Kind.OPEN_POINT if "." in digits else Kind.WHOLE
    return Cell(kind, digits, money + (measure or ""), bool(measure and not money))


class Column:
    def __init__(self, index: int, has_points: bool = False) -> None:
        self.index = index
        self.kinds: Counter[Kind] = Counter()
        self.units: Counter[str] = Counter()
        self.has_gaps = False
        """Some cells, such as #DIV/0!, would make pandas read all the others as text."""
        self.has_codes = False
        self.decimal: Kind | None = None
        """Once it is known to hold numbers."""
        self._has_points = has_points
        self._marks: set[str] = set()  # every character that its numbers hold
        self._accountants = 0  # how many are like (5) or 5-, which alone are labels
        self._has_measures = self._has_odd_signs = self._has_footnotes = self._is_padded = False

    def observe(self, cells: Sequence[str]) -> None:
        # Thousands of numbers have only a few shapes, such as 99.09, so judge those instead.
        for shape, count in Counter("\0".join(cells).translate(_SHAPE).split("\0")).items():
            cell = read_cell(shape)
            self.kinds[cell.kind] += count
            self.has_gaps |= is_gap(shape)
            if not cell.is_number:
                continue
            self.units[cell.unit] += count
            self.has_codes |= cell.kind is Kind.CODE and shape.isdigit()
            self._marks.update(cell.digits)
            self._accountants += count if re.fullmatch(r"\(\d\d?\)|\d+-", shape) else 0
            self._has_measures |= cell.is_measure
            self._has_odd_signs |= cell.digits not in shape and not cell.unit
            self._has_footnotes |= cell.digits in shape and cell.digits != shape and not cell.unit
            self._is_padded |= cell.kind is Kind.OPEN_COMMA and cell.digits[-1] == "0"

    @property
    def numbers(self) -> int:
        return self.units.total() - self.kinds[Kind.CODE]

    @property
    def is_numeric(self) -> bool:
        outnumbering = self.numbers > max(self.kinds[Kind.TEXT], self._accountants)
        return outnumbering and Kind.DOTTED not in self.kinds

    @property
    def unit(self) -> str:
        """If its numbers have one. In the first column, `5 years` is a label."""
        named = self.units.keys() - {""}
        is_rare = 2 * self.units[""] > self.numbers  # as money's is in an account
        is_label = self._has_measures and (self.index == 0 or is_rare)
        return (
            named.pop() if len(named) == 1 and not (is_label or ("%" in named and is_rare)) else ""
        )

    @property
    def proven(self) -> set[Kind]:
        """The decimal marks that its cells show it to have."""
        proven = self.kinds.keys() & {Kind.POINT, Kind.COMMA}
        if self._has_points:
            return proven | {Kind.POINT}
        # 950 beside 1,200: a format that pads decimals with zeros would have padded both.
        if not proven and self._is_padded and Kind.WHOLE in self.kinds:
            return {Kind.POINT}
        return proven

    def respellings(self) -> list[str]:
        comma = self.decimal is Kind.COMMA
        gaps = any(map(_GAP.match, self._marks))
        notes = {
            "decimal commas": comma and "," in self._marks,
            "thousands separators": gaps or ("." if comma else ",") in self._marks,
            "typographic minus signs": "−" in self._marks,
            "unusual digits or minus signs": self._has_odd_signs,
            "footnote marks after numbers": self._has_footnotes,
        }
        return [note for note, applies in notes.items() if applies]

    def respell(self, cells: Sequence[str]) -> Sequence[str]:
        """Rewrites its numbers without formatting, and empties its placeholders."""
        if not (self.decimal and (self.unit or self.has_gaps or self.respellings())):
            return cells
        decimal, units = self.decimal, ("", self.unit)

        def plain(typed: str) -> str:
            cell = read_cell(typed)
            if cell.is_number and cell.unit in units:
                return cell.plain(decimal)
            return "" if is_gap(typed) else typed

        return list(map(plain, cells))


def is_gap(typed: str) -> bool:
    return typed not in _MISSING_TO_PANDAS and read_cell(typed).kind is Kind.MISSING
