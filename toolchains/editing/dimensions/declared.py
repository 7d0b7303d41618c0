"""The named values of OpenSCAD, JavaScript and TikZ."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from toolchains.editing.control import Range
from toolchains.editing.dimensions.named import COLOUR, Named, literal
from toolchains.editing.spans import Span
from toolchains.svg.literals.paths import NUMBER

_C_NOISE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`""", re.S
)
_CUSTOMIZER = re.compile(
    rf"[^\n]*?//\s*\[\s*({NUMBER})\s*:(?:\s*({NUMBER})\s*:)?\s*({NUMBER})\s*\]"
)
_TEX_NUMBER = re.compile(
    rf"\\(?:def|(?:re)?newcommand|pgfmathsetmacro)\s*\{{?\\([A-Za-z]+)\}}?\s*\{{\s*({NUMBER})"
    r"(?:cm|mm|pt|em|in)?\s*\}"
)
_TEX_COLOUR = re.compile(r"\\definecolor\{(\w+)\}\{HTML\}\{([0-9a-fA-F]{6})\}")


def openscad(program: str) -> Iterator[Named]:
    for named in _declared(program, r"(?<![\w$])(\$?\w+)\s*=\s*([^;=]+?)\s*;"):
        if not named.is_colour and (found := _CUSTOMIZER.match(program, named.span.end)):
            low, step, high = (float(each or 1) for each in found.groups())
            named = replace(
                named, range=Range(low, high, step) if low < high and step > 0 else None
            )
        if not named.is_colour:  # color() has no effect on a solid
            yield named


def javascript(program: str) -> Iterator[Named]:
    return _declared(
        program, r"(?:\b(?:const|let|var)\s|,)\s*([\w$]+)\s*=\s*([^\s;,]+)(?=[ \t]*[;,\n])"
    )


def _declared(program: str, pattern: str) -> Iterator[Named]:
    """At the top level of a language with braces, and used somewhere."""
    code = _C_NOISE.sub(
        lambda found: found[0] if re.fullmatch(f".{COLOUR}.", found[0]) else " " * len(found[0]),
        program,
    )
    uses, depth, at = Counter(re.findall(r"[\w$]+", code)), 0, 0
    for found in re.finditer(pattern, code):
        before, at, name = code[at : found.start()], found.start(), found[1]
        depth += sum(map(before.count, "({")) - sum(map(before.count, ")}"))
        if depth or not (uses[name] > 1 or name.startswith("$f")):
            continue
        items = [*re.compile(r"[^\s,\[\]]+").finditer(code, *found.span(2))]
        if found[2].startswith("[") and found[2].count("[") == 1 and len(items) <= 4:
            for place, item in enumerate(items, 1):
                yield from literal(program, f"{name} {place}", Span(*item.span()))
        else:
            yield from literal(program, name, Span(*found.span(2)))


def tikz(program: str) -> Iterator[Named]:
    code = re.sub(r"(?<!\\)%.*", lambda found: " " * len(found[0]), program)
    uses = Counter(re.findall(r"\w+", code))
    for pattern in (_TEX_NUMBER, _TEX_COLOUR):
        for found in pattern.finditer(code):
            if uses[found[1]] > 1:
                yield Named(found[1], Span(*found.span(2)), is_colour=pattern is _TEX_COLOUR)
