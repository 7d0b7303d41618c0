"""Picks the errors and warnings worth reporting from pdflatex's log."""

import re
from collections import defaultdict

from toolchains.base import Diagnostic, warning
from toolchains.text import shorten
from toolchains.tikz import advice, lines

_MOST_WARNINGS = 5
_ERROR = re.compile(
    r"^(?:! ?|(?P<file>\S+):(?P<line>\d+): )(?P<message>.+(?:\n(?:\(\w+\) | {15}).*)*)", re.M
)
# TeX shows each text that it was reading as two lines, broken where it had got to.
_CONTEXT = re.compile(r"^(?:l\.\d+ |<[\w ]+> |\\\S+ .*?->|\.\.\.)(.*)\n(.*)", re.M)
_CONTINUATION = re.compile(r"\n(?:\(\w+\))? *")
_ABSENT = re.compile(r"File `(?P<name>[^']+)\.(?P<kind>sty|cls)' not found")
_LOST = re.compile(
    r"^\./program\.tex:(\d+): Missing character: There is no (.+) in font (\S+?)\.$", re.M
)
_DIMENSIONS = re.compile(r"(?:-?[\d.]+pt)+")
_DROPPED = re.compile(
    r"^(?:LaTeX Warning: (?P<reference>(?:Reference|Citation) .*) on page \d+ undefined"
    r"|Package pgf(?:plots)? Warning: (?P<plot>.*(?:no coordinates|not found|empty plot).*?)"
    r"|LaTeX Font Warning: (?P<font>Font shape `.*' undefined\n.*instead))"
    r" on input line (?P<line>\d+)",
    re.M,
)
_BOILERPLATE = re.compile(
    r",? and I am going to ignore it\. Perhaps you misspelled it| from table '\\.*?'"
    r"|(?<=\.) (?:In case you intended|Maybe you need to enable|Please verify|I looked for).*"
    r"|(?<=\.) You must change your typesetting engine.*"
)


def has_error(log: str) -> bool:
    return bool(_ERROR.search(log))


def first_error(log: str, program: str) -> Diagnostic:
    error = _ERROR.search(log)
    if not error:
        return Diagnostic(message="pdflatex crashed, or stopped without giving a reason.")
    message = _BOILERPLATE.sub("", " ".join(_CONTINUATION.sub(" ", error["message"]).split()))
    message = re.sub(r"^LaTeX Error: |^(?:Fatal )?Package ([\w ]+?) Error(?=:)", r"\1", message)
    if absent := _ABSENT.match(message):
        return _not_installed(absent["name"], absent["kind"], program)

    contexts = _CONTEXT.findall(log, error.end())
    if message.startswith("Undefined control sequence") and contexts:
        command = re.search(r"\\(?:[a-zA-Z@]+|.)\s*$", contexts[0][0])
        message = f"Undefined control sequence {command[0].strip()}." if command else message
    reached = int(error["line"]) if error["file"] == "./program.tex" else None
    line = lines.of_error(program, message, reached, contexts)
    hints = advice.on(message)
    opening = lines.left_open(program, line)
    if opening:
        line, hints = opening[1], [f"The {opening[0]} on this line is never closed."]
    elif not hints and lines.closes_block(program, line):
        hints = ["The fault may be anywhere in the block that ends on this line."]
    sentence = f"{message.rstrip('.')}.".replace("?.", "?")
    return Diagnostic(message=shorten(" ".join([sentence, *hints])), line=line)


def _not_installed(name: str, kind: str, program: str) -> Diagnostic:
    return Diagnostic(
        message=f"The LaTeX {'package' if kind == 'sty' else 'class'} {name} is not installed on "
        "this machine. That is a matter of set-up, not a mistake in the program. Do without it, "
        f"or have it installed (TeX Live: tlmgr install {name}; Debian: apt-file search "
        f"{name}.{kind} names the package).",
        line=lines.of_name(program, name),
    )


def warnings(log: str, program: str) -> list[Diagnostic]:
    """Only those which show in the picture. One that leaves a gap in it is an error."""
    found = []
    if letters := "".join(dict.fromkeys(re.findall(r"^paircoder: no font has (.)", log, re.M))):
        message = (
            f"These characters were dropped: {letters[:40]}. pdflatex has no Chinese, Japanese or "
            "Korean font without the CJKutf8 package (Debian: latex-cjk-all)."
        )
        found.append(_note(message, lines.of_name(program, letters[0]), fails=True))
    for each in _DROPPED.finditer(log):
        if each["reference"]:
            message = f"{each['reference']} is undefined, and shows as ??."
        else:
            message = _CONTINUATION.sub(", ", each["font"] or each["plot"]).rstrip(".") + "."
        line, fails = lines.within(program, int(each["line"])), "not found" in (each["plot"] or "")
        found.append(_note(shorten(message[0].upper() + message[1:]), line, fails=fails))
    return _gravest(found)


def lost_characters(traced_log: str, program: str) -> list[Diagnostic]:
    lost: dict[tuple[int, str], str] = defaultdict(str)
    for line, character, font in _LOST.findall(traced_log):
        lost[int(line), font] += re.sub(r' \("\w+\)$', "", character)
    # Some of pgf's own libraries print the rest of a dimension, which no program can fix.
    spilt = [place for place, text in lost.items() if _DIMENSIONS.fullmatch(text)]
    for place in spilt:
        if lost[place] not in program:
            del lost[place]
    found = [
        _note(
            f"“{text[:40]}” was dropped: inside a picture, text belongs in a node."
            if font == "nullfont"
            else f"“{text[:40]}” was dropped: the font {font} does not have it.",
            line,
            # A stray ; or a leftover length was never meant to show.
            fails=font != "nullfont" or any(map(str.isalpha, _DIMENSIONS.sub("", text))),
        )
        for (line, font), text in lost.items()
    ]
    return _gravest(found)


def _gravest(found: list[Diagnostic]) -> list[Diagnostic]:
    return sorted(dict.fromkeys(found), key=lambda each: each.severity)[:_MOST_WARNINGS]


def _note(message: str, line: int | None, *, fails: bool) -> Diagnostic:
    return Diagnostic(message=message, line=line) if fails else warning(message, line)
