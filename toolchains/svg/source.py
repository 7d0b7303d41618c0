"""Where each element of an SVG stands in its source."""

from dataclasses import dataclass
from xml.parsers import expat

from lxml import etree

from toolchains.svg.document import Element


@dataclass
class Tag:
    ordinal: int
    line: int
    last_line: int
    """Of its start tag, or for a text, of its end tag."""


def tags(source: str | bytes, written: list[Element]) -> dict[Element, Tag]:
    """lxml knows only the line on which a start tag ends, so expat reads the source again."""
    parser = expat.ParserCreate()
    found: list[Tag] = []
    unclosed: list[Tag] = []

    def start(*_: object) -> None:
        line = parser.CurrentLineNumber
        found.append(Tag(len(found), line, max(line, written[len(found)].sourceline or line)))
        unclosed.append(found[-1])

    def end(_: str) -> None:
        tag = unclosed.pop()
        if etree.QName(written[tag.ordinal]).localname in ("text", "tspan"):
            tag.last_line = max(tag.last_line, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.Parse(source, True)
    return dict(zip(written, found, strict=True))
