"""Marks a list of findings against what was planted."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from paircoder.figures.finding import Finding

Box = tuple[float, float, float, float]
_SLACK = 2
_SAME_PLACE = 0.5

_TEXT, _SHAPE = {"text"}, {"shape", "position"}
RIGHT_KINDS = {
    "wrong text": _TEXT,
    "wrong tick": _TEXT,
    "swapped text": _TEXT,
    "missing text": _TEXT | {"missing"},
    "extra text": _TEXT | {"extra"},
    "strong colour": {"colour"},
    "mild colour": {"colour"},
    "text colour": {"colour"},
    "value": _SHAPE,
    "moved part": _SHAPE,
    "resized part": _SHAPE,
    "missing part": {"missing"},
    "extra part": {"extra"},
    "moved legend": {"position"},
    "line style": {"style"},
    "line width": {"style"},
    "marker shape": {"style", "marker"},
    "grid": {"style", "missing", "extra"},
    "error-bar caps": {"style", "missing", "extra"},
}
"""For each kind of fault, the kinds of finding that describe it."""


def beyond(
    findings: Iterable[Finding],
    sound: tuple[Finding, ...],
    offset: tuple[int, int] = (0, 0),
    scale: float = 1,
) -> list[Finding]:
    """Those that the sound draft lacks. Their target may have been moved and scaled."""

    def is_old(finding: Finding) -> bool:
        box = tuple((np.array(finding.box) - offset * 2) / scale)
        return any(
            old.kind == finding.kind and _overlap(old.box, box) >= _SAME_PLACE for old in sound
        )

    return [each for each in findings if not is_old(each)]


def locates(finding: Finding, truth: np.ndarray) -> bool:
    """It overlaps the fault, and covers most of the picture only if the fault is large."""
    left, top, right, bottom = (max(0, each) for each in _grown(finding.box))
    widest = max(truth.size / 2, 2 * _area(_extent(truth)))
    return bool(truth[top:bottom, left:right].any()) and _area(finding.box) <= widest


def save_picture(
    path: Path,
    target: Image.Image,
    render: Image.Image,
    findings: Iterable[Finding],
    truth: np.ndarray | None = None,
) -> None:
    """The target with the findings in red, beside the render with the fault in green."""
    sheet = Image.new("RGB", (target.width + render.width, max(target.height, render.height)))
    marked = render.copy()
    if truth is not None:
        ImageDraw.Draw(marked).rectangle(_grown(_extent(truth)), outline="lime", width=2)
    sheet.paste(target)
    sheet.paste(marked, (target.width, 0))
    for finding in findings:
        ImageDraw.Draw(sheet).rectangle(_grown(finding.box), outline="red", width=2)
    path.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(path)


def _extent(mask: np.ndarray) -> tuple[int, int, int, int]:
    return Image.fromarray(mask).getbbox() or (0, 0, 0, 0)


def _grown(box: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
    return box[0] - _SLACK, box[1] - _SLACK, box[2] + _SLACK, box[3] + _SLACK


def _area(box: Box) -> float:
    return max(0, box[2] - box[0]) * max(0, box[3] - box[1])


def _overlap(one: Box, other: Box) -> float:
    shared = _area((*np.maximum(one[:2], other[:2]), *np.minimum(one[2:], other[2:])))
    return shared / max(1, _area(one) + _area(other) - shared)
