"""Merges mismatches that have one cause, though different searches found them."""

from collections.abc import Iterator
from dataclasses import replace

from paircoder.figures.findings.mismatch import Mismatch, as_one
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.pixels import distance, unhexed
from paircoder.figures.sentences import Issue
from toolchains.grouping import grouped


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
    ranks = {"error bars": 1, "error bar caps": 2}

    def rank(mismatch: Mismatch) -> int:
        element = scene.element(mismatch.element)
        return ranks.get(element.role, 0) if element else 3

    def follows(mismatch: Mismatch, cause: Mismatch) -> bool:
        if cause.element is None or rank(cause) >= rank(mismatch):
            return False
        if mismatch.element is None:
            return rank(cause) > 0 and cause.box.grown(scene.reach).holds(mismatch.box.centre)
        calls = {scene.elements[each].call for each in (cause.element, mismatch.element)}
        return len(calls) == 1 and cause.box.gap(mismatch.box.centre) < mismatch.box.side

    placed = [each for each in mismatches if each.kind in ("shape", "position", "missing")]
    return [
        mismatch
        for mismatch in mismatches
        if not (mismatch in placed and any(follows(mismatch, cause) for cause in placed))
    ]
