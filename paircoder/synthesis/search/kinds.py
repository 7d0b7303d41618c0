"""The kinds of value that operators take and give."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

NUMBER, TRUTH, TEXT, DATE, DICT, OTHER = "number", "truth", "text", "date", "dict", "other"
NUMBERS, TEXTS, ROWS, ITEMS = "numbers", "texts", "rows", "items"
LISTS = (NUMBERS, TEXTS, ROWS, ITEMS)
FAULTS = (ArithmeticError, ValueError, TypeError, LookupError, AttributeError, RecursionError)
"""What an expression raises on a value that it does not suit."""

_SCALARS = {int: NUMBER, float: NUMBER, bool: TRUTH, str: TEXT, datetime: DATE, dict: DICT}


def kind_of(values: Sequence[Any]) -> str:
    types = set(map(type, values))
    if types != {list}:
        kinds = {_SCALARS.get(each, OTHER) for each in types}
        return kinds.pop() if len(kinds) == 1 else OTHER
    inner = {type(item) for value in values for item in value}
    if inner <= {int, float}:
        return NUMBERS
    if inner <= {list, tuple}:
        return ROWS
    return TEXTS if inner == {str} else ITEMS
