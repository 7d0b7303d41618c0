"""CSS that moves or reshapes an element, said in SVG's own attributes."""

import re
from collections.abc import Iterator

import numpy as np
from fontTools.misc.transform import Identity, Transform
from numpy.typing import NDArray

from toolchains.svg import coordinates, geometry
from toolchains.svg.browser.cascade import Setting, Style, Styles
from toolchains.svg.document import Element, elements, name_of

_GEOMETRY = {
    "rect": ("x", "y", "width", "height", "rx", "ry"),
    "image": ("x", "y", "width", "height"),
    "circle": ("cx", "cy", "r"),
    "ellipse": ("cx", "cy", "rx", "ry"),
    "path": ("d",),
}
_MOVES = ("translate", "rotate", "scale")
_PATH = re.compile(r"""path\(["'](.*)["']\)""", re.S)
_CASES = {"uppercase": str.upper, "lowercase": str.lower, "capitalize": str.title}
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def settle(root: Element, styles: Styles) -> None:
    size = [geometry.length(root.get(side)) for side in ("width", "height")]
    width, height = (geometry.view_box(root) or [0, 0, *size])[2:]
    # What is inside comes first, since its place decides a group's box.
    for element in reversed(elements(root)):
        style = styles.get(element, {})
        for name in style.keys() & _GEOMETRY.get(name_of(element), ()):
            element.set(name, _PATH.sub(r"\1", style.pop(name).value))
        if style.keys() & {"transform", "transform-box", *_MOVES}:
            _transform(element, style, (width, height))
        if _value(style, "white-space") in ("pre", "pre-wrap", "break-spaces"):
            element.set(_SPACE, "preserve")
        if change := _CASES.get(_value(style, "text-transform")):
            for each in elements(element, "text", "tspan", "textPath"):
                each.text = each.text and change(each.text)
                for child in each:
                    child.tail = child.tail and change(child.tail)
    is_sized = all(size) and "%" not in root.get("width", "") and width
    for element in elements(root):
        effect = _value(styles.get(element, {}), "vector-effect") or element.get("vector-effect")
        if effect == "non-scaling-stroke":
            _keep_stroke(element, styles, size[0] / width if is_sized else 1)


def _value(style: Style, name: str) -> str:
    return style[name].value if name in style else ""


def _transform(element: Element, style: Style, window: geometry.Point) -> None:
    corner, size = (0.0, 0.0), window
    if _value(style, "transform-box").endswith(("fill-box", "stroke-box")):
        points = np.concatenate(list(_points(element, Identity, window)))
        if len(points):
            corner, size = tuple(points.min(axis=0)), tuple(np.ptp(points, axis=0))
    steps = [f"{name}({style.pop(name).value})" for name in _MOVES if name in style]
    matrix = coordinates.css_transform(" ".join(steps), size)
    if "transform" in style:
        matrix = matrix.transform(coordinates.css_transform(style.pop("transform").value, size))
    else:
        matrix = matrix.transform(coordinates.transform(element.get("transform", "")))
    in_attribute = Setting(element.attrib.pop("transform-origin", "0 0"))
    x, y = geometry.origin(style.pop("transform-origin", in_attribute).value, size)
    style.pop("transform-box", None)
    matrix = coordinates.about(matrix, corner[0] + x, corner[1] + y)
    element.set("transform", coordinates.written(matrix))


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
            styles.setdefault(element, {})[name] = Setting(value)
    element.attrib.pop("vector-effect", "")
    styles[element].pop("vector-effect", None)
