"""SVG's units and transforms as resvg reads them, for the tracer, the controls and Fit."""

import math
import re
from collections.abc import Callable, Sequence

from fontTools.misc.transform import Identity, Transform

NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
PIXELS_IN = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
DIMENSION = re.compile(rf"({NUMBER.pattern})([a-z%]*)")
CALL = re.compile(r"\b(\w+)\s*\(([^()]*)\)")

_CSS_UNITS = PIXELS_IN | {"em": 16, "turn": 360, "rad": math.degrees(1), "grad": 0.9}
_TRANSFORMS: dict[str, Callable[..., Transform]] = {
    "matrix": Transform,
    "translate": lambda x, y=0: Identity.translate(x, y),
    "scale": Identity.scale,
    "rotate": lambda a, x=0, y=0: about(Identity.rotate(math.radians(a)), x, y),
    "skewX": lambda angle: Identity.skew(math.radians(angle), 0),
    "skewY": lambda angle: Identity.skew(0, math.radians(angle)),
}


def numbers(text: str) -> list[float]:
    return [float(each) for each in NUMBER.findall(text)]


def transform(text: str) -> Transform:
    matrix = Identity
    for name, arguments in CALL.findall(text):
        if re.search("[a-df-z%]", arguments):
            return Identity  # as resvg does for a unit
        try:
            matrix = matrix.transform(_TRANSFORMS[name](*numbers(arguments)))
        except (KeyError, TypeError, ValueError):
            return Identity
    return matrix


def css_transform(text: str, box: Sequence[float] = (0, 0)) -> Transform:
    """CSS has units, and more functions. A percentage is one of the box's width or height."""
    matrix = Identity
    for name, arguments in CALL.findall(text):
        kind, axis = re.findall(r"(.*?)(X|Y|Z|3d|)$", name)[0]
        sides = box[::-1] if axis == "Y" else box
        wholes = [*sides, 0] if kind == "translate" else [1] * 16
        values = [
            float(number) * (whole / 100 if unit == "%" else _CSS_UNITS.get(unit, 1))
            for (number, unit), whole in zip(DIMENSION.findall(arguments), wholes, strict=False)
        ]
        if kind in ("translate", "scale") and axis:
            rest = [float(kind == "scale")]
            values = {"X": values + rest, "Y": rest + values, "Z": rest}.get(axis, values[:2])
        elif kind == "skew":
            values = [0, *values] if axis == "Y" else [*values, 0]
            across, down = (math.tan(math.radians(each)) for each in [*values, 0][:2])
            kind, values = "matrix", [1, down, across, 1, 0, 0]
        elif kind == "rotate" and axis in ("X", "Y"):  # seen from the front
            squeeze = math.cos(math.radians(sum(values)))
            kind, values = "scale", [1, squeeze] if axis == "X" else [squeeze, 1]
        matrix = matrix.transform(transform(f"{kind}({' '.join(map(str, values))})"))
    return matrix


def written(matrix: Transform) -> str:
    return f"matrix({' '.join(f'{each:.9g}' for each in matrix)})"


def about(matrix: Transform, x: float, y: float) -> Transform:
    return Identity.translate(x, y).transform(matrix).translate(-x, -y)


def fitted(box: Sequence[float], size: Sequence[float], aspect: str = "") -> Transform:
    """From a `viewBox` to a window of this size. `aspect` is the `preserveAspectRatio`."""
    left, top, width, height = box
    across, down = size[0] / (width or 1), size[1] / (height or 1)
    if "none" not in aspect:
        across = down = max(across, down) if "slice" in aspect else min(across, down)
    x, y = (0 if f"{axis}Min" in aspect else 1 if f"{axis}Max" in aspect else 0.5 for axis in "xY")
    matrix = Identity.translate(x * (size[0] - width * across), y * (size[1] - height * down))
    return matrix.scale(across, down).translate(-left, -top)


def scale_of(matrix: Transform) -> float:
    """The mean factor by which it stretches lengths."""
    return math.sqrt(abs(matrix.xx * matrix.yy - matrix.xy * matrix.yx))
