"""`paircoder sessions`"""

from datetime import datetime
from pathlib import Path

import click

from ui.cli import options
from ui.cli.terminal import say, say_json, write_files


@click.group()
@options.as_json
@click.pass_context
def sessions(context: click.Context, as_json: bool) -> None:
    """List, show and resume past sessions."""
    context.default_map = {name: {"as_json": as_json} for name in sessions.commands}


@sessions.command("list")
@options.as_json
def list_sessions(as_json: bool) -> None:
    """List sessions, newest first."""
    from sessions.home import home
    from sessions.runner import Runner

    found = Runner(home()).newest()
    if as_json:
        return say_json([each.as_json() for each in found])
    for each in found:
        score = "" if each.score is None else f"{each.score:.2f}"
        when = f"{datetime.fromtimestamp(each.created):%Y-%m-%d %H:%M}"
        say(
            f"{each.session}  {when}  {each.status:9}  {each.toolchain:10}  {score:4}  {each.title}"
        )
    return None if found else say("There are no sessions yet.")


@sessions.command()
@click.argument("session_id", metavar="ID")
@options.out
@options.as_json
def show(session_id: str, out: Path | None, as_json: bool) -> None:
    """Show what happened in a session, and its result."""
    from sessions.home import home
    from sessions.runner import Runner
    from ui.cli.playing import hand_over
    from ui.cli.transcript import transcript

    runner = Runner(home())
    session = runner.open(session_id)
    if not as_json:
        for line in transcript(entry.event for entry in session.log):
            say(line)
    hand_over(runner, session, out, as_json)


@sessions.command()
@click.argument("session_id", metavar="ID")
@options.model
@options.partner
@options.api_base
@options.out
@options.as_json
def resume(
    session_id: str,
    model: str | None,
    partner: str | None,
    api_base: str | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Go on with a session that was stopped, failed or interrupted, perhaps with other seats."""
    from paircoder.seats.spec import reseat
    from sessions.home import home
    from sessions.runner import Runner
    from ui.cli.playing import play_in_foreground

    runner = Runner(home())
    session = runner.open(session_id)
    seats = reseat(session.state.seats, model, partner, api_base)
    if out:
        write_files(out, {})  # so that a bad folder is refused before anything is spent
    play_in_foreground(runner, session, out, as_json, seats)
