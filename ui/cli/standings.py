"""A batch's report in the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from paircoder.benchmarks.causes import CAUSES
from paircoder.benchmarks.formatting import bounds, format_metric
from paircoder.benchmarks.grades import Metric
from paircoder.benchmarks.intervals import Interval
from paircoder.benchmarks.reports import ArmComparison, ArmResult, Report
from sessions.batches import Batch, Selection
from toolchains.text import counted
from ui.cli.terminal import say, say_json, write_files


def hand_over(
    batch: Batch, out: Path | None, as_json: bool, against: Batch | None = None
) -> Report:
    report = batch.report(against)
    if out:
        from ui.page.benchmarks.downloads import BATCH_FILES, batch_file

        write_files(
            out,
            {name: batch_file(batch, Path(name).suffix, Selection()) for name in BATCH_FILES},
        )
    if as_json:
        method = {
            name: getattr(batch.benchmark, name) for name in ("evidence", "grading", "differences")
        }
        spent = batch.progress().spent.model_dump()
        say_json({"batch": batch.id, **report.as_json(), **method, "spent": spent})
    else:
        say("\n".join(_lines(batch, report)))
    return report


def _lines(batch: Batch, report: Report) -> Iterator[str]:
    benchmark = batch.benchmark
    for standing in report.arms:
        yield from _standing(standing, benchmark.metrics)
    for comparison in report.comparisons:
        yield from _comparison(comparison, benchmark.metrics)
    if (spent := batch.progress().spent).any_calls:
        yield f"Spent in all: {spent}"
    yield from (f"Not graded: {fault}" for fault in report.faults)
    yield from report.notes
    yield f"The agents see: {benchmark.evidence}"
    yield f"Grading: {benchmark.grading}"
    yield from (f"Differs: {each}" for each in benchmark.differences)
    yield "Ranges are 95% confidence intervals."


def _standing(arm: ArmResult, metrics: Sequence[Metric]) -> Iterator[str]:
    counts = {
        "failed": arm.failed,
        "lost to the provider": arm.provider_failures,
        "lost to set-up": arm.setup_failures,
        "not run": arm.waiting,
    }
    others = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
    yield f"{arm.arm}: {arm.passed:,} of {arm.total:,} passed{others}"
    if 0 < (graded := arm.passed + arm.failed) < arm.total:
        yield f"  Of the {graded:,} that have a grade:"
    yield from _figures(arm.metrics, metrics, signed=False)
    if len(arm.groups) > 1:
        yield "  " + ", ".join(f"{name} {passed}/{of}" for name, (passed, of) in arm.groups.items())
    if arm.causes:
        yield "  " + ", ".join(f"{CAUSES[cause]}: {count:,}" for cause, count in arm.causes.items())
    yield f"  {arm.usage}\n" if arm.usage.calls else ""


def _comparison(pair: ArmComparison, metrics: Sequence[Metric]) -> Iterator[str]:
    tokens = f", {pair.token_multiple:.1f}× the tokens" if pair.token_multiple else ""
    yield (
        f"{pair.arm} against {pair.baseline}, on {counted(pair.tasks, 'task')}: "
        f"{len(pair.fixed):,} fixed, {len(pair.broken):,} broken{tokens}"
    )
    yield from _figures(pair.differences, metrics, signed=True)
    yield ""


def _figures(
    found: Mapping[str, Interval], metrics: Sequence[Metric], signed: bool
) -> Iterator[str]:
    shown = [each for each in metrics if each.name in found]
    for metric in shown:
        interval, width = found[metric.name], max(len(each.title) for each in shown)
        value = format_metric(interval.value, metric, signed=signed) + " points" * (
            signed and metric.share
        )
        line = f"  {metric.title:{width}}  {value:>12}  {bounds(interval, metric, signed=signed)}"
        yield line.rstrip()
