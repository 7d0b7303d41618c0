"""How well the built-in Driver rebuilds vector charts, and how fast a paper's figures are found.

python benchmarks/rebuilding.py charts FOLDER [--match GLOB] [--out DIR]
python benchmarks/rebuilding.py papers FOLDER
"""

import argparse
import time
from pathlib import Path

from PIL import Image

from paircoder import Limits, MemoryStore, PairCoderError, Task
from paircoder.figures.documents import contents_of
from paircoder.inputs.storing import open_chart
from paircoder.inputs.task import prepare
from paircoder.records.pictures import open_flat
from paircoder.verify.verifier import Verifier
from toolchains import Options
from toolchains.base import RebuildsCharts

GOOD_SCORE, MOST_LINES = 0.9, 120


def rebuild(path: Path, out: Path | None) -> tuple[float, int]:
    """The first program's score and length. A figure with no values that can be read scores 0."""
    store, limits = MemoryStore(), Limits()
    brief, toolchain = prepare(Task(target=path), store, limits, "matplotlib")
    chart = open_chart(store, brief.target)
    assert brief.target and isinstance(toolchain, RebuildsCharts)
    if not (chart and chart.series):
        raise PairCoderError("No values were read.")
    made = toolchain.rebuild(chart, Options(limits=limits))
    if made.errors:
        raise PairCoderError(str(made.errors[0]))
    program = made.artifacts["program"].decode()
    evidence = Verifier(brief, toolchain, store, limits).verify(program)
    if out:
        said = [*map(str, evidence.diagnostics), *(each.text for each in evidence.remarks)]
        (out / f"{path.stem}.py").write_text(program, "utf-8")
        (out / f"{path.stem}.txt").write_text("".join(f"{each}\n" for each in said), "utf-8")
    if out and evidence.render:
        target, render = open_flat(store, brief.target.picture), open_flat(store, evidence.render)
        both = Image.new("RGB", (2 * target.width, target.height), "white")
        both.paste(target)
        both.paste(render, (target.width, 0))
        both.save(out / f"{path.stem}.png", compress_level=1)
    return evidence.score or 0, program.count("\n")


def charts(paths: list[Path], out: Path | None) -> None:
    good = 0
    for path in paths:
        try:
            score, lines = rebuild(path, out)
        except PairCoderError as error:
            print(f"{path.name:45} {error}", flush=True)
            continue
        good += score >= GOOD_SCORE and lines < MOST_LINES
        print(f"{path.name:45} {score:.2f} {lines:4} lines", flush=True)
    print(f"{good} of {len(paths)} score {GOOD_SCORE} in under {MOST_LINES} lines")


def papers(paths: list[Path]) -> None:
    for path in [paths[0], *paths]:  # the first time starts the worker
        started = time.monotonic()
        contents = contents_of(path.name, path.read_bytes(), Limits())
        found = f"{len(contents.sizes):3} pages {len(contents.figures):3} figures"
        print(f"{path.name:55} {found} {time.monotonic() - started:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["charts", "papers"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--match", default="*")
    parser.add_argument("--out", type=Path, help="Receives each program, beside both pictures.")
    asked = parser.parse_args()
    paths = sorted(p for p in asked.folder.glob(asked.match) if p.suffix in (".pdf", ".svg"))
    if asked.out:
        asked.out.mkdir(parents=True, exist_ok=True)
    if asked.what == "charts":
        charts(paths, asked.out)
    else:
        papers(paths)


if __name__ == "__main__":
    main()
