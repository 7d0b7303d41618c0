"""Inside a worker: OpenSCAD says nothing when a font or a glyph is missing, so this does."""

import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator

from toolchains.base import Diagnostic, warning
from toolchains.openscad import tree

_TEXT = re.compile(r'\ttext\(text = "(.*?)", size = [^"]*font = "(.*?)", direction')
_DEFAULT_FONT = "Liberation Sans"
_GENERIC = ("sans", "sans-serif", "serif", "mono", "monospace")
_MOST_FONTS = 4


def check(source: str) -> Iterator[Diagnostic]:
    if not re.search(r"\btext\s*\(", source) or not shutil.which("fc-match"):
        return
    for font, text in list(_text_by_font(source).items())[:_MOST_FONTS]:
        families, ranges = _matched(font)
        wanted = font.partition(":")[0].strip()
        if wanted and wanted.lower() not in (*_GENERIC, *map(str.lower, families)):
            yield warning(f"The font '{wanted[:60]}' is not installed, so {families[0]} stands in.")
        letters = (each for each in dict.fromkeys(text) if each.isprintable())
        if lacking := "".join(x for x in letters if not any(ord(x) in span for span in ranges)):
            yield Diagnostic(
                message=f"{families[0]} has no glyph for '{lacking[:20]}'. Name a font that has, "
                'such as font = "Noto Sans CJK SC" (Debian: fonts-noto-cjk).'
            )


def _text_by_font(source: str) -> dict[str, str]:
    texts: dict[str, str] = defaultdict(str)
    for text, font in _TEXT.findall(tree.of(source)):
        texts[font or _DEFAULT_FONT] += text
    return texts


def _matched(font: str) -> tuple[list[str], list[range]]:
    """The names of the font that is really used, and the code points that it has."""
    command = ["fc-match", "--format=%{family}\n%{charset}", "--", font]
    answer = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    families, _, charset = answer.partition("\n")
    spans = (each.split("-") for each in charset.split())
    return families.split(","), [range(int(ends[0], 16), int(ends[-1], 16) + 1) for ends in spans]
