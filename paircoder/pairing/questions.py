"""Tells a reply that asks for something from one that is only of no use."""

import re

from paircoder.pairing.edits import has_edits
from paircoder.pairing.programs import split_blocks, without_thoughts
from toolchains.text import shorten

_MARKER = re.compile(r"[ \t*_`#]{0,12}\\?\[QUESTION\\?\][*_`:]*[ \t]*")
_QUESTION_MARK = re.compile(r"\?[\"')*_`”]*(\s|$)|[\uff1f؟]")
# Models often ask for a file without a question mark.
_GIVE = (
    "provide|share|attach|upload|paste|send|supply|add|include|tell|specify|clarify|confirm|"
    "describe|choose|pick|give"
)
_ASKING = re.compile(
    rf"\b(please|kindly|(if|once|when) you( can| could)?|need you to)( \w+-?)? ?({_GIVE})\b"
    r"|\blet me know (which|what|whether|where|how)\b"
    rf"|(^|[.:] )({_GIVE}) (me|the|those|these|them|it|your)\b"
    r"|\bI('d|'ll| would| will)?( still| also| first)? need (to (know|see)|the|your|these|those)\b",
    re.IGNORECASE | re.MULTILINE,
)
_SHOW = re.compile(r"\[SHOW\b[^\]\n]*\]")
_LONGEST, _LONGEST_EXCERPT = 4000, 6


def question_in(reply: str) -> str | None:
    """For a reply that holds no usable program or verdict.

    Broken code that ends in "Shall I go on?" is no question, though one may quote a few lines.
    """
    text = without_thoughts(reply)
    if not (is_marked(text) or (_asks(split_blocks(text)[1]) and not _has_code(text))):
        return None
    return shorten(_MARKER.sub(" ", text).strip(), _LONGEST) or None


def is_marked(reply: str) -> bool:
    return bool(_MARKER.search(without_thoughts(reply)))


def is_only_a_question(reply: str) -> bool:
    """Then a few lines of code in it are a quotation, and no program."""
    text = without_thoughts(reply)
    return is_marked(text) and not (has_edits(text) or _has_code(text))


def _has_code(text: str) -> bool:
    blocks, _ = split_blocks(text)
    return any(each.code.count("\n") > _LONGEST_EXCERPT or not each.closed for each in blocks)


def _asks(text: str) -> bool:
    prose = re.sub(r"`[^`\n]*`", "x", text).replace("’", "'")
    return bool(_QUESTION_MARK.search(prose) or _ASKING.search(prose))


def folds_asked_for(reply: str) -> tuple[str, ...]:
    """The keys in `[SHOW 3fa9c1]`."""
    wishes = " ".join(_SHOW.findall(without_thoughts(reply)))
    return tuple(dict.fromkeys(re.findall(r"\b[0-9a-f]{6}\b", wishes)))
