"""Advice for TeX errors whose own message does not say what to do."""

import re

_LIBRARIES = {
    "positioning": r"Unknown function `of'",
    "arrows.meta": r"Unknown arrow tip kind '(Stealth|Latex|Triangle|Circle|Bar|To)",
    "arrows": r"Unknown arrow tip kind '(stealth|latex|triangle|angle|open|o'|\*)",
    "shapes": r"/tikz/(diamond|ellipse|star|cloud|cylinder|trapezium|regular polygon|\w+ split)",
    "intersections": r"/tikz/name (path|intersections)",
    "patterns": r"/tikz/pattern|Undefined pattern",
    "shadows": r"/tikz/\w+ shadow",
    "fit": r"/tikz/fit'",
    "matrix": r"/tikz/matrix of",
    "backgrounds": r"/tikz/on background layer",
    "automata": r"/tikz/(state|initial|accepting)'",
    "quotes": r"/tikz/\"",
    "decorations.pathreplacing": r"decoration/brace",
    "decorations.pathmorphing": r"decoration/(snake|zigzag|coil)",
    "decorations.markings": r"decoration/mark",
}
_ADVICE = {
    **{sign: rf"Is \usetikzlibrary{{{name}}} missing?" for name, sign in _LIBRARIES.items()},
    r"Environment \w*axis undefined": r"Is \usepackage{pgfplots} or one of its libraries missing?",
    r"^Option clash for package xcolor": "Give its options to \\documentclass instead.",
    r"^Unicode character": r"Write it as a command, such as $\leq$ or $\alpha$.",
    r"^Missing \$ inserted": r"Is there a _, a ^ or a symbol outside $…$?",
    r"^Dimension too large": "TikZ's arithmetic ends at 16383, or 575 cm. Scale the numbers down.",
    r"^TeX capacity exceeded": "Does a macro or style call itself, or are there too many samples?",
    r"(?i)lua(la)?tex|xetex": "Only pdflatex is available.",
    r"gnuplot|system call": "Other programs cannot be run from here.",
    r"could not retrieve column": "For CSV, give col sep=comma.",
}


def on(message: str) -> list[str]:
    return [text for sign, text in _ADVICE.items() if re.search(sign, message)]
