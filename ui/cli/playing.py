"""Follows a session from the terminal, and hands over its result."""

import contextlib
from pathlib import Path
from typing import NoReturn

from paircoder import Run, Token, acts, exports
from paircoder.seats.spec import Seats
from paircoder.session import Session
from sessions.runner import Runner
from ui.cli.terminal import Refusal, report_progress, say, say_json, write_files
from ui.cli.transcript import transcript


def play_in_foreground(
    runner: Runner, session: Session, out: Path | None, as_json: bool, seats: Seats | None = None
) -> NoReturn:
    """A session that was stopped or failed is reopened, with `seats` if they are given."""
    lease = runner.leases.take(session.id)
    if lease is None:
        raise Refusal(f"Session {session.id} is already running.")
    try:
        acts.resume(session, seats)
        _follow(Run(session, runner.crew(session)))
    finally:
        lease.release()
    ending = session.state.ending
    assert ending, "a session that was played has ended"
    refused = ending.fault in ("provider", "setup", "internal")
    if not refused:
        report_progress(ending.reason)
    hand_over(runner, session, out, as_json)
    if refused:
        raise Refusal(f"{ending.reason} To go on: paircoder sessions resume {session.id}")
    raise SystemExit(0 if ending.status == "accepted" else 1)


def _follow(run: Run) -> None:
    try:
        report_progress(f"Session {run.session.id}")
        with contextlib.closing(iter(run)) as news:
            stored = (each for each in news if not isinstance(each, Token))
            for line in transcript(stored, endings=False):
                report_progress(line)
    except KeyboardInterrupt:
        acts.stop(run.session)


def hand_over(runner: Runner, session: Session, out: Path | None, as_json: bool) -> None:
    state, summary = session.state, runner.summary(session)
    if out and state.result:
        toolchain = runner.crew(session).toolchain
        stored = [
            name
            for name in exports.names(state, state.result, toolchain)
            if name == "render.png" or not name.startswith("render.")
        ]
        write_files(
            out,
            {
                name: exports.export(name, state, state.result, toolchain, runner.store).content
                for name in stored
            },
        )
    if better := state.outscored_by:
        report_progress(f"Round {better.number} scored higher than the accepted program.")
    if as_json:
        say_json(summary.as_json())
    elif state.result and state.result.evidence:
        report_progress(
            f"Result: round {state.result.number}, which {state.result.evidence.summary}."
        )
        report_progress(str(state.usage))
        say(f"Written to {out}" if out else state.result.program.rstrip("\n"))
