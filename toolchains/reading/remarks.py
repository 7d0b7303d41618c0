"""What an SVG says beside its shapes."""

import numpy as np
from fontTools.pens.basePen import BasePen
from fontTools.svgLib.path import parse_path
from lxml import etree

from toolchains.boxes import Point
from toolchains.reading import glyphs, numbers
from toolchains.reading.marks import Font, Path
from toolchains.svg import coordinates
from toolchains.svg.document import ById, Element, elements, name_of

_EM = 100
_BEARING = 0.07
_MOST = 1000


def stated_in(root: Element) -> list[list[float]]:
    """Vega spells out each rectangle for screen readers: `Year: 2020; Sales: 1,200`."""
    marks = root.iterfind(".//*[@aria-roledescription='rect mark']")
    rows = (
        [part.rpartition(": ")[2] for part in e.get("aria-label", "").split("; ")] for e in marks
    )
    fields = (next(numbers.readings(each), None) for each in zip(*rows, strict=False))
    return [each for each in fields if each]


def named_in(root: Element) -> list[glyphs.Known]:
    """matplotlib draws text as outlines, and keeps each string in a comment before them."""
    by_id, letters = ById(root), dict[Element, str]()
    for comment in root.iter(etree.Comment):
        text, following = (comment.text or "")[1:-1], comment.itersiblings()
        group = next((each for each in following if name_of(each) != "defs"), None)
        uses = elements(group, "use") if group is not None and name_of(group) == "g" else []
        if len(uses) == len(text):  # which rules out mathematics and ligatures
            for use, letter in zip(uses, text, strict=True):
                if (outline := by_id.linked(use)) is not None and not letter.isspace():
                    letters[outline] = letter
    found = (_known(outline, letter) for outline, letter in list(letters.items())[:_MOST])
    return [each for each in found if each]


def _known(outline: Element, letter: str) -> glyphs.Known | None:
    pen = _Pen()
    try:
        parse_path(outline.get("d", ""), pen)
    except (ValueError, IndexError):
        return None
    scale = coordinates.scale_of(coordinates.transform(outline.get("transform", ""))) / _EM
    paths = [Path(tuple(nodes), "".join(verbs)) for nodes, verbs in pen.paths if len(nodes) > 2]
    if not paths:
        return None
    specimen = glyphs.of_outlines(each.outline * np.array([scale, -scale]) for each in paths)
    left, top, right, bottom = specimen.box
    if not (left < right and top < bottom):
        return None
    face = outline.get("id", "").rpartition("-")[0]
    font = Font(face.partition("-")[0], "Bold" in face, "Oblique" in face or "Italic" in face)
    return glyphs.Known(letter, font, specimen, right + max(left, _BEARING), handicap=-0.1)


class _Pen(BasePen):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.paths: list[tuple[list[Point], list[str]]] = []

    def _moveTo(self, point: Point) -> None:
        self.paths.append(([point], []))

    def _lineTo(self, *points: Point) -> None:
        self.paths[-1][0].extend(points)
        self.paths[-1][1].append("L" if len(points) == 1 else "C")

    _curveToOne = _lineTo
