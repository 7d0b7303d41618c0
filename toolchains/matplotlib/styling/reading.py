"""Inside a worker: a style from an `.mplstyle`, which matplotlib itself reads."""

import enum
import json
import logging
import re
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any, cast

import matplotlib
from matplotlib.colors import is_color_like, to_hex, to_rgba
from matplotlib.font_manager import FontProperties

from toolchains.base import Result, warning
from toolchains.matplotlib.styling.settings import CYCLE, INKED, OWN_LINE, settings_of
from toolchains.palette import hexed
from toolchains.print_layout import fonts
from toolchains.print_layout.sheet import MM_IN_AN_INCH
from toolchains.style import MOST_COLOURS, SIDES, Style

_FILE = "given.mplstyle"
_DETAIL = re.compile(
    r"(axes|lines|markers|patch|hatch|boxplot|errorbar|scatter|[xy]tick|grid|legend)\..*"
    r"|image\.cmap|font\.(weight|style)|figure\.(title|label)weight"
)
_TAKEN = re.compile(r"font\..*|figure\.(figsize|(title|label)size)|axes\.grid\.axis|grid\.color")
_SIZES = {
    **dict.fromkeys(("axes.titlesize", "figure.titlesize", "figure.labelsize"), 1.2),
    **dict.fromkeys(("axes.labelsize", "legend.fontsize", "legend.title_fontsize"), 1),
    **dict.fromkeys(("xtick.labelsize", "ytick.labelsize"), 1),
}
_GRIDS = {"y": "horizontal", "x": "vertical", "both": "both"}
_LARGEST_IN_A_COLUMN_PT = 9


def read(text: str) -> Result:
    """Its artifact `style` has the fields of a `Style`, and its warnings say what was left out."""
    Path(_FILE).write_text(text.replace("\N{NO-BREAK SPACE}", " "), "utf-8")
    logging.getLogger("matplotlib").addHandler(heard := BufferingHandler(10_000))
    given = cast(Any, matplotlib.rc_params_from_file(_FILE, use_default_template=False))
    skipped = [_skipped(each) for each in heard.buffer if not each.msg.startswith("Duplicate")]
    if not given:
        reason = skipped[0] if skipped else "It has lines such as `font.size: 8`."
        return Result.failure(f"It has no settings that matplotlib knows. {reason}")
    given = {key: it for key, it in dict.items(given) if key != "backend"}
    if (name := given.get("image.cmap", "viridis")) not in matplotlib.colormaps:
        skipped.append(f"matplotlib has no colour map named '{name}', so that is left out.")
        del given["image.cmap"]
    matplotlib.rcParams.update(given)
    fields = _fields(matplotlib.rcParams, given, _own(text))
    taken = settings_of(Style()).keys() | fields["details"].keys()
    unused = [k for k in given if not (k in taken or _DETAIL.fullmatch(k) or _TAKEN.fullmatch(k))]
    unused += [f"the cycle's {it}" for it in sorted(matplotlib.rcParams[CYCLE].keys - {"color"})]  # type: ignore[index]
    notes = [*skipped[:5], *[f"A house style has no place for {', '.join(unused)}."] * bool(unused)]
    artifacts = {"style": json.dumps(fields).encode()}
    return Result(artifacts=artifacts, diagnostics=tuple(map(warning, notes)))


def _skipped(record: logging.LogRecord) -> str:
    """Each of matplotlib's complaints has the line's number, and then its text."""
    facts: Any = [*record.args.values()] if isinstance(record.args, dict) else record.args
    at = next(index for index, each in enumerate(facts) if isinstance(each, int))
    line = facts[at + 1].strip()[:80]
    hint = " There, # begins a comment: write the colour without it." * bool(
        re.search(r"[:'\[,]\s*#[0-9a-fA-F]{3}", line)
    )
    return f"matplotlib cannot use line {facts[at]}, `{line}`.{hint}"


def _own(text: str) -> dict[str, Any]:
    try:
        line = text.partition(OWN_LINE)[2].partition("\n")[0]
        own = json.loads(line)
        return {key: own[key] for key in ("name", "widths_mm")} | {"colours": [*own["colours"]]}
    except (ValueError, TypeError, KeyError):
        return {}


def _fields(rc: Any, given: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    def points(key: str) -> float:
        return FontProperties(size=rc[key]).get_size_in_points()

    type_pt, ink = round(points("xtick.labelsize"), 1), to_hex(rc["text.color"])
    page = _over("#ffffff", rc["figure.facecolor"])
    plot = _over(page, rc["axes.facecolor"])
    cycle = [*dict.fromkeys(map(to_hex, rc[CYCLE].by_key().get("color", [ink])))][:MOST_COLOURS]
    names = dict(enumerate(own.pop("colours", ())))
    is_framed = rc["axes.linewidth"] > 0 and _over(plot, rc["axes.edgecolor"]) not in (page, plot)
    is_wide = "figure.figsize" in given or type_pt > _LARGEST_IN_A_COLUMN_PT
    sizes = {key: round(points(key) / type_pt, 3) for key in _SIZES}
    has_field = settings_of(Style(details={})).keys() - {*INKED} | {"grid.alpha", *_SIZES}
    details = {
        key: _plain(key, it)
        for key, it in given.items()
        if _DETAIL.fullmatch(key) and key not in has_field and it != matplotlib.rcParamsDefault[key]  # type: ignore[index]
    }
    details = {key: it for key, it in details.items() if key not in INKED}
    details |= {key: _plain(key, rc[key]) for key in INKED if to_hex(rc[key]) != ink}
    return {
        "font": _font(rc),
        "type_pt": type_pt,
        "line_pt": rc["lines.linewidth"],
        **({"widths_mm": [round(rc["figure.figsize"][0] * MM_IN_AN_INCH)]} if is_wide else {}),
        "palette": [{"colour": it, "name": names.get(at, "")} for at, it in enumerate(cycle)],
        "title_weight": "bold" if fonts.is_bold(rc["axes.titleweight"]) else "normal",
        "title_place": rc["axes.titlelocation"],
        "ink": ink,
        "page": page,
        "plot": plot,
        "grid": _GRIDS[rc["axes.grid.axis"]] if rc["axes.grid"] else "none",
        "grid_colour": _over(plot, to_rgba(rc["grid.color"], rc["grid.alpha"])),
        "frame": [side for side in SIDES if is_framed and rc[f"axes.spines.{side}"]],
        "details": details | {key: it for key, it in sizes.items() if abs(it - _SIZES[key]) > 0.01},
    } | own


def _font(rc: Any) -> str:
    """The first choice, unless that is missing and a later one is there."""
    names = [name for family in rc["font.family"] for name in fonts.expanded(family)]
    return next(filter(None, map(fonts.installed, names)), names[0] if names else "sans-serif")


def _over(ground: str, colour: Any) -> str:
    *levels, alpha = to_rgba(colour)
    below = to_rgba(ground)
    return hexed(alpha * it + (1 - alpha) * below[at] for at, it in enumerate(levels))


def _plain(key: str, value: Any) -> Any:
    if key.endswith("color") and is_color_like(value) and not re.fullmatch(r"none|C\d", str(value)):
        return to_hex(value, keep_alpha=to_rgba(value)[3] < 1)
    return value.value if isinstance(value, enum.Enum) else getattr(value, "name", value)
