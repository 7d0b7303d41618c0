"""A resumed batch keeps its tasks and arms, so options that ask for other ones are refused."""

from collections.abc import Iterator

from paircoder.records.seats import seat_at
from sessions.batches import Batch, Selection
from toolchains.text import counted
from ui.cli.batching import Given, listed
from ui.cli.terminal import Refusal, report_progress


def check_same_batch(batch: Batch, name: str | None, given: Given) -> None:
    if name not in (None, batch.plan.benchmark):
        raise Refusal(f"Batch {batch.id} is of {batch.plan.benchmark}, not {name}.")
    if given["estimate"]:
        raise Refusal("--estimate is for a new batch. It cannot be used with --resume.")
    tasks = counted(batch.tasks, "task")
    if option := next(_other_tasks(batch, given), None):
        raise Refusal(f"Batch {batch.id} keeps its {tasks}. For {option}, leave out --resume.")
    if other := next(_other_arms(batch, given), None):
        raise Refusal(
            f"Batch {batch.id} was not run with {other}. To try that on its tasks: "
            f"paircoder batches rerun {batch.id}"
        )
    if (given["limit"] or 0) > batch.tasks:  # as it was at first, if the data had no more
        report_progress(f"Batch {batch.id} keeps its {tasks}: --limit adds none.")


def _other_tasks(batch: Batch, given: Given) -> Iterator[str]:
    limit, group, toolchain = given["limit"], given["group"], given["toolchain"]
    if limit is not None and limit < batch.tasks:
        yield f"--limit {limit}"
    if group and {*map(str.lower, batch.tables.counts("grouping", Selection()))} != {group.lower()}:
        yield f"--group {group}"
    if toolchain and toolchain != batch.tables.problem(1, batch.benchmark).statement.toolchain:
        yield f"--toolchain {toolchain}"


def _other_arms(batch: Batch, given: Given) -> Iterator[str]:
    plan, limits = batch.plan, batch.plan.arms[0].settings.limits
    # In a discovery these stand for direct and dio.
    known: set[str | None] = {"single", "pair"} if batch.benchmark.discovers else set()
    for arm in plan.arms:
        known |= {name for seat in arm.seats.values() for name in (seat.model, seat.api_base)}
        known |= {*arm.name.split(), arm.settings.switch, f"{arm.settings.rounds} rounds"}
    named = [*given["model"], *given["mode"], *given["switch"], given["partner"], given["api_base"]]
    named += [given["golden"] and "golden", given["rounds"] and f"{given['rounds']} rounds"]
    yield from sorted({each.rstrip("/") for each in listed(filter(None, named))} - known)
    judge = plan.judge.model if plan.judge else None
    differs = {
        "--own-drafts": given["own_drafts"] and plan.shared_draft,
        "--learned-metrics": given["learned_metrics"] and not plan.learned_metrics,
        "that --judge": given["judge"] and seat_at(given["judge"], None).model != judge,
        "that --timeout": given["timeout"] not in (None, limits.seconds),
    }
    yield from (option for option, does in differs.items() if does)
