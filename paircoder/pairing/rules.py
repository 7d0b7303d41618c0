"""The pairing method: from where a session stands to what happens next."""

from dataclasses import dataclass

from paircoder.events import Ended, Switched
from paircoder.pairing.state import Round, State
from paircoder.pairing.turns import MOST_ATTEMPTS, Turn
from paircoder.seats.abilities import builtin_cannot_drive


@dataclass(frozen=True)
class Verify:
    round: int


Step = Turn | Verify | Switched | Ended


def next_step(state: State) -> Step | None:
    latest, settings = state.latest, state.settings
    if state.ending:
        return None
    if settings.test_first and state.navigator_tests is None:
        return _out_of_means(state) or Turn("test", state.navigator, round=0)
    if latest is None:
        return _out_of_means(state) or Turn("write", state.driver, round=1)
    if latest.evidence is None:
        return Verify(latest.number)
    if settings.mode == "single":
        return _without_review(latest, state)
    if latest.review is None:
        return _out_of_means(state) or Turn("review", state.navigator, latest.number)
    if latest.accepted:
        return Ended(status="accepted", reason=f"The Navigator accepted round {latest.number}.")
    if latest.number >= settings.rounds:
        return Ended(status="exhausted", reason="The last round ended with a request to revise.")
    if _switch_is_due(state):
        return _out_of_means(state) or Switched(driver=state.navigator)
    return _out_of_means(state) or Turn("write", state.driver, latest.number + 1)


def _switch_is_due(state: State) -> bool:
    policy = state.settings.switch
    if state.settings.mode != "pair" or policy == "none":
        return False
    if state.seats[state.navigator].builtin and builtin_cannot_drive(state.brief):
        return False
    if policy.startswith("err"):
        return state.objections >= int(policy.removeprefix("err"))
    return state.rounds_since_switch >= int(policy.removeprefix("fixed"))


def _out_of_means(state: State) -> Ended | None:
    if limit := state.settings.budget.spent_by(state.usage):
        return Ended(status="exhausted", reason=f"The budget of {limit} is spent.")
    if len(state.rejections) >= MOST_ATTEMPTS:
        reason = f"{MOST_ATTEMPTS} replies in a row were of no use. {state.rejections[-1]}"
        return Ended(status="failed", fault="replies", reason=reason)
    return None


def _without_review(only: Round, state: State) -> Step:
    can_write = state.settings.rounds > 1 and not state.seats[state.driver].builtin
    if only.author is None and can_write:  # the user's own program is not the one call
        return _out_of_means(state) or Turn("write", state.driver, only.number + 1)
    if only.evidence and only.evidence.ok:
        return Ended(status="accepted", reason="The program passed. Single mode has no review.")
    return Ended(status="exhausted", reason="The program failed. Single mode has no second try.")
