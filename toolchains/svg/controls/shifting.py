"""Moves one tag: by its own coordinates where those say it all, and else by a translation."""

import re

from fontTools.misc.transform import Transform

from toolchains.editing.control import Edits, plain, rounded
from toolchains.editing.spans import Span
from toolchains.editing.values import NUMBER
from toolchains.svg import document
from toolchains.svg.browser.shapes import TRANSFORMS
from toolchains.svg.controls.editor import Editor
from toolchains.svg.coordinates import PIXELS_IN, numbers, scale_of
from toolchains.svg.literals import paths

POINTS = {
    **dict.fromkeys(("rect", "text", "image", "use", "svg"), ("x", "y")),
    **dict.fromkeys(("circle", "ellipse"), ("cx", "cy")),
    "line": ("x1", "y1", "x2", "y2"),
}
_LEAD = re.compile(
    rf"(?:translate\s*\(\s*({NUMBER})(?:[\s,]*({NUMBER}))?\s*\))?"
    rf"(?:[\s,]*scale\s*\(\s*({NUMBER})\s*\))?"
)


class Lead:
    """The translation and the scale with which a tag's transform begins, or would."""

    def __init__(self, editor: Editor) -> None:
        self.span = editor.tag.attributes.get("transform") or Span(0, 0)
        found = _LEAD.match(editor.drawing.program[self.span.start : self.span.end].strip())
        assert found  # all of it is optional
        self._found, self.place = found, editor.place("transform").through(self._written)
        self.x, self.y, self.scale = (
            float(found[1] or 0),
            float(found[2] or 0),
            float(found[3] or 1),
        )
        self.translates = bool(found[1])

    def _written(self, lead: tuple[float, float, float]) -> str:
        x, y, scale = map(plain, lead)
        rest = self._found.string[self._found.end() :]
        comma = re.search(r",\s*", self._found[0].partition(")")[0])
        written = f"translate({x}{comma[0] if comma else ' '}{y})"
        written += f" scale({scale})" if scale != "1" or self._found[3] else ""
        return written + (" " if rest[:1].isalpha() else "") + rest


def shifted(editor: Editor, by: complex) -> Edits:
    """By so many pixels of the render."""
    node, program, lead = editor.node, editor.drawing.program, Lead(editor)
    assert node.parent
    x, y = _in_units(node.parent.matrix, by)
    if not (x or y) or not scale_of(node.own_matrix):
        return {}
    if node.css.keys() & TRANSFORMS:  # CSS would hide the attribute
        left, top, *_ = *numbers(node.value("translate")), 0, 0
        return editor.styled("translate", f"{plain(left + x)}px {plain(top + y)}px")
    if lead.translates or is_tied(editor) or not has_own_points(editor):
        return lead.place.write((lead.x + x, lead.y + y, lead.scale))
    shift = _in_units(node.own_matrix, by)
    if node.name in ("polygon", "polyline"):
        corners = paths.points(program, editor.tag.attributes["points"])
        moved = ((each, shift[each.axis == "y"]) for each in corners)
        return {n.span: n.written(n.value + step, program, 9) for n, step in moved if step}
    steps = {name: shift["y" in name] for name in POINTS[node.name]}
    return with_lengths(editor, {k: (pixels(editor, k) or 0) + v for k, v in steps.items() if v})


def with_lengths(editor: Editor, lengths: dict[str, float]) -> Edits:
    css = editor.node.css
    return editor.overriding({k: plain(v) + "px" * (k in css) for k, v in lengths.items()})


def pixels(editor: Editor, name: str) -> float | None:
    """None if it is relative to something."""
    amount, unit = editor.length(name, "0") or (0, "?")
    return amount * PIXELS_IN[unit] if unit in PIXELS_IN else None


def has_own_points(editor: Editor) -> bool:
    """Whether a few plain numbers of its own say where all of it is."""
    node = editor.node
    if node.name in ("polygon", "polyline"):
        return 0 < len(numbers(node.value("points"))) <= 24
    has_placed_spans = node.name == "text" and any(
        document.name_of(inner) == "textPath" or {"x", "y"} & set(inner.keys())
        for inner in node.element.iterdescendants("{*}*")
    )
    lengths = [pixels(editor, name) for name in POINTS.get(node.name, ())]
    return bool(lengths) and not has_placed_spans and None not in lengths


def is_tied(editor: Editor) -> bool:
    """To something that would stay behind if only its coordinates changed."""
    node, by_id = editor.node, editor.drawing.by_id
    links = document.urls(node.value("fill") + node.value("stroke"))
    servers = [by_id[each] for each in links if each in by_id]
    return node.name != "svg" and (
        any(map(node.value, ("clip-path", "mask", "filter", "transform")))
        or any(document.name_of(s) == "pattern" or s.get("gradientUnits") for s in servers)
    )


def _in_units(matrix: Transform, by: complex) -> tuple[float, float]:
    if not (scale := scale_of(matrix)):
        return 0, 0
    x, y = (rounded(e, 0.5 / scale) for e in matrix.inverse().transformVector((by.real, by.imag)))
    return x, y
