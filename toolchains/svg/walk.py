"""Goes through an SVG as a renderer does, and finds what is drawn, where, and in what style."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from fontTools.misc.transform import Transform

from toolchains.svg import coordinates, document, geometry
from toolchains.svg.browser import cascade, shapes, values
from toolchains.svg.browser.cascade import Styles
from toolchains.svg.browser.sheets import Style
from toolchains.svg.document import Element, name_of

SHAPES = ("rect", "circle", "ellipse", "line", "polyline", "polygon", "path", "image")
_HOLDERS = ("svg", "g", "a", "switch", "use")
_SPANS = ("tspan", "textPath", "a")
_CONDITIONS = {"requiredExtensions", "systemLanguage"}
_MOST_VISITS = 30_000  # `use` can multiply a small file without end


@dataclass(eq=False)
class Node:
    """One appearance of an element: `use` gives it several."""

    element: Element
    css: Style
    """What the cascade resolved for it."""
    style: Style
    """With its attributes, and what it inherits."""
    matrix: Transform
    """From the units of its content to pixels."""
    own_matrix: Transform
    """From those of its own attributes. It differs for a `use` and a viewport."""
    window: geometry.Point
    font_size: float = 16
    opacity: float = 1
    is_clipped: bool = False
    use: Element | None = None
    """The outermost `use` that brought it here."""
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)

    @classmethod
    def top(cls, root: Element, css: Style, pixels: geometry.Point, aspect: str = "") -> "Node":
        """In a picture of this size. `aspect` is as in `preserveAspectRatio`."""
        size = geometry.size_of(root, pixels)
        matrix = coordinates.fitted((0, 0, *size), pixels, aspect)
        top = cls(root, {}, cascade.INITIAL, matrix, matrix, size).child(root, css)
        return replace(top, parent=None)

    @property
    def name(self) -> str:
        return name_of(self.element)

    @property
    def scale(self) -> float:
        return coordinates.scale_of(self.matrix)

    @property
    def stroke_width(self) -> float:
        """In its own units, also where it has no stroke."""
        return geometry.length(self.value("stroke-width"), self.window[0])

    def value(self, name: str) -> str:
        return self.style[name].value if name in self.style else ""

    def source_of(self, paint: str) -> str:
        """The property that holds the colour of a paint."""
        return "color" if self.value(paint).lower() == "currentcolor" else paint

    def paint(self, name: str) -> tuple[str | None, float]:
        """Its colour, if it is plain, and its opacity, which is 0 for no paint at all."""
        colour, alpha = values.colour_of(self.value(self.source_of(name)))
        return colour, alpha * self._fraction(f"{name}-opacity")

    def descendants(self) -> Iterator["Node"]:
        """Itself first."""
        yield self
        for child in self.children:
            yield from child.descendants()

    def lineage(self) -> list["Node"]:
        """Itself, then its ancestors."""
        return [self, *self.parent.lineage()] if self.parent else [self]

    def child(self, element: Element, css: Style) -> "Node":
        style = cascade.computed(element, css, self.style)
        matrix = self.matrix.transform(shapes.transform_of(element, css, self.window))
        node = Node(element, css, style, matrix, matrix, self.window, self.font_size, parent=self)
        if style["font-size"] is not self.style["font-size"]:
            above = self.font_size
            node.font_size = geometry.length(node.value("font-size"), above, above) or above
        node.opacity = self.opacity * node._fraction("opacity") * (node.value("display") != "none")
        node.is_clipped = self.is_clipped or "clip-path" in style or "mask" in style
        node.use = self.use if self.use is not None or self.name != "use" else self.element
        node._enter(self)
        return node

    def _enter(self, parent: "Node") -> None:
        """A `use` shifts its content, and a viewport also scales it."""
        element, name, window = self.element, self.name, parent.window
        is_root, is_used = parent.element is element, parent.name == "use"
        if name in ("use", "svg") and not is_root:
            x, y = (geometry.attribute(element, side, window) for side in "xy")
            self.matrix = self.matrix.translate(x, y)
        if name == "svg" or (name == "symbol" and is_used):
            width, height = window
            for holder in [] if is_root else [element, *[parent.element] * is_used]:
                width = geometry.attribute(holder, "width", window, width)
                height = geometry.attribute(holder, "height", window, height)
            inner, self.window = geometry.viewport(element, (width, height))
            self.matrix = self.matrix.transform(inner)
            self.is_clipped |= not is_root

    def _fraction(self, name: str) -> float:
        return min(1, max(0, geometry.length(self.value(name), otherwise=1)))


class Walk:
    """Of a mended tree, and the styles that it was given."""

    def __init__(self, root: Element, styles: Styles, pixels: geometry.Point) -> None:
        self._styles, self._visits = styles, 0
        self.by_id, self.size = document.ById(root), geometry.size_of(root, pixels)
        self.top = self._visit(Node.top(root, styles.get(root, {}), pixels, "none"))

    def _visit(self, node: Node) -> Node:
        self._visits += 1
        if self._visits > _MOST_VISITS:
            raise OverflowError("The SVG has too many elements to trace.")
        for each in self._inside(node) if node.value("display") != "none" else ():
            node.children.append(self._visit(node.child(each, self._styles.get(each, {}))))
        return node

    def _inside(self, node: Node) -> list[Element]:
        if node.name == "use":
            target = self.by_id.linked(node.element)
            is_circular = any(each.element is target for each in node.lineage())
            return [] if target is None or is_circular else [target]
        is_text = node.name in ("text", "tspan", "textPath")
        wanted = () if node.name in SHAPES else _SPANS if is_text else (*_HOLDERS, *SHAPES, "text")
        inside = [each for each in node.element if name_of(each) in wanted]
        if node.name == "switch":
            return [each for each in inside if not _CONDITIONS & set(each.keys())][:1]
        return inside
