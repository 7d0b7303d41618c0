"""Acts that explore a design: picking one of several takes, and asking for a critique."""

from paircoder import events as e
from paircoder.acts.common import check_budget, only_in_pairing, typed
from paircoder.acts.organise import fork, label
from paircoder.events import takes as t
from paircoder.log.session import Session
from paircoder.log.state import State, Take
from paircoder.pairing.takes import may_be_critiqued
from toolchains import InputError
from toolchains.text import shorten


def pick(session: Session, take: int) -> None:
    """End the session with this take as its result. Each of the others is kept as a fork."""
    position, others = 0, frozenset[int]()

    def decide(state: State) -> list[e.Event]:
        nonlocal position, others
        if state.latest and state.latest.take == take and state.can_unpick:
            others = frozenset()
            return []
        name = _drawn(state, take).direction.name
        position, others = len(session.log), state.offered.drawn - state.offered.forked - {take}
        ending = e.Ended(status="accepted", reason=f"A person picked take {take}, “{name}”.")
        return [t.Picked(take=take), ending]

    session.update(decide)
    for other in sorted(others):
        fork_take(session, other, position)


def fork_take(session: Session, take: int, position: int | None = None) -> Session:
    """A fork in which this take is picked, of those that were on offer at `position`."""
    name = _drawn(session.state_at(position), take).direction.name
    forked = fork(session, position)
    forked.update(lambda _: [t.Picked(take=take)])
    label(forked, f"{name} · {shorten(forked.state.title, 100)}")
    return forked


def _drawn(state: State, take: int) -> Take:
    if not (takes := state.open_takes):
        raise InputError("There are no takes to pick from now.")
    if take not in takes.drawn:
        raise InputError(f"Take {take} has no picture to pick.")
    return takes.all[take - 1]


def critique(session: Session, text: str = "") -> None:
    """The Navigator says how the design could be better, perhaps about `text`. Nothing changes."""
    words = typed(text).strip()

    def decide(state: State) -> list[e.Event]:
        only_in_pairing(state)
        if not (state.current and may_be_critiqued(state)):
            raise InputError("A critique needs a picture, and a model as Navigator.")
        check_budget(state)
        if state.critique:
            return [e.Resumed()] if state.ending else []
        return [t.AskedForCritique(round=state.current.number, words=words)]

    session.update(decide)
