"""The HTML in a `foreignObject` as SVG text. Mermaid and draw.io write their labels so."""

from collections.abc import Iterator

from lxml import etree

from toolchains.base import Diagnostic, warning
from toolchains.svg import geometry
from toolchains.svg.browser.cascade import Styles
from toolchains.svg.browser.labels.boxes import flow
from toolchains.svg.browser.labels.nodes import HtmlNode
from toolchains.svg.browser.sheets import Declaration
from toolchains.svg.document import NAMESPACE, Element, elements, new

_XHTML = "http://www.w3.org/1999/xhtml"
_NOT_LAID_OUT = [
    f"{{*}}{name}"
    for name in ("math", "svg", "canvas", "video", "iframe", "input", "select", "object", "embed")
]
_OF_A_PAGE = ("x", "y", "width", "height", "requiredExtensions")


def draw(root: Element, styles: Styles) -> Iterator[Diagnostic]:
    across, down = geometry.user_size(root)
    for page in elements(root, "foreignObject"):
        # Illustrator hides its own data in one that no browser shows either.
        if page.get("requiredExtensions", _XHTML) != _XHTML or page not in styles:
            continue
        for each in page.iter(*_NOT_LAID_OUT):
            message = f"<{etree.QName(each).localname}> in a <foreignObject> is not laid out."
            yield warning(message, each.sourceline)
        node = None
        for each in reversed([page, *page.iterancestors()]):
            node = HtmlNode(each, styles, node)
        assert node
        x, y, width, height = (
            geometry.length(node.get(name) or page.get(name), whole)
            for name, whole in zip(_OF_A_PAGE, (across, down) * 2, strict=False)
        )
        shown = node.get("overflow") == "visible" or (width > 0 and height > 0)
        marks = flow(node, width, height, shrinks=False).marks if shown else []
        _replace(page, [mark.element(x, y) for mark in marks], styles)


def _replace(page: Element, drawn: list[Element], styles: Styles) -> None:
    """The element stays, with its line, its transform and its place in any `switch`."""
    for inner in page.iterdescendants():
        styles.pop(inner, None)
    page.tag, page.text = f"{{{NAMESPACE}}}g", None
    for name in _OF_A_PAGE:
        page.attrib.pop(name, "")
    page[:] = drawn or [new("g")]
    # HTML takes none of SVG's paint and alignment from around it.
    usual = {"stroke": "none", "stroke-dasharray": "none", "fill-opacity": "1"}
    styles[page] |= {name: Declaration(value) for name, value in usual.items()}
