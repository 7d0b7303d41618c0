"""`paircoder run`"""

from pathlib import Path
from typing import Any

import click

from ui.cli import options
from ui.cli.terminal import check_folder


@click.command()
@options.toolchain
@click.option("--prompt", default="", help="What to make, in words.")
@options.target
@options.page
@options.crop
@click.option("--code", type=options.FILE, help="A program to start from, as round 1.")
@options.data
@options.project
@options.python
@options.figure
@options.style
@options.tests
@options.model
@options.partner
@options.api_base
@click.option(
    "--partner-api-base", metavar="URL", help="The partner's; gets PAIRCODER_PARTNER_API_KEY."
)
@click.option("--rounds", default=4, show_default=True, help="The most programs to try.")
@click.option("--mode", type=click.Choice(["pair", "single", "self-refine"]), default="pair")
@click.option(
    "--switch", default="err1", show_default=True, help="Role swaps: errN, fixedN, timeN or none."
)
@click.option("--test-first", is_flag=True, help="The Navigator writes tests before any review.")
@click.option("--full-history", is_flag=True, help="Send earlier rounds in full, not a summary.")
@click.option("--fit", is_flag=True, help="Fit each program to the target before its review.")
@options.learned_metrics
@options.max_cost
@options.max_tokens
@click.option("--max-seconds", type=float, help="Stop after this much working time.")
@options.timeout
@options.out
@options.as_json
def run(out: Path | None, as_json: bool, **given: Any) -> None:
    """Pair on a task to the end, and keep the session."""
    from paircoder import Settings, Task
    from paircoder.pairing.opening import open_session
    from paircoder.records.seats import choose_seats
    from paircoder.records.settings import checked
    from sessions.runner import Runner
    from ui.cli.playing import play_in_foreground

    def pick(*names: str) -> dict[str, Any]:
        return {name: given[name] for name in names}

    settings = checked(
        Settings,
        **pick("rounds", "mode", "switch", "test_first", "fit", "learned_metrics"),
        memory="full" if given["full_history"] else "digest",
        budget={
            "dollars": given["max_cost"],
            "tokens": given["max_tokens"],
            "seconds": given["max_seconds"],
        },
        limits=options.limits_with(given["timeout"]),
    )
    seats = choose_seats(**pick("model", "partner", "api_base", "partner_api_base"))
    given_as = ("prompt", "target", "page", "crop", "code", "data", "project", "tests", "toolchain")
    task = Task(**pick(*given_as, "python", "figure", "style"))
    check_folder(out)
    runner = Runner()
    session, _ = open_session(task, seats, settings, runner.store)
    play_in_foreground(runner, session, out, as_json)
