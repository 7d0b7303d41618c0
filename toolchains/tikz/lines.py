"""Finds the line at fault. TeX names only the line that it had read up to, which for a loop, an
axis or a slide is the one that closes it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from toolchains.tikz.document import TOKEN, without_comments

_CULPRIT = re.compile(
    r"control sequence (\\\S+?)\.$|Unicode character (.)|the key '(?:[^']*/)?([^'/]+)'"
    r"|clash for package (\w+)|The (\w+) package requires|[`'\"]([^`'\"]+)['\"]"
)
_CLOSING = re.compile(r"\s*(?:\\end\{\w+\}|[}\]]+;?)\s*")
_LONGEST_QUOTE, _SHORTEST_QUOTE = 40, 8


def of_error(
    program: str, message: str, reached: int | None, contexts: Sequence[tuple[str, str]]
) -> int | None:
    """`contexts` are the texts that TeX was reading, innermost first, each split at the error."""
    lines = without_comments(program).rstrip().split("\n")[:reached]
    culprit = _CULPRIT.search(message)
    suspects = _mentions(lines, culprit[culprit.lastindex or 0]) if culprit else []
    if len(lines) in suspects:
        return len(lines)
    quoted = _quoted(lines, contexts)
    if "forget a semicolon" in message and (unended := _unended_path(lines[:quoted])):
        return unended
    if suspects:
        return max((each for each in suspects if each <= (quoted or 0)), default=suspects[-1])
    return quoted or (within(program, reached) if reached else None)


def left_open(program: str, before: int | None) -> tuple[str, int] | None:
    """A brace or an environment that is never closed, and its line. TeX notices only later."""
    code = without_comments(program)
    opened: dict[str, list[int]] = defaultdict(list)
    for token in TOKEN.finditer(code):
        opening = token[0].replace("\\end", "\\begin") if token[0] != "}" else "{"
        if token[0] == "{" or token[0].startswith("\\begin"):
            opened[opening].append(token.start())
        elif opened[opening]:
            opened[opening].pop()
    start, opening = max(((at[-1], each) for each, at in opened.items() if at), default=(0, ""))
    line = code.count("\n", 0, start) + 1
    if not opening or line > (before or line):
        return None
    # An open environment explains only an error at the end of something.
    return (
        (opening, line) if opening == "{" or not before or closes_block(program, before) else None
    )


def of_name(program: str, name: str) -> int | None:
    return next(iter(_mentions(without_comments(program).split("\n"), name)), None)


def within(program: str, line: int) -> int:
    """Keeps a line within the program, since a bare picture's closing lines were added by us."""
    return min(line, program.rstrip().count("\n") + 1)


def closes_block(program: str, line: int | None) -> bool:
    return bool(line and _CLOSING.fullmatch(without_comments(program).split("\n")[line - 1]))


def _mentions(lines: list[str], name: str) -> list[int]:
    before = r"(?<![a-zA-Z0-9\\])" if name[0].isascii() and name[0].isalnum() else ""
    after = r"(?![a-zA-Z])" if name[-1].isascii() and name[-1].isalnum() else ""
    word = re.compile(before + re.escape(name) + after)
    return [number for number, line in enumerate(lines, 1) if word.search(line)]


def _unended_path(lines: list[str]) -> int | None:
    """The line before a new command that TikZ met in the middle of a path."""
    filled = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    if len(filled) > 1 and filled[-1][1].startswith("\\"):
        number, line = filled[-2]
        if not line.endswith((";", "{")) and not line.startswith(("\\begin", "\\end")):
            return number
    return None


def _quoted(lines: list[str], contexts: Iterable[tuple[str, str]]) -> int | None:
    """Where the innermost text that comes from the program was broken off."""
    squeezed = ["".join(line.split()) for line in lines]
    text = "".join(squeezed)
    line_at = [number for number, line in enumerate(squeezed, 1) for _ in line]
    for read, unread in contexts:
        read = "".join(read.split())[-_LONGEST_QUOTE:]
        quote = read + "".join(unread.split()).removesuffix("...")[:_SHORTEST_QUOTE]
        # What surrounds the program's text may be TeX's own, so shorter pieces are tried too.
        starts = range(len(read) - _SHORTEST_QUOTE + 1)
        pieces = [(each[start:], start) for start in starts for each in (quote, read)]
        if read and len(quote) > 2:
            pieces.insert(0, (quote, 0))
        for piece, start in pieces:
            if text.count(piece) == 1:
                return line_at[text.index(piece) + len(read) - start - 1]
    return None
