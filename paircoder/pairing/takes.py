"""Tells a Driver's reply that offers takes, or passes on a wish for a critique."""

import re

from paircoder.events.takes import FEWEST_TAKES, MOST_TAKES, Direction
from paircoder.log.state import State
from paircoder.pairing.programs import Unusable, without_thoughts
from paircoder.pairing.reviews import points_in
from toolchains import Toolchain
from toolchains.text import one_line, shorten

_TAKES = re.compile(r"\\?\[TAKES\\?\][*_`:]*")
_CRITIQUE = re.compile(r"\\?\[CRITIQUE\\?\]")
_AFTER_THE_NAME = re.compile(r"[:.] | [—–-] ")
_LONGEST_NAME, _LONGEST_IDEA = 60, 600


def may_offer_takes(state: State, toolchain: Toolchain) -> bool:
    """Only in answer to a person's words. Copying a target has one right answer."""
    brief = state.brief
    is_first = not state.rounds or state.is_as_given
    is_open = is_first and bool(brief.prompt) and (not brief.target or brief.borrows_look)
    return "png" in toolchain.formats and state.may_ask and (state.unanswered or is_open)


def may_be_critiqued(state: State) -> bool:
    shown, critic = state.current, state.seats[state.navigator]
    is_drawn = shown and shown.evidence and shown.evidence.render
    is_lesson = state.planted or state.settings.coach
    return bool(is_drawn) and not (critic.builtin or critic.human or is_lesson or state.take)


def wants_critique(reply: str) -> bool:
    return bool(_CRITIQUE.search(without_thoughts(reply)))


def directions_in(reply: str) -> tuple[Direction, ...]:
    """The numbered list after `[TAKES]`."""
    if len(parts := _TAKES.split(without_thoughts(reply))) == 1:
        return ()
    _, points = points_in(parts[-1].strip())
    if not FEWEST_TAKES <= len(points) <= MOST_TAKES:
        raise Unusable(f"[TAKES] needs a numbered list of {FEWEST_TAKES} to {MOST_TAKES} designs.")
    return tuple(_direction(point, number) for number, point in enumerate(points, 1))


def _direction(point: str, number: int) -> Direction:
    text = shorten(one_line(point.partition("\n\n")[0].replace("**", "")), _LONGEST_IDEA)
    name, *idea = _AFTER_THE_NAME.split(text, maxsplit=1)
    if len(name) > _LONGEST_NAME:
        return Direction(name=f"Take {number}", idea=text)
    return Direction(name=name, idea="".join(idea))
