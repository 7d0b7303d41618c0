"""Just enough of the syntax that C++, Java and JavaScript share. Every offset is preserved."""

import re
from itertools import accumulate, pairwise

_COMMENT_OR_LITERAL = re.compile(
    r"""
      (?P<comment> //[^\n]* | /\*.*?\*/ )
    | (?P<number> \b\d[\w']* )                          # its digit separators open no literal
    | \bR"(?P<fence>\w*)\(.*?\)(?P=fence)"
    | "{3}.*?"{3}
    | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | `(?:\\.|[^`\\])*`
    | (?<=[(,=:!&|?])[ ]* /(?![/*]) (?:\\.|\[[^\]\n]*\]|[^/\\\n\[])+ /    # a regular expression
    """,
    re.VERBOSE | re.DOTALL,
)
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)<[\w ,.:?<>\[\]]*>(?=\s*[({]|::)")
_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def masked(source: str) -> str:
    """Comments become spaces, literals `"___"` and type arguments `___`: what is left is code."""

    def mask(found: re.Match[str]) -> str:
        if found["comment"]:
            return re.sub(".", " ", found[0])
        return found["number"] or '"' + "_" * (len(found[0]) - 2) + '"'

    code = _COMMENT_OR_LITERAL.sub(mask, source)
    return _TYPE_ARGUMENTS.sub(lambda found: "_" * len(found[0]), code)


def outline(code: str) -> str:
    """Masked code, with everything inside brackets replaced by spaces."""
    depths = pairwise(accumulate((_DEPTH.get(letter, 0) for letter in code), initial=0))
    return "".join(" " if min(at) > 0 else letter for letter, at in zip(code, depths, strict=True))


def reach(code: str, start: int, stops: str = "") -> slice:
    """From `start` up to one of `stops`, or to the bracket that closes around it, trimmed."""
    end, depth = start, 0
    while end < len(code) and (depth or code[end] not in stops):
        depth += _DEPTH.get(code[end], 0)
        if depth < 0:
            break
        end += 1
    return trimmed(code, start, end)


def arguments(code: str, start: int) -> list[slice]:
    """Those of the call whose opening bracket ends at `start`."""
    whole = reach(code, start)
    parts = re.finditer("[^,]+", outline(code[whole]))
    return [trimmed(code, whole.start + part.start(), whole.start + part.end()) for part in parts]


def trimmed(code: str, start: int, end: int) -> slice:
    text = code[start:end]
    start += len(text) - len(text.lstrip())
    return slice(start, start + len(text.strip()))
