"""The named values at the top level of a language with braces."""

import re
from collections import Counter
from collections.abc import Iterator

from toolchains.code.syntax import masked
from toolchains.editing.dimensions.named import Named, literal
from toolchains.editing.spans import Span


def declared(program: str, pattern: str) -> Iterator[Named]:
    """`pattern` finds a name and its value. A name that is never used is left out."""
    code = masked(program)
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
