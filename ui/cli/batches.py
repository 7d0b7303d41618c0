"""`paircoder batches`"""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ui.cli import batching, options
from ui.cli.terminal import say, say_json, write_files

if TYPE_CHECKING:
    from sessions.batches import Selection

_STATUSES = ["passed", "failed", "provider", "setup", "waiting"]
_CAUSES = ["memorised", "worsened", "swinging", "repeated", "never-ran", "wrong", "budget"]
_batch = click.argument("batch_id", metavar="ID")
_selecting = options.together(
    click.option("--arm", default="", metavar="NAME", help="Only the cases of this arm."),
    click.option("--status", type=click.Choice(_STATUSES)),
    click.option("--cause", type=click.Choice(_CAUSES)),
    click.option("--group", default="", metavar="NAME"),
    click.option("--tag", default=""),
)


@click.group()
def batches() -> None:
    """List, show, compare, export, rerun and delete batches of benchmark tasks."""


@batches.command("list")
@options.as_json
def list_batches(as_json: bool) -> None:
    """List batches, newest first."""
    from sessions.batches.batch import newest
    from sessions.runner import Runner

    found = [(each, each.progress()) for each in newest(Runner())]
    rows = [
        {
            "batch": each.id,
            "created": each.created,
            "benchmark": each.plan.benchmark,
            "status": now.status,
            "not_graded": now.ungraded,
            "spent": now.spent.model_dump(),
            "tasks": each.tasks,
            "arms": [arm.name for arm in each.plan.arms],
        }
        for each, now in found
    ]
    if as_json:
        return say_json(rows)
    for each, now in found:
        has_gaps = now.ungraded and now.status == "finished"
        status = f"{now.ungraded:,} not graded" if has_gaps else now.status
        arms = ", ".join(arm.name for arm in each.plan.arms)
        say(
            f"{each.id}  {datetime.fromtimestamp(each.created):%Y-%m-%d %H:%M}  {status:13}  "
            f"{each.plan.benchmark:15}  {each.tasks:6,}  {arms}"
            + f"  {now.spent}"
            * now.spent.any_calls
        )
    return None if found else say("There are no batches yet.")


@batches.command()
@_batch
@click.option("--against", metavar="ID", help="Compare it with this batch, on the same tasks.")
@click.option("--out", type=options.FOLDER, help="A folder for the report and the cases.")
@options.as_json
def show(batch_id: str, against: str | None, out: Path | None, as_json: bool) -> None:
    """Show a batch's report."""
    from sessions.batches import load
    from ui.cli.standings import hand_over

    hand_over(load(batch_id), out, as_json, load(against) if against else None)


@batches.command()
@_batch
@_selecting
@click.option("--out", type=options.FILE, required=True, help="A .csv, .jsonl or .html file.")
def export(batch_id: str, out: Path, **given: Any) -> None:
    """Write a batch's cases, or a report that opens in any browser."""
    from sessions.batches import load
    from ui.page.benchmarks.downloads import batch_file

    content = batch_file(load(batch_id), out.suffix, _selection(given))
    write_files(out.parent, {out.name: content})
    say(f"Written to {out}")


@batches.command()
@_batch
@_selecting
@batching.plan_options
@batching.play_options
def rerun(batch_id: str, **given: Any) -> None:
    """Run the tasks of some cases again with other settings, as a new batch."""
    from sessions.batches import load, rerun

    batch = load(batch_id)
    plan, pace = batching.plan_of(batch.plan.benchmark, given), batching.pace_of(given)
    batching.play_new(rerun(batch, _selection(given), plan, pace), given)


@batches.command()
@_batch
def delete(batch_id: str) -> None:
    """Delete a batch with its sessions. Their forks stay."""
    from sessions.batches import load

    load(batch_id).delete()
    say(f"Deleted batch {batch_id}.")


def _selection(given: dict[str, Any]) -> "Selection":
    from sessions.batches import Selection

    names = ("arm", "status", "cause", "group", "tag")
    return Selection(**{name: given[name] for name in names if given[name]})
