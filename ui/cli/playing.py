"""Shows a session's progress in the terminal, and writes out its result."""

import contextlib
from collections.abc import Generator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NoReturn

from paircoder import Event, Round, Run, SetupError, Token, acts
from paircoder.acts.handover import hand_back
from paircoder.discovery.running import Evaluator
from paircoder.discovery.using import files_of
from paircoder.export import patches, rounds, values
from paircoder.log.discovery_state import Discovery
from paircoder.log.session import Session
from paircoder.records.seats import Seats
from sessions.runner import Runner
from ui.cli.filling import ask_about_a_row, hand_over_sheet
from ui.cli.terminal import Refusal, ask, is_attended, report_progress, say, say_json, write_files
from ui.cli.transcript import transcript


def play_in_foreground(
    runner: Runner,
    session: Session,
    out: Path | None,
    as_json: bool,
    seats: Seats | None = None,
    confirm: bool = False,
    applied_to: Path | None = None,
) -> NoReturn:
    """A session that was stopped or failed is reopened, with `seats` if they are given.

    With no `out`, a discovery's sheet is written beside the file that it was `applied_to`.
    """
    crew = replace(runner.crew(session), attended=is_attended())
    lease = runner.leases.take(session.id)
    if lease is None:
        raise Refusal(f"Session {session.id} is already running.")
    with lease:
        acts.resume(session, seats, confirm=confirm)
        if session.state.settings.approval:  # nobody can approve from the terminal
            settings = session.state.settings.model_copy(update={"approval": False})
            acts.configure(session, settings=settings)
        _follow(Run(session, crew))
    if pairing := hand_back(session):
        report_progress(f"To go on with its function: paircoder sessions resume {pairing}")
    ending = session.state.ending
    reason = ending.reason if ending else "The session waits for a person. Open it on the page."
    refused = ending and ending.fault in ("provider", "setup", "internal")
    if not refused:
        report_progress(reason)
    hand_over(runner, session, out, as_json, applied_to)
    if refused:
        raise _resumable(reason, session)
    raise SystemExit(0 if ending and ending.status in ("accepted", "solved") else 1)


def _follow(run: Run) -> None:
    try:
        report_progress(f"Session {run.session.id}")
        with contextlib.closing(_with_answers(run)) as news:
            stored = (each for each in news if not isinstance(each, Token))
            for line in transcript(stored, endings=False):
                report_progress(line)
    except KeyboardInterrupt:
        acts.stop(run.session)
    except SetupError as error:
        raise _resumable(str(error), run.session) from None


def _with_answers(run: Run) -> Generator[Event | Token]:
    """The run's news. Each time that it stops at a question, the terminal is asked."""
    told = 0
    while True:
        with contextlib.closing(iter(run)) as news:
            yield from islice(news, told, None)
        told = len(run.session.log)
        if run.crew.attended and run.state.ending and ask_about_a_row(run.session):
            continue
        if run.state.ending or not run.state.question:
            return
        if answer := ask("Your answer, or Enter to go on without one:"):
            acts.say(run.session, answer)
        else:
            acts.go_on(run.session)


def _resumable(reason: str, session: Session) -> Refusal:
    return Refusal(f"{reason} To go on: paircoder sessions resume {session.id}")


def hand_over(
    runner: Runner,
    session: Session,
    out: Path | None,
    as_json: bool,
    applied_to: Path | None = None,
) -> None:
    state, summary = session.state, runner.summary(session)
    if state.discovery:
        _hand_over_discovery(runner, session, state.discovery, out, as_json, applied_to)
        return
    if out and state.result:
        _write_result(runner, session, state.result, out)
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


def _hand_over_discovery(
    runner: Runner,
    session: Session,
    now: Discovery,
    out: Path | None,
    as_json: bool,
    applied_to: Path | None,
) -> None:
    leader = now.leader
    if out and leader:
        write_files(
            out,
            files_of(Evaluator(now, runner.store, session.state.settings.limits), leader.program),
        )
    folder = out or (applied_to.parent if applied_to else None)
    sheet = hand_over_sheet(session, now, folder if applied_to or now.has_rows else None)
    if as_json:
        right, unseen = now.foresight(leader) if leader else (0, 0)
        questions = [
            {"args": each.args, "answers": [*each.answers.values()]} for each in now.questions
        ]
        account = {"unseen": unseen, "unseen_right": right, "questions": questions}
        say_json(runner.summary(session).as_json() | account | sheet)
    elif leader:
        report_progress(str(session.state.usage))
        say(f"Written to {out}" if out else leader.program.rstrip("\n"))


def _write_result(runner: Runner, session: Session, result: Round, out: Path) -> None:
    state, toolchain = session.state.as_of(result.number), runner.toolchain(session)
    kept = (rounds.stored(result.evidence) if result.evidence else {}) | state.brief.inputs
    files = {name: runner.store.get(blob) for name, blob in kept.items()}
    files[f"program{toolchain.suffix}"] = result.program.encode()
    files |= patches.patch_file(state.brief.origin, result.program, runner.store)
    for data in state.brief.data_files:
        saved = data.saved or "original.csv"
        if data.name == data.path != saved and _holds(out / data.name, files.get(saved)):
            files["tidied.csv"] = files.pop(data.path)
            del files[saved]
            report_progress("Your data.csv is left as it is. The program was run on tidied.csv.")
        elif (out / data.name).exists() and (content := files.pop(data.name, None)):
            edited = "" if _holds(out / data.name, content) else " The program ran on other data."
            report_progress(f"Your {data.name} is left as it is.{edited}")
    write_files(out, files)
    if caveat := values.caveat(state.brief, result, runner.store):
        report_progress(caveat)


def _holds(path: Path, content: bytes | None) -> bool:
    with contextlib.suppress(OSError):
        return path.read_bytes() == content
    return False
