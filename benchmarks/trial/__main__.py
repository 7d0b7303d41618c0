"""Plays the trial, or reports on batches that it has played."""

import argparse
import tempfile
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from benchmarks.trial.grading import likeness
from benchmarks.trial.tasks import lay_out
from paircoder.benchmarks import intervals
from paircoder.benchmarks.history import result_of
from paircoder.benchmarks.outcomes import Case
from sessions import batches
from sessions.batches import Batch, Pace

MODES = ("single", "self-refine", "pair")


@dataclass(frozen=True)
class Mark:
    quality: float
    passed: bool
    tokens: int
    rounds: int


def play(args: argparse.Namespace) -> list[Batch]:
    chosen = {"models": [args.model], "api_base": args.api_base, "modes": MODES}
    with tempfile.TemporaryDirectory() as scratch:
        folders = lay_out(Path(scratch), args.gencad, args.verilogeval, args.rtllm)
        opened = [batches.bench(batches.plan(name, **chosen), at) for name, at in folders.items()]
    print("Batches:", *(each.id for each in opened), flush=True)
    for playing in [batches.start(each, Pace(at_once=args.at_once)) for each in opened]:
        playing.result()
    return opened


def mark(batch: Batch, case: Case) -> Mark:
    if not (case.outcome and case.outcome.grade):
        raise SystemExit(f"{case.task} has no grade. Run: paircoder bench --resume {batch.id}")
    state = batch.runner.open(case.session).state
    passed = case.outcome.grade.passed
    quality = float(passed)
    if state.brief.toolchain != "verilog":  # whose hidden testbench is the bar
        original = batch.tables.problem(case.number, batch.benchmark).key.solution
        quality, passed = likeness(state.brief.toolchain, result_of(state), original)
    return Mark(quality, passed, case.outcome.usage.tokens, len(state.rounds))


def spelled(found: intervals.Interval, form: str) -> str:
    ends = "" if found.low is None else f" ({found.low:{form}} to {found.high:{form}})"
    return f"{found.value:{form}}{ends}"


def report(marks: dict[str, dict[str, Mark]]) -> None:
    for task, arms in marks.items():
        cells = (
            f"{mode} {each.quality:.3f} {'pass' if each.passed else 'FAIL'} in {each.rounds}"
            for mode, each in arms.items()
        )
        print(f"{task:20}", *cells, sep="   ")
    for mode in MODES:
        passes = [arms[mode].passed for arms in marks.values()]
        print(f"{mode}: {sum(passes)} pass, {spelled(intervals.of_share(passes), '.0%')}")
    for before, after in combinations(MODES, 2):
        pairs = [(arms[before], arms[after]) for arms in marks.values()]
        changes = [new.passed - old.passed for old, new in pairs]
        gains = [new.quality - old.quality for old, new in pairs]
        multiple = sum(new.tokens for _, new in pairs) / sum(old.tokens for old, _ in pairs)
        print(
            f"{after} against {before}: {changes.count(1)} fixed, {changes.count(-1)} broken; "
            f"pass rate {spelled(intervals.of_change_in_share(changes), '+.0%')}; "
            f"likeness {spelled(intervals.of_mean(gains), '+.3f')}; {multiple:.1f}× the tokens"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    playing, reporting = commands.add_parser("play"), commands.add_parser("report")
    for name in ("--gencad", "--verilogeval", "--rtllm"):
        playing.add_argument(name, type=Path, required=True, metavar="PATH")
    playing.add_argument("--model", required=True)
    playing.add_argument("--api-base")
    playing.add_argument("--at-once", type=int, default=3, help="tasks of each benchmark")
    playing.set_defaults(batches=play)
    reporting.add_argument("ids", nargs="+", metavar="BATCH")
    reporting.set_defaults(batches=lambda args: map(batches.load, args.ids))
    args = parser.parse_args()
    marks: dict[str, dict[str, Mark]] = {}
    for batch in args.batches(args):
        for case in batch.cases():
            mode = next(arm.settings.mode for arm in batch.plan.arms if arm.name == case.arm)
            marks.setdefault(case.task, {})[mode] = mark(batch, case)
    report(marks)


main()
