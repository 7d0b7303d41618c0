"""Makes one fault of those that have one cause, though different searches found them."""

from collections.abc import Iterator
from dataclasses import replace

from paircoder.figures.box import Box
from paircoder.figures.findings.mismatch import Fault, as_one
from paircoder.figures.findings.scene import Scene
from paircoder.figures.findings.text.unmatched import with_key
from paircoder.figures.pixels import distance, unhexed
from paircoder.figures.sentences import Problem


def merged(scene: Scene, faults: list[Fault]) -> Iterator[Fault]:
    blamed = (each.element for each in faults if each.element is not None)
    lines = {scene.elements[index].line for index in blamed if not scene.is_key(index)}
    is_relaid = any(each.kind == "layout" for each in faults)
    groups: dict[object, list[Fault]] = {}
    for fault in _without_consequences(scene, _with_entries(scene, faults)):
        index = fault.element
        if index is not None and scene.is_key(index) and lines & {*scene.elements[index].styled_on}:
            continue  # a legend's key follows its series
        if not (is_relaid and _is_layout(scene, fault)):
            groups.setdefault(_cause(scene, fault), []).append(fault)
    return map(as_one, groups.values())


def _cause(scene: Scene, fault: Fault) -> object:
    element = None if fault.element is None else scene.elements[fault.element]
    if element and element.kind == "picture":
        return "the colour map"
    if element and element.call and fault.kind == "text" and fault.offer:
        return element.call, element.text, fault.offer  # shared axes repeat their labels
    # What only the target has is told apart by what it is. All else is by what the render has.
    facts = fault.facts._replace(
        ratio=1, wanted=fault.facts.wanted if fault.kind == "missing" else ""
    )
    if facts.problem in (Problem.LIMITS, Problem.RANGE):
        return facts
    if element and fault.kind in ("style", "marker", "extra", "missing"):
        return element.line if element.call else element.fill or id(fault), facts
    return _colour_bar_at(scene, fault) or id(fault)


def _is_layout(scene: Scene, fault: Fault) -> bool:
    """A new layout only guesses where a colour bar goes, and a title or legend of the figure."""
    if fault.kind == "position" and fault.element is not None:
        element = scene.elements[fault.element]
        if element.parent is None and element.kind in ("text", "legend"):
            return fault.box.side < scene.box(fault.element).side + 0.15 * scene.frame.side
    return fault.kind == "font" or (fault.kind != "text" and bool(_colour_bar_at(scene, fault)))


def _with_entries(scene: Scene, faults: list[Fault]) -> list[Fault]:
    """A missing series is missing from the legend too. Its key tells which it is."""
    faults = list(faults)
    for entry in [each for each in faults if each.facts.problem is Problem.MISSING_ENTRIES]:
        key = scene.target[scene.window(with_key(entry.box, scene.em))]
        for number, series in enumerate(faults):
            is_series = series.facts.problem is Problem.MISSING
            if is_series and distance(key, unhexed(series.facts.wanted)).min() < 25:
                too = replace(entry, facts=entry.facts._replace(problem=Problem.ENTRIES_TOO))
                faults[number] = replace(series, entries=too, weight=series.weight + entry.weight)
                faults.remove(entry)
                break
    return faults


def _without_consequences(scene: Scene, faults: list[Fault]) -> list[Fault]:
    """An error bar goes where its value goes, and its caps and soft edges go with it."""
    ranks = {"error bars": 1, "error bar caps": 2}

    def rank(fault: Fault) -> int:
        return 3 if fault.element is None else ranks.get(scene.elements[fault.element].role, 0)

    def follows(fault: Fault, cause: Fault) -> bool:
        if cause.element is None or rank(cause) >= rank(fault):
            return False
        if fault.element is None:
            return rank(cause) > 0 and cause.box.grown(scene.reach).holds(fault.box.centre)
        calls = {scene.elements[each].call for each in (cause.element, fault.element)}
        return len(calls) == 1 and cause.box.gap(fault.box.centre) < fault.box.side

    placed = [each for each in faults if each.kind in ("shape", "position", "missing")]
    return [
        fault
        for fault in faults
        if not (fault in placed and any(follows(fault, cause) for cause in placed))
    ]


def _colour_bar_at(scene: Scene, fault: Fault) -> Box | None:
    """One that is out of place differs in its outline, its colours and its ticks."""
    if fault.kind in ("layout", "font") or fault.offer or not scene.of_kind("axes"):
        return None
    axes = min(scene.of_kind("axes"), key=lambda each: scene.box(each).gap(fault.box.centre))
    is_near = scene.box(axes).gap(fault.box.centre) < 4 * scene.em
    return scene.box(axes) if is_near and scene.elements[axes].role == "colour bar" else None
