"""Reads a review: numbered points, then a last line that is only the verdict."""

import re

from paircoder.events import Review
from paircoder.evidence.record import Evidence
from paircoder.pairing.programs import Unusable, without_thoughts

_DRESSING = r"[\s*_`#]*"
_ACCEPT = re.compile(
    rf"{_DRESSING}((final )?verdict{_DRESSING}:{_DRESSING})?\[NOERROR\][\s*_`.]*", re.IGNORECASE
)
_REVISE = re.compile(
    r"(#+ )?[*_`]*((final )?verdict[*_]*:[*_` ]*)?\[REVISE\][*_`.]*$", re.IGNORECASE
)
_NUMBERED = re.compile(r"^ {0,2}(?:\*\*)?\d{1,2}[.)](?:\*\*)?[ \t]+", re.MULTILINE)
_BULLETED = re.compile(r"^[-*•][ \t]+", re.MULTILINE)
_LONGEST_VERDICT_LINE = 60


def read_review(reply: str, insist: bool) -> Review:
    """Only a verdict accepts. Unless `insist`, whatever else was said is a request to revise."""
    text = without_thoughts(reply)
    if not text:
        raise Unusable("The reply held no review.")
    body, _, last_line = text.rpartition("\n")
    accepts = len(last_line) < _LONGEST_VERDICT_LINE and _ACCEPT.fullmatch(last_line)
    if accepts and "[REVISE]" not in map(str.strip, body.splitlines()):
        remark, points = _points(body)
        return Review(verdict="accept", points=points, remark=remark)
    revises = _REVISE.search(text, max(0, len(text) - _LONGEST_VERDICT_LINE))
    remark, points = _points(text[: revises.start()] if revises else text)
    if insist and not (points or revises):
        raise Unusable("The review had no verdict. End with a line that is [NOERROR] or [REVISE].")
    if insist and not (points or remark):
        raise Unusable("The review asked for changes and named no fault. Name one, or accept.")
    if not points and remark:
        remark, points = "", (remark,)
    return Review(verdict="revise", points=points, remark=remark)


def grounded(review: Review, evidence: Evidence) -> Review:
    """The toolchain has the last word on a failure."""
    if evidence.ok or (review.verdict == "revise" and review.points):
        return review
    points = tuple(map(str, evidence.errors))
    return Review(verdict="revise", points=points, overruled=review.verdict == "accept")


def _points(text: str) -> tuple[str, tuple[str, ...]]:
    """What comes before the first point, and the points."""
    marker = _NUMBERED if _NUMBERED.search(text) else _BULLETED
    opening, *points = (part.strip() for part in marker.split(text))
    return opening, tuple(filter(None, points))
