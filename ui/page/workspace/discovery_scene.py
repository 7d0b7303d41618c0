"""A discovery in the workspace, with candidates in place of rounds."""

import functools
from pathlib import PurePath
from typing import Self

from paircoder.discovery import rules
from paircoder.discovery.filling import REASONS, Line, as_cell, asked, lines_of
from paircoder.discovery.turns import Mutate, Query
from paircoder.discovery.verdict import trust
from paircoder.log.discovery_state import STAGES, Candidate, Discovery
from paircoder.records.sheets import FilledCell, SheetRow
from paircoder.synthesis import analysis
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
    "controls",
)
_MOST_COLUMNS = 6
_BUSY_WITH = {
    rules.Evaluate: "Trying a candidate on the examples",
    rules.Search: "The built-in search is running",
    rules.Probe: "Looking for an input on which the rivals disagree",
    rules.Fill: "Filling in the rows",
    rules.Consult: "Asking the black box",
}


class DiscoveryScene(Scene[Candidate]):
    noun = "candidate"
    rungs, stages = analysis.RUNGS, STAGES
    reasons, rows_a_page = REASONS, 100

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
        waits = self.discovery.awaiting or (self.discovery.sheet and not self.discovery.examples)
        return "running" if self.steps else "waiting" if waits else "paused"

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
        """The one that is shown, the leader, its rivals, and then the newest.

        A sheet that is being filled has only a candidate that the viewer has picked.
        """
        now = self.discovery
        if now.sheet and now.sheet.blanks:
            return [self.picked] if self.picked else []
        wanted = [self.shown, now.leader, *now.rivals[-2:], *reversed(now.candidates)]
        numbers = dict.fromkeys(each.number for each in wanted if each)
        return [now.candidate(number) for number in list(numbers)[:_MOST_COLUMNS]]

    @functools.cached_property
    def rows(self) -> list[Line]:
        is_over = not self.discovery.by_model or self.state.ending is not None
        return lines_of(self.discovery, self.blobs, is_over=is_over and self.is_settled)

    @property
    def is_settled(self) -> bool:
        """Whether the marks are about the examples as they are now."""
        now = self.discovery
        return self.state.ending is not None or (now.filled and (now.searched or now.by_model))

    @functools.cached_property
    def question(self) -> Line | None:
        """A row of the sheet, or else an input that was made up."""
        now = self.discovery
        if line := asked(now, self.rows):
            return line if now.contenders or self.state.ending else None
        if now.black_box or not now.questions or (now.has_rows and not now.awaiting):
            return None
        question = now.questions[0]
        text, *others = [as_cell(now, question.args, e) for e in question.answers.values()] or [""]
        cell = FilledCell(text, "rivals" if others else None, tuple(others))
        return Line(SheetRow(0, question.args, "", question.args), None, cell)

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
        files = [Download("program.py", "Python", "program.py"), both] if self.shown else []
        sheet = self.discovery.sheet
        if files and sheet and self.can("manage"):
            path = PurePath(sheet.name)
            filled = Download("filled", "Filled file", f"{path.stem}-filled{path.suffix}")
            files.insert(0 if sheet.blanks else len(files), filled)
        return files
