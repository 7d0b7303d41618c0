"""All that the workspace's templates need to know, worked out from a log."""

import functools
import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import toolchains
from paircoder import Round, State, exports
from paircoder.pairing import timer
from paircoder.pairing.pins import squeezed
from paircoder.pairing.rules import Step, Verify, due, next_step
from paircoder.pairing.turns import Turn
from paircoder.session import Session
from paircoder.store import Entry
from ui.page.markup import render
from ui.page.workspace.listing import Line, changes, listing
from ui.page.workspace.moments import Moment, call_behind, call_in_flight, moments_of, turns_of

REGIONS = (
    *("title", "tools", "pictures", "strip", "code", "changes", "diagnostics"),
    *("seats", "conversation", "wishes", "controls", "usage"),
)


@dataclass(frozen=True)
class Download:
    name: str
    label: str
    save_as: str


@dataclass(frozen=True)
class Scene:
    session: str
    log: Sequence[Entry]
    history: Sequence[Moment]
    may: Collection[str] = ()
    """What the viewer may do."""
    running: bool = False
    chosen: int | None = None
    """The round that the viewer has picked. Otherwise the page keeps up with the session."""
    at: int | None = None
    """The position that is being replayed."""

    @classmethod
    def of(
        cls,
        session: Session,
        may: Collection[str] = (),
        running: bool = False,
        chosen: int | None = None,
    ) -> "Scene":
        history = moments_of(session)
        return cls(session.id, session.log[: len(history)], history, may, running, chosen)

    def draw(self, regions: Sequence[str] = REGIONS, **context: object) -> dict[str, str]:
        context |= {"scene": self, "state": self.state}
        return {name: render(f"workspace/{name}", **context) for name in regions}

    def draw_turn(self, position: int) -> str:
        moment, call = self.history[position - 1], call_behind(self.history, position)
        # What a coach was kept from saying is not for the student.
        held_back = moment.state.settings.coach and "manage" not in self.may
        return render("dialogs/turn", scene=self, moment=moment, call=call, held_back=held_back)

    def replayed(self, position: int) -> "Scene":
        return replace(self, at=min(max(1, position), len(self.log)), running=False)

    def can(self, act: str) -> bool:
        """The past can only be looked at."""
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

    @property
    def toolchain(self) -> toolchains.Toolchain:
        return toolchains.get(self.state.brief.toolchain)

    @functools.cached_property
    def status(self) -> str:
        if self.state.ending:
            return self.state.ending.status
        if self.at:
            return "replay"
        if self.persons_turn:
            return "waiting"
        return "running" if self.step else "paused"

    @functools.cached_property
    def step(self) -> Step | None:
        return next_step(self.state) if self.running else None

    @property
    def turn(self) -> Turn | None:
        """The turn that an agent is taking."""
        return self.step if isinstance(self.step, Turn) else None

    @functools.cached_property
    def coming(self) -> Turn | None:
        """The turn that is being taken or waited for."""
        step = None if self.at else due(self.state)
        return step if isinstance(step, Turn) else None

    @property
    def persons_turn(self) -> Turn | None:
        return self.coming if self.coming and self.state.seats[self.coming.seat].human else None

    @property
    def verifying(self) -> bool:
        return isinstance(self.step, Verify)

    @property
    def call(self) -> int | None:
        return call_in_flight(self.log)

    @property
    def deadline(self) -> float | None:
        return None if self.at else timer.deadline(self.log, self.state)

    @property
    def writing(self) -> bool:
        """Whether the code panel shows a program as it arrives."""
        turn = self.turn
        streams = turn and turn.duty != "review" and not self.state.seats[turn.seat].builtin
        return bool(streams) and self.chosen is None

    @property
    def typing(self) -> bool:
        """Whether a person may be writing a program, which the others then see."""
        turn = self.persons_turn
        by_hand = (turn and turn.duty == "write") or self.state.hold == "editing"
        return bool(by_hand) and self.chosen is None and self.at is None

    @functools.cached_property
    def result(self) -> Round | None:
        return self.state.result

    @functools.cached_property
    def shown(self) -> Round | None:
        state = self.state
        if self.chosen and 1 <= self.chosen <= len(state.rounds):
            return state.rounds[self.chosen - 1]
        return (state.ending and self.result) or state.latest

    @property
    def previous(self) -> Round | None:
        shown = self.shown
        return self.state.rounds[shown.number - 2] if shown and shown.number > 1 else None

    @property
    def pictured(self) -> Round | None:
        """The last render stays up while the next is being made."""
        return self.shown if self.shown and self.shown.evidence else self.previous

    @property
    def lines(self) -> list[Line]:
        return listing(self.shown.program, self.toolchain.language) if self.shown else []

    @property
    def pinned_lines(self) -> dict[int, str]:
        """The key of the pin on each line that has one."""
        keys = {pin.kept: pin.key for pin in self.state.pins if pin.kept}
        lines = map(squeezed, self.shown.program.split("\n")) if self.shown and keys else ()
        return {number: keys[line] for number, line in enumerate(lines, 1) if line in keys}

    @property
    def changes(self) -> list[list[Line]]:
        if not (self.shown and self.previous):
            return []
        return changes(self.previous.program, self.shown.program, self.toolchain.language)

    @property
    def downloads(self) -> list[Download]:
        names = exports.names(self.state, self.shown, self.toolchain) if self.shown else []
        return [self._download(PurePath(name)) for name in names]

    def _download(self, file: PurePath) -> Download:
        """Named after the target, unless a program or its tests find it by name."""
        brief = self.state.brief
        if file.name in brief.inputs:
            return Download(file.name, file.name, file.name)
        label = "Python" if file.suffix == ".py" else file.suffix[1:].upper()
        stem = PurePath(brief.target.name).stem if brief.target else file.stem
        return Download(file.name, label, stem + file.suffix)
