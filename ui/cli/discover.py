"""`paircoder discover`"""

from pathlib import Path
from typing import Any

import click

from ui.cli import options
from ui.cli.terminal import check_folder, report_progress


@click.command()
@click.argument("examples", type=options.FILE, required=False)
@click.option("--model", metavar="NAME", help="A litellm name, or builtin.")
@options.api_base
@click.option("--apply", type=options.FILE, help="A table whose blanks are to be filled.")
@click.option("--output", metavar="COLUMN", help="The column of outputs. [default: the last]")
@click.option("--input", "inputs", metavar="COLUMN", multiple=True, help="A column of inputs.")
@click.option("--hold-out", default=0, metavar="N", help="Hide N examples, to test the result.")
@click.option("--hint", default="", help="What you know about the function, in words.")
@click.option("--black-box", type=options.FILE, help="Python code to query. No model sees it.")
@click.option("--curriculum/--no-curriculum", default=True, help="Show the examples in stages.")
@click.option("--premise/--no-premise", default=True, help="Ask for the smallest change.")
@click.option("--feedback/--no-feedback", default=True, help="Say which examples fail, and how.")
@click.option("--rivals/--no-rivals", default=True, help="Look for other programs that fit.")
@click.option("--seed", default=0, show_default=True)
@click.option("--search-seconds", default=5.0, show_default=True, help="The search's time limit.")
@options.max_cost
@options.max_tokens
@options.out
@options.as_json
def discover(examples: Path | None, out: Path | None, as_json: bool, **given: Any) -> None:
    """Find the Python function f behind examples of its inputs and outputs."""
    from paircoder import Approach, Settings
    from paircoder.api import read_clues
    from paircoder.discovery.opening import open_discovery
    from paircoder.inputs.examples import Columns
    from paircoder.records.seats import choose_seats
    from paircoder.records.settings import checked
    from sessions.runner import Runner
    from ui.cli.playing import play_in_foreground

    budget = {"dollars": given["max_cost"], "tokens": given["max_tokens"]}
    settings = checked(Settings, budget=budget, limits=options.limits_with(None))
    approach = checked(
        Approach, **{name: given[name] for name in given.keys() & Approach.model_fields}
    )
    seat = choose_seats(given["model"], api_base=given["api_base"])["A"]
    columns = Columns(given["output"], given["inputs"])
    reading = read_clues(examples or (), given["apply"], settings.limits, columns)
    for note in reading.notes:
        report_progress(note)
    check_folder(out)
    runner = Runner()
    clues = {name: given[name] for name in ("black_box", "hold_out", "hint")}
    session = open_discovery(reading, seat, approach, settings, runner.store, **clues)
    play_in_foreground(runner, session, out, as_json, applied_to=given["apply"])
