"""Reads a target's text before there is a render, so that the first comparison need not."""

from paircoder.figures.findings.scene import USUAL_EM
from paircoder.figures.findings.text.labels import MOST_READING
from paircoder.figures.findings.text.lettering import Lettering, TextRun
from paircoder.figures.pixels import Image

CAPITAL_HEIGHT = 0.75  # ems


def preload(target: Image) -> None:
    """The recogniser keeps its readings by their pixels, so this changes no finding."""
    lettering = Lettering(target, USUAL_EM)
    if em := lettering.letter_size(lettering.every) / CAPITAL_HEIGHT:
        lettering = Lettering(target, em)
    runs = lettering.runs(lettering.every, lettering.every)
    spent = 0.0
    for run in sorted(runs, key=lambda each: (_may_be_a_marker(each), each.cost)):
        if (spent := spent + run.cost) > MOST_READING:
            break
        _ = run.reading


def _may_be_a_marker(run: TextRun) -> bool:
    return not (run.is_wordlike or run.stands_alone)
