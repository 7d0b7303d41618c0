"""What matplotlib does with a number, by the call and the parameter that take it."""

import ast
import functools
import re
from typing import NamedTuple

from toolchains.editing.python.uses import Use
from toolchains.editing.values import Axis, Role
from toolchains.matplotlib.literals.signatures import POSITIONAL


class Meaning(NamedTuple):
    name: str
    key: str
    role: Role = "data"
    axis: Axis = None
    step: float = 0


_STRUCTURAL_CALLS = re.compile(
    r"\[\]|a?range|seed|default_rng|RandomState|(add_)?subplots?|subplot2grid|figure|savefig|round"
    r"|GridSpec|add_gridspec|reshape|zeros|ones|set_size_inches|set_dpi|set_zorder|date(time)?"
    r"|(set_)?[xyzr]?ticks|\w+Locator|\w+Formatter"
)
_STRUCTURAL = re.compile(
    r"figsize|dpi|zorder|bins|n?cols?|nrows|loc|axis|num|size|seed|markevery|levels|\w*weight"
    r"|[rc](stride|count)|base|[xyz]ticks|numpoints|scatterpoints"
)
# By keyword: a name, a role, and the change that moves the picture by about a pixel.
_STYLES: dict[str, tuple[str, Role, float]] = {
    r"lw|\w*linewidths?|mew|markeredgewidth|capthick": ("line width", "size", 0.5),
    r"ms|markersize|markerscale": ("marker size", "size", 0.7),
    r"\w*fontsize|labelsize|titlesize|font\.size": ("font size", "size", 0.25),
    r"\w*alpha": ("opacity", "opacity", 0.03),
    r"capsize|widths?|rwidth|length|radius|shrink|fraction|aspect|\w+_ratios|mutation_scale"
    r"|head_?(width|length)|handle(length|height)|(major|minor)\.size|dashes": ("", "size", 0),
    r"\w*rotation|\w*angle|elev|azim": ("", "angle", 1),
    r"\w*pad|padding|\w+spacing|[wh]space|\w+distance|explode|[xy]margin": ("", "position", 0),
    r"xy|xytext|bbox_to_anchor|rect": ("", "position", 0),
    r"[xyz]lim|limits|v(min|max)": ("", "limit", 0),
}
_PLACING = re.compile(
    r"text|figtext|annotate|arrow|(set_|sup)?(title|[xy]label)|set_label_coords|subplots_adjust"
    r"|GridSpec|add_gridspec|Rectangle|FancyBboxPatch|Ellipse|rcParams|update"
)
_PLACES: dict[str, Axis] = {
    **dict.fromkeys(("x", "dx", "left", "right"), "x"),
    **dict.fromkeys(("y", "dy", "bottom", "top"), "y"),
}
_PARTS = {"xy": "x y", "xytext": "x y", "rect": "x y width height", "loc": "x y"}
_PARTS |= {"bbox_to_anchor": _PARTS["rect"], "limits": "xmin xmax ymin ymax"}
_PARTS |= {f"{axis}lim": f"{axis}min {axis}max" for axis in "xyz"}
_SETTINGS = re.compile(r"(update|rc_context|use|context) 0|\w* \w*(props?|kws?|dict|bbox|params)")
_COMPUTING = re.compile(r"(np|numpy|scipy|stats|signal|math|random|rng)\.[\w.]+|_?[a-z]\w*")
_COLOUR = re.compile(r"c|[fe]c|m[fe]c|\w*colou?rs?|ListedColormap|from_list")


def key_of(use: Use) -> str:
    """The innermost keyword: `lw` of `arrowprops={"lw": 2}`, and `alpha` of `set_alpha(0.5)`."""
    # Any other dictionary is a table, whose `width` is data.
    path = use.path if _SETTINGS.fullmatch(f"{use.call} {use.parameter}") else ()
    if named := [each for each in (use.parameter, *path) if isinstance(each, str)]:
        known = [each for each in named if _style(each) or _COLOUR.fullmatch(_last(each))]
        return (known or named)[-1]
    names, place = POSITIONAL.get(use.call, []), int(use.parameter)
    if use.call.endswith("lim") and use.path and isinstance(use.path[-1], int):
        place = use.path[-1]
    return names[place] if place < len(names) else use.call.removeprefix("set_")


def is_colour(use: Use) -> bool:
    return bool(_COLOUR.fullmatch(_last(key_of(use))))


def meaning(use: Use) -> Meaning:
    """Whatever is not known to be style or structure counts as data."""
    key, call = key_of(use), use.call
    index = use.path[-1] if use.path and isinstance(use.path[-1], int) else None
    is_structure = _STRUCTURAL.fullmatch(_last(key)) or _STRUCTURAL_CALLS.fullmatch(call)
    is_count = call in ("linspace", "logspace") and use.parameter == 2
    usual = Meaning(key, key, "structure") if is_structure or is_count else Meaning("value", key)
    if use.node and _COMPUTING.fullmatch(ast.unparse(use.node.func)):
        return usual
    if role := _by_call(use, key, index is not None):
        name, step = {"s": ("marker size", 0), "size": ("font size", 0.25)}.get(key, (key, 0))
        return Meaning(name, key, role, _PLACES.get(key) if role == "position" else None, step)
    if index is not None and index < len(parts := _PARTS.get(key, "").split()):
        part = parts[index]
        if part.endswith(("min", "max")):
            return Meaning(part, key, "limit")
        role = "position" if part in _PLACES else "size"
        return Meaning(f"{part} of {key}", key, role, _PLACES.get(part))
    if style := _style(key):
        return Meaning(style[0] or key.replace("_", " "), key, style[1], step=style[2])
    return usual


def _by_call(use: Use, key: str, in_list: bool) -> Role | None:
    """For a parameter whose name means different things to different calls."""
    call = use.call
    if re.fullmatch(r"(set_)?[xyz]lim", call):
        return "limit"
    if (call, key) in (("bar", "height"), ("barh", "width")):
        return "data"
    if (call, key) in (("bar", "x"), ("barh", "y")) and use.is_operand and not in_list:
        return "position"
    if (call, key) in (("scatter", "s"), ("barh", "height")):
        return "data" if in_list else "size"
    if _PLACING.fullmatch(call):
        if key in ("size", "height"):
            return "size"
        return "position" if _last(key) in _PLACES else None
    return None


@functools.lru_cache(maxsize=1024)  # each number in a long list asks the same
def _style(key: str) -> tuple[str, Role, float] | None:
    endings = (_last(key), ".".join(key.split(".")[-2:]))
    matches = (
        style for names, style in _STYLES.items() if any(re.fullmatch(names, e) for e in endings)
    )
    return next(matches, None)


def _last(key: str) -> str:
    return key.rpartition(".")[2]
