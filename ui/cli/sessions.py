"""`paircoder sessions`"""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from ui.cli import options
from ui.cli.terminal import Refusal, check_folder, report_progress, say, say_json, write_files


@click.group()
@options.as_json
@click.pass_context
def sessions(context: click.Context, as_json: bool) -> None:
    """List, show, resume, fork, export and import sessions."""
    context.default_map = {name: {"as_json": as_json} for name in sessions.commands}


@sessions.command("list")
@click.option("--search", default="", metavar="WORDS", help="In titles, tasks, tags and notes.")
@options.as_json
def list_sessions(search: str, as_json: bool) -> None:
    """List sessions, newest first."""
    from paircoder.records.evidence import two_places
    from sessions.runner import Runner
    from sessions.summaries import Query

    found = Runner().newest(query=Query(text=search))
    if as_json:
        return say_json([each.as_json() for each in found])
    for each in found:
        score = "" if each.score is None else two_places(each.score)
        when = f"{datetime.fromtimestamp(each.created):%Y-%m-%d %H:%M}"
        say(
            f"{each.session}  {when}  {each.status:9}  {each.toolchain:10}  {score:4}  {each.title}"
        )
    return None if found else say("No session matches." if search else "There are no sessions yet.")


@sessions.command()
@click.argument("session_id", metavar="ID")
@options.out
@options.as_json
def show(session_id: str, out: Path | None, as_json: bool) -> None:
    """Show what happened in a session, and its result."""
    from sessions.runner import Runner
    from ui.cli.playing import hand_over
    from ui.cli.transcript import transcript

    runner = Runner()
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
    """Continue a paused, stopped or failed session, optionally with other models."""
    from paircoder.records.seats import reseat
    from sessions.runner import Runner
    from ui.cli.playing import play_in_foreground

    runner = Runner()
    session = runner.open(session_id)
    seats = reseat(session.state.seats, model, partner, api_base)
    check_folder(out)
    named = (
        seat.weights and seat.model in (model, partner) for seat in seats.values() if seat.endpoint
    )
    play_in_foreground(runner, session, out, as_json, seats, api_base is not None or all(named))


@sessions.command()
@click.argument("session_id", metavar="ID")
@click.option("--round", "number", type=int, help="Counted from 1. [default: the latest turn]")
@options.model
@options.partner
@options.api_base
@click.option("--switch", help="Another policy: errN, fixedN, timeN or none.")
@click.option("--rounds", type=int, help="Another limit on its rounds.")
@click.option("--prompt", help="Another task.")
@options.as_json
def fork(session_id: str, number: int | None, as_json: bool, **given: Any) -> None:
    """Make a new session, paused after a round's review."""
    from paircoder import Settings, acts
    from paircoder.records.seats import reseat
    from paircoder.records.settings import checked
    from sessions.runner import Runner

    runner = Runner()
    parent = runner.open(session_id)
    named = [given[name] for name in ("model", "partner", "api_base")]
    changed = {name: given[name] for name in ("switch", "rounds") if given[name] is not None}
    forked = acts.fork(
        parent,
        round=number,
        seats=reseat(parent.state.seats, *named) if any(named) else None,
        settings=checked(Settings, **dict(parent.state.settings) | changed) if changed else None,
        prompt=given["prompt"],
    )
    report_progress(f"To go on: paircoder sessions resume {forked.id}")
    say_json(runner.summary(forked).as_json()) if as_json else say(forked.id)


@sessions.command()
@click.argument("session_id", metavar="ID")
@click.option("--out", type=options.FILE, required=True, help="A bundle; .html for a replay page.")
@options.as_json
def export(session_id: str, out: Path, as_json: bool) -> None:
    """Write a bundle that imports elsewhere, a replay page (.html), or a debrief (.csv)."""
    from sessions.runner import Runner
    from ui.page.workspace.downloads import session_file

    runner = Runner()
    session = runner.open(session_id)
    write_files(out.parent, {out.name: session_file(session, out.suffix)})
    say_json(runner.summary(session).as_json()) if as_json else say(f"Written to {out}")


@sessions.command("import")
@click.argument("file", type=options.FILE)
@options.as_json
def import_session(file: Path, as_json: bool) -> None:
    """Add the session in a bundle. Nothing in it is run."""
    from sessions.bundles import read_bundle
    from sessions.runner import Runner

    runner = Runner()
    try:
        with file.open("rb") as bundle:
            session = read_bundle(bundle, runner.store, options.limits_with(None))
    except OSError as error:
        raise Refusal(f"{file} cannot be read: {error.strerror}.") from None
    say_json(runner.summary(session).as_json()) if as_json else say(session.id)
