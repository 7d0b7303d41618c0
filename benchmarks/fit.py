"""How much of the pixel error Fit removes, and how long it takes, with the sandbox warm.

    python -m benchmarks.fit --figures PATH --icons PATH --gallery PATH [--half held-out]

A gallery chart is its own target, so its style is always put out of tune first, at random. That
measures how well Fit finds literals again, and not how many of a chart's faults lie in literals.
"""

import argparse
import random
import statistics
import time
from collections import defaultdict
from pathlib import Path

from PIL import Image

from benchmarks import figures
from benchmarks.figures import Figure
from benchmarks.figures.faults import harmless_changes
from benchmarks.svg_literals import all_literals
from paircoder import InputError, Limits, MemoryStore
from paircoder.api import bench_for
from paircoder.fit import Fit, fit
from toolchains.editing.python.source import PythonSource
from toolchains.editing.spans import rewrite
from toolchains.editing.values import Colour, Number, Value
from toolchains.matplotlib.literals.constants import constants

LEAST_CUT, MOST_SECONDS = 0.8, 15


def roughened(figure: Figure) -> str:
    """Colours off by up to 30 levels, sizes by 25%, and places by 2% of the largest, or more."""
    chance, draft = random.Random(figure.name), figure.draft
    if figure.toolchain == "svg":
        values = all_literals(draft)
    else:
        values = [each.value for each in constants(PythonSource(draft)) if each.uses]
    side = max((each.value for each in values if isinstance(each, Number) and each.axis), default=0)

    def shaken(value: Value) -> str | None:
        if isinstance(value, Colour):
            levels = (level + chance.randint(-30, 30) for level in bytes.fromhex(value.value[1:]))
            return value.written("#" + bytes(min(max(x, 0), 255) for x in levels).hex(), draft)
        share = {"size": 0.25, "opacity": 0.25, "angle": 0.1, "limit": 0.08, "position": 0.08}
        if value.role not in share:
            return None
        reach = share[value.role] * value.value
        if figure.toolchain == "svg" and value.role == "position":
            reach = 0.02 * side
        number = value.value + chance.uniform(-reach, reach)
        return value.written(min(number, 1) if value.role == "opacity" else number, draft, 3)

    return rewrite(draft, {value.span: text for value in values if (text := shaken(value))})


def measure(figure: Figure, options: argparse.Namespace) -> tuple[str, Fit, float]:
    draft = roughened(figure) if options.roughen or figure.group == "gallery" else figure.draft
    target = figure.target
    if options.target:
        target = {each.kind: each.target for each in harmless_changes(figure)}[options.target]
    verifier = bench_for(figure.task(draft, target), Limits(), MemoryStore())
    verifier.verify(draft)
    started = time.monotonic()
    made = fit(verifier, draft, data=options.fit_data, seconds=options.seconds)
    return draft, made, time.monotonic() - started


def keep(folder: Path, figure: Figure, draft: str, made: Fit) -> None:
    """The fitted program, and a picture of the draft, the fit and the target side by side."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{figure.name}.txt").write_text(made.program)
    (folder / f"{figure.name}.json").write_text(made.model_dump_json(indent=1))
    width, height = figure.target.size
    sheet = Image.new("RGB", (3 * width, height))
    for at, picture in enumerate(
        (figure.render(draft), figure.render(made.program), figure.target)
    ):
        sheet.paste(picture, (at * width, 0))
    sheet.save(folder / f"{figure.name}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    figures.add_arguments(parser)
    parser.add_argument("--roughen", action="store_true", help="put every draft out of tune")
    parser.add_argument("--target", metavar="KIND", help="a harmless change of figures/faults.py")
    parser.add_argument("--fit-data", action="store_true")
    parser.add_argument("--seconds", type=float)
    parser.add_argument("--out", type=Path, help="a folder for the programs and pictures")
    options = parser.parse_args()
    results: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for figure in figures.load(options):
        try:
            draft, made, seconds = measure(figure, options)
        except InputError as error:
            print(f"{figure.name:28} not counted: {error}")
            continue
        if not made.before:
            print(f"{figure.name:28} not counted: it has no literal to put out of tune")
            continue
        cut = 1 - made.after / made.before
        kind = "SVG" if figure.toolchain == "svg" else f"Charts ({figure.group})"
        results[kind].append((cut, seconds))
        errors = f"{made.before:6.2f} → {made.after:5.2f} {cut:4.0%}"
        print(
            f"{figure.name:28} {errors} {seconds:5.1f} s {len(made.changes):4} changes", flush=True
        )
        for note in made.notes:
            print(f"    {note}")
        if options.out:
            keep(options.out, figure, draft, made)
    for kind, rows in results.items():
        cuts, times = zip(*rows, strict=True)
        cut, verdict = statistics.median(cuts), ""
        if kind == "SVG":
            verdict = ": met" if cut >= LEAST_CUT and max(times) < MOST_SECONDS else ": MISSED"
        print(
            f"{kind}, {len(rows)} drafts: median cut {cut:.0%}, least {min(cuts):.0%}; "
            f"median {statistics.median(times):.1f} s, longest {max(times):.1f} s{verdict}"
        )


if __name__ == "__main__":
    main()
