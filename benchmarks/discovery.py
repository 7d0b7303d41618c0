"""Discovery with a model on IO2CodeBench tasks: passes on the held-out examples, and calls.

    python -m benchmarks.discovery --data PATH --model NAME [--api-base URL] [ID ...]

PATH is a JSON Lines file of tasks. Only a task's visible examples reach the model.
"""

import argparse
import json
from pathlib import Path

from paircoder import Approach, Example, Limits, MemoryStore, Settings
from paircoder.api import Run
from paircoder.discovery.opening import open_discovery
from paircoder.engine import Crew
from paircoder.inputs.examples import ParsedExamples
from paircoder.records.seats import choose_seats
from paircoder.synthesis.examples import literal, picture_files, picture_name, value_of
from toolchains import Options, get
from toolchains.python.calls import call_each

TOLERANCE = 1e-6


def example_of(case, task, folder, store):
    given = case["input"]
    if isinstance(given, dict):
        picture = store.put((folder / given["image_path"]).read_bytes())
        args = (literal(picture_name(picture)),)
        return Example(args=args, output=literal(case["output"]), picture=picture)
    return Example.of([tuple(given) if task["input_type"] == "tuple" else given], case["output"])


def matches(expected, actual):
    """The benchmark's own rule."""
    if isinstance(expected, list):
        alike = isinstance(actual, list) and len(actual) == len(expected)
        return alike and all(map(matches, expected, actual))
    if isinstance(expected, float) or isinstance(actual, float):
        return isinstance(actual, int | float) and abs(expected - actual) <= TOLERANCE
    return expected == actual


def held_out_right(program, examples, store):
    files, inputs = picture_files(examples, store), [each.args for each in examples]
    outcomes = call_each(program, "f", inputs, files, Options(limits=Limits()), seconds=10)
    return sum(
        got.value is not None and matches(value_of(each.output), value_of(got.value))
        for each, got in zip(examples, outcomes, strict=True)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", required=True)
    parser.add_argument("--api-base")
    parser.add_argument("ids", nargs="*")
    given = parser.parse_args()
    seat = choose_seats(given.model, api_base=given.api_base)["A"]
    for task in map(json.loads, given.data.read_text("utf-8").splitlines()):
        if given.ids and task["id"] not in given.ids:
            continue
        store = MemoryStore()
        visible, test = (
            [example_of(case, task, given.data.parent, store) for case in task[part]]
            for part in ("visible", "test")
        )
        session = open_discovery(
            ParsedExamples(visible), seat, Approach(rivals=False), Settings(), store
        )
        state = Run(session, Crew(get("python"))).finish()
        leader = state.discovery.leader
        right = held_out_right(leader.program, test, store) if leader else 0
        outcome = f"{state.ending.status}, {right} of {len(test)} held out"
        print(f"{task['id']}: {outcome}, {state.usage.calls} calls", flush=True)


if __name__ == "__main__":
    main()
