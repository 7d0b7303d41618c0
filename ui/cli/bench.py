"""`paircoder bench`"""

from pathlib import Path
from typing import Any

import click

from ui.cli import batching
from ui.cli.terminal import check_folder, say, say_json


@click.command()
@click.argument("name", required=False)
@click.option(
    "--data", type=click.Path(path_type=Path), help="A file or folder. [default: download it]"
)
@click.option("--limit", type=int, metavar="N", help="Only the first N tasks.")
@click.option("--group", metavar="NAME", help="Only this language, track, library or level.")
@click.option("--toolchain", metavar="NAME", help="Where the benchmark offers a choice.")
@batching.plan_options
@click.option("--resume", metavar="ID", help="Run the batch's ungraded tasks.")
@batching.play_options
def bench(name: str | None, resume: str | None, **given: Any) -> None:
    """Run the benchmark NAME, each task as a session. With no NAME, list the benchmarks."""
    from sessions import batches
    from ui.cli.resuming import check_same_batch

    check_folder(given["out"])
    if resume:
        batch = batches.load(resume)
        check_same_batch(batch, name, given)
        batching.play_in_foreground(batch, batching.pace_of(given, batch.pace), given)
    elif name:
        plan, pace = batching.plan_of(name, given), batching.pace_of(given)
        chosen = {each: given[each] for each in ("limit", "group", "toolchain")}
        batching.play_new(batches.bench(plan, given["data"], pace=pace, **chosen), given)
    else:
        _list(given["as_json"])


def _list(as_json: bool) -> None:
    from paircoder import benchmarks

    abouts = {name: benchmarks.get(name).about for name in benchmarks.NAMES}
    if as_json:
        return say_json(abouts)
    return say("\n".join(f"{name:17}{about}" for name, about in abouts.items()))
