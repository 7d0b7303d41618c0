"""A program as highlighted lines, and as the changes from another."""

import difflib
import functools
import re
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

_LEXERS = {"svg": "xml"}
_LONGEST_HIGHLIGHTED = 100_000
_ENCODED = re.compile(r"(?<=base64,)[A-Za-z0-9+/=]{1000,}")
_STAND_IN = "\uffff"


@dataclass(frozen=True)
class CodeLine:
    number: int
    html: Markup
    change: Literal["same", "added", "removed"] = "same"


@functools.lru_cache(64)
def listing(program: str, language: str) -> list[CodeLine]:
    encoded = iter(_ENCODED.findall(program))
    program = _ENCODED.sub(_STAND_IN, program.replace(_STAND_IN, "\ufffd"))
    if len(program) > _LONGEST_HIGHLIGHTED:
        html = str(escape(program))
    else:
        try:
            lexer = get_lexer_by_name(_LEXERS.get(language, language), stripnl=False)
        except ClassNotFound:  # a user's own toolchain may have any language
            lexer = get_lexer_by_name("text", stripnl=False)
        html = highlight(program.replace("\r", " "), lexer, HtmlFormatter(nowrap=True))
    html = re.sub(_STAND_IN, lambda _: _folded(next(encoded)), html)
    return [CodeLine(number, Markup(line)) for number, line in enumerate(_lines(html), 1)]


@functools.lru_cache(64)
def changes(before: str, after: str, language: str) -> list[list[CodeLine]]:
    """Each changed passage, with a little of what surrounds it."""
    old, new = listing(before, language), listing(after, language)
    matcher = difflib.SequenceMatcher(None, _lines(before), _lines(after))
    passages = []
    for group in matcher.get_grouped_opcodes(2):
        passage: list[CodeLine] = []
        for kind, old_start, old_end, start, end in group:
            if kind == "equal":
                passage += new[start:end]
            else:
                passage += [
                    CodeLine(each.number, each.html, "removed") for each in old[old_start:old_end]
                ]
                passage += [CodeLine(each.number, each.html, "added") for each in new[start:end]]
        passages.append(passage)
    return passages


def _folded(data: str) -> str:
    """It stays in the page's text, to be copied."""
    size = f"{len(data) * 3 / 4000:,.0f} kB"
    return f'<span class="encoded" data-size="{size}"><span hidden>{data}</span></span>'


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []
