"""What the forms of the Benchmarks page send, and what it means for a batch."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from paircoder import Settings
from paircoder.benchmarks.base import Benchmark
from paircoder.benchmarks.plans import Pace, Plan, arms_of, golden_arm
from paircoder.records.seats import Seats
from paircoder.records.settings import checked
from sessions.batches.playing import AT_ONCE
from toolchains import InputError
from ui.page.forms import amount
from ui.page.site import Site


class PaceForm(BaseModel, str_strip_whitespace=True):
    at_once: str = ""
    calls_per_minute: str = ""
    tokens_per_minute: str = ""
    dollars: str = ""
    tokens: str = ""
    scheduler: str = ""

    def pace(self) -> Pace:
        return checked(
            Pace,
            at_once=self.at_once or AT_ONCE,
            calls_per_minute=amount(self.calls_per_minute),
            tokens_per_minute=amount(self.tokens_per_minute),
            budget={"dollars": amount(self.dollars), "tokens": amount(self.tokens)},
        )


class PlanForm(PaceForm):
    golden: bool = False
    seated: bool = True
    """Whether to include the models that are set under Models."""
    models: list[str] = Field([], max_length=100)
    modes: list[str] = Field([], max_length=100)
    switches: list[str] = Field([], max_length=100)
    rounds: str = ""
    shared_draft: bool = True
    learned_metrics: bool = False
    judge: str = ""

    def plan(self, benchmark: Benchmark[Any], site: Site) -> Plan:
        rounds = {"rounds": self.rounds} if self.rounds else {}
        settings = checked(Settings, limits=site.limits, **rounds)
        if not (self.golden or self.modes):
            raise InputError("Choose at least one mode.")
        return Plan(
            benchmark=benchmark.name,
            arms=(golden_arm(settings),)
            if self.golden
            else arms_of(benchmark, self._seats(site), self.modes, self.switches, settings),
            shared_draft=self.shared_draft,
            learned_metrics=self.learned_metrics,
            judge=site.another_model(self.judge) if self.judge else None,
        )

    def _seats(self, site: Site) -> list[Seats]:
        others = [site.another_model(name) for name in self.models if name.strip()]
        if not (self.seated or others):
            raise InputError("Choose or name at least one model.")
        return [site.seats] * self.seated + [{"A": seat, "B": seat} for seat in others]


class BatchForm(PlanForm):
    benchmark: str = ""
    data: str = ""
    limit: str = ""
    group: str = ""
    toolchain: str = ""

    def path(self) -> Path | None:
        """File managers put quotes round a path that they copy."""
        try:
            return Path(self.data.strip("\"'")).expanduser() if self.data else None
        except RuntimeError:  # ~someone, who has no home here
            raise InputError(f"There is no file or folder {self.data}.") from None

    def most_tasks(self) -> int | None:
        if self.limit and not (self.limit.isdecimal() and len(self.limit) < 10):
            raise InputError("Say how many tasks as a whole number, or leave it empty for all.")
        return int(self.limit) if self.limit else None
