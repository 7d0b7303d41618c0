"""What a batch compares, and how fast it may go."""

import itertools
import re
from collections.abc import Sequence
from typing import Any

from pydantic import Field, field_validator

from paircoder.benchmarks.base import Benchmark
from paircoder.events.discovery import Approach
from paircoder.records.seats import Seats, SeatSpec
from paircoder.records.settings import Settings, checked
from paircoder.records.usage import Budget
from toolchains import InputError
from toolchains.record import Record

DISCOVERY_MODES = ("direct", "direct20", "no-curriculum", "no-premise", "no-feedback", "dio")
MOST_ARMS = 12
_AS_DISCOVERY = {"single": "direct", "pair": "dio"}
_NO_MODEL: Seats = {"A": SeatSpec(), "B": SeatSpec()}


class Arm(Record):
    """One way of doing every task."""

    name: str
    seats: Seats
    settings: Settings
    approach: Approach = Approach()
    golden: bool = False


class Plan(Record):
    benchmark: str
    arms: tuple[Arm, ...]
    shared_draft: bool = True
    """Arms with the same first Driver begin from one draft, so that chance in it cancels out."""
    learned_metrics: bool = False
    judge: SeatSpec | None = None

    @property
    def golden(self) -> bool:
        return self.arms[0].golden

    @field_validator("judge")
    @classmethod
    def _is_a_model(cls, judge: SeatSpec | None) -> SeatSpec | None:
        if judge and (judge.builtin or judge.human):
            raise InputError("A judge is a model that takes pictures.")
        return judge


class Pace(Record):
    """Limits on speed and spending. They change no result, so a batch may resume with others."""

    at_once: int = Field(8, ge=1, le=1000)
    calls_per_minute: float | None = Field(None, gt=0)
    tokens_per_minute: float | None = Field(None, gt=0)
    budget: Budget = Budget()


def golden_arm(settings: Settings) -> Arm:
    once = Settings(mode="single", rounds=1, limits=settings.limits)
    return Arm(name="golden", seats=_NO_MODEL, settings=once, golden=True)


def arms_of(
    benchmark: Benchmark[Any],
    models: Sequence[Seats],
    modes: Sequence[str],
    switches: Sequence[str],
    settings: Settings,
) -> tuple[Arm, ...]:
    """Every combination, each named by how it differs from the others."""
    if any(seat.human for seats in models for seat in seats.values()):
        raise InputError("A batch cannot wait for a person. Fork one of its cases instead.")
    modes = modes or [settings.mode]
    modes = [_AS_DISCOVERY.get(each, each) for each in modes] if benchmark.discovers else modes
    switches = switches or [settings.switch]
    arms = {}
    for seats, mode, switch in itertools.product(models, modes, switches):
        words = [_label(seats, mode)] * (len(models) > 1) + [mode]
        name = " ".join(words + [switch] * (mode == "pair" and len(switches) > 1))
        if benchmark.discovers:
            arms[name] = Arm(name=name, seats=seats, settings=settings, approach=_approach(mode))
        else:
            tester = seats["B" if mode == "pair" else "A"]
            tests = benchmark.test_first and mode != "single" and not tester.builtin
            chosen = dict(settings) | {"mode": mode, "switch": switch, "test_first": tests}
            arms[name] = Arm(name=name, seats=seats, settings=checked(Settings, **chosen))
    if len(arms) > MOST_ARMS:
        raise InputError(f"That makes {len(arms)} ways to compare, over the limit of {MOST_ARMS}.")
    return tuple(arms.values())


def _label(seats: Seats, mode: str) -> str:
    seated = seats.values() if mode == "pair" else [seats["A"]]
    return "+".join(dict.fromkeys(seat.model for seat in seated))


def _approach(mode: str) -> Approach:
    """Without rivals, which only raise questions for a person."""
    if direct := re.fullmatch(r"direct([1-9]\d?)?", mode):
        samples = int(direct[1] or 1)
        return Approach(curriculum=False, premise=False, rivals=False, samples=samples)
    if mode not in DISCOVERY_MODES:
        raise InputError(f"A discovery has no mode '{mode}'. Use {', '.join(DISCOVERY_MODES)}.")
    ablated = {mode.removeprefix("no-"): False} if mode != "dio" else {}
    return Approach.model_validate({"rivals": False} | ablated)
