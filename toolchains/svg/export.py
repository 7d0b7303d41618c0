"""Inside a worker: an SVG as PDF or EPS, through CairoSVG."""

import re
from typing import Any

from lxml import etree

from toolchains import fonts
from toolchains.base import Diagnostic, Result, warning
from toolchains.svg.document import Element, elements, find_in_css

_HSL = re.compile(r"\bhsla?\(")


def export(root: Element, file_format: str, warnings: list[Diagnostic]) -> Result:
    """The process ends after this call, so its patches are never undone."""
    try:
        import cairosvg
    except OSError:
        return Result.failure("PDF and EPS need the Cairo library (Debian: libcairo2).")
    cairosvg.surface.text = _draw_text  # or it would draw outlines instead of text
    for tag in ("text", "tspan", "textPath", "a"):
        cairosvg.surface.TAGS[tag] = _draw_text
    convert = cairosvg.svg2pdf if file_format == "pdf" else cairosvg.svg2eps
    name = file_format.upper()
    lost = [
        warning(f"{name} leaves out filters and masks.", element.sourceline)
        for element in elements(root, "filter", "mask")[:1]
    ]
    lost += list(find_in_css(root, {_HSL: f"{name} draws hsl() colours black."}))[:1]
    made = convert(etree.tostring(root))
    return Result(diagnostics=(*warnings, *lost), artifacts={file_format: made})


def _draw_text(surface: Any, node: Any, **how: Any) -> None:
    """Cairo draws a run of text in one font, with boxes for whatever that font lacks."""
    from cairosvg.text import text

    named = fonts.installed(node.get("font-family", "").strip("'\" "))
    node["font-family"] = fonts.best_for(node.text or "", named or fonts.generic()["serif"])
    text(surface, node, **how)
