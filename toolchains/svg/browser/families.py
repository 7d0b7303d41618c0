"""Gives each text a family that is installed. resvg would drop it otherwise."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from toolchains.base import Diagnostic, warning
from toolchains.print_layout import fonts
from toolchains.svg.browser.cascade import Styles
from toolchains.svg.browser.sheets import Declaration
from toolchains.svg.document import Element

_HOLDERS_OF_TEXT = ("{*}text", "{*}foreignObject")
_WEIGHTS = {
    "thin": 100,
    "extralight": 200,
    "ultralight": 200,
    "light": 300,
    "medium": 500,
    **dict.fromkeys(("regular", "roman", "book", "normal"), 400),
    "semibold": 600,
    "demibold": 600,
    "demi": 600,
    "bold": 700,
    "extrabold": 800,
    "ultrabold": 800,
    "heavy": 900,
    "black": 900,
}
_FACE = re.compile(
    rf"(?P<family>.+?)(?:PS)?(?:MT)?(?:[-, ](?P<width>Condensed|Cond|Narrow)?"
    rf"[- ]?(?P<weight>(?i:{'|'.join(_WEIGHTS)}))? ?(?P<slant>Italic|It|Oblique)?(?:MT)?)?"
)


class Choice(NamedTuple):
    family: str
    face: dict[str, str]
    """The weight and slant that were part of the name."""
    missing: str | None = None


def choose(root: Element, styles: Styles) -> Iterator[Diagnostic]:
    if texts := list(root.iter(*_HOLDERS_OF_TEXT)):
        yield from _visit(root, styles, {"font-weight": "normal", "font-style": "normal"}, None)
        if lacking := fonts.without_glyph("".join(w for text in texts for w in text.itertext())):
            yield warning(fonts.boxes(lacking))


def _visit(
    element: Element, styles: Styles, asked: dict[str, str], above: Choice | None
) -> Iterator[Diagnostic]:
    """`asked` has the weight and slant as written, which apply again where a named face ends."""
    style = styles[element]
    written = {
        name: it
        for name in ("font-family", *asked)
        if (it := style.get(name) or Declaration(element.get(name, ""))).value
        not in ("", "inherit", "unset", "revert")
    }
    given, choice = written.pop("font-family", None), above
    asked = asked | {name: it.value for name, it in written.items()}
    if given or not above:  # with none named, each viewer would take a default of its own
        choice = _choice(given.value if given else "serif")
        style["font-family"] = Declaration(f"'{choice.family}'", given.line if given else None)
        element.attrib.pop("font-family", "")
        if given and choice.missing and _may_write(element):
            message = fonts.missing(choice.missing, choice.family)
            yield warning(message, given.line or element.sourceline)
    assert choice
    for name in {*choice.face, *(above.face if above else ())} if given else written:
        value = choice.face.get(name, asked[name])
        if value.isdigit():  # resvg knows only the hundreds
            value = str(min(900, max(100, round(int(value), -2))))
        style[name] = written.get(name, Declaration(""))._replace(value=value)
    for child in element.iterchildren(etree.Element):
        yield from _visit(child, styles, asked, choice)


def _may_write(element: Element) -> bool:
    return (
        any(word.strip() for word in element.itertext())
        or next(element.iter("{*}use"), None) is not None
    )


@functools.cache
def _choice(families: str) -> Choice:
    names = [name.strip().strip("'\"") for name in families.split(",")]
    first = named(names[0])
    usable = (each for each in map(named, names) if each.family)
    chosen = next(usable, Choice(fonts.SANS, {}))
    return Choice(chosen.family, first.face | chosen.face, first.missing)


def named(name: str) -> Choice:
    """Illustrator and PDF converters name a face, as `Arial-BoldMT`. The family may be empty."""
    if family := fonts.generic().get(name.lower()) or fonts.installed(name):
        return Choice(family, {})
    parts = _FACE.fullmatch(name)
    if fonts.alike(name) or not parts:
        return Choice(fonts.alike(name) or "", {}, name)
    face = {"font-style": "italic"} if parts["slant"] else {}
    if (weight := _WEIGHTS.get((parts["weight"] or "").lower(), 400)) != 400:
        face["font-weight"] = str(weight)
    family = fonts.alike(parts["family"]) or ""
    is_there = family.replace(" ", "").lower() == parts["family"].replace(" ", "").lower()
    return Choice(family, face, None if is_there and not parts["width"] else name)
