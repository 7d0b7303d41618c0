"""Decides what in an SVG a person would point at."""

import re
from dataclasses import dataclass, field

from lxml import etree

from toolchains.svg.document import NAMESPACE, Element
from toolchains.svg.walk import SHAPES, Node
from toolchains.trace import Kind
from toolchains.tracing import as_label

_MOST_PARTS = 2000
_LABELS = ("{http://www.inkscape.org/namespaces/inkscape}label", "aria-label", "id")
_MADE_UP_BY_AN_EDITOR = re.compile(r"[a-z]+\d{2,}[-\d]*|.*\d{4}.*|.?")
_LONGEST_COMMENT = 30


@dataclass(eq=False)
class Part:
    kind: Kind
    label: str
    node: Node
    parent: int | None = None
    """A part's number is its index, from 1."""
    painters: list[Node] = field(default_factory=list)
    text: str = ""
    is_crowd: bool = False


class Parts(list[Part]):
    """In the order of drawing."""

    def __init__(self, top: Node) -> None:
        if "background-color" in top.css:
            self.append(Part("background", "", top, painters=[top]))
        for child in top.children:
            self._gather(child, None, "")

    def _gather(self, node: Node, parent: int | None, label: str) -> None:
        if not node.opacity or (_paints(node) and node.value("visibility") != "visible"):
            return
        if len(self) >= _MOST_PARTS:
            if not self[-1].is_crowd:
                self.append(Part("shape", "", node, is_crowd=True))
            self[-1].painters += [each for each in node.descendants() if _paints(each)]
            return
        label = label or _label(node.element)
        if node.name in SHAPES:
            self.append(Part(_kind(node), label, node, parent, [node]))
        elif _paints(node) and not _is_set_in_lines(node):
            words = " ".join(_words(node).split())
            painters = list(node.descendants())
            self.append(Part("text", as_label(words), node, parent, painters, words))
        elif _is_mere_wrapper(node):
            for child in node.children:
                self._gather(child, parent, label)
        else:
            self.append(Part("group", label, node, parent))
            number = len(self)
            for child in node.children:
                self._gather(child, number, "")


def _paints(node: Node) -> bool:
    return node.opacity > 0 and node.name in (*SHAPES, "text", "tspan", "textPath")


def _is_mere_wrapper(node: Node) -> bool:
    """A `use`, a symbol of one shape, or a group that we added to fit the paper."""
    is_used = node.parent is not None and node.parent.name == "use"
    is_ours = node.element.sourceline is None
    return node.name == "use" or (is_used and len(node.children) == 1) or is_ours


def _kind(node: Node) -> Kind:
    if node.name == "image":
        return "picture"
    return "line" if node.name == "line" or not node.paint("fill")[1] else "shape"


def _words(node: Node) -> str:
    inner = {child.element: _words(child) for child in node.children}
    spans = (inner.get(each, "") + (each.tail or "") for each in node.element)
    return (node.element.text or "") + "".join(spans)


def _is_set_in_lines(node: Node) -> bool:
    """Then each of its spans is a text of its own."""
    loose = "".join([node.element.text or "", *(each.tail or "" for each in node.element)])
    placed = [{"x", "y", "dy"} & set(child.element.keys()) for child in node.children]
    return len(placed) > 1 and all(placed[1:]) and not loose.strip()


def _label(element: Element) -> str:
    """What its author called it: in an attribute, a title, or a short comment just before it."""
    given = [element.get(name) for name in _LABELS] + [element.findtext(f"{{{NAMESPACE}}}title")]
    before = element.getprevious()
    if isinstance(before, etree._Comment) and len(comment := before.text or "") <= _LONGEST_COMMENT:
        above = before.getprevious()
        if above is None or "\n" in (above.tail or "") or "\n" not in (before.tail or ""):
            given.append(comment.strip())  # it does not trail the line above
    names = (name for name in given if name and not _MADE_UP_BY_AN_EDITOR.fullmatch(name[:99]))
    return next(map(as_label, names), "")
