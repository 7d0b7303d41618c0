"""What a request, a change or a finding is about, so that one can be matched with another."""

import colorsys
import re
from collections.abc import Mapping
from typing import Literal, TypeVar

from toolchains.trace import Element

Topic = Literal["colour", "text", "size", "stroke", "marker", "place", "presence", "range"]
Subject = Literal["title", "label", "ticks", "legend", "grid", "frame", "ground", "marks", "note"]
K = TypeVar("K", bound=str)

# Each name's hues, in degrees. Neighbours overlap, as they do in speech.
_HUES = {
    "red|crimson|maroon|scarlet": (340, 378),
    "orange|amber|brown|coral|rust": (10, 48),
    "yellow|gold": (38, 70),
    "green|olive|lime|emerald": (60, 170),
    "teal|cyan|turquoise": (155, 200),
    "blue|navy|indigo": (185, 265),
    "purple|violet|lavender|lilac": (255, 310),
    "pink|magenta|rose": (290, 360),
}
_GREYS = "gr[ae]y|black|white|silver"
_COLOUR_NAMES = "|".join([*_HUES, _GREYS])
PALETTE = re.compile(
    r"palette|colou?r[- ]?(blind|scheme|map)|cmap|okabe|tol\b|brewer|viridis|magma|plasma|cividis"
    r"|tab10|gr[ae]yscale|monochrome|pastel|(brand|house|our) colou?rs",
    re.IGNORECASE,
)


def _patterns(words: Mapping[K, str]) -> dict[K, re.Pattern[str]]:
    """Each word is a stem, which may go on but must begin a word."""
    return {key: re.compile(rf"(?<!\w)(?:{each})", re.IGNORECASE) for key, each in words.items()}


_TOPIC_WORDS: dict[Topic, str] = {
    "colour": rf"(re)?colou?r|{PALETTE.pattern}|#[0-9a-f]{{3}}|({_COLOUR_NAMES})\b"
    r"|hue|tint|shade|dark|light|bright|pale|muted|contrast|alpha|transparen|opa[cq]|fad|faint",
    "text": r"rename|relabel|retitle|reword|say|reads?\b|call|spell|typo|translat|capital|units?\b"
    r"|(upper|lower) ?case|wording|abbreviat|shorten|format|decimal|['\"“\u2018]",
    "size": r"font|(re)?size|figsize|big|small|larg|enlarg|shrink|tiny|\d* ?pt\b|legib|readab|bold"
    r"|wide|width|tall|narrow|height|short|long|aspect|\d* ?(mm|cm|inch|px)|column|square",
    "stroke": r"thick|thin(ner)?\b|(line)?width|wider|dash|dotted|solid|line ?style|weight|heav"
    r"|bold|outline|edge",
    "marker": r"marker|symbol|dots?\b|circle|square|triangle|diamond",
    "place": r"move|place|put|(re)?position|left|right|top|bottom|above|below|outside|inside|up\b"
    r"|down|overlap|cover|collid|align|cent|rotat|tilt|slant|shift|nudge|closer|corner|sort|order",
    "presence": r"add|remov|delet|drop|hid|show|without|no\b|instead|replac|direct|annotat|draw"
    r"|includ|despine|rid of|give|needs?\b|put|mark\b|label (the|each|every|all|its?)\b|turn o",
    "range": r"[xy]?lim|range|log\b|logarithm|linear|scale|zoom|starts?\b|from -?\d|ticks?\b"
    r"|sort|(re)?order|revers|invert|percent",
}
_SUBJECT_WORDS: dict[Subject, str] = {
    "title": r"(sup|sub)?title|heading|headline|text",
    "label": r"[xy]?-?label|axis|axes|text|units?\b",
    "ticks": r"[xy]?tick|axis|axes|text|labels|numbers|categor|dates",
    "legend": r"legend|key\b|direct|text|labels?\b",
    "grid": r"grid",
    "frame": r"(de)?spine|frame|border|box|axis|axes",
    "ground": r"background|canvas",
    "marks": rf"bars?\b|lines?\b|points?\b|markers?|dots?\b|series|curve|slice|area|band|"
    rf"{PALETTE.pattern}",
    "note": rf"annotat|note|caption|arrow|label|text|{PALETTE.pattern}",
}
_TOPICS, _SUBJECTS = _patterns(_TOPIC_WORDS), _patterns(_SUBJECT_WORDS)
_BY_ROLE: dict[str, Subject] = {
    "title": "title",
    "axis label": "label",
    "grid": "grid",
    "spine": "frame",
    **dict.fromkeys(["tick label", "tick marks", "offset"], "ticks"),
    **dict.fromkeys(["legend", "legend title", "legend entry", "legend key"], "legend"),
    **dict.fromkeys(["text box", "arrow", "table cell"], "note"),
}


def topics_in(words: str) -> frozenset[Topic]:
    return frozenset(key for key, each in _TOPICS.items() if each.search(words))


def subjects_in(words: str) -> frozenset[Subject]:
    return frozenset(key for key, each in _SUBJECTS.items() if each.search(words))


def subject_of(element: Element) -> Subject:
    if element.role in _BY_ROLE:
        return _BY_ROLE[element.role]
    if element.kind in ("background", "axes"):
        return "ground"
    return "note" if element.kind == "text" or element.shape == "arrow" else "marks"


def quotes(words: str, text: str) -> bool:
    """Whether the words have this text, and not only as part of a longer word."""
    pattern = rf"(?<!\w){re.escape(' '.join(text.split()))}(?!\w)"
    return len(text.strip()) > 1 and bool(
        re.search(pattern, " ".join(words.split()), re.IGNORECASE)
    )


def colour_names(words: str, colour: str) -> set[str]:
    """Those among the words that suit a colour, which is `#rrggbb`."""
    if not re.fullmatch("#[0-9a-f]{6}", colour):
        return set()
    channels = [each / 255 for each in bytes.fromhex(colour[1:])]
    hue = 360 * colorsys.rgb_to_hsv(*channels)[0]
    suiting = [
        name
        for name, (low, high) in _HUES.items()
        if low <= hue <= high or low <= hue + 360 <= high
    ]
    names = [_GREYS] if max(channels) - min(channels) < 0.1 else suiting
    return {each for each in [*names, colour] if re.search(rf"({each})\b", words, re.IGNORECASE)}
