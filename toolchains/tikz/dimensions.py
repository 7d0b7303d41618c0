"""The numbers and colours that a TikZ document defines as macros."""

import re
from collections import Counter
from collections.abc import Iterator

from toolchains.editing.dimensions.named import Named
from toolchains.editing.spans import Span
from toolchains.editing.values import NUMBER

_TEX_NUMBER = re.compile(
    rf"\\(?:def|(?:re)?newcommand|pgfmathsetmacro)\s*\{{?\\([A-Za-z]+)\}}?\s*\{{\s*({NUMBER})"
    r"(?:cm|mm|pt|em|in)?\s*\}"
)
_TEX_COLOUR = re.compile(r"\\definecolor\{(\w+)\}\{HTML\}\{([0-9a-fA-F]{6})\}")


def read(program: str) -> Iterator[Named]:
    code = re.sub(r"(?<!\\)%.*", lambda found: " " * len(found[0]), program)
    uses = Counter(re.findall(r"\w+", code))
    for pattern in (_TEX_NUMBER, _TEX_COLOUR):
        for found in pattern.finditer(code):
            if uses[found[1]] > 1:
                yield Named(found[1], Span(*found.span(2)), is_colour=pattern is _TEX_COLOUR)
