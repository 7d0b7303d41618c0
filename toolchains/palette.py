"""The colours of a figure, and how a palette takes their place."""

import colorsys
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, islice

from PIL import ImageColor

from toolchains.boxes import encloses
from toolchains.trace import Element, Trace

# In an order that suits white paper. Okabe and Ito list the black first.
OKABE_ITO = {
    "blue": "#0072b2",
    "orange": "#e69f00",
    "green": "#009e73",
    "vermilion": "#d55e00",
    "sky blue": "#56b4e9",
    "purple": "#cc79a7",
    "yellow": "#f0e442",
    "black": "#000000",
}
MOST_SHADES = 4
"""Of each colour of a palette, itself included, for a chart that has more series."""

_READABLE, _MOST_TEXTS = 4.5, 300
_PARTS = {
    "background": "page",
    "axes": "plot",
    "legend": "legend",
    "spine": "frame",
    "tick": "ticks",
    "grid": "grid",
    "text": "text",
}
_NOTES = {"text box": "label boxes", "arrow": "arrows", "table cell": "table"}
_MARKS = {"line": "lines", "markers": "markers", "bar": "bars", "area": "areas"}
_GREY = 0.11
"""The spread of red, green and blue, up to which a colour has no hue worth keeping."""
_MOST_OF_A_CALL = 12
"""With more colours than this, one call is showing values on a colour scale."""
_DARK, _PALE, _OTHER_LIGHTNESS, _SAME_HUE = 0.25, 0.85, 0.1, 14 / 360


@dataclass
class FigureColour:
    colour: str
    series: list[str] = field(default_factory=list)
    """The names of those that have it."""
    parts: list[str] = field(default_factory=list)
    """What has it: `bars`, `text`, `grid`."""
    element: Element | None = None
    """The first that has it."""
    hint: str = ""
    """A likely name, where no series has one."""
    beneath: str = ""
    """The colour of a text that lies on it, in a drawing."""

    @property
    def name(self) -> str:
        return (
            ", ".join(self.series) or self.hint or ", ".join(self.parts or ["legend"]).capitalize()
        )

    @property
    def is_ink(self) -> bool:
        """Of text, or of a drawing's outlines and arrows. A chart's lines are its series."""
        first = self.element
        return self.parts == ["text"] or bool(
            first and not first.call and first.fill != self.colour
        )

    @property
    def is_furniture(self) -> bool:
        """Only the page, the axes and their like have it."""
        return bool(self.parts) and {*self.parts} <= {*_PARTS.values()} - {"text"}


def colours_in(trace: Trace) -> list[FigureColour]:
    """In the order of the legends, then of the program. Text and furniture come last."""
    found: dict[str, FigureColour] = {}
    is_chart = any(each.kind == "axes" for each in trace.elements)

    def place(element: Element) -> tuple[bool, bool, int]:
        is_key = element.role == "legend key"
        return element.kind in _PARTS, not is_key, 0 if is_key else element.line or 0

    for element in sorted(trace.elements, key=place):
        colours = [each for each in (*element.fills, element.fill, element.stroke) if each]
        part = (
            _PARTS.get(element.kind)
            or _NOTES.get(element.role)
            or _MARKS.get(element.kind, "shapes")
        )
        is_mark = is_chart and element.kind not in _PARTS and element.role not in _NOTES
        name = element.label if is_mark else ""
        for colour in colours:
            entry = found.setdefault(colour, FigureColour(colour, element=element))
            entry.parts += [part] * (part not in entry.parts and element.role != "legend key")
            if name and name not in entry.series and colour == colours[0] and not element.fills:
                entry.series.append(name)
            if is_chart and colour == colours[0] and not (entry.hint or is_grey(colour)):
                entry.hint = _hint(element)
    uses = Counter(each.fill for each in trace.elements)
    for each in found.values():
        if each.element and each.element.kind == "bar" and uses[each.colour] == 1:
            each.hint = each.hint or each.element.name.capitalize()
    texts = [] if is_chart else [it for it in trace.elements if it.kind == "text" and it.fill]
    fills = [each for each in reversed(trace.elements) if each.fill and each.kind != "text"]
    for text in texts[:_MOST_TEXTS]:
        if under := next((each for each in fills if encloses(each.box, text.box, 2)), None):
            found[under.fill or ""].beneath = text.fill or ""
    return sorted(found.values(), key=lambda each: not each.series and is_grey(each.colour))


def _hint(element: Element) -> str:
    """A chart with no legend names a series in the loop that draws it, or in text of its colour."""
    words = [element.label] if element.kind == "text" else [str(it) for _, it in element.when]
    named = (each for each in words if re.search(r"[^\W\d]{3}", each) and each[0] != "#")
    return next(
        (it for it in named if it.lower().removeprefix("tab:") not in ImageColor.colormap), ""
    )


def onto(
    colours: Sequence[FigureColour],
    palette: Sequence[str],
    known: Mapping[str, str] = {},
    cycle: Sequence[str] = (),
) -> dict[str, str]:
    """The changes that give a figure a palette. `known` says which colour a series should have.

    Greys stay, and a lighter or darker shade of a colour becomes that shade of the new one.
    """
    families, changes = families_of(colours), {}
    free, given = extended(palette, len(families)), dict[str, str]()
    named = [(it.colour, known.get(name)) for it, *_ in families for name in it.series]
    for old, new in (*named, *((it.colour, it.colour) for it, *_ in families)):
        if new in free and old not in given:
            free.remove(given.setdefault(old, new))
    for leader, *shades in families:
        old = leader.colour
        new = given.get(old) or free.pop(0)
        # Dark ink and pale fills are so on purpose.
        is_shaded = lightness(old) > _PALE or (lightness(old) < _DARK and leader.is_ink)
        changes[old] = (
            _at(lightness(old), new)
            if is_shaded and old not in given and not leader.series
            else new
        )
        changes |= {each.colour: _shade(each.colour, old, changes[old]) for each in shades}
    return _legible(colours, _rest_of(cycle, palette, changes) | changes)


def _rest_of(
    cycle: Sequence[str], palette: Sequence[str], changes: Mapping[str, str]
) -> dict[str, str]:
    """So that a series which new data adds gets a colour of the palette, and one of its own."""
    taken = {changes[each] for each in cycle if each in changes}
    rest = [each for each in cycle if each not in changes and not is_grey(each)]
    spare = [each for each in rest if each in taken or each not in palette]
    free = [
        each
        for each in palette
        if each not in taken and (each in spare or each not in cycle or each in changes)
    ]
    return dict(zip(spare, free, strict=False)) if taken else {}


def following(
    colours: Sequence[FigureColour], former: Sequence[str], palette: Sequence[str]
) -> dict[str, str]:
    """The changes by which each colour of one palette gives way to the next one's in its place."""
    most = MOST_SHADES * len(former)
    pairs = zip(extended(former, most), extended(palette, most), strict=False)
    changes = {old: new for old, new in reversed([*pairs]) if not is_grey(old)}
    for colour in (each.colour for each in colours if not is_grey(each.colour)):
        own = (old for old in former if old in changes and is_made_from(colour, old))
        if colour not in changes and (old := next(own, None)):
            is_pale = lightness(colour) > _PALE
            new = (
                _at(lightness(colour), changes[old])
                if is_pale
                else _shade(colour, old, changes[old])
            )
            changes[colour] = colour if old == changes[old] else new
    return _legible(colours, changes)


def _legible(colours: Sequence[FigureColour], changes: dict[str, str]) -> dict[str, str]:
    """A fill is made lighter or darker until the text on it reads as well as it did, or well."""
    for each in (it for it in colours if it.beneath and it.colour in changes and not it.series):
        text, new = each.beneath, changes[each.colour]
        needed = min(_READABLE, _contrast(each.colour, text))
        away = 1 if lightness(each.colour) > lightness(text) else -1
        steps = (_at(min(1, max(0, lightness(new) + away * 0.11 * n)), new) for n in range(1, 9))
        changes[each.colour] = next(
            (it for it in (new, *steps) if _contrast(it, text) >= needed), new
        )
    return {old: new for old, new in changes.items() if old != new}


def families_of(colours: Sequence[FigureColour]) -> list[list[FigureColour]]:
    """Each colour that tells something apart, followed by the shades of it that no series has."""
    chosen = [each for each in colours if not (is_grey(each.colour) or each.is_furniture)]
    calls = Counter(it.element.call for it in chosen if it.element and not it.series)
    scales = {call for call, colours in calls.items() if call and colours > _MOST_OF_A_CALL}
    chosen = [it for it in chosen if it.series or not (it.element and it.element.call in scales)]
    families: list[list[FigureColour]] = []
    for entry in sorted(chosen, key=lambda it: (not it.series, abs(lightness(it.colour) - 0.5))):
        kin = (each for each in families if is_made_from(entry.colour, each[0].colour))
        if not entry.series and (family := next(kin, None)):
            family.append(entry)
        else:
            families.append([entry])
    return sorted(families, key=lambda family: min(map(chosen.index, family)))


def extended(palette: Sequence[str], least: int) -> list[str]:
    """With lighter and darker shades after it, so that no two series look the same."""

    def shades() -> Iterator[str]:
        for turn in count():
            step = (0.5 if turn % 2 == 0 else -0.45) / (1 + turn // 2)
            for colour in palette:
                own = lightness(colour)
                yield _at(own + step * (1 - own if step > 0 else own), colour)

    return [*palette, *islice(shades(), max(0, least - len(palette)))]


def viridis(colours: int) -> list[str]:
    """Short of its palest yellow, which white paper swallows."""
    from matplotlib import colormaps  # slow to import

    places = (0.92 * index / max(1, colours - 1) for index in range(max(1, colours)))
    return [hexed(colormaps["viridis"](place)[:3]) for place in places]


def is_grey(colour: str) -> bool:
    """A pale or a dark colour shows its hue with less."""
    spread = max(levels := _levels(colour)) - min(levels)
    return spread < (_GREY / 2 if lightness(colour) > _PALE else _GREY)


def is_shade(colour: str, of: str) -> bool:
    apart = abs(lightness(colour) - lightness(of))
    slack = 2 if lightness(colour) > _PALE else 1  # a pale colour's hue is hard to tell
    return _hues_apart(colour, of) < slack * _SAME_HUE and apart > _OTHER_LIGHTNESS


def is_made_from(colour: str, of: str) -> bool:
    """It is that colour or a shade of it, however slight."""
    return not is_grey(of) and (is_shade(colour, of) or _hues_apart(colour, of) < _SAME_HUE / 7)


def _hues_apart(one: str, other: str) -> float:
    first, second = (colorsys.rgb_to_hls(*_levels(each))[0] for each in (one, other))
    return abs((first - second + 0.5) % 1 - 0.5)


def _contrast(one: str, other: str) -> float:
    """WCAG's ratio, near enough."""
    weights = (0.2126, 0.7152, 0.0722)
    light = [
        sum(w * it**2.2 for w, it in zip(weights, _levels(each), strict=True))
        for each in (one, other)
    ]
    return float((max(light) + 0.05) / (min(light) + 0.05))


def lightness(colour: str) -> float:
    return (max(levels := _levels(colour)) + min(levels)) / 2


def hexed(levels: Iterable[float]) -> str:
    return f"#{bytes(round(255 * each) for each in levels).hex()}"


def _shade(colour: str, old: str, new: str) -> str:
    """It lies as far from `new` towards white or black as it did from `old`."""
    if old == new:
        return colour
    own, was, now = map(lightness, (colour, old, new))
    return _at(1 - (1 - now) * (1 - own) / (1 - was) if own > was else now * own / was, new)


def _at(light: float, colour: str) -> str:
    hue, _, saturation = colorsys.rgb_to_hls(*_levels(colour))
    return hexed(colorsys.hls_to_rgb(hue, light, saturation))


def _levels(colour: str) -> list[float]:
    return [each / 255 for each in bytes.fromhex(colour[1:])]
