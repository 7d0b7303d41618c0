"""Merges mismatches that have one cause, though different searches found them."""

from collections.abc import Iterator
from dataclasses import replace

from paircoder.figures.box import Box
from paircoder.figures.findings.mismatch import Mismatch, as_one
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.findings.text.unmatched import with_key
from paircoder.figures.pixels import distance, unhexed
from paircoder.figures.sentences import Issue


def merged(scene: ComparedScene, mismatches: list[Mismatch]) -> Iterator[Mismatch]:
    blamed = (each.element for each in mismatches if each.element is not None)
    lines = {scene.elements[index].line for index in blamed if not scene.is_key(index)}
    is_relaid = any(each.kind == "layout" for each in mismatches)
    groups: dict[object, list[Mismatch]] = {}
    for mismatch in _without_consequences(scene, _with_entries(scene, mismatches)):
        index = mismatch.element
        if index is not None and scene.is_key(index) and lines & {*scene.elements[index].styled_on}:
            continue  # a legend's key follows its series
        if not (is_relaid and _is_layout(scene, mismatch)):
            groups.setdefault(_cause(scene, mismatch), []).append(mismatch)
    return map(as_one, groups.values())


def _cause(scene: ComparedScene, mismatch: Mismatch) -> object:
    element = scene.element(mismatch.element)
    if element and element.kind == "picture":
        return "the colour map"
    if element and element.call and mismatch.kind == "text" and mismatch.offer:
        return element.call, element.text, mismatch.offer  # shared axes repeat their labels
    # What only the target has is told apart by what it is. All else is by what the render has.
    facts = mismatch.facts._replace(
        ratio=1, wanted=mismatch.facts.wanted if mismatch.kind == "missing" else ""
    )
    if facts.issue in (Issue.LIMITS, Issue.RANGE):
        return facts
    if element and mismatch.kind in ("style", "marker", "extra", "missing"):
        return element.line if element.call else element.fill or id(mismatch), facts
    return _colour_bar_at(scene, mismatch) or id(mismatch)


def _is_layout(scene: ComparedScene, mismatch: Mismatch) -> bool:
    """A new layout only guesses where a colour bar goes, and a title or legend of the figure."""
    if mismatch.kind == "position" and mismatch.element is not None:
        element = scene.elements[mismatch.element]
        if element.parent is None and element.kind in ("text", "legend"):
            return mismatch.box.side < scene.box(mismatch.element).side + 0.15 * scene.frame.side
    return mismatch.kind == "font" or (
        mismatch.kind != "text" and bool(_colour_bar_at(scene, mismatch))
    )


def _with_entries(scene: ComparedScene, mismatches: list[Mismatch]) -> list[Mismatch]:
    """A missing series is missing from the legend too. Its key tells which it is."""
    mismatches = list(mismatches)
    for entry in [each for each in mismatches if each.facts.issue is Issue.MISSING_ENTRIES]:
        key = scene.target[scene.window(with_key(entry.box, scene.em))]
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


def _colour_bar_at(scene: ComparedScene, mismatch: Mismatch) -> Box | None:
    """One that is out of place differs in its outline, its colours and its ticks."""
    if mismatch.kind in ("layout", "font") or mismatch.offer or not scene.of_kind("axes"):
        return None
    axes = min(scene.of_kind("axes"), key=lambda each: scene.box(each).gap(mismatch.box.centre))
    is_near = scene.box(axes).gap(mismatch.box.centre) < 4 * scene.em
    return scene.box(axes) if is_near and scene.elements[axes].role == "colour bar" else None
