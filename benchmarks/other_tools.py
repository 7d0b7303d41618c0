"""Findings, their offered changes, Fit and its data, on drafts of charts that other tools drew.

python -m benchmarks.other_tools --charts PATH [--only NAME] [findings] [offers] [fit] [data]

The folder holds `NAME.png`, a faithful draft `NAME.py`, the same with one wrong value as
`NAME.fault.py`, and the plotted values as the `series` of `NAME.truth.json`.
"""

import argparse
import ast
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import toolchains
from paircoder import Evidence, Limits, MemoryStore, Task
from paircoder.api import bench_for
from paircoder.figures.finding import Finding
from paircoder.fit import fit
from paircoder.pointing import trace_of
from paircoder.verify.offers import control_for
from paircoder.verify.verifier import Verifier
from toolchains.editing.handle import Handle
from toolchains.trace import ERROR_BARS, TICKS

_OTHER_COLOURS = ("#d62728", "#17becf", "#8c564b")
_SAME_SERIES = 0.02


def _verifier(draft: Path) -> Verifier:
    return bench_for(Task(code=draft, target=draft.with_suffix(".png")), Limits(), MemoryStore())


def findings(drafts: list[Path]) -> None:
    """Lists them. Whether one is true takes a look at the pictures."""
    total = 0
    for draft in drafts:
        evidence = _verifier(draft).verify(draft.read_text())
        total += len(evidence.findings)
        print(f"{draft.stem}: {evidence.summary}")
        for each in evidence.findings:
            print(f"    {each.kind}: {each.text}{' (offered)' * bool(each.wanted)}")
    print(f"{total} findings on {len(drafts)} faithful drafts")


def offers(drafts: list[Path]) -> None:
    """Makes each offered change, in the draft and in copies with a wrong colour or text."""
    outcomes = Counter[str]()
    for draft in drafts:
        verifier, program = _verifier(draft), draft.read_text()
        sound = verifier.verify(program)
        for variant in (program, *_spoilt(verifier, program, sound)):
            before = sound if variant is program else verifier.verify(variant)
            for finding in (each for each in before.findings if each.wanted is not None):
                outcome = _outcome(verifier, variant, before, finding)
                outcomes[outcome] += 1
                print(f"{draft.stem}, {outcome}: {finding.text}")
    print(f"{outcomes.total()} offered changes: {dict(outcomes)}")


def _spoilt(verifier: Verifier, program: str, evidence: Evidence) -> Iterator[str]:
    """Through the controls: the first and the last series in another colour, and two texts."""
    trace = trace_of(evidence, verifier.blobs)
    assert trace
    for kinds, kind in (("bar", "line", "markers"), "colour"), (("text",), "text"):
        found = {}
        for index, element in enumerate(trace.elements):
            is_furniture = element.role in (*TICKS, *ERROR_BARS, "legend key")
            if element.kind in kinds and not is_furniture and element.call not in found:
                handle = Handle(program, toolchains.get("matplotlib"), trace, index)
                if control := next((c for c in handle.controls if c.kind == kind), None):
                    found[element.call] = handle, control
        chosen = list(found.values())
        for (handle, control), colour in zip(chosen[:1] + chosen[1:][-1:], _OTHER_COLOURS):  # noqa: B905
            yield handle.set(control.key, colour if kind == "colour" else f"{control.value} old")


def _outcome(verifier: Verifier, program: str, before: Evidence, finding: Finding) -> str:
    trace = trace_of(before, verifier.blobs)
    assert trace and finding.wanted is not None
    index = [each.name for each in trace.elements].index(finding.element or "")
    handle = Handle(program, toolchains.get("matplotlib"), trace, index)
    key = control_for(finding, handle)
    after = verifier.verify(handle.set(key, finding.wanted)) if key else before
    if after.render == before.render:
        return "does nothing"
    gain = (after.score or 0) - (before.score or 0)
    return "better" if gain > 0 else "worse" if gain < 0 else "same score"


def style(drafts: list[Path], seconds: float | None) -> None:
    """The share of the pixel error that Fit removes, with the data left alone."""
    cuts = []
    for draft in drafts:
        made = fit(_verifier(draft), draft.read_text(), seconds=seconds)
        cuts.append(1 - made.after / made.before if made.before else 0)
        errors = f"{made.before:.2f} → {made.after:.2f}, {cuts[-1]:.0%}"
        print(f"{draft.stem}: {errors}, {len(made.changes)} changes.", *made.notes)
    print(f"Median cut {np.median(cuts):.0%} on {len(cuts)} drafts, at most {max(cuts):.0%}")


def data(drafts: list[Path], seconds: float | None) -> None:
    """Errors are shares of the span of the true values."""
    for draft in drafts:
        if not (places := _places(draft)):
            continue
        for path in draft, draft.with_suffix(".fault.py"):
            made = fit(_verifier(draft), path.read_text(), data=True, seconds=seconds)
            before, after = (_errors(each, places) for each in (path.read_text(), made.program))
            changed = [f"{each.before} → {each.after}" for each in made.changes if each.is_data]
            print(
                f"{path.stem}: mean error {before.mean():.2%} → {after.mean():.2%}, "
                f"worst {before.max():.1%} → {after.max():.1%}, "
                f"{np.sum(after > before + 1e-9)} values made worse. {', '.join(changed[:6])}",
                *made.notes,
            )


def _numbers(program: str) -> np.ndarray:
    """In the order of the text, with their signs."""
    nodes = list(ast.walk(ast.parse(program)))
    negative = {each.operand for each in nodes if isinstance(each, ast.UnaryOp)}
    found = sorted(
        (each.lineno, each.col_offset, -each.value if each in negative else each.value)
        for each in nodes
        if isinstance(each, ast.Constant) and isinstance(each.value, int | float)
    )
    return np.array([value for _, _, value in found], float)


def _places(draft: Path) -> dict[int, tuple[float, float]]:
    """For each of a faithful draft's numbers that is data: its true value, and the span of all."""
    file = draft.with_suffix(".truth.json")
    series = json.loads(file.read_text())["series"] if file.exists() else []
    numbers, places = _numbers(draft.read_text()), dict[int, tuple[float, float]]()
    for way in "xy":
        lists = [each[way] for each in series if not isinstance(each[way][0], str)]
        for true in (np.array(each, float) for each in lists if len(each) <= len(numbers)):
            span = float(np.ptp(np.concatenate(lists)))
            windows = np.lib.stride_tricks.sliding_window_view(numbers, len(true))
            misses = np.abs(windows - true).max(axis=1) / span
            if misses.min() < _SAME_SERIES:
                places |= {int(misses.argmin()) + at: (each, span) for at, each in enumerate(true)}
    return places


def _errors(program: str, places: dict[int, tuple[float, float]]) -> np.ndarray:
    numbers = _numbers(program)
    return np.array([abs(numbers[at] - true) / span for at, (true, span) in places.items()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="+", choices=["findings", "offers", "fit", "data"])
    parser.add_argument("--charts", type=Path, required=True)
    parser.add_argument("--only", default="", metavar="PATTERN", help="of names")
    parser.add_argument("--seconds", type=float, help="for each fit")
    options = parser.parse_args()
    drafts = [
        path
        for path in sorted(options.charts.glob("*.py"))
        if "." not in path.stem and re.search(options.only, path.stem)
    ]
    if "findings" in options.measures:
        findings(drafts)
    if "offers" in options.measures:
        offers(drafts)
    if "fit" in options.measures:
        style(drafts, options.seconds)
    if "data" in options.measures:
        data(drafts, options.seconds)


if __name__ == "__main__":
    main()
