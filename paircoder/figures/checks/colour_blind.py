"""Series that only their colours tell apart, and that a colour-blind reader sees as one."""

import itertools
from collections.abc import Iterator

import numpy as np

from paircoder.figures.checks.colours import Levels, encoded, levels, linear
from paircoder.figures.checks.figure import Page, grouped
from paircoder.figures.finding import Finding
from paircoder.figures.sentences import Facts, Problem
from toolchains.boxes import union
from toolchains.naming import Names
from toolchains.text import quoted
from toolchains.trace import Element

# Machado, Oliveira and Fernandes (2009), at full severity. They act on linear RGB.
_SIMULATIONS = {
    "green-blind readers (deuteranopia)": (
        (0.367322, 0.860646, -0.227968),
        (0.280085, 0.672501, 0.047413),
        (-0.011820, 0.042940, 0.968881),
    ),
    "red-blind readers (protanopia)": (
        (0.152286, 1.052583, -0.204868),
        (0.114503, 0.786281, 0.099216),
        (-0.003882, -0.048116, 1.051998),
    ),
    "blue-blind readers (tritanopia)": (
        (1.255528, -0.076749, -0.178779),
        (-0.078411, 0.930809, 0.147602),
        (0.004733, 0.691367, 0.303900),
    ),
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


def merging_colours(page: Page) -> Iterator[Finding]:
    """One finding for each set of colours, however many panels use it."""
    sets = {frozenset(map(_colour, each)): each for each in reversed(list(_series(page)))}
    for series in reversed(sets.values()):
        if merged := sorted(_merged(page, series), key=lambda each: [*_SIMULATIONS].index(each[2])):
            yield _finding(page, series, merged)


def _finding(page: Page, series: list[Element], merged: list[_Merger]) -> Finding:
    """It tells of the commonest kind of sight, and changes the colour that merges most."""
    first, second, readers = merged[0]
    culprit = max(second, first, key=lambda one: sum(one in each[:2] for each in merged))
    others = {_colour(each) for each in series} - {_colour(culprit)}
    cue = {"line": ", or dashes", "markers": ", or another marker"}.get(culprit.kind, "")
    return page.finding(
        Facts(Problem.CONFUSABLE, how=readers),
        [culprit],
        union([first.box, second.box]),
        series=[f"{_called(page, each)} ({_colour(each)})" for each in (first, second)],
        pairs=len(merged),
        remedy=f"Give {_called(page, culprit)} another colour, such as {_safest(others)}{cue}",
    )


def _series(page: Page) -> Iterator[list[Element]]:
    """Sets of elements that a reader has to tell apart."""
    coloured = [each for each in page.elements if _colour(each)]
    keys = [each for each in coloured if each.role == "legend key"]
    yield from (each[:_MOST_SERIES] for each in grouped(keys, lambda each: each.parent))
    if keys or not page.paper:
        return
    kinds = ("line", "markers") if page.is_chart else ("line", "shape")
    marks = [each for each in coloured if each.kind in kinds and not (page.is_chart and each.role)]
    for group in grouped(marks, lambda each: (page.is_chart and each.parent, each.kind)):
        distinct = [each[0] for each in grouped(group, lambda e: (_colour(e), _cues(page, e)))]
        # The many colours of an illustration are no code.
        if len(distinct) <= (_MOST_UNNAMED if page.is_chart else 12 if page.texts else 3):
            yield distinct


def _merged(page: Page, series: list[Element]) -> Iterator[_Merger]:
    if len(series) < 2:
        return
    normal, *simulated = _differences(np.array([levels(_colour(each)) for each in series]))
    for (a, first), (b, second) in itertools.combinations(enumerate(series), 2):
        excused = not page.paper and {_colour(first), _colour(second)} == _DEFAULT_SECOND_AND_THIRD
        seen = zip(_SIMULATIONS, simulated, strict=True)
        readers = next((name for name, each in seen if each[a, b] < _MERGED), None)
        distinct = normal[a, b] > _DISTINCT and not excused
        if readers and distinct and _cues(page, first) == _cues(page, second):
            yield first, second, readers


def _differences(colours: Levels) -> list[Levels]:
    """Between each two colours: for normal sight, and then in each simulation."""
    from skimage.color import deltaE_ciede2000, rgb2lab  # slow to import

    seen = (encoded(linear(colours) @ np.transpose(each)) for each in _SIMULATIONS.values())
    labs = map(rgb2lab, (colours, *seen))
    return [deltaE_ciede2000(*np.broadcast_arrays(lab[:, None], lab[None])) for lab in labs]


def _safest(others: set[str]) -> str:
    apart = np.min(_differences(np.array([levels(each) for each in (*_SAFE, *others)])), axis=0)
    return _SAFE[int(apart[: len(_SAFE), len(_SAFE) :].min(axis=1).argmax())]


def _cues(page: Page, element: Element) -> tuple[object, ...]:
    """All but colour that sets it apart."""
    filled = element.kind not in ("line", "markers")
    hatched = filled and element.role == "legend key" and _is_hatched(page, element)
    return element.kind, element.marker, not filled and element.dashes, hatched


def _is_hatched(page: Page, key: Element) -> bool:
    pixels, _ = page.around(key, -(key.box[3] - key.box[1]) / 4)
    return bool(np.ptp(pixels, axis=(0, 1)).max() > 64)


def _colour(element: Element) -> str:
    first = element.stroke if element.kind == "line" else element.fill
    return first or element.stroke or ""


def _called(page: Page, element: Element) -> str:
    if element.role != "legend key":
        return f"the {element.name}"
    return f"the series {quoted(element.label)}{Names(page.elements).place(element)}"
