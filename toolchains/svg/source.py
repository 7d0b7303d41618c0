"""Where each element, attribute and piece of CSS stands in an SVG's text."""

import re
from dataclasses import dataclass
from functools import cached_property
from xml.parsers import expat

from lxml import etree

from toolchains.editing.spans import Span
from toolchains.svg.document import Element

_NAME = re.compile(r"<[^\s/>]+")
_ATTRIBUTE = re.compile(r"""\s+([^\s=<>]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_ESCAPE = re.compile(r"&(?:#\w+|lt|gt|amp|quot|apos);")
_PIECE = re.compile(
    r"<!\[CDATA\[(?P<data>.*?)\]\]>|<!--.*?-->|<[^>]*>|(?P<reference>&[^;]*;)|(?P<text>[^<&]+)",
    re.S,
)


@dataclass
class Tag:
    program: str
    ordinal: int
    start: int
    line: int
    last_line: int
    """Of its start tag, or for a text, of its end tag."""
    end: int = 0
    """Where its end tag starts."""

    @cached_property
    def attributes(self) -> dict[str, Span]:
        """Each value, without its quotes."""
        found, at = {}, self._name_end
        while at and (each := _ATTRIBUTE.match(self.program, at)):
            found[each[1]], at = Span(*each.span(each.lastindex or 0)), each.end()
        return found

    @property
    def insert_at(self) -> Span | None:
        """After the last attribute. An element that comes from an entity has no such place."""
        at = max((each.end + 1 for each in self.attributes.values()), default=self._name_end)
        return Span(at, at) if at else None

    @property
    def content(self) -> Span:
        """Between its tags."""
        start = self.program.index(">", self.insert_at.end) + 1 if self.insert_at else self.end
        return Span(start, max(start, self.end))

    @property
    def _name_end(self) -> int:
        name = _NAME.match(self.program, self.start)
        return name.end() if name else 0


def tags(source: str | bytes, elements: list[Element]) -> dict[Element, Tag]:
    """lxml keeps no positions, so expat reads the source again. Bytes give lines, but no spans."""
    program = source if isinstance(source, str) else ""
    encoded = program.encode(errors="replace")
    parser = expat.ParserCreate("utf-8" if program else None)
    found: list[Tag] = []
    unclosed: list[Tag] = []
    byte = character = 0

    def position() -> int:
        nonlocal byte, character
        character += len(encoded[byte : parser.CurrentByteIndex].decode())
        byte = parser.CurrentByteIndex
        return character

    def start(*_: object) -> None:
        line, ordinal = parser.CurrentLineNumber, len(found)
        last_line = max(line, elements[ordinal].sourceline or line)
        found.append(Tag(program, ordinal, position(), line, last_line))
        unclosed.append(found[-1])

    def end(_: str) -> None:
        tag = unclosed.pop()
        tag.end = position()
        if etree.QName(elements[tag.ordinal]).localname in ("text", "tspan"):
            tag.last_line = max(tag.last_line, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.Parse(encoded or source, True)
    return dict(zip(elements, found, strict=True))


class Escaped:
    """A stretch of the program that reads differently once it is parsed."""

    def __init__(self, program: str, whole: Span) -> None:
        self._program, self._starts = program, list[int]()
        for piece in _PIECE.finditer(program, whole.start, whole.end):
            if piece.lastgroup in ("data", "text"):
                places = range(*piece.span(piece.lastgroup))
                self._starts += (at for at in places if program[at - 1 : at + 1] != "\r\n")
            elif _ESCAPE.fullmatch(piece[0]):
                self._starts.append(piece.start())
            elif piece.lastgroup:  # an entity, whose text is written elsewhere
                break

    def locate(self, parsed: Span) -> Span | None:
        """Where a part of the parsed text is written, if that is in one piece."""
        if not parsed.start < parsed.end <= len(self._starts):
            return None
        start, last = self._starts[parsed.start], self._starts[parsed.end - 1]
        end = escape.end() if (escape := _ESCAPE.match(self._program, last)) else last + 1
        return None if re.search(r"<|\]\]>", self._program[start:end]) else Span(start, end)
