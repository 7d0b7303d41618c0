"""Type that is too small to read."""

import math
import statistics
from collections.abc import Iterator

from paircoder.figures.checks.figure import CheckedFigure, family
from paircoder.figures.finding import Finding
from paircoder.figures.sentences import Facts, Issue
from toolchains.boxes import union
from toolchains.paper import Paper
from toolchains.print_layout.sheet import POINTS_IN_A_MM, SMALLEST_TYPE_PT
from toolchains.trace import Element

_SHARE_OF_USUAL = 0.6
# Of the picture's mean side, where there is no paper. 10 pt is 0.025 of a usual chart's.
_SMALL, _MINUTE = 0.012, 0.0065


def tiny_type(figure: CheckedFigure) -> Iterator[Finding]:
    """One finding for all of them, since their sizes usually derive from one."""
    shown = (each for each in figure.texts if each.font_size and figure.shows(each))
    texts = sorted(shown, key=lambda each: each.font_size)
    if not texts:
        return
    tiny, facts = (
        _in_print(figure, figure.paper, texts) if figure.paper else _on_screen(figure, texts)
    )
    if tiny:
        first = tiny[0]
        like = (e.box for e in tiny if (family(e), e.parent) == (family(first), first.parent))
        remedy = "Raise the type size" if figure.is_chart else "Enlarge the text"
        yield figure.finding(facts, tiny, union(like), remedy=remedy)


def _in_print(
    figure: CheckedFigure, paper: Paper, texts: list[Element]
) -> tuple[list[Element], Facts]:
    points = paper.width_mm * POINTS_IN_A_MM / figure.width
    least = max(SMALLEST_TYPE_PT, round(_SHARE_OF_USUAL * paper.sheet.usual_type_pt))
    tiny = [each for each in texts if round(each.font_size * points, 1) < least]
    size = "only" if not tiny or tiny[0].font_size == tiny[-1].font_size else "as small as"
    return tiny, Facts(Issue.TINY_IN_PRINT, texts[0].font_size * points, least, how=size)


def _on_screen(figure: CheckedFigure, texts: list[Element]) -> tuple[list[Element], Facts]:
    side = math.sqrt(figure.width * figure.height)
    usual = statistics.median(each.font_size for each in texts)
    least = max(_MINUTE * side, min(_SMALL * side, _SHARE_OF_USUAL * usual))
    tiny = [each for each in texts if each.font_size < least]
    return tiny, Facts(Issue.TINY)
