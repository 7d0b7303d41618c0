"""Follows a session from the terminal, and hands over its result."""

import contextlib
from pathlib import Path
from typing import NoReturn

from paircoder import Limits, Run, Token, exports
from paircoder.session import Session
from paircoder.settings import checked
from paircoder.task import Brief
from sessions.home import home
from sessions.preferences import Preferences
from sessions.runner import Runner
from ui.cli.terminal import Refusal, report_progress, say, say_json, write_files
from ui.cli.transcript import transcript


def limits_with(timeout: float | None) -> Limits:
    limits = Preferences.load(home()).limits
    return limits if timeout is None else checked(Limits, **dict(limits) | {"seconds": timeout})


def report_notes(brief: Brief) -> None:
    for note in brief.notes:
        report_progress(note)


def play_in_foreground(
    runner: Runner, session: Session, out: Path | None, as_json: bool
) -> NoReturn:
    lease = runner.leases.take(session.id)
    if lease is None:
        raise Refusal(f"Session {session.id} is already running.")
    report_progress(f"Session {session.id}")
    with (
        contextlib.suppress(KeyboardInterrupt),
        contextlib.closing(iter(Run(session, runner.crew(session)))) as news,
    ):
        for line in transcript(
            (each for each in news if not isinstance(each, Token)), endings=False
        ):
            report_progress(line)
    lease.release()
    hand_over(runner, session, out, as_json)
    ending = session.state.ending
    assert ending, "a session that was played has ended"
    if ending.fault in ("provider", "setup", "internal"):
        raise Refusal(f"{ending.reason} To go on: paircoder sessions resume {session.id}")
    report_progress(ending.reason)
    raise SystemExit(0 if ending.status == "accepted" else 1)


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
