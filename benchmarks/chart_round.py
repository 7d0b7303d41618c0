"""Times a chart round, from the Driver's last token to the Navigator's request.

The baseline is the published method: a fresh, unconfined process checks the program, and a second
one draws its picture. It finds no differences and stores nothing.

Shares of elapsed time hold only on idle cores. Those of processor time hold on busy ones too, but
leave out the render, whose process the sandbox does not account for.
"""

import argparse
import contextlib
import functools
import io
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image

import paircoder
import toolchains
from paircoder.figures.bitmap import description, ocr
from paircoder.figures.findings.chart import search
from paircoder.verify import matching
from paircoder.verify.verifier import Verifier
from sessions.database import SqliteStore
from sessions.runner import Runner
from tests.endpoint import ACCEPT, MODEL, program, revise, scripted
from toolchains import Options, Result, sandbox

MOST_OF_BASELINE, LEAST_SPEED_UP = 1 / 2, 4
DPI, SIZE = 100, (1000, 700)
CHARACTERS_A_SECOND = 1000  # a quick model

CHART = """\
import matplotlib.pyplot as plt
import numpy as np

months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
rain = {
    "Coast": [112, 89, 76, 58, 49, 41, 38, 47, 66, 98, 121, 127],
    "Valley": [54, 46, 51, 57, 68, 74, 79, 72, 60, 58, 56, 59],
}
warmth = {
    "Coast": [7.1, 7.3, 8.9, 11.0, 13.8, 16.4, 18.2, 18.3, 16.5, 13.4, 10.1, 7.9],
    "Valley": [0.4, 1.9, 6.2, 10.8, 15.3, 18.9, 21.0, 20.4, 15.9, 10.6, 5.1, 1.3],
}
colours = {"Coast": "#1f6f8b", "Valley": "#e07a3f"}
x = np.arange(len(months))
width = 0.38

figure = plt.figure(figsize=(10, 7))
grid = figure.add_gridspec(2, 2, hspace=0.35, wspace=0.25)
top = figure.add_subplot(grid[0, :])
left = figure.add_subplot(grid[1, 0])
right = figure.add_subplot(grid[1, 1])

for shift, (place, values) in zip((-width / 2, width / 2), rain.items()):
    top.bar(x + shift, values, width, label=place, color=colours[place])
top.set_xticks(x, months)
top.set_ylabel("Rain (mm)")
top.set_title("Rain by month")
top.legend(frameon=False, ncols=2)
top.annotate(
    "Driest",
    xy=(5.8, 38),
    xytext=(4.6, 100),
    arrowprops={"arrowstyle": "->", "color": "0.3"},
)

for place, values in warmth.items():
    mean = np.array(values)
    left.plot(x, mean, marker="o", markersize=4, label=place, color=colours[place])
    left.fill_between(x, mean - 2, mean + 2, color=colours[place], alpha=0.15)
left.set_xticks(x[::2], months[::2])
left.set_ylabel("Temperature (°C)")
left.set_title("Mean and range")
left.legend(frameon=False)

for place in rain:
    right.scatter(warmth[place], rain[place], s=30, color=colours[place])
    slope, offset = np.polyfit(warmth[place], rain[place], 1)
    ends = np.array([min(warmth[place]), max(warmth[place])])
    right.plot(ends, slope * ends + offset, linestyle="--", color=colours[place])
right.set_xlabel("Temperature (°C)")
right.set_ylabel("Rain (mm)")
right.set_title("Rain against warmth")

for axes in (top, left, right):
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.set_axisbelow(True)

figure.suptitle("Two made-up climates", fontweight="bold")
plt.show()
"""


def baseline_round() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for source in (CHART, f"{CHART}plt.savefig('render.png', dpi={DPI})\n"):
            Path(folder, "program.py").write_text(source, encoding="utf-8")
            subprocess.run(
                [sys.executable, "program.py"],
                cwd=folder,
                env={**os.environ, "MPLBACKEND": "agg"},
                capture_output=True,
                check=True,
            )
        return Path(folder, "render.png").read_bytes()


def our_round() -> Result:
    result = toolchains.get("matplotlib").run(CHART, {}, Options(size=SIZE, trace=True))
    if result.errors:
        sys.exit(str(result.errors[0]))
    return result


def altered(code, *changes):
    for old, new in changes:
        assert old in code
        code = code.replace(old, new)
    return code


CLOSE = altered(CHART, ("89, 76", "60, 76"), ("#e07a3f", "#d1495b"), ("by month", "each month"))
ROUGH = altered(
    CLOSE,
    ("hspace=0.35, wspace=0.25", "hspace=0.5, wspace=0.3, left=0.09"),
    ("top.legend(", "top.set_ylim(0, 160)\ntop.legend("),
    ('"Temperature (°C)"', '"Temperature"'),
    ('marker="o"', 'marker="s"'),
)
DRAFTS = {"rough draft": ROUGH, "close draft": CLOSE}
STAGES = {
    "calibrating": (search, "calibrate"),
    "reading text": (ocr, "read"),
    "finding faults": (search, "search"),
    "scores, difference view": (matching, "compare"),
    "close-ups, encoding": (matching, "match"),
    "decoding, the trace": (Verifier, "verify"),
    "storing pictures": (SqliteStore, "put"),
    "storing events": (SqliteStore, "append"),
}


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


class Stopwatch:
    """Sums the processor time in each stage, less the stages within it."""

    def __init__(self):
        self.stages = Counter()

    def wrap(self, stage, function):
        @contextlib.contextmanager
        def lap():
            started, earlier = time.process_time(), self.stages.total()
            yield
            self.stages[stage] += time.process_time() - started - (self.stages.total() - earlier)

        return lap()(function)


def session_rounds(runner, endpoint, target, watch):
    """Each draft's seconds, and those by stage. The target is read while the Driver writes."""
    starts, rounds = [], []

    def write(draft, _):
        watch.stages.clear()
        starts.append(time.perf_counter())
        return program(draft)

    def review(_):
        rounds.append((time.perf_counter() - starts[-1], watch.stages.copy()))
        return ACCEPT if len(rounds) == len(DRAFTS) else revise("Mend what the findings name.")

    for draft in DRAFTS.values():
        endpoint.script(functools.partial(write, draft), review)
    task = paircoder.Task(target=paircoder.File("target.png", target))
    session = paircoder.pair(task, model=MODEL, api_base=endpoint.url, store=runner.store).session
    runner.play(session).result()
    found = [len(each.evidence.findings) for each in session.state.rounds]
    assert len(found) == len(DRAFTS) and min(found) >= 3, (found, session.state.ending)
    runner.delete(session.id)  # or the next would find its pictures stored already
    return rounds


def read_ahead(target):
    description.forget()
    description.describe(np.asarray(Image.open(io.BytesIO(target)).convert("RGB")))


def pixels(png):
    return Image.open(io.BytesIO(png)).convert("RGB").tobytes()


def measure(rounds):
    """Seconds by what was timed, and for each draft by stage."""
    target, watch = baseline_round(), Stopwatch()
    if pixels(target) != pixels(our_round().artifacts["png"]):
        sys.exit("The two methods drew different pictures, so their times cannot be compared.")
    times, stages = defaultdict(list), defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as home, scripted() as endpoint:
        runner = Runner(Path(home))
        session_rounds(runner, endpoint, target, watch)  # imports litellm and loads the recogniser
        for stage, (owner, name) in STAGES.items():
            patch.object(owner, name, watch.wrap(stage, getattr(owner, name))).start()
        for _ in range(rounds):
            before = sum(os.times()[2:4])
            times["baseline"].append(seconds(baseline_round))
            baseline = sum(os.times()[2:4]) - before
            times["render alone"].append(seconds(our_round))
            times["reading ahead"].append(seconds(lambda: read_ahead(target)))
            made = session_rounds(runner, endpoint, target, watch)
            for draft, (whole, by_stage) in zip(DRAFTS, made, strict=True):
                times[draft].append(whole)
                stages["all, per mille of baseline"][draft].append(by_stage.total() / baseline)
                for stage in STAGES:
                    stages[stage][draft].append(by_stage[stage])
    return times, stages


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    times, stages = measure(rounds)
    median = {name: statistics.median(each) for name, each in times.items()}
    shares = {name: np.median(np.divide(each, times["baseline"])) for name, each in times.items()}

    print(f"{rounds} interleaved rounds, sandbox {sandbox.level()}, {os.cpu_count()} cores")
    print(f"load over the last minute: {os.getloadavg()[0]:.1f}")
    print("The close draft has a wrong value, colour and title. The rough one comes before it, and")
    print("also has other margins, another range, two wrong labels and other markers.")
    writing = len(ROUGH) / CHARACTERS_A_SECOND
    print(f"The target is read ahead, while a quick Driver writes for {writing:.1f} s.\n")
    for name, each in times.items():
        spread = f"({1000 * min(each):.0f}–{1000 * max(each):.0f})"
        print(f"{name:14}{1000 * median[name]:6.0f} ms {spread:14}{shares[name]:.2f} of baseline")
    print(f"Targets: {1 / LEAST_SPEED_UP:.2f} for a render, {MOST_OF_BASELINE:.2f} for a round.")
    print(f"\n{'Median processor ms':26}" + "".join(f"{draft:>13}" for draft in DRAFTS))
    for stage, by_draft in stages.items():
        cells = (f"{1000 * statistics.median(each):13.0f}" for each in by_draft.values())
        print(f"{stage:26}{''.join(cells)}")
    is_slow = max(shares[draft] for draft in DRAFTS) > MOST_OF_BASELINE
    sys.exit(is_slow or shares["render alone"] > 1 / LEAST_SPEED_UP)


if __name__ == "__main__":
    main()
