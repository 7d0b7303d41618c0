"""Checks that a program draws its table: when the values change, each series must."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paircoder.figures.finding import Finding
from paircoder.inputs.targets import LONGEST_SIDE
from paircoder.tables import SUFFIXES
from paircoder.verify.data_use.categories import numbers_as_categories
from paircoder.verify.data_use.series import Columns, Suspect, finding_about, suspects
from paircoder.verify.data_use.tables import numbers_by_name, with_other_values
from toolchains import Diagnostic, Result
from toolchains.base import Files
from toolchains.rasters import untrusted_png
from toolchains.trace import Element, Trace

# Further tables rule out the chance that the first happened to give the same chart.
_SEEDS = (1, 2, 3)
_MOST_NAMED = 8
_TEXT_FRINGE = 3
_UNUSED = (
    "The picture stays the same when the values in data.csv change, so it does not show that "
    "data. Read the values from the file instead of typing them into the program."
)
_ONLY_TEXT = (
    "When the values in data.csv change, only the picture's text does: what is plotted stays the "
    "same. Plot the values from the file instead of typing them into the program."
)


class DataUse(NamedTuple):
    errors: tuple[Diagnostic, ...] = ()
    findings: tuple[Finding, ...] = ()
    """Series that are not from the table, but that its owner may have asked for."""


def check(
    run: Callable[[Files], Result], inputs: Files, program: str, png: bytes, trace: Trace | None
) -> DataUse:
    """`png` is what `run` draws from `inputs`. A program that uses its data costs one more run.

    Only a trace tells one series from another, and text from marks.
    """
    columns = numbers_by_name(inputs["data.csv"]) if "data.csv" in inputs else {}
    suspected = _suspects(trace, program, columns, inputs) if trace else []
    fault, is_tried = None, False
    for seed in _SEEDS:
        if not (files := with_other_values(inputs, seed)):
            return DataUse()
        if (other := run(files)).errors:  # It may rely on the real values, as it is entitled to.
            suspected = [each for each in suspected if is_tried or each.is_typed]
            break
        if fault or not is_tried:
            fault = _fault(png, trace, other, fault or _UNUSED)
        is_tried = True
        suspected = [each for each in suspected if other.trace and each.stays_in(other.trace)]
        if not (fault or suspected):
            break
    errors, findings = [Diagnostic(message=fault)] if fault else [], []
    for each in suspected[:_MOST_NAMED]:
        if fault or (is_tried and each.column):
            message = f"{each.sentence(columns)}. Read them from the file."
            errors.append(Diagnostic(message=message, line=each.element.line))
        elif trace:
            findings.append(finding_about(each.element, each.sentence(columns), trace))
    return DataUse(tuple(errors), tuple(findings))


def _suspects(trace: Trace, program: str, columns: Columns, inputs: Files) -> list[Suspect]:
    """Numbers that are text have their own finding. What is not typed may be from another file."""
    as_text = {each.element for each in numbers_as_categories(trace)}
    only_tables = all(name.lower().endswith(SUFFIXES) for name in inputs)
    return [
        each
        for each in suspects(trace, program, columns)
        if each.element.name not in as_text and (each.is_typed or only_tables)
    ]


def _fault(png: bytes, trace: Trace | None, other: Result, so_far: str) -> str | None:
    changed = _changed_pixels(png, other.artifacts.get("png", b""))
    if changed is None:
        return None
    if not changed.any():
        return so_far
    is_text = trace and other.trace and _is_text(changed, other.trace, trace)
    return _ONLY_TEXT if is_text else None


def _changed_pixels(png: bytes, other: bytes) -> NDArray[np.bool_] | None:
    """`None` if they differ in size. Both come from a candidate."""
    one, two = (untrusted_png(each, (2 * LONGEST_SIDE, 2 * LONGEST_SIDE)) for each in (png, other))
    if not (one and two and one.size == two.size):
        return None
    return np.asarray((np.asarray(one) != two).any(axis=2))


def _is_text(changed: NDArray[np.bool_], trace: Trace, before: Trace) -> bool:
    """Tables and lone figures are rightly all text, and a lone bar only moves its ticks."""
    marks = [index for index, each in enumerate(trace.elements) if _is_mark(each)]
    if changed.shape != trace.owner_map.shape or not _shows_values(trace, marks):
        return False
    rest = _without_text(_without_text(changed, trace), before)
    return _ticks(before) == _ticks(trace) and not rest.any()


def _is_mark(element: Element) -> bool:
    is_plotted = element.kind in ("bar", "line", "markers") and element.role in ("", "bar")
    return is_plotted or element.role == "slice"


def _shows_values(trace: Trace, indices: list[int]) -> bool:
    """Bars or slices of several sizes, or points at several heights on an axis: no ornament."""
    marks = [trace.elements[index] for index in indices]
    sizes = {
        (round((each.box[2] - each.box[0]) / 4), round((each.box[3] - each.box[1]) / 4))
        for each in marks
        if each.role
    }
    heights = ({round(y) for _, y in each.points} for each in marks if not each.role)
    return len(sizes) >= 3 or (bool(_ticks(trace)) and any(len(each) >= 3 for each in heights))


def _without_text(changed: NDArray[np.bool_], trace: Trace) -> NDArray[np.bool_]:
    rest = changed.copy()
    for each in trace.elements:
        if each.kind in ("text", "legend") or each.role == "text box":
            left, top, right, bottom = (round(edge) for edge in each.box)
            rows = slice(max(0, top - _TEXT_FRINGE), max(0, bottom + _TEXT_FRINGE))
            rest[rows, max(0, left - _TEXT_FRINGE) : max(0, right + _TEXT_FRINGE)] = False
    return rest


def _ticks(trace: Trace) -> list[str]:
    return [each.text for each in trace.elements if each.role in ("tick label", "offset")]
