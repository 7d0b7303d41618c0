"""Series that only their colours tell apart, and that a colour-blind reader sees as one."""

import itertools
from collections.abc import Iterator

import numpy as np

from paircoder.figures.checks.colours import Levels, levels
from paircoder.figures.checks.figure import CheckedFigure
from paircoder.figures.finding import Finding
from paircoder.figures.sentences import Facts, Issue
from toolchains.boxes import union
from toolchains.grouping import grouped
from toolchains.naming import Names
from toolchains.text import quoted
from toolchains.trace import Element

_SIMULATIONS = {
    "green-blind readers (deuteranopia)": "deutan",
    "red-blind readers (protanopia)": "protan",
    "blue-blind readers (tritanopia)": "tritan",
}
# In CIEDE2000.
_DISTINCT, _MERGED = 20, 8.5
# Okabe and Ito's colours, but for the yellow and the black, which a ground can swallow.
_SAFE = ("#0072b2", "#e69f00", "#56b4e9", "#cc79a7", "#009e73", "#d55e00")
_DEFAULT_SECOND_AND_THIRD = {"#ff7f0e", "#2ca02c"}
"""They do merge, but a review that said so of every chart with three series would nag."""
_MOST_SERIES, _MOST_UNNAMED = 20, 4

_Merger = tuple[Element, Element, str]
"""Two series, and the readers who see them as one."""


def merging_colours(figure: CheckedFigure) -> Iterator[Finding]:
    """One finding for each set of colours, however many panels use it."""
    sets = {frozenset(map(_colour, each)): each for each in reversed(list(_series(figure)))}
    for series in reversed(sets.values()):
        if merged := sorted(
            _merged(figure, series), key=lambda each: [*_SIMULATIONS].index(each[2])
        ):
            yield _finding(figure, series, merged)


def _finding(figure: CheckedFigure, series: list[Element], merged: list[_Merger]) -> Finding:
    """Names the commonest colour blindness, and suggests replacing the most confused colour."""
    first, second, readers = merged[0]
    culprit = max(second, first, key=lambda one: sum(one in each[:2] for each in merged))
    others = {_colour(each) for each in series} - {_colour(culprit)}
    cue = {"line": ", or dashes", "markers": ", or another marker"}.get(culprit.kind, "")
    return figure.finding(
        Facts(Issue.CONFUSABLE, how=readers),
        [culprit],
        union([first.box, second.box]),
        series=[f"{_called(figure, each)} ({_colour(each)})" for each in (first, second)],
        pairs=len(merged),
        remedy=f"Give {_called(figure, culprit)} another colour, such as {_safest(others)}{cue}",
    )


def _series(figure: CheckedFigure) -> Iterator[list[Element]]:
    """Sets of elements that a reader has to tell apart."""
    coloured = [each for each in figure.elements if _colour(each)]
    keys = [each for each in coloured if each.role == "legend key"]
    yield from (each[:_MOST_SERIES] for each in grouped(keys, lambda each: each.parent))
    if keys or not figure.paper:
        return
    kinds = ("line", "markers") if figure.is_chart else ("line", "shape")
    marks = [
        each for each in coloured if each.kind in kinds and not (figure.is_chart and each.role)
    ]
    for group in grouped(marks, lambda each: (figure.is_chart and each.parent, each.kind)):
        distinct = [each[0] for each in grouped(group, lambda e: (_colour(e), _cues(figure, e)))]
        # An illustration's many colours do not stand for series.
        if len(distinct) <= (_MOST_UNNAMED if figure.is_chart else 12 if figure.texts else 3):
            yield distinct


def _merged(figure: CheckedFigure, series: list[Element]) -> Iterator[_Merger]:
    if len(series) < 2:
        return
    normal, *simulated = _differences(np.array([levels(_colour(each)) for each in series]))
    for (a, first), (b, second) in itertools.combinations(enumerate(series), 2):
        excused = (
            not figure.paper and {_colour(first), _colour(second)} == _DEFAULT_SECOND_AND_THIRD
        )
        seen = zip(_SIMULATIONS, simulated, strict=True)
        readers = next((name for name, each in seen if each[a, b] < _MERGED), None)
        distinct = normal[a, b] > _DISTINCT and not excused
        if readers and distinct and _cues(figure, first) == _cues(figure, second):
            yield first, second, readers


def _differences(colours: Levels) -> list[Levels]:
    """Between each two colours: for normal sight, and then in each simulation."""
    from coloraide import Color  # both are slow to import
    from skimage.color import deltaE_ciede2000, rgb2lab

    def simulated(colour: Levels, sight: str) -> list[float]:
        own = Color("srgb", colour.tolist())
        return own.filter(sight, method="machado", out_space="srgb").clip().coords()

    seen = (np.array([simulated(c, each) for c in colours]) for each in _SIMULATIONS.values())
    labs = map(rgb2lab, (colours, *seen))
    return [deltaE_ciede2000(*np.broadcast_arrays(lab[:, None], lab[None])) for lab in labs]


def _safest(others: set[str]) -> str:
    apart = np.min(_differences(np.array([levels(each) for each in (*_SAFE, *others)])), axis=0)
    return _SAFE[int(apart[: len(_SAFE), len(_SAFE) :].min(axis=1).argmax())]


def _cues(figure: CheckedFigure, element: Element) -> tuple[object, ...]:
    """All but colour that sets it apart."""
    filled = element.kind not in ("line", "markers")
    hatched = filled and element.role == "legend key" and _is_hatched(figure, element)
    return element.kind, element.marker, not filled and element.dashes, hatched


def _is_hatched(figure: CheckedFigure, key: Element) -> bool:
    pixels, _ = figure.around(key, -(key.box[3] - key.box[1]) / 4)
    return bool(np.ptp(pixels, axis=(0, 1)).max() > 64)


def _colour(element: Element) -> str:
    first = element.stroke if element.kind == "line" else element.fill
    return first or element.stroke or ""


def _called(figure: CheckedFigure, element: Element) -> str:
    if element.role != "legend key":
        return f"the {element.name}"
    return f"the series {quoted(element.label)}{Names(figure.elements).place(element)}"
