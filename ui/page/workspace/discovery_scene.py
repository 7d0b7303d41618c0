"""A discovery in the workspace, with candidates in place of rounds."""

import functools
from typing import Self

from paircoder.discovery import rules
from paircoder.discovery.turns import Mutate, Query
from paircoder.discovery.verdict import trust
from paircoder.log.discovery_state import STAGES, Candidate, Discovery
from paircoder.synthesis import analysis
from paircoder.synthesis.examples import Example
from ui.page.workspace.listing import CodeLine, changes
from ui.page.workspace.moments import Moment, turns_of
from ui.page.workspace.scene import Download, Scene

_OWN_REGIONS = (
    "pictures",
    "findings",
    "touches",
    "examples",
    "strip",
    "code",
    "diagnostics",
    "seats",
    "conversation",
    "wishes",
    "controls",
)
_MOST_ROWS, _MOST_COLUMNS = 200, 6
_BUSY_WITH = {
    rules.Evaluate: "Trying a candidate on the examples",
    rules.Search: "The built-in search is running",
    rules.Probe: "Looking for an input on which the rivals disagree",
    rules.Consult: "Asking the black box",
}


class DiscoveryScene(Scene[Candidate]):
    noun = "candidate"
    rungs, stages = analysis.RUNGS, STAGES

    def template(self, region: str) -> str:
        return f"discovery/{region}" if region in _OWN_REGIONS else super().template(region)

    def replayed(self, position: int) -> Self:
        return super().replayed(max(position, self.turns[0].position))

    @functools.cached_property
    def turns(self) -> list[Moment]:
        """Its first card is its examples."""
        return turns_of(self.history[1:]) or [self.history[-1]]

    @property
    def discovery(self) -> Discovery:
        assert self.state.discovery
        return self.state.discovery

    @functools.cached_property
    def steps(self) -> tuple[rules.Step, ...]:
        return rules.next_steps(self.state) if self.running else ()

    @property
    def activity(self) -> str:
        return "running" if self.steps else "waiting" if self.discovery.awaiting else "paused"

    @property
    def asking(self) -> list[Mutate | Query]:
        return [each for each in self.steps if isinstance(each, Mutate | Query)]

    @property
    def busy_with(self) -> list[str]:
        return [_BUSY_WITH[type(each)] for each in self.steps if type(each) in _BUSY_WITH]

    @property
    def programs(self) -> tuple[Candidate, ...]:
        return self.discovery.candidates

    @functools.cached_property
    def result(self) -> Candidate | None:
        return self.discovery.leader

    @property
    def previous(self) -> Candidate | None:
        parent = self.shown.parent if self.shown else None
        return self.discovery.candidate(parent) if parent else None

    @functools.cached_property
    def shown(self) -> Candidate | None:
        return self.picked or self.result

    @property
    def trust(self) -> str:
        return trust(self.discovery, self.shown) if self.shown else ""

    @functools.cached_property
    def columns(self) -> list[Candidate]:
        """The one that is shown, the leader, its rivals, and then the newest."""
        now = self.discovery
        wanted = [self.shown, now.leader, *now.rivals[-2:], *reversed(now.candidates)]
        numbers = dict.fromkeys(each.number for each in wanted if each)
        return [now.candidate(number) for number in list(numbers)[:_MOST_COLUMNS]]

    @property
    def rows(self) -> list[Example]:
        """If there are too many, those that the shown candidate gets wrong come first."""
        examples, shown = list(self.discovery.examples), self.shown
        if shown and len(examples) > _MOST_ROWS:
            examples.sort(key=lambda each: each.key in shown.passed)
        return examples[:_MOST_ROWS]

    @property
    def lineage(self) -> list[tuple[Candidate, list[list[CodeLine]]]]:
        line = self.discovery.lineage(self.shown) if self.shown else []
        before = ["", *(each.program for each in line)]
        return [
            (each, changes(old, each.program, "python"))
            for old, each in zip(before, line, strict=False)
        ]

    @property
    def downloads(self) -> list[Download]:
        both = Download("files.zip", "With tests", "discovered.zip")
        return [Download("program.py", "Python", "program.py"), both] if self.shown else []
