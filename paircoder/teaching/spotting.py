"""The rules of spot the fault: what follows from a student's review."""

from paircoder.events import Ended, Hinted, Planted, Review, Wrote
from paircoder.log.state import State


def caught(review: Review | None, planted: Planted) -> bool:
    return review is not None and review.verdict == "revise" and review.line == planted.line


def judge(state: State, planted: Planted) -> Hinted | Wrote | Ended:
    faulty = state.rounds[0]
    found, line = caught(faulty.review, planted), planted.line
    hints_left = planted.hints[len(state.hints) :]
    if len(state.rounds) > 1:
        if found:
            return Ended(status="accepted", reason=f"The fault was on line {line}, as you said.")
        return Ended(status="exhausted", reason=f"The fault was on line {line}.")
    if faulty.review and not (found or faulty.accepted) and hints_left:
        return Hinted(text=f"Line {faulty.review.line} is as it should be. {hints_left[0]}")
    was, now = (each.split("\n")[line - 1].strip() for each in (planted.original, faulty.program))
    remark = f"Line {line} said `{now}`. It should say `{was}`."
    return Wrote(seat=state.driver, program=planted.original, remark=remark)
