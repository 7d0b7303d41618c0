"""An SVG's elements as they are written, each with its numbers and colours."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from xml.parsers import expat

from toolchains import InputError
from toolchains.editing.spans import Span
from toolchains.editing.values import Number, Value
from toolchains.svg.literals.properties import values_of
from toolchains.text import nth

DEEPEST = 256

_ATTRIBUTE = re.compile(r"""\s+([^\s=<>]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_DECLARATION = re.compile(r"(?<![\w-])([\w-]+)\s*:([^;!]*)")
_NOT_CSS = re.compile(r"/\*.*?(?:\*/|\Z)|<!\[CDATA\[|\]\]>|<!--|-->", re.DOTALL)
_PIECE = re.compile(r"([^{}]*)([{}])")
_WORDS = {"g": "group", "rect": "rectangle", "use": "copy", "stop": "gradient stop"}


@dataclass(frozen=True)
class Rule:
    selector: str
    declarations: Mapping[str, Span]
    values: tuple[Value, ...]
    within: tuple[str, ...]
    """The heads of the blocks around it, such as `@media print`."""


@dataclass
class Element:
    tag: str
    """Without a namespace's prefix."""
    name: str
    """In words: `third path`, `circle 'sun'`."""
    parent: int | None
    """Its index in the document."""
    span: Span
    """The start tag."""
    insert_at: Span
    """After the last attribute. What is put there starts with a space."""
    attributes: Mapping[str, Span]
    """Each value, without its quotes."""
    style: Mapping[str, Span]
    """The declarations in its `style` attribute."""
    values: tuple[Value, ...]
    """In its attributes and its style, in the order of the text."""
    content: Span | None = None
    """Between its tags, unless it is one empty tag."""
    rules: list[Rule] = field(default_factory=list)
    """Of a `<style>`."""


def read(program: str) -> list[Element]:
    """Every element in document order, the root first."""
    reader = _Reader(program)
    try:
        reader.parser.Parse(reader.encoded, True)
    except expat.ExpatError as error:
        raise InputError(f"The XML is not well formed: {error}.") from None
    return reader.elements


class _Reader:
    def __init__(self, program: str) -> None:
        self.encoded = program.encode(errors="replace")
        self.elements: list[Element] = []
        self.parser = expat.ParserCreate("utf-8")
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.DefaultHandler = lambda _: None  # leaves entities as they are written
        self._program = program
        self._open: list[int] = []
        self._counts: Counter[str] = Counter()
        self._byte = self._character = 0

    def _position(self) -> int:
        byte = self.parser.CurrentByteIndex
        self._character += len(self.encoded[self._byte : byte].decode())
        self._byte = byte
        return self._character

    def _start(self, qualified: str, given: dict[str, str]) -> None:
        if len(self._open) >= DEEPEST:
            raise InputError(f"The SVG's elements are nested more than {DEEPEST} deep.")
        program, start, tag = self._program, self._position(), qualified.rpartition(":")[2]
        at, attributes = start + 1 + len(qualified), {}
        while found := _ATTRIBUTE.match(program, at):
            attributes[found[1]], at = Span(*found.span(found.lastindex or 0)), found.end()
        style = _declarations(program, attributes["style"]) if "style" in attributes else {}
        values = _values(program, attributes, style)
        self._counts[tag] += 1
        word = _WORDS.get(tag, tag)
        name = (
            f"{word} '{given['id']}'" if "id" in given else f"{nth(self._counts[tag] - 1)} {word}"
        )
        parent = self._open[-1] if self._open else None
        if parent is None:
            name, values = "picture", tuple(map(_of_canvas, values))
        span = Span(start, program.index(">", at) + 1)
        self._open.append(len(self.elements))
        self.elements.append(
            Element(tag, name, parent, span, Span(at, at), attributes, style, values)
        )

    def _end(self, _: str) -> None:
        element = self.elements[self._open.pop()]
        if self._program[element.span.end - 2] != "/":
            element.content = Span(element.span.end, self._position())
            if element.tag == "style":
                element.rules += _rules(self._program, element.content)


def _rules(program: str, sheet: Span) -> Iterator[Rule]:
    css, at = _css(program, sheet), 0
    heads: list[str] = []
    while found := _PIECE.match(css, at):
        is_innermost, at = css[at - 1 : at] == "{", found.end()
        if found[2] == "{":
            heads.append(found[1].rpartition(";")[2].strip())
        elif heads:
            selector = heads.pop()
            if is_innermost:
                body = Span(sheet.start + found.start(1), sheet.start + found.end(1))
                declarations = _declarations(program, body)
                yield Rule(selector, declarations, _values(program, declarations), tuple(heads))


def _declarations(program: str, block: Span) -> dict[str, Span]:
    return {
        found[1]: _trimmed(found[2], block.start + found.start(2))
        for found in _DECLARATION.finditer(_css(program, block))
    }


def _values(program: str, *groups: Mapping[str, Span]) -> tuple[Value, ...]:
    found = [
        value
        for group in groups
        for key, span in group.items()
        for value in values_of(program, key, _trimmed(program[span.start : span.end], span.start))
    ]
    return tuple(sorted(found, key=lambda value: value.span))


def _css(program: str, span: Span) -> str:
    """With spaces in place of comments, so that offsets hold."""
    return _NOT_CSS.sub(lambda found: " " * len(found[0]), program[span.start : span.end])


def _trimmed(text: str, start: int) -> Span:
    start += len(text) - len(text.lstrip())
    return Span(start, start + len(text.strip()))


def _of_canvas(value: Value) -> Value:
    if isinstance(value, Number) and value.key in ("x", "y", "width", "height"):
        return replace(value, role="structure")
    return value
