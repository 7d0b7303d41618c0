"""Small faults of the kinds that people make, each on one line of a program."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String, is_token_subtype

_SWAPS = {
    " < ": " <= ",
    " <= ": " < ",
    " > ": " >= ",
    " >= ": " > ",
    " == ": " != ",
    " != ": " == ",
    " + ": " - ",
    " - ": " + ",
    " += ": " -= ",
    " * ": " + ",
    " // ": " / ",
    " % ": " // ",
    " and ": " or ",
    " or ": " and ",
    " not ": " ",
    "True": "False",
    "False": "True",
    "min(": "max(",
    "max(": "min(",
    "any(": "all(",
    "all(": "any(",
}
_LOGIC = re.compile(
    "|".join(re.escape(each) if " " in each else rf"\b{re.escape(each)}" for each in _SWAPS)
)
_COLOUR = re.compile(r"#[0-9a-fA-F]{6}\b")
_NUMBER = re.compile(r"(?<![\w#.])\d{1,9}(\.\d+)?(?![\w.])")
# Changing the frame moves everything at once, so there would be no fault to locate.
_FRAME = re.compile(r"<svg|<\?xml|figsize|^\s*(import|from) ")
_SMALL = 3


@dataclass(frozen=True)
class PlantedFault:
    program: str
    line: int
    kind: str
    """As a hint would name it."""


def faults(program: str, language: str, draw: random.Random) -> Iterator[PlantedFault]:
    """Every one, in a random order that gives each line the same chance."""
    inert = _inert(program, language)
    by_line: dict[int, list[tuple[re.Match[str], str]]] = {}
    for kind, (pattern, _) in _KINDS.items():
        for found in pattern.finditer(program):
            if inert.get(found.start()) in (None, String if pattern is _COLOUR else None):
                line = program.count("\n", 0, found.start()) + 1
                by_line.setdefault(line, []).append((found, kind))
    lines = program.split("\n")
    sites = [
        (turn, draw.random(), line, found, kind)
        for line, here in by_line.items()
        if not _FRAME.search(lines[line - 1])
        for turn, (found, kind) in enumerate(draw.sample(here, len(here)))
    ]
    for *_, line, found, kind in sorted(sites, key=lambda site: site[:2]):
        wrong = _KINDS[kind][1](found[0], draw)
        yield PlantedFault(program[: found.start()] + wrong + program[found.end() :], line, kind)


def _inert(program: str, language: str) -> dict[int, object]:
    """The places inside comments and, except in markup whose values they are, inside strings."""
    kinds = (Comment,) if language in ("svg", "html") else (Comment, String)
    lexer = get_lexer_by_name("xml" if language == "svg" else language)
    return {
        place: kind
        for start, token, text in lexer.get_tokens_unprocessed(program)
        for kind in kinds
        if is_token_subtype(token, kind)
        for place in range(start, start + len(text))
    }


def _other_number(text: str, draw: random.Random) -> str:
    if "." not in text and int(text) <= _SMALL:
        return str(int(text) + 1)
    decimals = len(text.partition(".")[2])
    return f"{float(text) * draw.choice([0.7, 1.3]):.{decimals}f}"


def _other_colour(text: str, _: random.Random) -> str:
    red, green, blue = text[1:3], text[3:5], text[5:]
    return f"#{blue}{red}{green}"


_KINDS: dict[str, tuple[re.Pattern[str], Callable[[str, random.Random], str]]] = {
    "an operator or a condition": (_LOGIC, lambda text, _: _SWAPS[text]),
    "a colour": (_COLOUR, _other_colour),
    "a number": (_NUMBER, _other_number),
}
