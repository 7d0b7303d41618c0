"""Completes a bare picture to a document. Nothing moves to another line."""

import re
from dataclasses import dataclass

from toolchains.editing.spans import Span, rewrite
from toolchains.text import valid

_COMMENT_OR_ESCAPE = re.compile(r"\\.|%.*")
TOKEN = re.compile(r"\\(?:begin|end)\s*\{[\w* ]*\}|\\.|[{}]")
"""What opens or closes something, and escapes, which only look as if they did."""

# These three are matched against an outline, where no group holds another.
_ARGUMENTS = r"(?:\s*+=?\s*+(?:\[[^\[\]]*\]|\{[^{}]*\}))+"
_PACKAGES = re.compile(rf"(?:\s*\\(?:usepackage|PassOptionsToPackage)\b{_ARGUMENTS})*")
_SETTING = re.compile(
    r"\\(?:usepackage|use\w+library|DeclareMathOperator\*?|tikzset|tikzstyle|pgfplotsset"
    rf"|definecolor|pgfsetlayers|tdplotsetmaincoords)(?![a-zA-Z]){_ARGUMENTS}"
    r"|(?s:\\begin\{filecontents.*?(?:\\end\{filecontents\*?\}|\Z))"
)

_AXIS = r"\\begin\{(?:\w*axis|groupplot|smithchart)\}"
_PLOT = r"\\addplot"
_PATH = (
    r"\\(?:draw|fill|filldraw|path|node|coordinate|shade|shadedraw|clip|matrix|graph|pic"
    r"|datavisualization|calendar)(?![a-zA-Z])"
)
_PICTURE = r"\\begin\{(?:tikzpicture|tikzcd|circuitikz|pgfpicture)\}|\\tikz(?![a-zA-Z])"
_DRAWING = re.compile(rf"\\begin(?![a-zA-Z]|\{{filecontents)|{_PICTURE}|{_PATH}|{_PLOT}")
_LONE_PICTURE = re.compile(r"\\begin\{tikzpicture\}(?s:(?!\\end\{tikzpicture\}).)*\\end\{\w+\}\s*")

_LIBRARIES = (
    "arrows.meta,backgrounds,calc,decorations.pathmorphing,decorations.pathreplacing,fit,matrix,"
    "positioning,shapes"
)
_PACKAGES_IMPLIED = {
    rf"{_AXIS}|{_PLOT}|\\(?:use)?pgfplots": r"\usepackage{pgfplots}\pgfplotsset{compat=newest}",
    r"\\begin\{groupplot\}": r"\usepgfplotslibrary{groupplots}",
    r"\\begin\{polaraxis\}": r"\usepgfplotslibrary{polar}",
    r"\\begin\{tikzcd\}": r"\usepackage{tikz-cd}",
    r"\\begin\{circuitikz\}": r"\usepackage{circuitikz}",
    r"\\tdplot": r"\usepackage{tikz-3dplot}",
}


@dataclass(frozen=True)
class Document:
    program: str
    text: str
    supplied: str = ""
    """The preamble that a bare picture was given."""


def complete(program: str) -> Document | None:
    """None for a text that is no TeX at all."""
    program = re.sub(r"\r\n?", "\n", program.removeprefix("\ufeff"))
    program = valid(program)
    code = without_comments(program)
    if not re.search(r"\\[a-zA-Z]", code):
        return None
    if re.search(r"\\documentclass\b", code):
        return Document(program, program)

    shape = outline(code)
    drawing = _DRAWING.search(shape)
    start = drawing.start() if drawing else len(shape)
    packages_end = _PACKAGES.match(shape).end()  # type: ignore[union-attr]
    body = max((each.end() for each in _SETTING.finditer(shape, 0, start)), default=0)
    body = max(body, packages_end)
    environments = _missing_environments(code)
    alone = "tikzpicture" in environments or _LONE_PICTURE.fullmatch(shape, start)
    supplied = (
        r"\usepackage{amsmath,amssymb,tikz}"
        + rf"\usetikzlibrary{{{_LIBRARIES}}}"
        + "".join(line for sign, line in _PACKAGES_IMPLIED.items() if re.search(sign, code))
    )
    parts = (
        r"\documentclass[multi=tikzpicture]{standalone}" if alone else r"\documentclass{article}",
        program[:packages_end],  # first, so that their options cannot clash with ours
        supplied,
        program[packages_end:body],
        *(rf"\begin{{{name}}}" for name in environments),
        # Or the environment would take a leading bracket for its options.
        r"\relax " if environments else "",
        program[body:].rstrip() + "\n",
        *(rf"\end{{{name}}}" for name in reversed(environments)),
    )
    return Document(program, "".join(parts), supplied)


def _missing_environments(code: str) -> tuple[str, ...]:
    if r"\begin{document}" in code:
        return ()
    if re.search(_PICTURE, code):
        return ("document",)
    if re.search(_PLOT, code) and not re.search(_AXIS, code):
        return ("document", "tikzpicture", "axis")
    return ("document", "tikzpicture") if re.search(f"{_AXIS}|{_PATH}", code) else ("document",)


def without_comments(text: str) -> str:
    """Each character keeps its place."""
    return _COMMENT_OR_ESCAPE.sub(
        lambda found: " " * len(found[0]) if found[0][0] == "%" else found[0], text
    )


def outline(code: str) -> str:
    """With all that is inside braces blanked out, but for the names of environments."""
    opened, blanks = [], {}
    for token in TOKEN.finditer(code):
        if token[0] == "{":
            opened.append(token.end())
        elif token[0] == "}" and opened:
            start = opened.pop()
            if not opened:
                blanks[Span(start, token.start())] = " " * (token.start() - start)
    return rewrite(code, blanks)
