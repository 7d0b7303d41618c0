"""All that a batch's templates need to know, on the page and in the static report."""

import contextlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Literal
from urllib.parse import urlencode

from pydantic import BaseModel, Field

from paircoder.benchmarks.causes import CAUSES
from paircoder.benchmarks.formatting import bounds, format_metric
from paircoder.benchmarks.grades import Grade
from paircoder.benchmarks.outcomes import Case, Status
from paircoder.benchmarks.reports import ArmComparison, Report
from paircoder.records.blobs import Blob
from sessions.batches import Batch, Selection
from sessions.batches.regrading import forks_of
from toolchains import InputError
from ui.page.benchmarks.plots import Plot, plots_of
from ui.page.markup import render

STATUSES: dict[Status, str] = {
    "failed": "failed",
    "passed": "passed",
    "provider": "provider failure",
    "setup": "set-up failure",
    "waiting": "not graded yet",
}
_FILTERS = {each.name for each in fields(Selection)}


class ViewParameters(BaseModel, Selection, frozen=True):
    """Which part of a batch is shown. All of it is kept in the page's URL."""

    change: Literal["", "fixed", "broken"] = ""
    before: str = ""
    after: str = ""
    """Only the tasks with that `change` from the arm `before` to this one."""
    against: str = ""
    """Another batch, or `none`. Left out, it is the batch that a rerun came from."""
    page: int = Field(1, ge=1, le=1_000_000)


@dataclass(frozen=True)
class Inspection:
    batch: Batch
    address: ViewParameters
    reporter: Callable[[Batch, Batch | None], Report] = Batch.report
    page_size: int = 24
    live: bool = True
    """False in a file, where nothing can be pressed."""

    def draw(self, *regions: str, **context: object) -> dict[str, str]:
        context |= {"view": self, "batch": self.batch, "CAUSES": CAUSES, "STATUSES": STATUSES}
        context |= {"format_metric": format_metric, "bounds": bounds}
        return {name: render(f"benchmarks/{name}", **context) for name in regions}

    def query(self, **changes: object) -> str:
        """Any change leads back to the first page."""
        changed = self.address.model_copy(update={"page": 1} | changes)
        return urlencode(changed.model_dump(exclude_defaults=True), doseq=True)

    def link(self, **changes: object) -> str | None:
        address = f"?view=benchmarks&batch={self.batch.id}&{self.query(**changes)}"
        return address.rstrip("&") if self.live else None

    def only(self, **filters: str) -> str | None:
        """A link that sets these filters, and clears the others."""
        return self.link(**dict(ViewParameters(against=self.address.against)) | filters)

    def api(self, path: str, **changes: object) -> str:
        return f"api/batches/{self.batch.id}/{path}?{self.query(**changes)}"

    def picture(self, blob: Blob) -> str:
        return f"api/batches/{self.batch.id}/pictures/{blob.digest}"

    @cached_property
    def against(self) -> Batch | None:
        named = self.address.against or self.batch.parent
        with contextlib.suppress(InputError):  # it has been deleted
            return Batch(self.batch.runner, named) if named and named != "none" else None
        return None

    @cached_property
    def report(self) -> Report:
        return self.reporter(self.batch, self.against)

    @cached_property
    def own_arms(self) -> list[str]:
        return [arm.name for arm in self.batch.plan.arms]

    @property
    def comparisons(self) -> list[ArmComparison]:
        """Leaves out comparisons between two arms of the other batch."""
        return [
            each for each in self.report.comparisons if each.arm in self.own_arms and each.tasks
        ]

    @cached_property
    def plots(self) -> list[Plot]:
        return plots_of(
            self.report.arms, "candidate" if self.batch.benchmark.discovers else "round"
        )

    @cached_property
    def selection(self) -> Selection:
        address = self.address
        selection = Selection(**address.model_dump(include=_FILTERS))
        if not address.change:
            return selection
        pair = address.before, address.after
        found = (each for each in self.report.comparisons if (each.baseline, each.arm) == pair)
        return replace(selection, tasks=getattr(next(found, None), address.change, ()))

    @property
    def filtered(self) -> bool:
        return self.selection != Selection()

    @cached_property
    def count(self) -> int:
        return sum(self.batch.tables.counts("arm", self.selection).values())

    @cached_property
    def causes(self) -> dict[str, int]:
        """How many cases each would give, with the other filters as they are."""
        counts = self.batch.tables.counts("cause", replace(self.selection, cause=""))
        return counts | {name: counts.get(name, 0) for name in CAUSES if name == self.address.cause}

    @property
    def groups(self) -> list[str]:
        return sorted(self.batch.tables.counts("grouping", Selection()))

    @property
    def pages(self) -> int:
        return max(1, math.ceil(self.count / self.page_size))

    @property
    def page(self) -> int:
        return min(self.address.page, self.pages)

    @cached_property
    def cases(self) -> Sequence[Case]:
        skipped = (self.page - 1) * self.page_size
        return list(self.batch.tables.cases(self.selection, self.page_size, skipped))

    def better_fork(self, case: Case) -> tuple[str, Grade] | None:
        """The best of its forks that pass, if that did better than the case."""
        own = case.outcome and case.outcome.grade
        bar = own.quality if own and own.passed else -1
        forks = forks_of(self.batch.runner, case).items()
        better = [(fork, grade) for fork, grade in forks if grade.passed and grade.quality > bar]
        return max(better, key=lambda each: each[1].quality, default=None)
