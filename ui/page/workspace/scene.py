"""All that the workspace's templates need to know, worked out from a log."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import toolchains
from paircoder import Event, Round, State, exports
from paircoder.pairing.fold import apply, fold
from paircoder.pairing.rules import Step, Verify, next_step
from paircoder.pairing.turns import Turn
from paircoder.store import Entry
from ui.page.workspace.listing import Line, changes, listing


@dataclass(frozen=True)
class Moment:
    position: int
    """How many events there were once this one had happened."""
    event: Event
    state: State


@dataclass(frozen=True)
class Download:
    name: str
    label: str
    save_as: str


@dataclass(frozen=True)
class Scene:
    session: str
    log: Sequence[Entry]
    running: bool
    chosen: int | None = None
    """The round that the viewer has picked. Otherwise the page keeps up with the session."""

    @functools.cached_property
    def moments(self) -> list[Moment]:
        events = [entry.event for entry in self.log]
        states = itertools.accumulate(events[1:], apply, initial=fold(events[:1]))
        return list(map(Moment, itertools.count(1), events, states))

    @property
    def state(self) -> State:
        return self.moments[-1].state

    @property
    def toolchain(self) -> toolchains.Toolchain:
        return toolchains.get(self.state.brief.toolchain)

    @property
    def status(self) -> str:
        if self.state.ending:
            return self.state.ending.status
        return "running" if self.running else "paused"

    @functools.cached_property
    def step(self) -> Step | None:
        return next_step(self.state) if self.running else None

    @property
    def turn(self) -> Turn | None:
        return self.step if isinstance(self.step, Turn) else None

    @property
    def verifying(self) -> bool:
        return isinstance(self.step, Verify)

    @property
    def writing(self) -> bool:
        """Whether the code panel shows a program as it arrives."""
        turn = self.turn
        streams = turn and turn.duty != "review" and not self.state.seats[turn.seat].builtin
        return bool(streams) and self.chosen is None

    @property
    def shown(self) -> Round | None:
        state = self.state
        if self.chosen and 1 <= self.chosen <= len(state.rounds):
            return state.rounds[self.chosen - 1]
        return (state.ending and state.result) or state.latest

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
