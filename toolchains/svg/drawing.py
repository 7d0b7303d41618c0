"""An SVG as the controls and Fit see it: what each element shows, and where that is written.

This runs outside the sandbox. It draws nothing, styles only the elements that are asked for, and
gives up on a file that takes too long.
"""

import functools
import time
from collections.abc import Container, Iterator
from xml.parsers import expat

from lxml import etree

from toolchains.base import Size
from toolchains.editing.spans import Span
from toolchains.editing.values import Value
from toolchains.errors import InputError
from toolchains.svg import document, source
from toolchains.svg.browser.cascade import Cascade, Variables, declared
from toolchains.svg.browser.sheets import Declaration, Rule
from toolchains.svg.document import Element
from toolchains.svg.literals.properties import values_of
from toolchains.svg.walk import Node

FRAME = ("x", "y", "width", "height")
DEEPEST = 256
MOST_SECONDS = 5.0
"""Of processor time, so that a busy machine gives the same answer."""


class Drawing:
    """To be read at once, in the thread that made it."""

    def __init__(self, program: str, size: Size = (1000, 1000), aspect: str = "") -> None:
        """`size` is that of its picture, and `aspect` how it fills that, as for `Node.top`."""
        self.program, self._deadline = program, time.thread_time() + MOST_SECONDS
        try:
            root = document.parse(program)
            self.elements = list(root.iter(etree.Element))
            self.tags = source.tags(program, self.elements)
        except (etree.XMLSyntaxError, expat.ExpatError, ValueError) as error:
            raise InputError(f"The XML is not well formed: {error}.") from None
        if root.xpath("boolean(" + "/*" * (DEEPEST + 1) + ")"):
            raise InputError(f"The SVG's elements are nested more than {DEEPEST} deep.")
        document.adopt_namespace(root)
        self.by_id, self.cascade = document.ById(root), Cascade(root, self._check_time)
        css, variables = self.cascade.resolve(root, {})
        self.top = Node.top(root, css, size, aspect)
        self._nodes, self._idle_since = {root: self.top}, time.thread_time()
        self._variables: dict[Node, Variables] = {self.top: variables}
        self._escaped = functools.cache(functools.partial(source.Escaped, program))

    def node(self, element: Element) -> Node:
        """Where it stands in the file."""
        if element not in self._nodes:
            self._nodes[element] = self.child(self.node(next(element.iterancestors())), element)
        return self._nodes[element]

    def child(self, parent: Node, element: Element) -> Node:
        self._deadline += time.thread_time() - self._idle_since  # the caller's work does not count
        self._check_time()
        css, variables = self.cascade.resolve(element, self._variables[parent])
        node = parent.child(element, css)
        self._variables[node], self._idle_since = variables, time.thread_time()
        return node

    def span(self, it: Declaration) -> Span | None:
        """Of its value. A default has none, nor has what an entity or a shorthand implies."""
        if isinstance(it.origin, Rule):
            whole = None if it.origin.sheet is None else self.tags[it.origin.sheet].content
        elif it.origin and it.element is not None:
            whole = self.tags[it.element].attributes.get(it.origin)
            if whole and it.origin != "style":
                text = self.program[whole.start : whole.end]
                start = whole.end - len(text.lstrip())
                return Span(start, start + len(text.strip()))
        else:
            return None
        return self._escaped(whole).locate(it.span) if whole and it.span else None

    def literals(self, node: Node, but: Container[str] = ()) -> Iterator[tuple[Value, Declaration]]:
        """The numbers and colours that are declared for it, unless something overrides them."""
        for name, it in declared(node.element, node.css).items():
            is_canvas = node is self.top and name in FRAME
            if not (is_canvas or name in but) and (span := self.span(it)):
                yield from ((value, it) for value in values_of(self.program, name, span))

    def _check_time(self) -> None:
        if time.thread_time() > self._deadline:
            raise InputError(f"The SVG's styles take over {MOST_SECONDS:g} seconds to work out.")
