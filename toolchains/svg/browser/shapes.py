"""CSS that moves or reshapes an element, said in SVG's own attributes."""

import re
from collections.abc import Iterator

import numpy as np
from fontTools.misc.transform import Identity, Transform
from numpy.typing import NDArray

from toolchains.svg import coordinates, geometry
from toolchains.svg.browser.cascade import GEOMETRY, Styles
from toolchains.svg.browser.sheets import Declaration, Style
from toolchains.svg.browser.values import CASES
from toolchains.svg.document import XML_SPACE, Element, elements, name_of

TRANSFORMS = ("translate", "rotate", "scale", "transform")

_PATH = re.compile(r"""path\(["'](.*)["']\)""", re.S)


def settle(root: Element, styles: Styles) -> None:
    size, window = geometry.size_of(root, (0, 0)), geometry.user_size(root)
    # What is inside comes first, since its place decides a group's box.
    for element in reversed(elements(root)):
        style = styles.get(element, {})
        for name in style.keys() & GEOMETRY.get(name_of(element), ()):
            element.set(name, _PATH.sub(r"\1", style.pop(name).value))
        if style.keys() & {*TRANSFORMS, "transform-box"}:
            _write_transform(element, style, window)
        if _value(style, "white-space") in ("pre", "pre-wrap", "break-spaces"):
            element.set(XML_SPACE, "preserve")
        if change := CASES.get(_value(style, "text-transform")):
            for each in elements(element, "text", "tspan", "textPath"):
                each.text = each.text and change(each.text)
                for child in each:
                    child.tail = child.tail and change(child.tail)
    for element in elements(root):
        effect = _value(styles.get(element, {}), "vector-effect") or element.get("vector-effect")
        if effect == "non-scaling-stroke":
            _keep_stroke(element, styles, size[0] / window[0] if window[0] else 1)


def _value(style: Style, name: str) -> str:
    return style[name].value if name in style else ""


def _write_transform(element: Element, style: Style, window: geometry.Point) -> None:
    element.set("transform", coordinates.written(transform_of(element, style, window)))
    element.attrib.pop("transform-origin", "")
    for name in (*TRANSFORMS, "transform-box", "transform-origin"):
        style.pop(name, None)


def transform_of(element: Element, style: Style, window: geometry.Point) -> Transform:
    """Its own, from its CSS or else its attribute."""
    if not (style.keys() & TRANSFORMS or element.get("transform")):
        return Identity
    corner, size = (0.0, 0.0), window
    if _value(style, "transform-box").endswith(("fill-box", "stroke-box")):
        points = np.concatenate(list(_points(element, Identity, window)))
        if len(points):
            corner, size = tuple(points.min(axis=0)), tuple(np.ptp(points, axis=0))
    steps = [f"{name}({style[name].value})" for name in TRANSFORMS[:3] if name in style]
    matrix = coordinates.css_transform(" ".join([*steps, _value(style, "transform")]), size)
    if "transform" not in style:
        matrix = matrix.transform(coordinates.transform(element.get("transform", "")))
    origin = _value(style, "transform-origin") or element.get("transform-origin", "0 0")
    x, y = geometry.origin(origin, size)
    return coordinates.about(matrix, corner[0] + x, corner[1] + y)


def _points(
    element: Element, matrix: Transform, window: geometry.Point
) -> Iterator[NDArray[np.float64]]:
    rows = np.reshape(matrix, (3, 2))
    yield np.concatenate(geometry.outline(element, name_of(element), window)) @ rows[:2] + rows[2]
    if name_of(element) == "text":  # its letters are not measured
        anchor = [geometry.attribute(element, side, window) for side in "xy"]
        yield np.array([anchor]) @ rows[:2] + rows[2]
    for child in element if name_of(element) in ("g", "a") else ():
        inner = coordinates.transform(child.get("transform") or "")
        yield from _points(child, matrix.transform(inner), window)


def _keep_stroke(element: Element, styles: Styles, scale: float) -> None:
    """As wide as a browser draws it, with the picture at its own size."""
    lineage = [element, *element.iterancestors()]
    for each in lineage:
        scale *= coordinates.scale_of(coordinates.transform(each.get("transform", "")))
    for name, usual in (("stroke-width", "1"), ("stroke-dasharray", "")):
        given = (_value(styles.get(each, {}), name) or each.get(name) for each in lineage)
        lengths = next(filter(None, given), usual).replace(",", " ").split()
        if scale and lengths not in ([], ["none"]):
            value = " ".join(f"{geometry.length(each) / scale:g}" for each in lengths)
            styles.setdefault(element, {})[name] = Declaration(value)
    element.attrib.pop("vector-effect", "")
    styles[element].pop("vector-effect", None)
