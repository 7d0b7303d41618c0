"""What differs between two rounds' renders, element by element."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from paircoder.figures.checks.figure import named
from paircoder.verify.revising.drawn import Drawn
from paircoder.verify.revising.topics import Subject, Topic, subject_of
from toolchains.grouping import grouped
from toolchains.naming import Name, of_series
from toolchains.text import quoted
from toolchains.trace import Element

_OTHER_SIZE, _OTHER_SHAPE = 0.04, 0.1  # a tight box makes a figure grow with its labels
_MOVED_IN_A_PANEL, _MOVED_IN_A_DRAWING = 0.04, 0.003
_OTHER_TONE = 20  # of 255
# These follow their series or their text, or are compared as a row.
_FOLLOWERS = ("legend key", "tick label", "offset", "crowd", "rest")


@dataclass(frozen=True)
class Change:
    aspect: str
    topics: frozenset[Topic]
    element: Element
    """As it is now, unless it is gone."""
    subject: Subject | None
    before: str = ""
    after: str = ""
    place: str = ""
    """Of a bar: ` in the left panel`."""

    @property
    def family(self) -> Hashable:
        """What one sentence can say together."""
        element = self.element
        kin = (
            element.role,
            element.axis,
            element.kind,
            element.role == "bar" and (self.place, element.label, element.series),
        )
        return self.aspect, self.before, self.after, kin, not element.role and element.line


def sentence(alike: Sequence[Change]) -> str:
    first, name = alike[0], named(each.element for each in alike)
    if first.element.role == "bar" and len(alike) > 1:
        name = Name(f"{len(alike)} bars{of_series(first.element)}{first.place}", plural=True)
    match first.aspect:
        case "added" | "gone":
            text = f"{name.words} {'are' if name.plural else 'is'} {first.after}"
        case "moved" | "resized" | "recoloured":
            text = f"{name.words} {'were' if name.plural else 'was'} {first.aspect}"
        case "figure size":
            text = f"the figure's size changed from {first.before} to {first.after}"
        case aspect:
            text = f"the {aspect} of {name.words} changed from {first.before} to {first.after}"
    return text[0].upper() + text[1:]


def families(changes: Sequence[Change]) -> list[list[Change]]:
    return list(grouped(changes, lambda each: each.family))


def changes_between(old: Drawn, new: Drawn) -> list[Change]:
    found = [*_figure_size(old, new), *_ticks(old, new)]
    is_rescaled = any("range" in each.topics or each.subject is None for each in found)
    for before, after in _paired(old, new):
        if before and after:
            found += _looks(before, after, old, new)
            found += () if is_rescaled else _geometry(before, after, old, new)
        elif element := before or after:
            topics: set[Topic] = {"presence", "text"} if element.text else {"presence"}
            topics |= {"marker"} if element.kind == "markers" else set()
            topics |= {"range"} if element.role in ("tick marks", "grid") else set()
            aspect, state = ("added", "new") if after else ("gone", "gone")
            found.append(_change(aspect, topics, element, new, after=state))
    return found


def _change(
    aspect: str, topics: set[Topic], element: Element, new: Drawn, before: str = "", after: str = ""
) -> Change:
    """A drawing's shapes have no roles by which a request could name them."""
    subject = subject_of(element) if new.is_chart else None
    place = new.names.place(element) if element.role == "bar" and aspect != "gone" else ""
    return Change(aspect, frozenset(topics), element, subject, before, after, place)


def _paired(old: Drawn, new: Drawn) -> Iterator[tuple[Element | None, Element | None]]:
    """The most alike first, so that one new shape does not shift all that follow it."""

    def sort(drawn: Drawn, each: Element) -> Hashable:
        return drawn.panel_of(each), each.kind, each.role, each.axis, each.side, each.minor

    def name(_: Drawn, each: Element) -> Hashable:
        return each.label, each.index, each.series, each.cell, each.text

    def look(_: Drawn, each: Element) -> Hashable:
        return each.shape, each.fill, each.stroke, each.dashes, each.marker

    def place(drawn: Drawn, each: Element) -> Hashable:
        return tuple(round(edge * drawn.unit) for edge in each.box)

    keys: list[list[Callable[[Drawn, Element], Hashable]]]
    keys = [[name, look, place], [name, place], [name, look], [name], [place], [look], []]
    befores, afters = (
        [e for e in each.trace.elements if e.role not in _FOLLOWERS and e.kind != "group"]
        for each in (old, new)
    )
    for parts in keys:
        waiting: dict[Hashable, deque[Element]] = defaultdict(deque)
        for each in befores:
            waiting[sort(old, each), *(part(old, each) for part in parts)].append(each)
        unpaired = []
        for each in afters:
            if alike := waiting[sort(new, each), *(part(new, each) for part in parts)]:
                yield alike.popleft(), each
            else:
                unpaired.append(each)
        left = {id(each) for alike in waiting.values() for each in alike}
        befores, afters = [each for each in befores if id(each) in left], unpaired
    yield from ((each, None) for each in befores if each.role != "legend entry" or _has_legend(new))
    yield from ((None, each) for each in afters if each.role != "legend entry" or _has_legend(old))


def _has_legend(drawn: Drawn) -> bool:
    return any(each.kind == "legend" for each in drawn.trace.elements)


def _looks(before: Element, after: Element, old: Drawn, new: Drawn) -> Iterator[Change]:
    if before.text != after.text:
        yield _change("wording", {"text"}, after, new, quoted(before.text), quoted(after.text))
    for aspect, topics, one, other in _styles(before, after):
        if one != other:
            yield _change(aspect, topics, after, new, one or "none", other or "none")
    lengths: list[tuple[str, set[Topic], float, float]] = [
        ("type size", {"size"}, before.font_size, after.font_size),
        ("line width", {"stroke", "size"}, before.stroke_width, after.stroke_width),
        ("size", {"marker", "size"}, before.marker_size, after.marker_size),
    ]
    for aspect, topics, was, now in lengths:
        if was and now and not math.isclose(was * old.unit, now * new.unit, rel_tol=_OTHER_SIZE):
            yield _change(aspect, topics, after, new, _length(was, old), _length(now, new))
    has_many_colours = after.kind in ("picture", "markers") and not (before.fill or after.fill)
    if has_many_colours and abs(old.tone(before) - new.tone(after)).max() > _OTHER_TONE:
        yield _change("recoloured", {"colour"}, after, new)


def _styles(
    before: Element, after: Element
) -> Iterator[tuple[str, set[Topic], str | None, str | None]]:
    yield "colour", {"colour"}, before.fill, after.fill
    if not (before.fill or after.fill):
        yield "colour", {"colour"}, before.stroke, after.stroke
    elif (before.stroke, after.stroke) != (before.fill, after.fill):
        yield "outline", {"colour", "stroke"}, before.stroke, after.stroke
    if before.dashes and after.dashes:
        yield "style", {"stroke"}, before.dashes, after.dashes
    yield "opacity", {"colour"}, f"{before.opacity:.2g}", f"{after.opacity:.2g}"
    yield "shape", {"marker"}, before.marker, after.marker
    yield "angle", {"place"}, f"{before.angle:.0f}°", f"{after.angle:.0f}°"


def _length(pixels: float, drawn: Drawn) -> str:
    return f"{round(pixels * drawn.unit, 1):g} pt" if drawn.is_chart else f"{pixels:.3g} px"


def _geometry(before: Element, after: Element, old: Drawn, new: Drawn) -> Iterator[Change]:
    """In a chart only a legend, a note or a guide line is placed. The rest follows the data."""
    is_free = after.kind == "legend" or (not after.role and after.kind == "text")
    is_guide = not after.role and after.kind == "line" and len(after.points) == 2
    if after.kind == "background" or (new.is_chart and not (is_free or is_guide)):
        return
    least = _MOVED_IN_A_PANEL if new.is_chart else _MOVED_IN_A_DRAWING
    shifts = [b - a for a, b in zip(_shares(before, old), _shares(after, new), strict=True)]
    # Text that grows keeps an edge, or its middle, where it was.
    spans = list(zip(shifts[:2], shifts[2:], strict=True))
    if any(min(abs(low), abs(high), abs(low + high) / 2) > least for low, high in spans):
        is_resized = any(abs(low - high) > least for low, high in spans)
        yield _change("moved", {"place", "size"} if is_resized else {"place"}, after, new)
    elif not (new.is_chart or after.text) and max(map(abs, shifts)) > least:
        yield _change("resized", {"size", "stroke", "place"}, after, new)


def _shares(element: Element, drawn: Drawn) -> list[float]:
    """Its box, in shares of its panel or of the picture."""
    axes = drawn.axes_of(element)
    frame = axes.box if axes else (0, 0, drawn.render.width, drawn.render.height)
    sides = [max(1, frame[2] - frame[0]), max(1, frame[3] - frame[1])]
    return [(edge - frame[at % 2]) / sides[at % 2] for at, edge in enumerate(element.box)]


def _ticks(old: Drawn, new: Drawn) -> Iterator[Change]:
    for axis in dict.fromkeys([*old.ticks, *new.ticks]):
        before, after = old.ticks.get(axis, []), new.ticks.get(axis, [])
        if not (before and after):
            aspect, state = ("added", "new") if after else ("gone", "gone")
            for each in before or after:
                yield _change(aspect, {"presence", "range"}, each, new, after=state)
            continue
        looks = [each for each in _looks(before[0], after[0], old, new) if each.aspect != "wording"]
        for each in after:
            yield from (replace(change, element=each) for change in looks)
            if [tick.text for tick in before] != [tick.text for tick in after]:
                # Smaller type or a wider panel makes room for more ticks.
                topics: set[Topic] = {"range", "text", "size"}
                yield _change("run", topics, each, new, _row(before), _row(after))


def _row(ticks: list[Element]) -> str:
    words = [each.label or each.text for each in ticks]
    return quoted(", ".join(words if len(words) <= 4 else [*words[:2], "…", words[-1]]), 60)


def _figure_size(old: Drawn, new: Drawn) -> Iterator[Change]:
    was, now = ([side * e.unit for side in (e.render.width, e.render.height)] for e in (old, new))
    is_same = all(math.isclose(*pair, rel_tol=_OTHER_SHAPE) for pair in zip(was, now, strict=True))
    if new.is_chart and not is_same:
        before, after = (f"{w / 72 * 25.4:.0f} × {h / 72 * 25.4:.0f} mm" for w, h in (was, now))
        topics = frozenset[Topic]({"size", "place", "presence"})
        yield Change("figure size", topics, new.trace.elements[0], None, before, after)
