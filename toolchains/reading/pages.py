"""Inside a worker: opens a page of a PDF, or an SVG as such a page."""

from typing import Any

import pypdfium2
from lxml import etree
from pypdfium2 import raw

from toolchains.errors import InputError
from toolchains.pdf import is_pdf
from toolchains.svg.browser.mending import mend
from toolchains.svg.document import (
    NAMESPACE,
    Element,
    elements,
    name_of,
    new,
    parse,
    set_style,
    style_of,
    wrap,
)
from toolchains.svg.export import pdf
from toolchains.svg.export.page import ConversionError, Page
from toolchains.svg.render import give_viewport
from toolchains.text import counted, shorten


def open_document(content: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(content if is_pdf(content) else _as_pdf(content))
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == raw.FPDF_ERR_PASSWORD
        raise InputError("It needs a password." if is_locked else "It is damaged.") from None


def open_page(content: bytes, number: int = 1) -> Any:
    document = open_document(content)
    if not 1 <= number <= len(document):
        raise InputError(f"It has {counted(len(document), 'page')}, and so no page {number}.")
    try:
        return document[number - 1]
    except pypdfium2.PdfiumError:
        raise InputError(f"Page {number} is damaged.") from None


def _as_pdf(svg: bytes) -> bytes:
    """The renderer's own parser then settles styles, transforms, `use` and the setting of text."""
    try:
        root = parse(svg)
    except etree.XMLSyntaxError as error:
        raise InputError(shorten(f"The XML is not well formed: {error.msg}.")) from None
    if root.tag not in ("svg", f"{{{NAMESPACE}}}svg"):
        raise InputError("Its outermost element is not <svg>.")
    mend(root)
    give_viewport(root, None)
    _drop_filters(root)
    _realign_axes(root)
    for text in elements(root, "text"):
        if not any(name_of(each) == "clipPath" for each in text.iterancestors()):
            wrap(text, new("g", opacity=0.999))  # makes it a form, which keeps its letters apart
    try:
        return pdf.write(Page(root, None))
    except ConversionError as error:
        raise InputError(shorten(f"It cannot be drawn: {error}")) from None


def _realign_axes(root: Element) -> None:
    """Vega moves its axes by half a pixel, for sharp lines, and leaves the data where it is."""
    for holder in root.iterfind(".//{*}g[@class='mark-group role-axis']"):
        holder.set("transform", f"{holder.get('transform', '')} translate(-0.5 -0.5)")


def _drop_filters(root: Element) -> None:
    """Whatever has a shadow or a blur would become a bitmap."""
    for element in elements(root) if elements(root, "filter") else ():
        element.attrib.pop("filter", "")
        set_style(element, {k: v for k, v in style_of(element).items() if k != "filter"})
