"""A style as matplotlib's settings: in an `.mplstyle`, and at the top of a script."""

import json
import re
import textwrap
from collections.abc import Mapping, Sequence
from importlib import resources
from typing import Any

from toolchains.editing.control import plain
from toolchains.print_layout.sheet import MM_IN_AN_INCH
from toolchains.style import SIDES, Style

HEADING = "# House style"
OWN_LINE = "# paircoder: "
"""Before what an `.mplstyle` has no setting for, as JSON."""
CYCLE = "axes.prop_cycle"
INKED = ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color")
TYPE_SIZE = re.compile(r".*\.(title_?|label)?(font|title|label)size")

GRID_AXES = {"horizontal": "y", "vertical": "x", "both": "both"}
_TITLE_WEIGHTS = ("axes.titleweight", "figure.titleweight")
_USUAL: dict[str, Any] = {
    **dict.fromkeys(_TITLE_WEIGHTS, "normal"),
    "axes.titlelocation": "center",
    **dict.fromkeys(INKED, "#000000"),
    **dict.fromkeys(("figure.facecolor", "axes.facecolor"), "#ffffff"),
    **{f"axes.spines.{side}": True for side in SIDES},
}


def settings_of(style: Style) -> dict[str, Any]:
    """The cycle is a list of colours."""
    grid = {"axes.grid.axis": GRID_AXES.get(style.grid), "grid.color": style.grid_colour}
    details = {
        key: round(it * style.type_pt, 1) if TYPE_SIZE.fullmatch(key) and type(it) is float else it
        for key, it in style.details.items()
    }
    return {
        "font.family": style.font,
        "font.size": style.type_pt,
        CYCLE: style.colours,
        "lines.linewidth": style.line_pt,
        **dict.fromkeys(_TITLE_WEIGHTS, style.title_weight),
        "axes.titlelocation": style.title_place,
        **dict.fromkeys(INKED, style.ink),
        "figure.facecolor": style.page,
        "axes.facecolor": style.plot,
        "axes.grid": style.grid != "none",
        **(grid if style.grid != "none" else {}),
        **{f"axes.spines.{side}": side in style.frame for side in SIDES},
        **details,
    }


def size_of(style: Style, shape: float = 0.75) -> dict[str, Any]:
    inches = style.paper.width_mm / MM_IN_AN_INCH
    return {"figure.figsize": (round(inches, 2), round(shape * inches, 2))}


def specimen_of(style: Style) -> str:
    """A script that shows it off."""
    chart = resources.files(__package__).joinpath("specimen.py.txt").read_text("utf-8")
    code = as_code(style.name, settings_of(style) | size_of(style, 0.95))
    return f"import matplotlib.pyplot as plt\n{code}\n{chart}"


def as_mplstyle(style: Style) -> str:
    names = [each.name for each in style.palette]
    own = {"name": style.name, "widths_mm": style.widths_mm, "colours": names}
    settings = settings_of(style) | size_of(style)
    lines = (f"{key}: {_in_sheet(value)}" for key, value in settings.items())
    return "\n".join([OWN_LINE + json.dumps(own, ensure_ascii=False), *lines, ""])


def as_code(name: str, settings: Mapping[str, Any], pyplot: str = "plt") -> str:
    """It leaves out what matplotlib does anyway."""
    lines = [
        f'    "{key}": {cycle_code(it, pyplot, "    ") if key == CYCLE else _in_code(it)},'
        for key, it in settings.items()
        if key not in _USUAL or it != _USUAL[key]
    ]
    return "\n".join([f"{HEADING}: {name}", f"{pyplot}.rcParams.update({{", *lines, "})"])


def cycle_code(colours: Sequence[str], pyplot: str, indent: str = "") -> str:
    listed = ", ".join(map(json.dumps, colours))
    if len(colours) > 4:
        rows = textwrap.indent(textwrap.fill(f"{listed},", 66), f"{indent}    ")
        listed = f"\n{rows}\n{indent}"
    return f"{pyplot}.cycler(color=[{listed}])"


def _in_code(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(plain, value))}]"
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return plain(value) if isinstance(value, float) else repr(value)


def _in_sheet(value: Any) -> str:
    """There `#` begins a comment, and versions before 3.6 know no quotes."""
    if isinstance(value, list):
        return f"cycler('color', {[each[1:] for each in value]})"
    if isinstance(value, tuple):
        return ", ".join(map(plain, value))
    return value.removeprefix("#") if isinstance(value, str) else _in_code(value)
