"""Why a case failed or scored low, and at which turn. The most specific cause is given."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Literal

from paircoder.benchmarks.grades import Grade
from paircoder.benchmarks.history import Tried, result_of
from paircoder.log.state import State

Cause = Literal["memorised", "worsened", "swinging", "repeated", "never-ran", "wrong", "budget"]
CAUSES: dict[Cause, str] = {
    "memorised": "Memorised examples",
    "worsened": "A good round made worse",
    "swinging": "Swinging between two programs",
    "repeated": "The same error repeated",
    "never-ran": "Never ran",
    "wrong": "Accepted but wrong",
    "budget": "Out of budget or rounds",
}
_CLEARLY_WORSE = 0.1


def diagnose(
    state: State, tries: Sequence[Tried], grades: Mapping[str, Grade], length: int
) -> tuple[Cause, int] | None:
    """The cause, and its position in a log of that `length`. `grades` are by program."""
    result = result_of(state)
    final = grades[result]
    if final.good:
        return None
    chosen = next((each for each in reversed(tries) if each.program == result), None)
    now = state.discovery
    if chosen and now and now.leader and now.leader.number in now.memorisers:
        return "memorised", chosen.tried_at
    if better := [each for each in tries if _outdoes(grades[each.program], final)]:
        return "worsened", max(better, key=lambda each: grades[each.program].quality).judged_at
    if chosen and state.ending and state.ending.status in ("accepted", "solved"):
        return "wrong", chosen.judged_at
    if back := _swing(tries):
        return "swinging", back.tried_at
    if again := _repeat(tries):
        return "repeated", again.tried_at
    if not any(each.ran for each in tries):
        return "never-ran", tries[0].tried_at if tries else length
    return "budget", tries[-1].judged_at


def _outdoes(grade: Grade, final: Grade) -> bool:
    return grade.passed and (not final.passed or grade.quality > final.quality + _CLEARLY_WORSE)


def _swing(tries: Sequence[Tried]) -> Tried | None:
    """The first round that goes back to the program before the last."""
    words = [each.program.split() for each in tries]
    backs = (at for at in range(2, len(tries)) if words[at] == words[at - 2] != words[at - 1])
    return next((tries[at] for at in backs), None)


def _repeat(tries: Sequence[Tried]) -> Tried | None:
    """The first repetition of the error that the session ended on."""
    last = tries[-1].error if tries else ""
    repeats = (later for earlier, later in pairwise(tries) if earlier.error == later.error == last)
    return next(repeats, None) if last else None
