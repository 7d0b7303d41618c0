"""An SVG's colours and fonts, wherever and however they are written."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from toolchains.editing.spans import Span, rewrite
from toolchains.palette import FigureColour, colours_in
from toolchains.svg.browser.values import colour_of, plain
from toolchains.svg.document import name_of
from toolchains.svg.drawing import Drawing
from toolchains.trace import Trace

_PAINTED = re.compile(r"fill|stroke|(.*-)?color|background|border.*|--.*", re.I)
_DECLARATION = re.compile(
    r"/\*.*?(?:\*/|\Z)|(?<![\w-])(?P<name>[\w-]++)\s*+:\s*+"
    r"(?P<value>(?:&#?\w++;|url\([^)]*+\)|[^;{}<])*+)(?!\{)|[^;{}/]++(?=\{)|[\w-]++",
    re.S,
)
_TOKEN = re.compile(
    r"url\([^)]*+\)|(?P<colour>#\w++|(?:rgba?|hsla?|hwb|(?:ok)?l(?:ab|ch)|color)\([^()]*+\)"
    r"|[\w-]++(?!\())|[\w-]++",
    re.I,
)
_FAMILY_IN_SHORTHAND = re.compile(r"\d(?:p[xt]|r?em|%)(?:\s*/\s*\S+)?\s+(\S.*)", re.S)


class _Value(NamedTuple):
    name: str
    span: Span
    is_in_sheet: bool


class _Literal(NamedTuple):
    span: Span
    colour: str
    alpha: float
    may_be_unused: bool


def colours(program: str, trace: Trace) -> list[FigureColour]:
    """The trace lacks those of gradients and arrowheads, and a style sheet has many unused."""
    found = {each.colour: each for each in colours_in(trace)}
    for each in _literals(Drawing(program)):
        if not each.may_be_unused:
            found.setdefault(each.colour, FigureColour(each.colour, parts=["details"]))
    return [*found.values()]


def recoloured(program: str, changes: Mapping[str, str]) -> str:
    drawing, edits = Drawing(program), {}
    for span, colour, alpha, _ in _literals(drawing):
        if new := changes.get(colour):
            levels = ", ".join(map(str, bytes.fromhex(new[1:])))
            edits[span] = new if alpha == 1 else f"rgba({levels}, {alpha:.3g})"
    if black := changes.get("#000000"):  # which needs no literal
        names = ["fill", *["color"] * bool(re.search("(?i)currentcolor|foreignObject", program))]
        edits |= _on_root(drawing, dict.fromkeys(names, black))
    return rewrite(program, edits)


def in_font(program: str, font: str) -> str:
    drawing, edits = Drawing(program), {}
    is_plain = re.fullmatch(r"[^\W\d][\w-]*( [^\W\d][\w-]*)*", font)
    family = font if is_plain else f"&quot;{font}&quot;"
    for name, span, is_in_sheet in _values(drawing):
        start, end = (
            span.start,
            span.start + len(program[span.start : span.end].split("!")[0].rstrip()),
        )
        if name == "font" and (found := _FAMILY_IN_SHORTHAND.search(program, start, end)):
            start = found.start(1)
        elif name not in ("font-family", "face") or program[start:end] in ("inherit", "monospace"):
            continue
        edits[Span(start, end)] = family.replace("&quot;", '"') if is_in_sheet else family
    return rewrite(program, edits | _on_root(drawing, {"font-family": family}))


def _on_root(drawing: Drawing, values: Mapping[str, str]) -> dict[Span, str]:
    tag = drawing.tags[drawing.elements[0]]
    added = "".join(f' {name}="{it}"' for name, it in values.items() if name not in tag.attributes)
    return {tag.insert_at: added} if tag.insert_at else {}


def _literals(drawing: Drawing) -> Iterator[_Literal]:
    program = drawing.program
    for name, span, is_in_sheet in _values(drawing):
        tokens = _TOKEN.finditer(program, span.start, span.end) if _PAINTED.fullmatch(name) else ()
        for token in (each for each in tokens if each["colour"]):
            colour, alpha = colour_of(plain(token[0]))
            if colour:
                yield _Literal(
                    Span(*token.span()), colour, alpha, is_in_sheet and name != "stop-color"
                )
                if program.startswith("light-dark", span.start):  # the second is for a dark theme
                    break


def _values(drawing: Drawing) -> Iterator[_Value]:
    """Of attributes and declarations. A mask's colours say what shows, and an embedded font's name
    is its own, so both are left out."""
    masked = set(drawing.elements[0].iterfind(".//{*}mask//*"))
    for element, tag in drawing.tags.items():
        for name, span in tag.attributes.items() if element not in masked else ():
            if name == "style":
                yield from _declared(drawing.program, span, False)
            else:
                yield _Value(name, span, False)
        if name_of(element) == "style":
            yield from _declared(drawing.program, tag.content, True)


def _declared(program: str, css: Span, is_sheet: bool) -> Iterator[_Value]:
    is_font_face = False
    for found in _DECLARATION.finditer(program, css.start, css.end):
        if not found["name"]:
            is_font_face = "@font-face" in found[0] if program[found.end()] == "{" else is_font_face
        elif not is_font_face:
            yield _Value(found["name"].lower(), Span(*found.span("value")), is_sheet)
