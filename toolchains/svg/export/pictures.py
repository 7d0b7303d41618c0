"""Puts a picture in the place of what a format cannot hold, and leaves the rest as it is."""

import base64
import copy
import math
import unicodedata
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from lxml import etree
from PIL import Image

from toolchains.base import Diagnostic, warning
from toolchains.print_layout import proofing
from toolchains.rasters import as_png, on_white
from toolchains.svg import coordinates, document
from toolchains.svg.browser.cascade import Styles
from toolchains.svg.document import HREFS, Element, elements, new, own, set_style, style_of, wrap
from toolchains.svg.export.page import Page, Pixels
from toolchains.svg.walk import Node, Walk

_EFFECTS = ("opacity", "clip-path", "mask", "filter", "mix-blend-mode")
_MOST_PICTURES = 100
"""Each takes a drawing or three. Beyond this, the comparison finds what is wrong."""
_COARSE = 6
_SAME_COLOUR = 16
_UNSPACED = ("Mn", "Mc", "Cf")

_Fault = Callable[[Node], str | None]
"""What an element has that the format cannot hold."""


def replace_effects(page: Page, styles: Styles, file_format: str) -> list[Diagnostic]:
    return _replace_each(page, styles, file_format, lambda node: _effect(node, file_format))


def replace_patterns(page: Page, styles: Styles, file_format: str) -> list[Diagnostic]:
    """Renderers round a tile each in their own way, so a patch over a part would leave a seam."""
    names = {each.get("id") for each in elements(page.root, "pattern")}

    def pattern(node: Node) -> str | None:
        links = document.urls(node.value("fill") + node.value("stroke"))
        is_painted = node.opacity and (node.name == "text" or not node.children)
        return "a pattern" if is_painted and names & set(links) else None

    return _replace_each(page, styles, file_format, pattern) if names else []


def _replace_each(page: Page, styles: Styles, file_format: str, fault: _Fault) -> list[Diagnostic]:
    try:
        top = Walk(page.root, styles, (page.width, page.height)).top
    except OverflowError:
        return []
    found = list(_beyond(top, fault))
    if len(found) > _MOST_PICTURES:
        return []
    lines: dict[str, int | None] = {}
    for node, what in found:
        if _replace(page, node, flatten=file_format == "eps"):
            lines.setdefault(what, node.element.sourceline)
    name = file_format.upper()
    return [
        warning(f"{name} cannot hold {what} as shapes, so it is embedded as a picture.", line)
        for what, line in lines.items()
    ]


def patch(page: Page, whole: Page, boxes: Sequence[proofing.Box], *, is_opaque: bool) -> None:
    """Cuts holes in the page, and fills them from the whole drawing."""
    holes = [_in_pixels(page, box) for box in boxes]
    if not is_opaque:
        edges = [(0, 0, *page.pixels), *(_grown(page, hole, -1) for hole in holes)]
        outline = "".join("M{0} {1}h{2}v{3}h-{2}z".format(*page.in_points(each)) for each in edges)
        clip = document.clip_content(page.root, "around-the-pictures")
        new("path", clip, d=outline, clip_rule="evenodd")
    drawn = whole.picture((0, 0, *page.pixels))
    for hole in holes:
        piece = drawn.crop(hole)
        page.root.append(_image(page, hole, on_white(piece) if is_opaque else piece))


def _beyond(node: Node, fault: _Fault) -> Iterator[tuple[Node, str]]:
    """The outermost elements that the format cannot hold, and what each has."""
    for child in node.children:
        inside = child.descendants() if child.name in ("use", "text") else [child]
        if what := next(filter(None, map(fault, inside)), None):
            yield child, what
        elif child.name != "use":
            yield from _beyond(child, fault)


def _effect(node: Node, file_format: str) -> str | None:
    if not node.opacity:
        return None
    if own(node.element, "filter"):  # svg2pdf would draw it at a pixel and a half to the unit
        return "a filter"
    if file_format == "eps" and own(node.element, "mask"):
        return "a mask"
    if file_format == "eps" and node.name == "text" and _is_shaped(node.element):
        return "text in a joined or coloured script"
    return None


def _is_shaped(text: Element) -> bool:
    letters = unicodedata.normalize("NFC", "".join(text.itertext()))
    return any(
        unicodedata.bidirectional(each) == "AL"
        or unicodedata.category(each) in _UNSPACED
        or "\U0001f000" <= each <= "\U0001faff"
        for each in letters
    )


def _replace(page: Page, node: Node, *, flatten: bool) -> bool:
    """Whether it draws anything. To flatten is to take in what lies behind, for an opaque file."""
    element = node.element
    alone, twin = _only(page, element)
    ink = alone.picture((0, 0, *page.pixels), _COARSE)
    if not (found := ink.getbbox()) or not node.parent:
        return False
    shares = [side / ink.size[at % 2] for at, side in enumerate(found)]
    box = _grown(page, _in_pixels(page, shares), 2 * _COARSE)
    picture = alone.picture(box)
    _switch_off(twin, "filter")
    stays = own(element, "filter") and not (flatten and own(element, "mask"))
    stays = stays and _lies_on_top(alone.picture(box), picture)
    if flatten and node.parent.opacity == 1:
        picture = on_white(_only(page, element, with_earlier=True)[0].picture(box))
    holder = new("g", transform=coordinates.written(node.parent.matrix.inverse()))
    holder.append(_image(page, box, picture))
    group = wrap(element, new("g"))
    group.insert(0, holder)
    if not flatten and (blend := own(element, "mix-blend-mode")):
        set_style(group, {"mix-blend-mode": blend})
    if not stays:
        wrap(element, new("defs"))  # others may use it
    elif element.get("id"):
        wrap(element, new("defs")).addnext(plain := copy.deepcopy(element))
        _switch_off(plain, "filter", "mix-blend-mode")
    else:
        _switch_off(element, "filter", "mix-blend-mode")
    return True


def _lies_on_top(plain: Image.Image, filtered: Image.Image) -> bool:
    """As it does of its shadow. Then it can stay shapes and live text."""
    levels = np.asarray(plain, np.int16)
    solid = levels[..., 3] == 255
    changed = abs(levels - np.asarray(filtered)).max(axis=2) > _SAME_COLOUR
    if not solid.any() or (changed & solid).sum() > 0.001 * solid.sum():
        return False
    return not proofing.differences(filtered, Image.alpha_composite(filtered, plain))


def _only(page: Page, element: Element, *, with_earlier: bool = False) -> tuple[Page, Element]:
    """A copy that draws just this, without what the groups around it will do to it anyway."""
    alone = page.copy()
    at = list(page.root.iter()).index(element)
    twin = list(alone.root.iter())[at]
    for each in [twin, *twin.iterancestors()]:
        others = list(each.itersiblings(etree.Element))
        if not with_earlier:
            others += each.itersiblings(etree.Element, preceding=True)
            _switch_off(each, *(_EFFECTS if each is not twin else ["mix-blend-mode"]))
        for other in others:
            wrap(other, new("defs"))
    return alone, twin


def _switch_off(element: Element, *names: str) -> None:
    set_style(element, {name: it for name, it in style_of(element).items() if name not in names})
    for name in names:
        element.attrib.pop(name, "")


def _in_pixels(page: Page, shares: Sequence[float]) -> Pixels:
    left, top, right, bottom = (each * page.pixels[at % 2] for at, each in enumerate(shares))
    return _grown(page, (int(left), int(top), math.ceil(right), math.ceil(bottom)), 0)


def _grown(page: Page, box: Pixels, margin: int) -> Pixels:
    """A side that lies on the page's edge stays there."""
    left, top = (max(0, side - margin) if side else 0 for side in box[:2])
    right, bottom = (
        min(most, side + margin) if side < most else most
        for side, most in zip(box[2:], page.pixels, strict=True)
    )
    return left, top, right, bottom


def _image(page: Page, box: Pixels, picture: Image.Image) -> Element:
    x, y, width, height = page.in_points(box)
    image = new("image", x=x, y=y, width=width, height=height, visibility="visible")
    image.set("preserveAspectRatio", "none")
    image.set("image-rendering", "auto")
    encoded = base64.b64encode(as_png(picture, compress_level=1)).decode()
    image.set(HREFS[0], f"data:image/png;base64,{encoded}")
    return image
