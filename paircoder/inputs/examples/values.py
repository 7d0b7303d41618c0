"""One typed value, in Python's spelling or JSON's. Whatever spells no value is bare text."""

import ast
import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, chain, pairwise
from typing import Any

from toolchains import InputError, Limits
from toolchains.syntax import UNREADABLE

BARE: Any = object()
"""What `parse` gives for text that spells no value."""

QUOTES = "\"'“”„‘’"  # noqa: RUF001
_STRAIGHT = str.maketrans(QUOTES[2:] + "−\xa0", '"""\'\'- ')
_QUOTED = re.compile(
    r"""(?<![\w\\])(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[“„][^“”„]*+[”“]"""
    r"|\u2018[^\u2018’]*+’)(?!\w)"
)
_QUOTED_OR_BRACKET = re.compile(rf"{_QUOTED.pattern}|(?P<opens>[\[({{])|(?P<closes>[\])}}])")
# Leading zeros, and a plus before many digits, mark a code or a phone number.
_NUMBER = re.compile(
    r"(?!\+\d{7})[-+]?(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII
)
_NOT_FINITE = re.compile(r"[-+]?(?:nan|inf|infinity|∞|float\(.[-+]?(?:nan|inf\w*).\))", re.I)
_MOST_BITS = 14_284  # Python spells no number of over 4,300 digits.
_WORDS = {
    **dict.fromkeys(("True", "true", "TRUE"), True),
    **dict.fromkeys(("False", "false", "FALSE"), False),
    **dict.fromkeys(("None", "null"), None),
}
_NAMES = {**_WORDS, **dict.fromkeys(("nan", "NaN", "inf", "Infinity"), math.inf)}


def parse(text: str, limits: Limits) -> Any:
    """The value, which has yet to be `checked`, or `BARE`."""
    text = text.strip()
    straight = text.translate(_STRAIGHT)
    if text in _WORDS:
        return _WORDS[text]
    if _NUMBER.fullmatch(straight):
        return _number(straight)
    if _NOT_FINITE.fullmatch(straight):
        return math.nan
    if not straight.startswith(("[", "(", "{", '"', "'", "b'", 'b"', "r'", 'r"', "set()")):
        return BARE
    if len(text) > limits.nesting and max(_depths(masked(text))) > limits.nesting:
        raise too_deep(limits)
    for spelling in dict.fromkeys((text, straight)):
        with suppress(ValueError, RecursionError):
            return json.loads(spelling)
        with suppress(*UNREADABLE):
            return _python(spelling)
    return BARE


def _number(text: str) -> Any:
    if not text.lstrip("+-").isdigit():
        return float(text)
    try:
        return int(text)
    except ValueError:
        raise InputError(f"a number of {len(text):,} digits is too long. Quote it.") from None


class _JsonWords(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(_NAMES[node.id]) if node.id in _NAMES else node


def _python(text: str) -> Any:
    tree = ast.parse(text, mode="eval").body
    # Python would drop the brackets of "(5)", a trailing "# 2" and the gap in "'a' 'b'".
    outline = masked(text)
    if "#" in outline or (isinstance(tree, ast.Constant) and " " in outline):
        return BARE
    if text.startswith("(") and not isinstance(tree, ast.Tuple):
        return BARE
    return ast.literal_eval(_JsonWords().visit(tree))


def checked(value: Any, limits: Limits) -> Any:
    level = [value]
    for _ in range(limits.nesting + 1):
        for item in level:
            if isinstance(item, float) and not math.isfinite(item):
                raise InputError("NaN and infinity cannot be used. Quote it if it is text.")
            if isinstance(item, int) and item.bit_length() > _MOST_BITS:
                raise InputError("a number is too long. Quote it.")
            if isinstance(item, complex) or item is ...:
                raise InputError(f"{item} is not a number, text or collection that can be used.")
        nested = [item for item in level if isinstance(item, list | tuple | set | dict)]
        if not nested:
            return value
        values = (item.values() for item in nested if isinstance(item, dict))
        level = list(chain(*nested, *values))
    raise too_deep(limits)


def too_deep(limits: Limits) -> InputError:
    return InputError(
        f"a value is nested over the limit of {limits.nesting} levels deep. "
        "Flatten it, or raise nesting in the settings."
    )


def masked(text: str) -> str:
    """Blanks out quoted text, keeping its length so that positions do not change."""
    return _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)


def split_commas(text: str) -> list[str]:
    """At the commas outside quotes and brackets."""
    if "," not in text:
        return [text.strip()]
    outline = masked(text)
    marks = enumerate(zip(outline, _depths(outline), strict=True))
    cuts = [index for index, (mark, depth) in marks if mark == "," and not depth]
    return [text[start + 1 : end].strip() for start, end in pairwise([-1, *cuts, len(text)])]


def is_balanced(text: str) -> bool:
    depths = [0, *_depths(masked(text))]
    return min(depths) == depths[-1] == 0


def end_of_brackets(text: str, start: int) -> int:
    """Just past the first brackets or quotes from `start`, or `start` if they never close."""
    depth = 0
    for found in _QUOTED_OR_BRACKET.finditer(text, start):
        depth += bool(found["opens"]) - bool(found["closes"])
        if not depth:
            return found.end()
    return start


def _depths(outline: str) -> Iterator[int]:
    return accumulate((mark in "([{") - (mark in ")]}") for mark in outline)
