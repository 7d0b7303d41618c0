"""Media queries, as a desktop's screen answers them in its light theme."""

import re

from toolchains.svg.coordinates import PIXELS_IN

_TRUE = {
    *("", "all", "screen", "(color)", "(hover)", "(hover:hover)", "(pointer:fine)"),
    *("(prefers-color-scheme:light)", "(prefers-reduced-motion:no-preference)"),
    *("(orientation:landscape)", "(forced-colors:none)"),
}
_WINDOW = {"width": 1280, "height": 800}
_BOUND = re.compile(r"\((min|max)-(width|height):(\d*\.?\d+)([a-z]*)\)")
_UNITS = PIXELS_IN | {"em": 16, "rem": 16}


def applies(media: str) -> bool:
    """For the text after `@media`, or a style sheet's `media` attribute."""
    return any(map(_matches, media.lower().split(",")))


def is_in_force(head: str) -> bool:
    """For the rules inside an at-rule that starts so. Whatever is asked about is supported."""
    keyword, condition = re.findall(r"(?s)\s*(@?[\w-]*)\s*(.*)", head.lower())[0]
    if keyword == "@supports":
        return not condition.startswith("not")
    return keyword == "@layer" or (keyword == "@media" and applies(condition))


def _matches(query: str) -> bool:
    words = re.sub(r"\([^)]*\)", lambda found: f" {''.join(found[0].split())} ", query).split()
    terms = (each for each in words if each not in ("not", "only", "and"))
    return all(map(_holds, terms)) != ("not" in words)


def _holds(term: str) -> bool:
    if not (bound := _BOUND.fullmatch(term)):
        return term in _TRUE
    spare = _WINDOW[bound[2]] - float(bound[3]) * _UNITS.get(bound[4], 1)
    return spare >= 0 if bound[1] == "min" else spare <= 0
