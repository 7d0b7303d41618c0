"""The built-in search on IO2CodeBench, and on the text tasks in `text_tasks.jsonl`.

Targets, at 5 s a task: 60% solved, under 10% of answers wrong, and 24 of the 30 text tasks. The
search is tuned on rows 0, 2, 4…, and so on their families: tasks whose names differ only in a
number. Of the other families only totals are ever printed.
"""

import argparse
import copy
import json
import os
import re
import statistics
import time
from pathlib import Path
from typing import NamedTuple

from paircoder.synthesis.examples import same
from paircoder.synthesis.explaining import explain

TEXT_TASKS = Path(__file__).with_name("text_tasks.jsonl")


class Result(NamedTuple):
    id: str
    program: str | None
    solved: bool
    uniform: bool
    seconds: float


def benchmark_match(expected, actual):
    """IO2CodeBench's own rule, under which `True` matches 1."""
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(map(benchmark_match, expected, actual))
    pair = (expected, actual)
    if all(isinstance(v, int | float) for v in pair) and any(isinstance(v, float) for v in pair):
        return abs(expected - actual) <= 1e-6
    return expected == actual


def cases(task, part):
    def arguments(example):
        if "args" in example:
            return tuple(example["args"])
        return (tuple(example["input"]) if task["input_type"] == "tuple" else example["input"],)

    return [(arguments(example), example["output"]) for example in task[part]]


def passes(program, held_out, match):
    names = {}
    exec(program, names)
    try:
        return all(match(output, names["f"](*copy.deepcopy(args))) for args, output in held_out)
    except Exception:
        return False


def attempt(task, match, seconds):
    visible = cases(task, "visible")
    started = time.process_time()
    program = next(iter(explain(visible, seconds).programs), None)
    took = time.process_time() - started
    solved = program is not None and passes(program, cases(task, "test"), match)
    uniform = all(output == visible[0][1] for _, output in visible)
    return Result(task["id"], program, solved, uniform, took)


def report(title, results, named, programs):
    for result in results if named else ():
        verdict = "solved" if result.solved else "WRONG" if result.program else "no answer"
        if programs or not result.solved:
            print(f"  {result.id}: {verdict}, {result.seconds:.1f} s")
        if programs and result.program:
            print(result.program)
    solved = sum(result.solved for result in results)
    answered = [result for result in results if result.program and not result.uniform]
    wrong = sum(not result.solved for result in answered)
    times = [result.seconds for result in results]
    uniform = [result.id for result in results if result.uniform]
    print(
        f"{title}: {solved} of {len(results)} solved ({solved / len(results):.0%}); "
        f"{wrong} of {len(answered)} answers wrong ({wrong / max(1, len(answered)):.0%}); "
        f"median {statistics.median(times):.2f} s, longest {max(times):.2f} s; "
        f"load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores"
    )
    if uniform:
        listed = ", ".join(uniform) if named else f"{len(uniform)} tasks"
        print(f"  All visible outputs equal, so left out of the wrong answers: {listed}")


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def family(task):
    return re.sub(r"\d+", "", task["id"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="io2code.jsonl; without it, only the text tasks")
    parser.add_argument("--only", nargs="+", choices=["tuned", "held-out", "text"])
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--programs", action="store_true", help="print them, unless held out")
    parser.add_argument("--missed", type=Path, help="write the ids of the missed tasks here")
    options = parser.parse_args()
    rows = read(options.data) if options.data else []
    seen = set(map(family, rows[::2]))
    tuned = [task for task in rows if family(task) in seen]
    held_out = [task for task in rows if family(task) not in seen]
    groups = {
        "tuned": ("Families tuned on", tuned, benchmark_match),
        "held-out": ("Families not tuned on", held_out, benchmark_match),
        "text": ("Text tasks", read(TEXT_TASKS), same),
    }
    missed = []
    for group in options.only or groups:
        title, tasks, match = groups[group]
        if results := [attempt(task, match, options.seconds) for task in tasks]:
            report(title, results, named=group != "held-out", programs=options.programs)
            missed += [result.id for result in results if not result.solved]
    if options.missed:
        options.missed.write_text("".join(f"{name}\n" for name in missed), encoding="utf-8")


if __name__ == "__main__":
    main()
