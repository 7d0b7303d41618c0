"""Acts that organise sessions: forks, names and notes."""

from collections.abc import Iterable

from paircoder import events as e
from paircoder.acts.common import typed
from paircoder.acts.playback import changes
from paircoder.events import discovery as d
from paircoder.log.fold import apply, fold
from paircoder.log.session import Session
from paircoder.log.store import Entry
from paircoder.records.seats import Seats
from paircoder.records.settings import Settings
from toolchains import InputError
from toolchains.text import one_line

_LONGEST_TITLE, _LONGEST_TAG, _MOST_TAGS = 200, 40, 20


def fork(
    session: Session,
    position: int | None = None,
    *,
    round: int | None = None,
    seats: Seats | None = None,
    settings: Settings | None = None,
    prompt: str | None = None,
) -> Session:
    """A new session, paused after the first `position` events, or after that round's review.

    It holds its own copy of those events, so it stays whole when its parent is deleted.
    """
    session.check_exists()
    unconfirmed = tuple(sorted(session.catch_up().unconfirmed))
    log = session.log[:]
    position = _end_of_round(log, round) if round is not None else position
    position = len(log) if position is None else position
    if not 1 <= position <= len(log):
        raise InputError(
            f"The session has {len(log)} events, so it cannot be forked at {position}."
        )
    # A reply and what it means were stored together, and stay together. So do a search's finds.
    position += isinstance(log[position - 1].event, e.Replied)
    while position < len(log) and getattr(log[position].event, "origin", None) == "search":
        position += 1
    position = max(position, _end_of_opening(log))
    imports = [entry.event for entry in log[position:] if isinstance(entry.event, e.Imported)]
    # Going back to before the import does not make the session trusted.
    opening: list[e.Event] = [
        *(e.Imported(limits=each.limits, endpoints=unconfirmed) for each in imports[-1:]),
        e.Forked(parent=session.id),
    ]
    state = fold([*(entry.event for entry in log[:position]), *opening])
    if settings:
        settings = settings.model_copy(update={"limits": state.settings.limits})
    events = [*opening, *changes(state, seats, settings, prompt)]
    return Session.create(session.store, *events, after=log[:position])


def _end_of_opening(log: list[Entry]) -> int:
    """The earliest position for a fork. In a discovery, that is after its examples and title."""
    return min(4, len(log)) if len(log) > 1 and isinstance(log[1].event, d.Began) else 1


def _end_of_round(log: list[Entry], number: int) -> int:
    """Its last review, or failing that its evidence. A discovery's rounds are its candidates."""
    state, current, ends = fold([log[0].event]), 0, {}
    run: set[int] = set()
    for position, entry in enumerate(log, 1):
        state = apply(state, entry.event)
        current = len(state.discovery.candidates if state.discovery else state.rounds)
        if current not in ends or isinstance(entry.event, e.Verified | e.Reviewed):
            ends[current] = position
        # By its first run, other islands may have proposed later ones.
        if isinstance(entry.event, d.Evaluated) and entry.event.candidate not in run:
            run.add(entry.event.candidate)
            ends[entry.event.candidate] = position
    if not 1 <= number <= current:
        raise InputError(f"There is no round {number}. The session has {current}.")
    return ends.get(number, 1)


def label(session: Session, title: str | None = None, tags: Iterable[str] | None = None) -> None:
    """Rename the session, or tag it. What is left out stays as it is."""
    name = None if title is None else one_line(typed(title, _LONGEST_TITLE))
    words = (one_line(typed(tag, _LONGEST_TAG)) for tag in tags or ())
    distinct = tuple(dict.fromkeys(filter(None, words)))
    if len(distinct) > _MOST_TAGS:
        raise InputError(f"A session has at most {_MOST_TAGS} tags.")
    session.update(
        lambda state: [
            e.Labelled(
                title=state.name if name is None else name,
                tags=state.tags if tags is None else distinct,
            )
        ]
    )


def note(session: Session, position: int, text: str) -> None:
    session.catch_up()
    if not 1 <= position <= len(session.log):
        raise InputError(f"There is no turn at {position}.")
    session.update(lambda _: [e.Noted(position=position, text=typed(text).strip())])
