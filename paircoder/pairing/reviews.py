"""Reads a review: numbered points, then a last line that is only the verdict."""

import re

from paircoder.events import Review
from paircoder.pairing.programs import Unusable, without_thoughts
from paircoder.pairing.questions import is_marked
from paircoder.records.evidence import Evidence

_DRESSING = r"[ \t*_`#]*"
_LABEL = rf"{_DRESSING}(?:(?:final )?verdict{_DRESSING}:{_DRESSING})?"
_ACCEPT = re.compile(rf"{_LABEL}\\?\[NOERROR\\?\][\s*_`.✅]*", re.IGNORECASE)
_REVISE = re.compile(rf"{_LABEL}\\?\[REVISE\\?\][ \t*_`.]*$", re.IGNORECASE)
# "Once that is mended I would say:" only quotes the verdict below it.
_CONDITION = re.compile(r"\b(would|once|until|cannot|can't)\b", re.IGNORECASE)
_NUMBERED = re.compile(r"^(?:#{1,4} | {0,2})(?:\*\*)?\d{1,2}[.)](?:\*\*)?[ \t]+", re.MULTILINE)
_BULLETED = re.compile(r"^[-*•][ \t]+", re.MULTILINE)
_INTENDED = re.compile(r"[*`]{0,4}\[INTENDED\b[^\]\n]{0,200}\][*`]*")
_LONGEST_VERDICT_LINE = 60


def read_review(reply: str, insist: bool) -> Review:
    """Only a verdict accepts. Unless `insist`, whatever else was said is a request to revise."""
    text = without_thoughts(reply)
    intended = tuple(map(int, re.findall(r"\d{1,4}", " ".join(_INTENDED.findall(text)))))
    review = _review(_INTENDED.sub("", text).strip(), insist)
    return review.model_copy(update={"intended": intended})


def _review(text: str, insist: bool) -> Review:
    if not text:
        raise Unusable("The reply held no review.")
    *lines, last_line = text.split("\n")
    body = [line for line in lines if not _is_verdict(line, _REVISE)]
    lead = "\n".join(body).rstrip().rpartition("\n")[2]
    quoted = lead.endswith(":") and _CONDITION.search(lead)
    if _is_verdict(last_line, _ACCEPT) and body == lines and not quoted:
        remark, points = points_in("\n".join(body))
        return Review(verdict="accept", points=points, remark=remark)
    ending = _REVISE.search(last_line, max(0, len(last_line) - _LONGEST_VERDICT_LINE))
    revises = ending or body != lines
    remark, points = points_in("\n".join([*body, last_line[: ending.start() if ending else None]]))
    if insist and not (points or revises):
        raise Unusable("The review had no verdict. End with a line that is [NOERROR] or [REVISE].")
    if insist and not (points or remark):
        raise Unusable("The review asked for changes and named no fault. Name one, or accept.")
    if not points and remark:
        remark, points = "", (remark,)
    return Review(verdict="revise", points=points, remark=remark)


def is_question(reply: str) -> bool:
    """With no verdict, and no point that states a fault."""
    text = without_thoughts(reply)
    if any(_is_verdict(line, each) for line in text.split("\n") for each in (_ACCEPT, _REVISE)):
        return False
    points = points_in(text)[1]
    states_faults = _NUMBERED.search(text) and not all("?" in each for each in points)
    revises = _REVISE.search(text, max(0, len(text) - _LONGEST_VERDICT_LINE))
    return is_marked(text) or not (states_faults or revises)


def grounded(review: Review, evidence: Evidence) -> Review:
    """A program that failed cannot be accepted."""
    if evidence.ok or (review.verdict == "revise" and review.points):
        return review
    points = tuple(map(str, evidence.errors))
    return Review(verdict="revise", points=points, overruled=review.verdict == "accept")


def _is_verdict(line: str, verdict: re.Pattern[str]) -> bool:
    return len(line) < _LONGEST_VERDICT_LINE and bool(verdict.fullmatch(line))


def points_in(text: str) -> tuple[str, tuple[str, ...]]:
    """What comes before the first point, and the points."""
    marker = _NUMBERED if _NUMBERED.search(text) else _BULLETED
    opening, *points = (part.strip() for part in marker.split(text))
    return opening, tuple(filter(None, points))
