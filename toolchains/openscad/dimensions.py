"""The named values of an OpenSCAD program, with the ranges that its customizer comments give."""

import re
from collections.abc import Iterator
from dataclasses import replace

from toolchains.editing.control import Range
from toolchains.editing.dimensions.declared import declared
from toolchains.editing.dimensions.named import Named
from toolchains.editing.values import NUMBER

_CUSTOMIZER = re.compile(
    rf"[^\n]*?//\s*\[\s*({NUMBER})\s*:(?:\s*({NUMBER})\s*:)?\s*({NUMBER})\s*\]"
)


def read(program: str) -> Iterator[Named]:
    for named in declared(program, r"(?<![\w$])(\$?\w+)\s*=\s*([^;=]+?)\s*;"):
        if named.is_colour:  # color() has no effect on a solid
            continue
        if found := _CUSTOMIZER.match(program, named.span.end):
            low, step, high = (float(each or 1) for each in found.groups())
            if low < high and step > 0:
                named = replace(named, range=Range(low, high, step))
        yield named
