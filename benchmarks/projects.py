"""Do real projects' plotting scripts draw the same here, and do pointing and controls work?

    python -m benchmarks.projects FOLDER [--python PATH] [--cache FOLDER] [--only TEXT]

FOLDER holds one folder for each repository. Every script or notebook in them that saves or shows a
figure is first run with plain Python, on a copy and with no sandbox: look at what they do first.
`projects_plain.py` says how that gives the reference picture and the lines.

- The same: the same size, and under 0.1% of the pixels differ.
- The right line: a click on a sampled part selects an element with the line that made that part.
- A working control: it is set and the script is run again. The element must then have the new
  colour or words, and no series of another colour, or label with other words, may have changed.
"""

import argparse
import difflib
import io
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.projects_plain import DPI
from benchmarks.projects_reference import reference, scripts_in
from paircoder import Limits, MemoryStore, Task
from paircoder.api import bench_for
from toolchains import PairCoderError
from toolchains.editing.handle import Handle

CONTROLS_OF_A_KIND = 2
COLOUR, WORDS = "#d81b60", "New words"
COLOUR_KEYS = ("colour", "colour-of-this-bar", "marker-fill", "line-colour", "fill", "colour-map")


class Script:
    def __init__(self, repository, path, python):
        task = Task(code=path, project=repository, python=python, toolchain="matplotlib")
        self.verifier = bench_for(task, Limits(), MemoryStore())
        self.program = self.verifier.brief.code
        self.result = self.draw(self.program)

    def draw(self, program):
        options = self.verifier.options(trace=True, dpi=DPI)
        return self.verifier.toolchain.run(program, self.verifier.inputs(), options)

    def handle(self, index):
        return Handle(self.program, self.verifier.toolchain, self.result.trace, index)


def difference(png, plain):
    """The share of pixels that differ."""
    ours, theirs = (np.asarray(Image.open(each), int) for each in (io.BytesIO(png), plain))
    return (np.abs(ours - theirs).max(axis=2) > 16).mean() if ours.shape == theirs.shape else 1


def has_line(element, line):
    return bool(element.line) and element.line <= line <= element.last_line


def colour_of(element):
    return element.stroke if element.kind == "line" else element.fill or element.stroke


def try_control(script, index, kind):
    """What is wrong with it, if anything, and how many lines it changed."""
    handle, before = script.handle(index), script.result.trace.elements
    offered = {each.key: each for each in handle.controls}
    key = next((k for k in (COLOUR_KEYS if kind == "plotted" else ("text",)) if k in offered), None)
    if not key:
        return "no control", 0
    if key == "colour-map":
        value = next(each for each in offered[key].choices if each != offered[key].value)
    else:
        value = COLOUR if kind == "plotted" else WORDS
    changed = handle.set(key, value)
    steps = difflib.SequenceMatcher(None, script.program.split("\n"), changed.split("\n"), False)
    lines = sum(max(b - a, d - c) for how, a, b, c, d in steps.get_opcodes() if how != "equal")
    result = script.draw(changed)
    if result.errors or not result.trace:
        return f"it fails: {result.errors[:1]}", lines
    if key == "colour-map" or (kind == "plotted" and not colour_of(before[index])):
        return "" if result.artifacts != script.result.artifacts else "no change", lines
    return fault_in(before, result.trace.elements, before[index], kind), lines


def fault_in(before, after, element, kind):
    """Elements are compared by what they show, since new words may rename and move them."""
    if kind == "plotted":
        read, wanted = colour_of, COLOUR
        shown = lambda each: each.kind == element.kind and each.role == element.role  # noqa: E731
    else:
        read, wanted = lambda each: each.text, WORDS
        shown = lambda each: each.role == element.role and (each.role != "tick label")  # noqa: E731
    same = [each for each in after if (each.kind, each.role) == (element.kind, element.role)]
    place = [e for e in before if (e.kind, e.role) == (element.kind, element.role)].index(element)
    if len(same) <= place or read(same[place]) != wanted:
        return "no change"
    old, new = (Counter(map(read, filter(shown, each))) for each in (before, after))
    return "others changed" if set(old - new) - {read(element)} else ""


def measure(repository, path, plain, python, totals):
    try:
        script = Script(repository, path, python)
    except PairCoderError as error:
        return [f"refused: {error}"]
    if script.result.errors:
        return [f"fails: {script.result.errors[0]}"]
    differs = difference(script.result.artifacts["png"], plain / "plain.png")
    totals["drawn"] += 1
    totals["same"] += differs < 0.001
    notes = [f"differs in {differs:.1%}"] * int(differs >= 0.001)
    if notes and any("stands in" in each.message for each in script.result.diagnostics):
        totals["with a stand-in font"] += 1
        return [f"{notes[0]}, with a stand-in for a missing font"]
    parts = json.loads((plain / "parts.json").read_text())
    return notes or list(measure_parts(script, parts, totals))


def measure_parts(script, parts, totals):
    trace, tried = script.result.trace, Counter()
    for part in parts:
        index = trace and trace.at(part["at"][0] + 0.5, part["at"][1] + 0.5)
        element = None if index is None else trace.elements[index]
        name = f"{part['type']} of line {part['line']}, {element and element.name}"
        if part["line"]:
            totals["parts"] += 1
            if element and has_line(element, part["line"]):
                totals["right line"] += 1
            else:
                yield f"line {element and element.line} for {name}"
        tried[part["kind"]] += 1
        if tried[part["kind"]] <= CONTROLS_OF_A_KIND:
            fault, lines = (
                try_control(script, index, part["kind"]) if element else ("no element", 0)
            )
            totals[part["kind"]] += 1
            totals[f"{part['kind']} working"] += not fault
            totals["over 3 lines"] += lines > 3
            totals["most lines"] = max(totals["most lines"], lines)
            if fault or lines > 3:
                yield f"{fault or f'{lines} lines'}: {name}"


def report(totals):
    def share(part, whole):
        return f"{part} of {whole} ({part / max(1, whole):.0%})"

    print(f"{totals['found']} scripts, {totals['scripts']} draw with plain Python")
    print("drawn here:", share(totals["drawn"], totals["scripts"]))
    print("the same:", share(totals["same"], totals["scripts"]))
    print("differing, with a stand-in for a missing font:", totals["with a stand-in font"])
    print("the right line:", share(totals["right line"], totals["parts"]))
    print("working colour controls:", share(totals["plotted working"], totals["plotted"]))
    print("working text controls:", share(totals["label working"], totals["label"]))
    print(f"lines changed: at most {totals['most lines']}; over 3: {totals['over 3 lines']}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--python", help="Runs the scripts, both plainly and in PairCoder.")
    parser.add_argument("--cache", type=Path, help="Keeps the plain runs for the next time.")
    parser.add_argument("--only", default="", help="Only scripts with this in their path.")
    given, totals = parser.parse_args(), Counter()
    cache = (given.cache or Path(tempfile.mkdtemp())).resolve()
    for repository in sorted(each for each in given.folder.resolve().iterdir() if each.is_dir()):
        for path in (each for each in scripts_in(repository) if given.only in str(each)):
            totals["found"] += 1
            if plain := reference(repository, path, given.python or sys.executable, cache):
                totals["scripts"] += 1
                notes = measure(repository, path, plain, given.python, totals)
                print(path.relative_to(repository.parent), *notes, sep="\n    ", flush=True)
    report(totals)


if __name__ == "__main__":
    main()
