"""The pairing method: from where a session stands to what happens next."""

from dataclasses import dataclass

from paircoder.events import Duty, Ended, Hinted, Switched, Wrote
from paircoder.log.state import Round, State
from paircoder.pairing import fitting
from paircoder.pairing.abilities import builtin_cannot_go_on
from paircoder.pairing.fitting import Tune
from paircoder.pairing.turns import MOST_ATTEMPTS, Turn
from paircoder.records.seats import SeatId
from paircoder.teaching import spotting


@dataclass(frozen=True)
class Verify:
    round: int
    edition: int = 0
    take: int = 0


Step = Turn | Verify | Tune | Switched | Ended | Hinted | Wrote
# A take that fails is mended once. Nobody reviews it: that is what the person is there for.
_TRIES_AT_A_TAKE = 2


def next_step(state: State) -> Step | None:
    """What is due, unless it is a turn that waits for a person: to take, allow or answer it."""
    step = None if state.dormant else due(state)
    return None if _waits(step, state) else step


def next_in_takes(state: State) -> list[Step]:
    return [step for step in _due_in_takes(state) if not (state.dormant or _waits(step, state))]


def _waits(step: Step | None, state: State) -> bool:
    if not isinstance(step, Turn):
        return False
    seat = state.seats[step.seat]
    return bool(seat.human or state.held or state.question or seat.endpoint in state.unconfirmed)


def due(state: State) -> Step | None:
    latest, settings = state.latest, state.settings
    # A person's adjustment is run at once, even when the session has ended, but only once.
    adjusted = state.undo and not (state.ending and state.failed_at == state.version)
    if latest and not latest.evidence and (adjusted or not (state.ending or state.lacks_tests)):
        return Verify(latest.number, latest.edition)
    if state.ending or state.discovery:
        return None
    if state.critique:
        return _turn("critique", state.navigator, state.critique.round, state)
    if state.open_takes:
        return None
    if state.lacks_tests:
        return _turn("test", state.navigator, 0, state)
    if latest is None:
        return _writing(state)
    if tuning := fitting.due(state):
        return tuning
    if state.planted and (latest.review or latest.number > 1):
        return spotting.judge(state, state.planted)
    if not (latest.review or settings.mode == "single" or _is_for_the_driver(latest, state)):
        return _turn("review", state.navigator, latest.number, state)
    return _ending(latest, state) or _writing(state)


def _due_in_takes(state: State) -> list[Step]:
    """Takes are written and verified side by side."""
    takes, driver = state.open_takes, state.seats[state.driver]
    if not takes or state.ending:
        return []
    checks: list[Step] = []
    turns: list[Step] = []
    for number, take in enumerate(takes.all, 1):
        last = len(state.rounds) + len(take.tries)
        may_try = len(take.tries) < _TRIES_AT_A_TAKE and len(take.rejections) < MOST_ATTEMPTS
        if take.tries and not take.evidence:
            checks.append(Verify(last, take=number))
        elif number not in takes.drawn and may_try and not (driver.builtin or driver.human):
            turns.append(Turn("write", state.driver, last + 1, state.revision, call=number))
    if turns and (ending := out_of_means(state)):
        return checks or [ending]
    return checks + turns


def _is_for_the_driver(latest: Round, state: State) -> bool:
    """A review of a person's own program or adjustments could only repeat their request."""
    if state.takes_wanted:
        return True
    if not state.is_as_given or state.planted or state.settings.coach:
        return state.touched and state.unanswered
    driver = state.seats[state.driver]
    has_room = latest.number < state.settings.rounds
    is_asked = state.unanswered or (bool(state.brief.prompt) and has_room)
    return is_asked and not (driver.builtin or driver.human)


def _writing(state: State) -> Step:
    if _switch_is_due(state):
        ending = None if state.seats[state.navigator].human else out_of_means(state)
        return ending or Switched(driver=state.navigator)
    return _turn("write", state.driver, len(state.rounds) + 1, state)


def _turn(duty: Duty, seat: SeatId, number: int, state: State) -> Turn | Ended:
    """A person's turn costs nothing."""
    ending = None if state.seats[seat].human else out_of_means(state)
    return ending or Turn(duty, seat, number, state.revision)


def _ending(latest: Round, state: State) -> Ended | None:
    room = latest.number < state.settings.rounds
    if state.unanswered:
        return None
    if latest.accepted:
        who = "A person" if latest.reviewed_by_hand else "The Navigator"
        return Ended(status="accepted", reason=f"{who} accepted round {latest.number}.")
    if latest.review is None:
        # The user's own program is not the one call of single mode, nor the answer to a request.
        is_given = latest.author is None or state.is_as_given
        uncalled = is_given and room and not state.seats[state.driver].builtin
        return None if uncalled else _without_review(latest)
    if not room:
        return Ended(status="exhausted", reason="The last round ended with a request to revise.")
    return None


def _switch_is_due(state: State) -> bool:
    policy = state.settings.switch
    unable = {
        name for name, seat in state.seats.items() if seat.builtin and builtin_cannot_go_on(state)
    }
    if state.settings.mode != "pair" or state.navigator in unable:
        return False
    if state.driver in unable:
        return True
    if policy.startswith("err"):
        return state.objections >= int(policy.removeprefix("err"))
    if policy.startswith("fixed"):
        return state.rounds_since_switch >= int(policy.removeprefix("fixed"))
    return policy.startswith("time") and state.timer == "switch"


def out_of_means(state: State) -> Ended | None:
    if limit := state.settings.budget.spent_by(state.usage):
        return Ended(status="exhausted", reason=f"The budget of {limit} is spent.")
    if len(state.rejections) >= MOST_ATTEMPTS:
        reason = f"{MOST_ATTEMPTS} replies in a row were of no use. {state.rejections[-1]}"
        return Ended(status="failed", fault="replies", reason=reason)
    return None


def _without_review(only: Round) -> Ended:
    if only.evidence and only.evidence.ok:
        return Ended(status="accepted", reason="The program passed. Single mode has no review.")
    return Ended(status="exhausted", reason="The program failed. Single mode has no second try.")
