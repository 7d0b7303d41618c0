"""Merges mismatches that have one cause, though different searches found them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from paircoder.figures.findings.mismatch import Mismatch, as_one
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.pixels import distance, unhexed
from paircoder.figures.sentences import Issue
from toolchains.grouping import grouped
from toolchains.trace import ERROR_BARS


def merged(scene: ComparedScene, mismatches: list[Mismatch]) -> Iterator[Mismatch]:
    kept = _without_consequences(scene, _with_entries(scene, mismatches))
    return map(as_one, grouped(kept, lambda each: _cause(scene, each)))


def _cause(scene: ComparedScene, mismatch: Mismatch) -> object:
    element = scene.element(mismatch.element)
    if element and element.kind == "picture" and mismatch.kind == "colour":
        return "the colour map"
    if element and element.call and mismatch.kind == "text" and mismatch.offer:
        return element.call, element.text, mismatch.offer  # shared axes repeat their labels
    # What only the target has is told apart by what it is. All else is by what the render has.
    facts = mismatch.facts._replace(
        ratio=1, wanted=mismatch.facts.wanted if mismatch.kind == "missing" else ""
    )
    if facts.issue in (Issue.LIMITS, Issue.TICKS):
        return str(facts)
    if element and mismatch.kind in ("style", "marker", "extra", "missing"):
        return element.line if element.call else element.fill or id(mismatch), facts
    return id(mismatch)


def _with_entries(scene: ComparedScene, mismatches: list[Mismatch]) -> list[Mismatch]:
    """A missing series is missing from the legend too. Its key tells which it is."""
    mismatches = list(mismatches)
    for entry in [each for each in mismatches if each.facts.issue is Issue.MISSING_ENTRIES]:
        key = scene.target[scene.window(entry.box._replace(left=entry.box.left - 4 * scene.em))]
        for number, series in enumerate(mismatches):
            is_series = series.facts.issue is Issue.MISSING
            if is_series and distance(key, unhexed(series.facts.wanted)).min() < 25:
                too = replace(entry, facts=entry.facts._replace(issue=Issue.ENTRIES_TOO))
                mismatches[number] = replace(
                    series, entries=too, weight=series.weight + entry.weight
                )
                mismatches.remove(entry)
                break
    return mismatches


def _without_consequences(scene: ComparedScene, mismatches: list[Mismatch]) -> list[Mismatch]:
    """Drops what only follows from another: an error bar moves with its value, caps with it."""

    def rank(mismatch: Mismatch) -> int:
        element = scene.element(mismatch.element)
        if element and element.role in ERROR_BARS:
            return 1 + ERROR_BARS.index(element.role)
        return 0 if mismatch.facts.issue in (Issue.VALUE, Issue.VALUES) else 3

    def follows(mismatch: Mismatch, cause: Mismatch) -> bool:
        apart = np.abs(np.subtract(cause.box.centre, mismatch.box.centre))
        is_near = cause.box.gap(mismatch.box.centre) < scene.em
        is_near &= mismatch.box.side < cause.box.side + 3 * scene.em
        is_in_line = rank(mismatch) < 3 and apart.min() < scene.em / 2
        is_in_line &= mismatch.facts.issue is not Issue.VALUE
        is_near &= rank(cause) == 0 or cause.facts.issue is not Issue.VALUE
        return rank(cause) < rank(mismatch) and (is_near or is_in_line)

    placed = [e for e in mismatches if e.kind in ("shape", "position", "missing", "extra")]
    return [e for e in mismatches if not (e in placed and any(follows(e, c) for c in placed))]
