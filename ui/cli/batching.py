"""What `bench` and `batches rerun` share: their options, and following a batch to its end."""

import concurrent.futures
import contextlib
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NoReturn

import click

from ui.cli import options
from ui.cli.terminal import Refusal, report_progress, say_json

if TYPE_CHECKING:
    from paircoder.benchmarks.plans import Pace, Plan
    from sessions.batches import Batch

Given = dict[str, Any]
_PROGRESS_SECONDS = 2

plan_options = options.together(
    click.option("--golden", is_flag=True, help="Grade the benchmark's solutions, with no model."),
    click.option("--model", multiple=True, metavar="NAME", help="Repeat it to compare models."),
    options.partner,
    options.api_base,
    click.option(
        "--mode",
        multiple=True,
        help="single, self-refine or pair; for io2code direct, directN, dio, no-curriculum, "
        "no-premise or no-feedback. Repeat it to compare. [default: pair]",
    ),
    click.option("--switch", multiple=True, help="errN, fixedN or none. Repeat it to compare."),
    click.option("--rounds", type=int, help="The most programs to try. [default: 4]"),
    click.option("--own-drafts", is_flag=True, help="Each arm writes its own first program."),
    options.learned_metrics,
    click.option("--judge", metavar="NAME", help="A model for the metrics that need one."),
    options.timeout,
)
play_options = options.together(
    click.option(
        "--at-once", type=int, metavar="N", help="In parallel. [default: 8, or 2 per core]"
    ),
    click.option("--calls-per-minute", type=float, metavar="N", help="For all tasks together."),
    click.option("--tokens-per-minute", type=float, metavar="N", help="For all tasks together."),
    options.max_cost,
    options.max_tokens,
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
    click.option("--estimate", is_flag=True, help="Only say what it may cost."),
    click.option("--yes", is_flag=True, help="Do not ask before spending."),
    click.option("--out", type=options.FOLDER, help="A folder for the report and the cases."),
    options.as_json,
)


def plan_of(benchmark: str, given: Given) -> "Plan":
    from paircoder import Settings
    from paircoder.records.settings import checked
    from sessions import batches

    rounds = {} if given["rounds"] is None else {"rounds": given["rounds"]}
    return batches.plan(
        benchmark,
        models=listed(given["model"]),
        modes=listed(given["mode"]),
        switches=listed(given["switch"]),
        settings=checked(Settings, limits=options.limits_with(given["timeout"]), **rounds),
        shared_draft=not given["own_drafts"],
        **_among(given, "partner", "api_base", "golden", "learned_metrics", "judge"),
    )


def pace_of(given: Given, before: "Pace | None" = None) -> "Pace":
    from paircoder.records.settings import checked
    from sessions.batches import Pace
    from sessions.batches.playing import AT_ONCE

    pace = (before or Pace(at_once=AT_ONCE)).model_dump()
    pace |= _among(given, "at_once", "calls_per_minute", "tokens_per_minute")
    if given["max_cost"] is not None or given["max_tokens"] is not None:
        pace["budget"] = {"dollars": given["max_cost"], "tokens": given["max_tokens"]}
    return checked(Pace, **pace)


def play_new(batch: "Batch", given: Given) -> NoReturn:
    from paircoder.benchmarks.estimates import ASSUMPTIONS
    from toolchains.text import counted

    costly = batch.estimate.most.calls > 0
    arms = ", ".join(arm.name for arm in batch.plan.arms)
    report_progress(f"{batch.benchmark.title}: {counted(batch.tasks, 'task')}; {arms}")
    report_progress(f"Estimate: {batch.estimate} {ASSUMPTIONS * costly}".strip())
    asks = (costly or batch.estimate.obstacle) and not given["yes"] and sys.stdin.isatty()
    if given["estimate"] or (asks and not click.confirm("Go on?", default=True, err=True)):
        if given["as_json"]:
            say_json({"total": batch.tasks, **batch.estimate.model_dump()})
        batch.delete()
        raise SystemExit(0 if given["estimate"] else 1)
    play_in_foreground(batch, batch.pace, given)


def play_in_foreground(batch: "Batch", pace: "Pace", given: Given) -> NoReturn:
    from sessions.batches.playing import start
    from ui.cli.standings import hand_over

    report_progress(f"Batch {batch.id}")
    playing = start(batch, pace, given["scheduler"])
    with contextlib.suppress(KeyboardInterrupt):
        _follow(batch, playing)
        playing.result()
    playing.cancel()
    report, now = hand_over(batch, given["out"], given["as_json"]), batch.progress()
    if now.done == now.cases and not now.ungraded:
        raise SystemExit(0)
    over_budget = bool(pace.budget.spent_by(now.spent))
    more = ", with a larger --max-cost or --max-tokens" * over_budget
    advice = f"{now.halt} To go on{more}: paircoder bench --resume {batch.id}".strip()
    if report.faults and ((now.halt and not over_budget) or now.ungraded == now.cases):
        raise Refusal(f"{report.faults[0]} {advice}")
    report_progress(advice)
    raise SystemExit(1)


def _follow(batch: "Batch", playing: concurrent.futures.Future[None]) -> None:
    shown = 0
    while not concurrent.futures.wait([playing], _PROGRESS_SECONDS).done:
        now = batch.progress()
        if now.done != shown:
            ungraded = f", {now.ungraded:,} not graded" * bool(now.ungraded)
            report_progress(
                f"{now.done:,} of {now.cases:,}: {now.passed:,} passed, {now.failed:,} failed"
                f"{ungraded}{f' · {now.spent}' * bool(now.spent.calls)}"
            )
            shown = now.done


def listed(values: Iterable[str]) -> list[str]:
    """An option may be repeated, or hold several values between commas."""
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


def _among(given: Given, *names: str) -> Given:
    return {name: given[name] for name in names if given[name] is not None}
