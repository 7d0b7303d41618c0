"""Goes through an SVG as a renderer does, and finds what is drawn, where, and in what style."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from fontTools.misc.transform import Transform

from toolchains.svg import coordinates, document, geometry
from toolchains.svg.browser.cascade import Style
from toolchains.svg.document import Element, name_of
from toolchains.svg.tracing.styles import DEFAULTS, Cascade, fraction

SHAPES = ("rect", "circle", "ellipse", "line", "polyline", "polygon", "path", "image")
_HOLDERS = ("svg", "g", "a", "switch", "use")
_SPANS = ("tspan", "textPath", "a")
_CONDITIONS = {"requiredExtensions", "systemLanguage"}
_MOST_VISITS = 30_000  # `use` can multiply a small file without end


@dataclass(eq=False)
class Node:
    """One appearance of an element: `use` gives it several."""

    element: Element
    style: Style
    matrix: Transform
    """From its own units to pixels."""
    window: geometry.Point
    opacity: float = 1
    is_clipped: bool = False
    use: Element | None = None
    """The outermost `use` that brought it here."""
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return name_of(self.element)

    @property
    def scale(self) -> float:
        return coordinates.scale_of(self.matrix)

    def descendants(self) -> Iterator["Node"]:
        """Itself first."""
        yield self
        for child in self.children:
            yield from child.descendants()


class Walk:
    def __init__(self, root: Element, cascade: Cascade, pixels: geometry.Point) -> None:
        self._cascade, self._visits = cascade, 0
        self.by_id = document.by_id(root)
        window = (geometry.view_box(root) or [0, 0, *pixels])[2:]
        width = geometry.length(root.get("width"), otherwise=window[0])
        height = geometry.length(root.get("height"), otherwise=window[1])
        self.size = width, height
        matrix = Transform().scale(pixels[0] / width, pixels[1] / height)
        self.top = self._visit(root, Node(root, DEFAULTS, matrix, self.size))
        self.top.parent = None

    def linked(self, element: Element) -> Element | None:
        return self.by_id.get(document.link_of(element).removeprefix("#"))

    def _visit(self, element: Element, parent: Node) -> Node:
        self._visits += 1
        if self._visits > _MOST_VISITS:
            raise OverflowError("The SVG has too many elements to trace.")
        style = self._cascade.computed(element, parent.style)
        node = replace(parent, element=element, style=style, parent=parent, children=[])
        node.opacity *= fraction(style, "opacity")
        node.is_clipped |= "clip-path" in style or "mask" in style
        node.use = parent.use if parent.use is not None or parent.name != "use" else parent.element
        self._place(node, parent)
        if "display" not in style or style["display"].value != "none":
            node.children = [self._visit(each, node) for each in self._inside(node)]
        else:
            node.opacity = 0
        return node

    def _inside(self, node: Node) -> list[Element]:
        if node.name == "use":
            target, above = self.linked(node.element), node.parent
            while above and above.element is not target:
                above = above.parent
            return [] if target is None or above or target is node.element else [target]
        is_text = node.name in ("text", "tspan", "textPath")
        wanted = () if node.name in SHAPES else _SPANS if is_text else (*_HOLDERS, *SHAPES, "text")
        inside = [each for each in node.element if name_of(each) in wanted]
        if node.name == "switch":
            return [each for each in inside if not _CONDITIONS & set(each.keys())][:1]
        return inside

    def _place(self, node: Node, parent: Node) -> None:
        element, name, window = node.element, node.name, parent.window
        is_root = parent.element is element
        if "transform" in node.style:
            own = coordinates.transform(node.style["transform"].value)
            if "transform-origin" in node.style:
                own = coordinates.about(
                    own, *geometry.origin(node.style["transform-origin"].value, window)
                )
            node.matrix = node.matrix.transform(own)
        if name in ("use", "svg") and not is_root:
            x, y = (geometry.attribute(element, side, window) for side in "xy")
            node.matrix = node.matrix.translate(x, y)
        if name in ("svg", "symbol"):
            width, height = window
            for holder in [element, *([parent.element] if parent.name == "use" else [])]:
                width = geometry.attribute(holder, "width", window, width)
                height = geometry.attribute(holder, "height", window, height)
            inner, node.window = geometry.viewport(element, (width, height))
            node.matrix = node.matrix.transform(inner)
            node.is_clipped |= not is_root
