"""Sums up a batch's cases: each arm by itself, and arms against each other on the same tasks."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from paircoder.benchmarks import intervals
from paircoder.benchmarks.base import Benchmark
from paircoder.benchmarks.causes import Cause
from paircoder.benchmarks.grades import Metric
from paircoder.benchmarks.intervals import Interval
from paircoder.benchmarks.outcomes import Case, Point, Status
from paircoder.records.usage import Usage
from toolchains.record import Record

_MOST_ARMS_FOR_ALL_PAIRS = 4
_TASKS_NAMED = 3
Scores = dict[str, dict[str, float]]
"""By what was measured, then by task."""


class ArmResult(Record):
    """One arm's results. Its metrics cover the tasks that passed or failed."""

    arm: str
    total: int
    passed: int
    failed: int
    provider_failures: int
    setup_failures: int
    waiting: int
    metrics: dict[str, Interval]
    groups: dict[str, tuple[int, int]]
    """How many passed, and how many were graded."""
    causes: dict[Cause, int]
    usage: Usage
    """A first draft that it shares is counted, as if it had paid for it."""
    curve: tuple[Point, ...]
    """The mean over tasks after each round. A task that has ended keeps its last value."""


class ArmComparison(Record):
    """On the tasks that both have a grade for. A difference is `arm` less `baseline`."""

    baseline: str
    arm: str
    tasks: int
    fixed: tuple[str, ...]
    broken: tuple[str, ...]
    differences: dict[str, Interval]
    token_multiple: float | None


class Report(Record):
    benchmark: str
    arms: tuple[ArmResult, ...]
    comparisons: tuple[ArmComparison, ...]
    notes: tuple[str, ...]
    """What a reader must know before quoting a figure."""
    faults: tuple[str, ...]
    """Each reason why tasks have no grade, with some of those tasks."""

    def as_json(self) -> dict[str, Any]:
        """The last arm's counts and metrics are repeated at the top level."""
        last = self.arms[-1]
        counts = {name: value for name, value in last if isinstance(value, int)}
        means = {name: each.value for name, each in last.metrics.items()}
        return counts | means | self.model_dump(mode="json")


class _ArmTotals:
    """Keeps numbers, not cases, so that a large batch fits in little memory."""

    def __init__(self) -> None:
        self.statuses, self.causes = Counter[Status](), Counter[Cause]()
        self.graded_in, self.passed_in = Counter[str](), Counter[str]()
        self.scores: Scores = defaultdict(dict)
        self.usage = Usage()
        self.courses: list[list[tuple[float, int, float]]] = []

    def add(self, case: Case) -> None:
        self.statuses[case.status] += 1
        if not (outcome := case.outcome):
            return
        self.usage += outcome.usage
        if grade := outcome.grade:
            self.causes.update(filter(None, [outcome.cause]))
            self.graded_in[case.group] += 1
            self.passed_in[case.group] += grade.passed
            own = {"passed": grade.passed, "tokens": outcome.usage.tokens}
            for name, value in (grade.metrics | own).items():
                self.scores[name][case.task] = value
            self.courses.append([(at.quality, at.tokens, at.dollars or 0) for at in outcome.course])

    def standing(self, arm: str, metrics: Sequence[Metric]) -> ArmResult:
        count = self.statuses
        return ArmResult(
            arm=arm,
            total=count.total(),
            passed=count["passed"],
            failed=count["failed"],
            provider_failures=count["provider"],
            setup_failures=count["setup"],
            waiting=count["waiting"],
            metrics={
                each.name: intervals.of_share(values)
                if each.share
                else intervals.of_mean(values, *each.scale)
                for each in metrics
                if (values := list(self.scores[each.name].values()))
            },
            groups={
                name: (self.passed_in[name], of) for name, of in self.graded_in.items() if name
            },
            causes=dict(self.causes.most_common()),
            usage=self.usage,
            curve=tuple(map(self._after, range(max(map(len, self.courses), default=0)))),
        )

    def _after(self, index: int) -> Point:
        points = (course[min(index, len(course) - 1)] for course in self.courses)
        quality, tokens, dollars = (sum(each) / len(each) for each in zip(*points, strict=True))
        priced = self.usage.dollars is not None
        return Point(quality=quality, tokens=round(tokens), dollars=dollars if priced else None)


def report(
    benchmark: Benchmark[Any],
    arms: Sequence[str],
    cases: Iterable[Case],
    notes: Sequence[str],
    twins: Mapping[str, str],
) -> Report:
    """An arm is always compared with its twin, which is the same arm in another batch."""
    tallies = {arm: _ArmTotals() for arm in arms}
    open_book, faults = set[str](), defaultdict[str, dict[str, None]](dict)
    far = helped = 0
    for case in cases:
        tallies[case.arm].add(case)
        open_book.update([case.task] * case.open_book)
        far += bool(case.status == "passed" and case.outcome and case.outcome.cause)
        helped += bool(case.outcome and case.outcome.by_hand)
        if case.outcome and case.outcome.fault:
            faults[case.outcome.reason][case.task] = None
    pairs = [
        (baseline, arm)
        for baseline, arm in itertools.combinations(arms, 2)
        if len(arms) <= _MOST_ARMS_FOR_ALL_PAIRS
        or baseline == arms[0]
        or twins.get(arm) == baseline
    ]
    warnings = {
        f"In {len(open_book):,} of the tasks the agents see what they are graded on.": open_book,
        f"A pass only means that it ran: {far:,} of the passed cases are far from the target.": far,
        f"A person had a part in {helped:,} of the cases.": helped,
    }
    return Report(
        benchmark=benchmark.name,
        arms=tuple(tally.standing(arm, benchmark.metrics) for arm, tally in tallies.items()),
        comparisons=tuple(
            _compare(
                baseline, arm, tallies[baseline].scores, tallies[arm].scores, benchmark.metrics
            )
            for baseline, arm in pairs
        ),
        notes=(*(text for text, applies in warnings.items() if applies), *notes),
        faults=tuple(f"{_some_of(list(tasks))}: {reason}" for reason, tasks in faults.items()),
    )


def _compare(
    baseline: str, arm: str, before: Scores, after: Scores, metrics: Sequence[Metric]
) -> ArmComparison:
    def changes(name: str) -> dict[str, float]:
        old = before[name]
        return {task: new - old[task] for task, new in after[name].items() if task in old}

    passing = changes("passed")
    spent_before, spent = (
        sum(each["tokens"][task] for task in passing) for each in (before, after)
    )
    return ArmComparison(
        baseline=baseline,
        arm=arm,
        tasks=len(passing),
        fixed=tuple(task for task, change in passing.items() if change > 0),
        broken=tuple(task for task, change in passing.items() if change < 0),
        differences={
            each.name: _of_changes(values, each)
            for each in metrics
            if (values := list(changes(each.name).values()))
        },
        token_multiple=spent / spent_before if spent_before else None,
    )


def _of_changes(values: Sequence[float], metric: Metric) -> Interval:
    if metric.share:
        return intervals.of_change_in_share(values)
    least, most = metric.scale
    return intervals.of_mean(values, least - most, most - least)


def _some_of(tasks: Sequence[str]) -> str:
    more = len(tasks) - _TASKS_NAMED
    return ", ".join(tasks[:_TASKS_NAMED]) + (f" and {more:,} more" if more > 0 else "")
