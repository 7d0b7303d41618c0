"""What an SVG's text says, and its type."""

import html
import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from toolchains.editing.control import Place, Setting, choice, text
from toolchains.editing.spans import Span
from toolchains.svg.controls.drawing import Drawing
from toolchains.svg.controls.paint import Paint
from toolchains.svg.literals.elements import Element

_PIECE = re.compile(r"<!\[CDATA\[.*?\]\]>|<!--.*?-->|<(title|desc)\b.*?</\1>|<[^>]*>|[^<]+", re.S)
_SHORTHAND_SIZE = re.compile(r"[\d.]+(px|pt|em|%)")
_MOST_RUNS = 12


def runs(drawing: Drawing, element: Element) -> list[Span]:
    """The stretches of words between its tags."""
    if not (content := element.content):
        return []
    found = []
    for piece in _PIECE.finditer(drawing.program, content.start, content.end):
        if piece[0].startswith("<![") or (piece[0].strip() and not piece[0].startswith("<")):
            start = piece.start() + len(piece[0]) - len(piece[0].lstrip())
            found.append(Span(start, start + len(piece[0].strip())))
    return found[:_MOST_RUNS]


def holder(drawing: Drawing, run: Span) -> Element:
    """The innermost `text` or `tspan` around a run."""
    return next(
        each
        for each in reversed(drawing.elements)
        if each.content and each.content.start <= run.start < each.content.end
    )


def wording(drawing: Drawing, spans: list[Span]) -> Iterator[Setting]:
    for count, span in enumerate(spans, 1):
        yield _run(drawing.program, span, "Text" if count == 1 else f"Text {count}")


def font(
    drawing: Drawing, lineage: list[Element], paint: Paint, extent: float
) -> Iterator[Setting]:
    if not drawing.inherited(lineage, "font-size") and (
        short := drawing.inherited(lineage, "font")
    ):
        if found := _SHORTHAND_SIZE.search(short.text):
            yield from paint.length("Font size", "font-size", 0, 0, short.part(*found.span()))
    else:
        size = drawing.inherited(lineage, "font-size")
        yield from paint.length("Font size", "font-size", 12, extent / 16, size)
    if drawing.inherited(lineage, "font"):
        return
    for label, name, choices in (
        ("Font weight", "font-weight", ("normal", "bold")),
        ("Font style", "font-style", ("normal", "italic")),
        ("Font", "font-family", ("serif", "sans-serif", "monospace")),
        ("Alignment", "text-anchor", ("start", "middle", "end")),
    ):
        written = drawing.inherited(lineage, name)
        value = html.unescape(written.text) if written else choices[0]
        if value.isdigit():
            value = choices[int(value) >= 600]
        yield choice(label, value, drawing.place(written, lineage[0], name), choices)


def _run(program: str, span: Span, label: str) -> Setting:
    written = program[span.start : span.end]
    words = written[9:-3] if written.startswith("<![") else re.sub(r"\s*\n\s*", " ", written)
    words = words if written.startswith("<![") else html.unescape(words)

    def write(new: str) -> dict[Span, str]:
        # Blanks at the ends would read back as indentation.
        blanks = re.sub(r"^\s|\s$|\n", lambda found: f"&#{ord(found[0])};", escape(new))
        return {span: blanks}

    return text(label, words, Place(write, span.line_in(program)))
