"""CSS values in the old, plain spelling that every SVG renderer reads."""

import functools
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import tinycss2  # type: ignore[import-untyped]
from tinycss2 import color3, color4

from toolchains.svg.coordinates import PIXELS_IN

SIDES = ("top", "right", "bottom", "left")
CASES = {"uppercase": str.upper, "lowercase": str.lower, "capitalize": str.title}

_COLOUR_FUNCTIONS = {"rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "oklab", "oklch", "color"}
_KEYWORDS = {"currentcolor": "currentColor", "rebeccapurple": "#663399"}
_PLAIN_RGB = re.compile(r"rgb\(\d+, ?\d+, ?\d+\)")
_PAINTED = ("fill", "stroke", "color", "background-color", "border-color")
_PAINT = re.compile(r"none|context-(fill|stroke)|inherit|initial|unset|.*\(.*", re.S | re.I)
_RESETS = {
    **{(name, "unset"): "inherit" for name in ("fill", "stroke", "color")},
    ("fill", "initial"): "black",
    ("stroke", "initial"): "none",
    ("color", "currentColor"): "inherit",
}
_FONT = re.compile(
    r"(?P<before>([\w-]+\s+)*?)(?P<size>[\d.]+[a-z%]+|[a-z-]*(small|medium|large))"
    r"(\s*/\s*(?P<height>\S+))?\s+(?P<family>.+)",
    re.S,
)
_WEIGHT = re.compile(r"bold|bolder|lighter|\d+")
_BORDER_STYLES = {"none", "hidden", "solid", "dashed", "dotted", "double"}
_UNITS = PIXELS_IN | {"rem": 16}
_LONGEST = 100_000  # variables can double each other


def substituted(
    value: str,
    variables: Mapping[str, str],
    check_time: Callable[[], None],
    via: tuple[str, ...] = (),
) -> str | None:
    """Without `var()`. None if it needs a variable that is not set."""
    if "var(" not in value:
        return value
    check_time()
    text = ""
    for token in tinycss2.parse_component_value_list(value):
        if token.type != "function":
            part = token.serialize()
        elif token.lower_name == "var":
            name, comma, fallback = tinycss2.serialize(token.arguments).partition(",")
            name, part = name.strip(), None
            if name in variables and name not in via:
                part = substituted(variables[name], variables, check_time, (*via, name)) or None
            if part is None and comma:
                part = substituted(fallback.strip(), variables, check_time, via)
        else:
            inside = substituted(tinycss2.serialize(token.arguments), variables, check_time, via)
            part = inside and f"{token.name}({inside})"
        if part is None or len(text) > _LONGEST:
            return None
        text += part
    return text


@functools.lru_cache(maxsize=4096)
def plain(value: str) -> str:
    """With colours in sRGB, and sums worked out."""
    if value.lower() in _KEYWORDS:
        return _KEYWORDS[value.lower()]
    if ("(" not in value and "rem" not in value) or _PLAIN_RGB.fullmatch(value):
        return value
    return "".join(map(_plain_token, tinycss2.parse_component_value_list(value)))


@functools.lru_cache(maxsize=4096)
def is_valid(name: str, value: str) -> bool:
    """A browser skips a bad paint and keeps the one before, where resvg would paint black."""
    if name in _PAINTED:
        return bool(_PAINT.fullmatch(value) or color4.parse_color(value))
    return bool(value) or name.startswith("--")


@functools.lru_cache(maxsize=4096)
def is_plain(name: str, value: str) -> bool:
    """Whether every renderer reads it as a browser does."""
    is_spelled_out = "var(" not in value and (name, value) not in _RESETS
    return is_spelled_out and plain(value) == value and is_valid(name, value)


@functools.lru_cache(maxsize=4096)
def colour_of(paint: str) -> tuple[str | None, float]:
    """Of a plain value: `#rrggbb` if it is a colour that shows, and its alpha."""
    colour = color3.parse_color(paint)
    if not isinstance(colour, tuple):
        return None, float(paint != "none")
    red, green, blue = (round(255 * min(1, max(0, level))) for level in colour[:3])
    return (f"#{red:02x}{green:02x}{blue:02x}" if colour[3] else None), colour[3]


def longhands(name: str, value: str) -> Iterator[tuple[str, str]]:
    if "var(" in value:
        yield name, value
    elif (name, value) in _RESETS:
        yield name, _RESETS[name, value]
    elif name == "font" and (font := _FONT.fullmatch(value)):
        before = font["before"].split()
        yield "font-style", next((w for w in before if w in ("italic", "oblique")), "normal")
        yield "font-variant", "small-caps" if "small-caps" in before else "normal"
        yield "font-weight", next(filter(_WEIGHT.fullmatch, before), "normal")
        yield "font-size", font["size"]
        yield "line-height", font["height"] or "normal"
        yield "font-family", font["family"]
    elif name in ("margin", "padding") and 0 < len(words := _words(value)) < 5:
        words = [*words, words[1]] if len(words) == 3 else words * 4
        yield from ((f"{name}-{side}", word) for side, word in zip(SIDES, words, strict=False))
    elif name == "border":
        for word in _words(value):
            part = (
                "style" if word in _BORDER_STYLES else "width" if word[0] in ".0123456789" else ""
            )
            yield f"border-{part or 'color'}", word
    elif name == "background":
        is_image = re.search(r"(url|gradient)\(", value)
        yield "background-image" if is_image else "background-color", value
    else:
        yield name, value


def _words(value: str) -> list[str]:
    tokens = tinycss2.parse_component_value_list(value)
    return [token.serialize() for token in tokens if token.type != "whitespace"]


def _plain_token(token: Any) -> str:
    if token.type == "dimension" and token.lower_unit == "rem":
        return f"{token.value * 16:g}px"
    if token.type != "function":
        return str(token.serialize())
    arguments: list[list[Any]] = [[]]
    for each in token.arguments:
        if each == ",":
            arguments.append([])
        else:
            arguments[-1].append(each)
    texts = ["".join(map(_plain_token, each)).strip() for each in arguments]
    whole = f"{token.name}({', '.join(texts)})"
    try:
        match token.lower_name:
            case "light-dark":
                return texts[0]
            case "calc":
                return "{:g}{}".format(*_calculated(token.arguments))
            case "color-mix":
                return _srgb(_mixed(*texts))
            case name if name in _COLOUR_FUNCTIONS:
                return _srgb(_colour(whole))
    except (ValueError, TypeError, IndexError, ZeroDivisionError):
        pass  # left as it is, for the renderer to skip
    return whole


def _colour(text: str) -> Any:
    from coloraide import Color  # slow to import, and seldom needed

    return Color(text)


def _mixed(method: str, *parts: str) -> Any:
    colours, shares = [], []
    for words in map(_words, parts):
        colours.append(_colour(next((w for w in words if not w.endswith("%")), "")))
        shares.append(next((float(w[:-1]) / 100 for w in words if w.endswith("%")), None))
    first, second = shares
    if first is None:
        first = 0.5 if second is None else 1 - second
    second = 1 - first if second is None else second
    _, space, *hue = method.split()
    mixed = colours[0].mix(
        colours[1], second / (first + second), space=space, hue=[*hue, "shorter"][0]
    )
    return mixed.set("alpha", mixed.alpha() * min(1, first + second))


def _srgb(colour: Any) -> str:
    red, green, blue = (
        round(255 * each) for each in colour.convert("srgb").clip().coords(nans=False)
    )
    if (alpha := colour.alpha(nans=False)) < 1:
        return f"rgba({red},{green},{blue},{alpha:.4g})"
    return f"#{red:02x}{green:02x}{blue:02x}"


def _calculated(tokens: list[Any]) -> tuple[float, str]:
    """An amount and its unit. Raises ValueError where the units need a layout to be added."""
    tokens = [each for each in tokens if each.type != "whitespace"]
    for operators in (("+", "-"), ("*", "/")):
        for at in reversed(range(len(tokens))):
            if tokens[at] in operators:
                (a, unit), (b, other) = _calculated(tokens[:at]), _calculated(tokens[at + 1 :])
                if "*" in operators:
                    return a * b if tokens[at] == "*" else a / b, unit or other
                if unit != other:
                    raise ValueError
                return a + b if tokens[at] == "+" else a - b, unit
    (token,) = tokens
    match token.type:
        case "number" | "percentage":
            return token.value, "%" * (token.type == "percentage")
        case "dimension" if token.lower_unit in _UNITS:
            return token.value * _UNITS[token.lower_unit], "px"
        case "dimension":
            return token.value, token.lower_unit
        case "() block" | "function":
            return _calculated(token.content if token.type == "() block" else token.arguments)
    raise ValueError
