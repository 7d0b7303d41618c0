"""The numbers and colours that a program has given names to."""

import math
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from statistics import median

from toolchains.editing.control import (
    ANGLE,
    Offer,
    Place,
    Range,
    Setting,
    colour,
    in_words,
    number,
    plain,
)
from toolchains.editing.dimensions.named import Named
from toolchains.editing.spans import Span
from toolchains.trace import Trace

_MOST = 60
_COUNT = re.compile(
    r"^(n|num|no|number)\b|\b(count|n|num|teeth|segments|sides|steps|rows|cols|columns|fn)$"
)
_ANGLE = re.compile(r"\b(angles?|deg|degrees|tilt|twist|rotation)\b")
_SIGNED = re.compile(r"\b([xyz]|offset|pos|position|shift|cent(er|re)|translation)\b")


class HasDimensions(ABC):
    """Makes a toolchain editable: each named value in its programs gets a control."""

    traces = False

    @abstractmethod
    def dimensions(self, program: str) -> Iterable[Named]: ...

    def controls(self, program: str, trace: Trace | None, element: int | None) -> Offer:
        return Offer(_settings(program, [*islice(self.dimensions(program), _MOST)]))


def _settings(program: str, found: list[Named]) -> Iterator[Setting]:
    numbers = (program[each.span.start : each.span.end] for each in found if not each.is_colour)
    typical = median([abs(size) for size in map(float, numbers) if size] or [10])
    seen = Counter[str]()
    for named in found:
        seen[named.name] += 1
        again = f" {seen[named.name]}" if seen[named.name] > 1 else ""
        yield _setting(program, replace(named, name=named.name + again), typical)


def _setting(program: str, named: Named, typical: float) -> Setting:
    span, label = named.span, in_words(named.name.replace("$fn", "facets ($fn)"))
    written, line = program[span.start : span.end], span.line_in(program)
    if named.is_colour:
        case = str.upper if written.isupper() else str.lower
        place = Place(lambda value: {span: case(value[1:])}, line)
        return colour(label, f"#{written.lower()}", place, named.name)

    def write(value: float) -> dict[Span, str]:
        return {span: plain(value) + (".0" if "." in written and value.is_integer() else "")}

    reach = named.range or _range(named, written, typical)
    return number(label, float(written), Place(write, line), reach, named.name)


def _range(named: Named, written: str, typical: float) -> Range:
    """`typical` of the program's numbers is the reach of one that is zero."""
    value, words = float(written), in_words(named.name.lstrip("$")).lower()
    is_whole = written.lstrip("-").isdigit()
    if is_whole and value >= 0 and (named.is_count or _COUNT.search(words)):
        return Range.count(value, least=min(int(value), 1))
    if _ANGLE.search(words) and (is_whole or not 0 < abs(value) < 2 * math.pi):
        return ANGLE
    is_integer = is_whole and named.keeps_integers
    reach = Range.around(value, max(abs(value) or typical, 4 * is_integer))
    step = max(reach.step, 1) if is_integer else reach.step
    is_size = value > 0 and not _SIGNED.search(words)
    return Range(step if is_size else reach.low, reach.high, step)
