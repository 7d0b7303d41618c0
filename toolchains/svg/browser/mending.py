"""Inside a worker: rewrites an SVG so that a plain renderer draws what a browser would show."""

import base64
import mimetypes
import re
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from toolchains.base import Diagnostic, warning
from toolchains.project import neighbour
from toolchains.svg import document
from toolchains.svg.browser import families, labels, shapes, webfonts
from toolchains.svg.browser.cascade import Styles
from toolchains.svg.browser.inlining import Inliner
from toolchains.svg.document import Element

_UNDRAWN = {
    "clip-path": re.compile(r"(circle|ellipse|inset|path|polygon|rect|xywh)\("),
    "mask-image": re.compile(r"(?!none)"),
    "text-shadow": re.compile(r"(?!none)"),
    "background-image": re.compile(r"(?!none)"),
}
_NO_NAMESPACE = f'Without xmlns="{document.NAMESPACE}", a browser does not open it as a picture.'
_UNIT = re.compile(r"\d(deg|turn|rad|px)")


def mend(root: Element) -> tuple[list[Diagnostic], Styles]:
    """Changes the tree. Each warning comes once."""
    found = [warning(_NO_NAMESPACE, root.sourceline)] if document.adopt_namespace(root) else []
    webfonts.install(root)
    styles = Inliner(root).styles
    found += families.choose(root, styles)
    found += labels.draw(root, styles)
    found += [*_drop_links(root), *_undrawn(root, styles)]
    shapes.settle(root, styles)
    for element in document.elements(root):
        if element in styles:
            document.set_style(element, {name: it.value for name, it in styles[element].items()})
        element.attrib.pop("requiredFeatures", "")  # browsers take it as met
    return list({each.message: each for each in reversed(found)}.values())[::-1], styles


def _drop_links(root: Element) -> Iterator[Diagnostic]:
    """A renderer would fetch a link to a file or an address. A project's picture is embedded."""
    for element in document.elements(root, "image", "feImage"):
        allowed = ("data:", "#") if document.name_of(element) == "feImage" else "data:"
        for name in set(document.HREFS) & set(element.keys()):
            link = element.attrib.pop(name).strip()
            if link.startswith(allowed):
                element.set(name, link)
            elif content := neighbour(unquote(link)):
                media = mimetypes.guess_type(link)[0] or "image/png"
                element.set(name, f"data:{media};base64,{base64.b64encode(content).decode()}")
            else:
                yield warning("A linked picture is not loaded.", element.sourceline)


def _undrawn(root: Element, styles: Styles) -> Iterator[Diagnostic]:
    for element in document.elements(root, "script", "flowRoot"):
        yield warning(f"<{etree.QName(element).localname}> is ignored.", element.sourceline)
    for element in document.elements(root):
        if _UNIT.search(element.get("transform", "")):
            message = "A transform attribute with a unit is ignored, as it is in a browser."
            yield warning(message, element.sourceline)
        for name, it in styles.get(element, {}).items():
            if name in _UNDRAWN and _UNDRAWN[name].match(it.value):
                yield warning(f"This CSS {name} is not drawn.", it.line or element.sourceline)
