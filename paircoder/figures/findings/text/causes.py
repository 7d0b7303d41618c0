"""Gathers the mismatches of text by their cause: an axis's ticks, a legend, or one call."""

from collections import defaultdict
from collections.abc import Iterator

from paircoder.figures.findings.mismatch import Mismatch, as_one
from paircoder.figures.findings.text import boldness, legends, ticks, unmatched, wording
from paircoder.figures.findings.text.labels import Label, Texts
from paircoder.figures.findings.text.lettering import TextRun
from paircoder.figures.findings.text.pairing import pair
from paircoder.figures.findings.text.unmatched import TextGroup


def mismatches(texts: Texts, forgiven: set[TextGroup]) -> Iterator[Mismatch]:
    scene, labels = texts.scene, texts.labels
    left_over = [run for run in pair(texts) if unmatched.is_text(scene, run)]
    runs = list(left_over)
    for label in labels:
        if not label.matched and wording.is_cut_off(scene, label):
            scene.explain(scene.box(label.index), label.em)  # the target may have the whole of it
    for mismatch, swapped in wording.swaps(scene, labels):
        labels = [each for each in labels if each not in swapped]
        yield mismatch
    for legend in scene.of_kind("legend"):
        entries = [each for each in labels if scene.elements[each.index].parent == legend]
        labels = [each for each in labels if each not in entries]
        yield from legends.mismatches(texts, legend, entries, runs)
    yield from _by_cause(texts, labels, runs, forgiven)
    yield from boldness.mismatches(scene, texts.labels)
    _explain(texts, left_over)


def _by_cause(
    texts: Texts, labels: list[Label], runs: list[TextRun], forgiven: set[TextGroup]
) -> Iterator[Mismatch]:
    scene = texts.scene
    groups: dict[TextGroup, tuple[list[Label], list[TextRun]]] = defaultdict(lambda: ([], []))
    for label in labels:
        element = scene.elements[label.index]
        if element.role == "tick label":
            groups[TextGroup(element.parent, element.role, element.axis)][0].append(label)
        else:
            groups[TextGroup(element.parent, call=scene.call(label.index))][0].append(label)
    for run in runs:
        groups[unmatched.role_of(scene, run)][1].append(run)
    for cause, (own, theirs) in groups.items():
        found = [mismatch for each in own if (mismatch := wording.of_label(texts, each))]
        if cause.axes is not None and cause.role == "tick label" and (found or theirs):
            mismatch = ticks.mismatch(texts, cause.axes, cause.axis, own, theirs, found)
            if cause not in forgiven or len(found) + len(theirs) > 2:
                yield mismatch
        elif found:
            yield as_one(found)
        elif theirs := [run for run in theirs if not scene.explained[scene.window(run.box)].all()]:
            yield unmatched.missing(scene, cause, theirs)


def _explain(texts: Texts, runs: list[TextRun]) -> None:
    scene = texts.scene
    boxes = [scene.box(i) for i in scene.of_kind("shape") if scene.elements[i].role == "text box"]
    for label in texts.labels:
        scene.explain(scene.box(label.index), 2)
        if not label.matched or wording.is_resized(label) or wording.is_moved(label):
            for box in (each for each in boxes if each.holds(label.centre.tolist())):
                scene.explain(box, 3)  # it follows its text
                scene.explain(label.found.box if label.found else box, scene.em)
    for run in [*runs, *filter(None, (label.found for label in texts.labels))]:
        scene.explain(run.box, 3)
