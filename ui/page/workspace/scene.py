"""All that the workspace's templates need to know, worked out from a log."""

import abc
import functools
import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Generic, Literal, Self, TypeVar

import toolchains
from paircoder import Round, State
from paircoder.events import Imported, Opened
from paircoder.log.discovery_state import Candidate
from paircoder.log.store import Entry
from paircoder.pairing.turns import Turn
from paircoder.records.blobs import Blobs
from toolchains.record import Record
from ui.page.markup import render
from ui.page.workspace.listing import CodeLine, changes, listing
from ui.page.workspace.moments import Moment, call_behind, calls_in_flight, turns_of

REGIONS = (
    *("title", "tools", "pictures", "examples", "strip", "code", "changes", "diagnostics"),
    *("findings", "touches", "seats", "conversation", "wishes", "controls", "usage"),
)


P = TypeVar("P", Round, Candidate)


def may_run_unasked(state: State, log: Sequence[Entry]) -> bool:
    """An imported session runs nothing until a person goes on with it."""
    return not (state.dormant and any(isinstance(each.event, Imported) for each in log))


class RenderFacts(Record):
    """For the scripts that select and adjust."""

    points: bool = False
    """A place in the render can be pointed at."""
    traced: bool = False
    settled: bool = False
    """The shown round has been checked."""
    settling: bool = False
    """An adjustment to a finished session is being checked."""


@dataclass(frozen=True)
class Download:
    name: str
    label: str
    save_as: str


@dataclass(frozen=True)
class Scene(abc.ABC, Generic[P]):
    """What a pairing session and a discovery have in common. `P` is a round, or a candidate."""

    noun: ClassVar[str]
    session: str
    blobs: Blobs
    log: Sequence[Entry]
    history: Sequence[Moment]
    may: Collection[str] = ()
    running: bool = False
    chosen: int | None = None
    """The round that the viewer has picked. Otherwise the page keeps up with the session."""
    at: int | None = None
    """The position that is being replayed."""

    def draw(self, regions: Sequence[str] = REGIONS, **context: object) -> dict[str, str]:
        context |= {"scene": self, "state": self.state}
        return {name: render(self.template(name), **context) for name in regions}

    def template(self, region: str) -> str:
        return f"workspace/{region}"

    def draw_turn(self, position: int) -> str:
        moment, call = self.history[position - 1], call_behind(self.history, position)
        # A student must not see a coach's reply that was held back.
        held_back = moment.state.settings.coach and "manage" not in self.may
        return render("dialogs/turn", scene=self, moment=moment, call=call, held_back=held_back)

    def replayed(self, position: int) -> Self:
        return replace(self, at=min(max(1, position), len(self.log)), running=False)

    def can(self, act: str) -> bool:
        """A replay is read-only."""
        return act in self.may and self.at is None

    def link(self, round: int | None = None) -> str:
        given = {"session": self.session, "at": self.at, "round": round}
        return "?" + "&".join(f"{name}={value}" for name, value in given.items() if value)

    @functools.cached_property
    def turns(self) -> list[Moment]:
        """Every moment that has a card, even after the one that is replayed."""
        return turns_of(self.history)

    @property
    def cards(self) -> list[Moment]:
        return list(itertools.takewhile(lambda each: each.position <= self.position, self.turns))

    @property
    def position(self) -> int:
        return self.at or len(self.history)

    @property
    def state(self) -> State:
        return self.history[self.position - 1].state

    @property
    def now(self) -> State:
        """Names, tags and notes are shown as they are today, even in a replay."""
        return self.history[-1].state

    @functools.cached_property
    def toolchain(self) -> toolchains.Toolchain:
        return self.state.brief.toolchain_to_view

    @functools.cached_property
    def calls(self) -> dict[int, int]:
        return calls_in_flight(self.log)

    @property
    def work(self) -> Literal["figure", "code"]:
        """What has the main place on the page."""
        is_code = self.state.discovery or self.state.planted or self.state.brief.tests
        return "code" if is_code or "png" not in self.toolchain.formats else "figure"

    @property
    def was_opened(self) -> bool:
        """It began with a person's own file, and nothing asked of it."""
        return any(isinstance(each.event, Opened) for each in self.log[:2])

    @property
    def takes_examples(self) -> bool:
        return self.state.brief.abilities.runs_examples and not self.state.planted

    @property
    def fits(self) -> bool:
        return False

    @property
    def render_facts(self) -> RenderFacts:
        return RenderFacts()

    @property
    def lines(self) -> list[CodeLine]:
        return listing(self.shown.program, self.toolchain.language) if self.shown else []

    @property
    def changes(self) -> list[list[CodeLine]]:
        if not (self.shown and self.previous):
            return []
        return changes(self.previous.program, self.shown.program, self.toolchain.language)

    @functools.cached_property
    def status(self) -> str:
        if self.state.ending:
            return self.state.ending.status
        return "replay" if self.at else self.activity

    @property
    def picked(self) -> P | None:
        programs = self.programs
        return (
            programs[self.chosen - 1] if self.chosen and 1 <= self.chosen <= len(programs) else None
        )

    @property
    @abc.abstractmethod
    def activity(self) -> str:
        """Whether it is `running`, `waiting` for a person, or `paused`."""

    @property
    @abc.abstractmethod
    def programs(self) -> Sequence[P]: ...

    @property
    @abc.abstractmethod
    def shown(self) -> P | None: ...

    @property
    @abc.abstractmethod
    def previous(self) -> P | None:
        """What the shown program's changes are measured from."""

    @property
    def coming(self) -> Turn | None:
        return None

    @property
    def persons_turn(self) -> Turn | None:
        return None

    @property
    def deadline(self) -> float | None:
        return None
