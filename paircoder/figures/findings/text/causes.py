"""Gathers the mismatches of a drawing's text by the call or the tag that wrote it."""

from collections.abc import Iterator

from paircoder.figures.bitmap import spelling
from paircoder.figures.bitmap.lettering import TextRun
from paircoder.figures.box import Box
from paircoder.figures.findings.mismatch import WRONG_TEXT, Mismatch, as_one
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.findings.text import boldness, wording
from paircoder.figures.findings.text.labels import Texts
from paircoder.figures.findings.text.pairing import pair
from paircoder.figures.sentences import Facts, Issue, place
from toolchains.grouping import grouped

SURELY = 0.85


def mismatches(texts: Texts) -> Iterator[Mismatch]:
    scene, labels = texts.scene, texts.labels
    left_over = [run for run in pair(texts) if is_wording(run, scene.em)]
    for label in labels:
        if not label.matched and wording.is_cut_off(scene, label):
            scene.explain(scene.box(label.index), label.em)  # the target may have the whole of it
    for mismatch, swapped in wording.swaps(scene, labels):
        labels = [each for each in labels if each not in swapped]
        yield mismatch
    for own in grouped(labels, lambda each: scene.call(each.index)):
        if found := [*filter(None, (wording.of_label(texts, each) for each in own))]:
            yield as_one(found)
    if theirs := [run for run in left_over if not scene.explained[scene.window(run.box)].all()]:
        yield _missing(scene, theirs)
    yield from boldness.mismatches(scene, texts.labels)
    for label in texts.labels:
        scene.explain(scene.box(label.index), 2)
    for run in [*left_over, *filter(None, (label.found for label in texts.labels))]:
        scene.explain(run.box, 3)


def is_wording(run: TextRun, em: float) -> bool:
    """A marker, or a row of them, can be read as a letter."""
    said = run.reading.text.replace(" ", "")
    letters = set(filter(str.isalnum, said)) - spelling.MARKER_LIKE
    is_word = len(said) > 2 or (0.5 < run.extent.height / em < 2 and run.stands_alone)
    is_tall = run.extent.height > 1.2 * run.extent.width and said != "1"  # a marker is not
    is_number = (len(set(said)) > 1 or is_tall) and spelling.number(said) is not None
    is_credible = spelling.is_credible("", said)
    return (
        bool(letters or is_number) and is_word and is_credible and run.reading.confidence > SURELY
    )


def _missing(scene: ComparedScene, runs: list[TextRun]) -> Mismatch:
    runs = sorted(runs, key=lambda run: (round(run.box.top / scene.em), run.box.left))
    box, read = Box.around(run.box for run in runs), tuple(run.reading.text for run in runs)
    facts = Facts(Issue.MISSING_TEXT, wanted=read, where=place(box, scene.frame, everywhere=""))
    return Mismatch(facts, box, WRONG_TEXT)
