"""Sessions played on paper: the rules and the fold, with no seat or toolchain."""

from paircoder import Evidence, Settings, Usage
from paircoder import events as e
from paircoder.inputs.task import Brief
from paircoder.log.fold import apply, fold
from paircoder.pairing.rules import Verify, next_step
from paircoder.pairing.turns import Turn
from paircoder.records.seats import SeatSpec

SEATS = {"A": SeatSpec(model="one"), "B": SeatSpec(model="two")}
BRIEF = Brief(prompt="Draw a chart.", toolchain="matplotlib")
CALL = Usage(calls=1, input_tokens=90, output_tokens=10, dollars=0.25, seconds=2)


def passing(score=None, **fields):
    return Evidence(ok=True, score=score, **fields)


def log_of(evidence, accept_at=None, brief=BRIEF, seats=SEATS, **settings):
    """A round for each piece of evidence, unless the rules end the session sooner."""
    log = [e.Started(brief=brief, settings=Settings(**settings), seats=seats)]
    state = fold(log)
    while step := next_step(state):
        new = [step]
        if isinstance(step, Verify):
            new = [e.Verified(evidence=evidence[step.round - 1])]
        elif isinstance(step, Turn):
            if step.round > len(evidence):
                break
            new = [e.Replied(seat=step.seat, text="", usage=CALL), _outcome(step, accept_at)]
        for event in new:
            log.append(event)
            state = apply(state, event)
    return log


def played(*args, **kwargs):
    return fold(log_of(*args, **kwargs))


def _outcome(turn, accept_at):
    if turn.duty == "test":
        return e.WroteTests(seat=turn.seat, tests="import program\n")
    if turn.duty == "write":
        return e.Wrote(seat=turn.seat, program=f"program_{turn.round}()\n")
    if turn.round == accept_at:
        return e.Reviewed(seat=turn.seat, review=e.Review(verdict="accept"))
    review = e.Review(verdict="revise", points=(f"Fault {turn.round}.",))
    return e.Reviewed(seat=turn.seat, review=review)
