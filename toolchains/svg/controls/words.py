"""What an SVG's text says, and its type."""

import html
import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from toolchains.editing.control import Place, Setting, choice, text
from toolchains.editing.spans import Span
from toolchains.svg.controls.paint import Paint
from toolchains.svg.document import Element
from toolchains.svg.drawing import Drawing

_PIECE = re.compile(r"<!\[CDATA\[.*?\]\]>|<!--.*?-->|<(title|desc)\b.*?</\1>|<[^>]*>|[^<]+", re.S)
_MOST_RUNS = 12


def runs(drawing: Drawing, element: Element) -> list[Span]:
    """The stretches of words between its tags."""
    content, found = drawing.tags[element].content, []
    for piece in _PIECE.finditer(drawing.program, content.start, content.end):
        if piece[0].startswith("<![") or (piece[0].strip() and not piece[0].startswith("<")):
            start = piece.start() + len(piece[0]) - len(piece[0].lstrip())
            found.append(Span(start, start + len(piece[0].strip())))
    return found[:_MOST_RUNS]


def holder(drawing: Drawing, text: Element, run: Span) -> Element:
    """The innermost `text` or `tspan` around a run."""
    tags = ((each, drawing.tags[each]) for each in text.iter("{*}*"))
    return [each for each, tag in tags if tag.start <= run.start < tag.end][-1]


def wording(program: str, spans: list[Span]) -> Iterator[Setting]:
    for count, span in enumerate(spans, 1):
        yield _run(program, span, "Text" if count == 1 else f"Text {count}")


def font(paint: Paint, extent: float) -> Iterator[Setting]:
    yield from paint.length("Font size", "font-size", extent / 16)
    for label, name, choices in (
        ("Font weight", "font-weight", ("normal", "bold")),
        ("Font style", "font-style", ("normal", "italic")),
        ("Font", "font-family", ("serif", "sans-serif", "monospace")),
        ("Alignment", "text-anchor", ("start", "middle", "end")),
    ):
        value = paint.editor.node.value(name)
        if value.isdigit():
            value = choices[int(value) >= 600]
        # CSS needs quotes around a name such as Source Serif 4.
        place = paint.editor.place(name).through(
            lambda it: f"'{it}'" if re.search(r"\b\d", it) else it
        )
        yield choice(label, value, place, choices)


def _run(program: str, span: Span, label: str) -> Setting:
    written = program[span.start : span.end]
    words = written[9:-3] if written.startswith("<![") else re.sub(r"\s*\n\s*", " ", written)
    words = words if written.startswith("<![") else html.unescape(words)

    def write(new: str) -> dict[Span, str]:
        # Blanks at the ends would read back as indentation.
        blanks = re.sub(r"^\s|\s$|\n", lambda found: f"&#{ord(found[0])};", escape(new))
        return {span: blanks}

    return text(label, words, Place(write, span.line_in(program)))
