"""How many of their true values are read from vector charts, and how fast.

python benchmarks/reading.py FOLDER [--match GLOB]

Beside each NAME.pdf or NAME.svg lies NAME.truth.json. It has the chart's `kind`, and `series` as
`paircoder read` prints them, each with any of `x_range`, `y_range`, `x_log`, `y_log` and `panel`.
"""

import argparse
import json
import os
import statistics
import tempfile
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

import paircoder
from toolchains.chart import Chart, Series, days_of
from toolchains.reading import work

NEAR, NEAR_A_BAR = 0.003, 0.02
"""Shares of an axis: for a value, and for the middle of a bar."""
BARS = ("bar", "histogram")


def as_number(datum: Any) -> float:
    for parse in (float, lambda text: days_of(datetime.fromisoformat(text))):
        try:
            return parse(datum)
        except (TypeError, ValueError):
            continue
    return np.nan


def as_name(datum: Any) -> str:
    text = str(datum) if np.isnan(as_number(datum)) else f"{as_number(datum):g}"
    return "".join(each for each in text.casefold() if each.isalnum())


def range_of(true: dict[str, Any], axis: str, truth: dict[str, Any]) -> list[float] | None:
    """None for categories. The values' own range stands in where the axis' is not given."""
    if f"{axis}_range" in true:
        return true[f"{axis}_range"] and list(map(as_number, true[f"{axis}_range"]))
    peers = [each for each in truth["series"] if each.get("panel") == true.get("panel")]
    data = [datum for each in peers for datum in each[axis]]
    if axis == "x" and (
        truth["kind"] == "box" or any(isinstance(e, str) and e.count("-") != 2 for e in data)
    ):
        return None
    values = [
        *map(as_number, data),
        *[0] * (axis == "y" and truth["kind"] in (*BARS, "area", "pie")),
    ]
    return [min(values), max(values)]


def found_of(true: dict[str, Any], read: Series, truth: dict[str, Any]) -> np.ndarray:
    """For each true value, whether this series has it."""

    def shares(data: Any, axis: str) -> np.ndarray:
        values = np.array([*(range_of(true, axis, truth) or ()), *map(as_number, data)])
        with np.errstate(all="ignore"):
            values = np.log(values) if true.get(f"{axis}_log") else values
            return (values[2:] - values[0]) / (values[1] - values[0])

    wanted, got = shares(true["y"], "y"), shares(read.y, "y")
    is_joined = read.kind in ("line", "area")
    if not is_joined and len(got) > 3 * len(wanted) + 10:  # enough points would match anything
        return np.zeros(len(wanted), bool)
    if not range_of(true, "x", truth):
        named = dict(zip(map(as_name, read.x), got, strict=True))
        ways = [np.array([named.get(as_name(each), np.nan) for each in true["x"]])]
        ways += [got] * (len(got) == len(wanted))
        return max((abs(each - wanted) <= NEAR for each in ways), key=np.sum)
    squeeze = NEAR / NEAR_A_BAR if truth["kind"] in BARS else 1
    points = shares(true["x"], "x") * squeeze + 1j * wanted
    path = shares(read.x, "x") * squeeze + 1j * got
    path = path[np.isfinite(path)]
    steps = np.diff(path, append=path[-1:]) * (is_joined and truth["kind"] != "scatter")
    offsets = points[:, None] - path
    along = np.clip((offsets * steps.conj()).real / np.maximum(abs(steps) ** 2, 1e-18), 0, 1)
    return abs(offsets - along * steps).min(axis=1, initial=1) <= NEAR


def share_read(truth: dict[str, Any], chart: Chart) -> float:
    """Each true series is paired with at most one that was read. A bar of no height is not seen."""
    seen = [np.array(each["y"], bool) | (truth["kind"] not in BARS) for each in truth["series"]]
    counts = np.array(
        [
            [(found_of(true, read, truth) & is_seen).sum() for read in chart.series]
            for true, is_seen in zip(truth["series"], seen, strict=True)
        ]
    )
    return counts[linear_sum_assignment(-counts)].sum() / sum(each.sum() for each in seen)


def processor_time(path: Path) -> float:
    """Of what a warm worker does for one file. Unlike the clock, it holds on a busy machine."""
    content = path.read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        if not (child := os.fork()):
            try:
                os.chdir(folder)
                work.read(content, None, None)
            finally:
                os._exit(0)
        usage = os.wait4(child, 0)[2]
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--match", default="*")
    asked = parser.parse_args()
    paths = [
        each
        for each in sorted(asked.folder.glob(asked.match))
        if each.suffix in (".pdf", ".svg") and each.with_suffix(".truth.json").exists()
    ]
    work.warm_up()
    shares, seconds, false = [], [], 0
    for path in paths:
        try:
            chart = paircoder.read(path)
        except paircoder.InputError as error:
            chart = Chart(size=(1, 1), notes=(str(error),))
        seconds.append(processor_time(path))
        shares.append(share_read(json.loads(path.with_suffix(".truth.json").read_bytes()), chart))
        is_false = shares[-1] < 0.8 and not chart.notes and all(each.exact for each in chart.series)
        false += is_false
        remark = "falsely exact" if is_false else " ".join(chart.notes)[:100]
        print(f"{path.name:40} {shares[-1]:4.0%} {seconds[-1]:5.2f} s  {remark}")
    print(
        f"{statistics.fmean(shares):.1%} of values; {sum(each >= 0.9 for each in shares)} of "
        f"{len(paths)} charts at 90%; {false} falsely exact. Processor time: median "
        f"{statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s; "
        f"{sum(each < 0.5 for each in seconds)} under 0.5 s."
    )


if __name__ == "__main__":
    main()
