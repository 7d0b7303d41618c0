"""The named values at the top level of a language with braces."""

import re
from collections import Counter
from collections.abc import Iterator

from toolchains.editing.dimensions.named import COLOUR, Named, literal
from toolchains.editing.spans import Span

_C_NOISE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`""", re.S
)


def declared(program: str, pattern: str) -> Iterator[Named]:
    """`pattern` finds a name and its value. A name that is never used is left out."""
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
