"""Writes a new value for one of an element's attributes or properties."""

from collections.abc import Mapping

from toolchains.editing.control import Edits, Place, plain
from toolchains.editing.spans import Span
from toolchains.errors import InputError
from toolchains.svg import geometry
from toolchains.svg.browser.cascade import declared
from toolchains.svg.browser.sheets import Declaration, Rule
from toolchains.svg.document import name_of
from toolchains.svg.drawing import Drawing
from toolchains.svg.walk import Node
from toolchains.trace import Trace


def drawing_of(program: str, trace: Trace) -> Drawing:
    rows, columns = trace.owner_map.shape
    return Drawing(program, (columns, rows), "none")


class Editor:
    """Its methods take text that needs no escaping."""

    def __init__(self, drawing: Drawing, node: Node) -> None:
        self.drawing, self.node, self.tag = drawing, node, drawing.tags[node.element]
        self._declared = declared(node.element, node.css)
        self._unshared = {
            name: drawing.span(it) for name, it in self._declared.items() if not self._is_shared(it)
        }

    def length(self, name: str, default: str = "") -> tuple[float, str] | None:
        """Its number and its unit, if that is all it has."""
        return geometry.dimension(self.node.value(name) or default)

    def place(self, name: str) -> Place:
        """Where the value that shows is written, or else the element itself."""
        it = self.node.style.get(name)
        if not (it and (span := self.drawing.span(it))):
            return Place(lambda text: self.overriding({name: text}))
        line = span.line_in(self.drawing.program)
        return Place(lambda text: {span: text}, line, self._is_shared(it))

    def length_place(self, name: str) -> Place:
        """Takes a number, and keeps the unit."""
        _, unit = self.length(name) or (0, "")
        return self.place(name).through(lambda value: plain(value) + unit)

    def overriding(self, values: Mapping[str, str]) -> Edits:
        """Changes this element alone, whatever it shares with others."""
        edits, attributes, styles = Edits(), {}, {}
        for name, text in values.items():
            if name not in self._declared:
                attributes[name] = text
            elif span := self._unshared.get(name):
                edits[span] = text
            else:
                styles[name] = text + " !important" * self._declared[name].is_important
        if styles and "style" not in self.tag.attributes:
            return edits | self.added(attributes | {"style": _inline(styles)})
        return edits | self.added(attributes) | (self._appended(styles) if styles else {})

    def styled(self, name: str, text: str) -> Edits:
        """For a property that no attribute can set."""
        return (
            self.overriding({name: text})
            if name in self._declared
            else self._appended({name: text})
        )

    def added(self, attributes: Mapping[str, str]) -> Edits:
        if not (at := self.tag.insert_at):
            raise InputError("This element comes from an entity. Change it in the code.")
        quote = "'" if self.drawing.program[at.start - 1] == "'" else '"'
        return {at: "".join(f" {name}={quote}{text}{quote}" for name, text in attributes.items())}

    def _appended(self, styles: Mapping[str, str]) -> Edits:
        if not (style := self.tag.attributes.get("style")):
            return self.added({"style": _inline(styles)})
        is_open = self.node.value("style")[-1:] not in ("", ";")
        return {Span(style.end, style.end): ";" * is_open + _inline(styles)}

    def _is_shared(self, it: Declaration) -> bool:
        """What a span inherits from its text counts as its own."""
        if it.element not in (None, self.node.element) and name_of(it.element) != "text":
            return True
        return isinstance(it.origin, Rule) and self.drawing.cascade.is_shared(it.origin)


def _inline(styles: Mapping[str, str]) -> str:
    return ";".join(f"{name}:{text}" for name, text in styles.items())
