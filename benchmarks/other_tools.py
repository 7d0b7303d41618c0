"""Findings, their offered changes, the score and Fit, on drafts of charts that other tools drew.

python -m benchmarks.other_tools --charts PATH [--only NAME] [--vector] MEASURE...

The folder holds `NAME.png`, a faithful draft `NAME.py`, the same with one wrong value as
`NAME.fault.py`, and that value's true size under NAME in `faults.json`. With `--vector` the target
is `NAME.pdf` or `NAME.svg`.
"""

import argparse
import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import toolchains
from paircoder import Evidence, Limits, MemoryStore, Task
from paircoder.api import bench_for
from paircoder.figures.compare import PictureComparison, compare
from paircoder.figures.finding import Finding
from paircoder.figures.findings.mismatch import Mismatch
from paircoder.figures.sentences import Issue
from paircoder.fit import fit
from paircoder.pointing import trace_of
from paircoder.records.pictures import open_flat
from paircoder.verify.offers import Redrawable, control_for
from paircoder.verify.verifier import Verifier
from toolchains.editing.handle import Handle
from toolchains.trace import ERROR_BARS, TICKS, Trace

_OTHER_COLOURS = ("#d62728", "#17becf", "#8c564b")
_LIGHT = ("layout", "font")
_SUFFIXES = [".png"]
_EACH = "for each in plt.gcf().findobj(plt.{}): each.{}"
_WORSE = {
    "type half as large": _EACH.format("Text", "set_fontsize(each.get_fontsize() / 2)"),
    "a squeezed plot": "f = plt.gcf(); f.set_layout_engine('none'); "
    "f.subplots_adjust(left=0.42, bottom=0.45)",
    "twice the range": "a = plt.gcf().axes[0]; y = a.get_ylim(); a.set_ylim(y[0], 2 * y[1] - y[0])",
}


def _target(draft: Path) -> Path | None:
    return next(filter(Path.exists, map(draft.with_suffix, _SUFFIXES)), None)


def _verifier(draft: Path) -> Verifier:
    return bench_for(Task(code=draft, target=_target(draft)), Limits(), MemoryStore())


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


def style(drafts: list[Path]) -> None:
    """The share of the pixel error that Fit removes, with the data left alone."""
    cuts, seconds = [], []
    for draft in drafts:
        started, made = time.monotonic(), fit(_verifier(draft), draft.read_text(), seconds=300)
        cuts.append(1 - made.after / made.before if made.before else 0)
        seconds.append(time.monotonic() - started)
        errors = f"{made.before:.2f} → {made.after:.2f}, {cuts[-1]:.0%}, {seconds[-1]:.0f} s"
        print(f"{draft.stem}: {errors}.", "; ".join(e.name for e in made.changes), *made.notes)
    print(f"Median cut {np.median(cuts):.0%} on {len(cuts)} drafts, in {np.median(seconds):.0f} s")


def values(drafts: list[Path]) -> None:
    """Whether the wrong value is named, with the target's to within 1% of the axis."""
    true, named = json.loads((drafts[0].parent / "faults.json").read_text()), []
    for draft in (each for each in drafts if each.stem in true):
        found = _compared(_verifier(draft), draft.with_suffix(".fault.py").read_text())
        wrong = [each for each in found.chart.mismatches if each.facts.issue is Issue.VALUE]
        errors = [_error(found.chart.scene.trace, each, true[draft.stem]) for each in wrong]
        named.append(min(errors, default=1) <= 0.01)
        print(
            f"{draft.stem}: {'named' if named[-1] else 'MISSED'}, the truth is {true[draft.stem]}"
        )
        for each in (each for each in found.findings if each.kind not in _LIGHT):
            print(f"    {each.kind}: {each.text}")
    print(f"{sum(named)} of {len(named)} wrong values named, with the target's to 1% of the axis")


def _compared(verifier: Verifier, program: str) -> PictureComparison:
    drawn = Redrawable(program, verifier.toolchain, None, verifier.draw).drawn(program)
    target = open_flat(verifier.blobs, verifier.brief.target.picture)
    return compare(target, *drawn, verifier.described)


def _error(trace: Trace, mismatch: Mismatch, true: float) -> float:
    """As a share of the axis, of a heat map's colour scale, or of a pie."""
    element = mismatch.element
    series = next(each for each in trace.series if element in (each.element, *each.members))
    said = float(re.sub("[(),%]", "", mismatch.facts.wanted.split(", ")[-1]))
    if series.kind in ("pie", "heatmap"):
        span = series.ramp[-1][0] - series.ramp[0][0] if series.ramp else 100
        return abs(said - true) / span
    axis = trace.axis(trace.elements[element].parent, series.lies_down)
    return abs(axis.place_of(said) - axis.place_of(true)) / abs(axis.ends[1] - axis.ends[0])


def revisions(drafts: list[Path]) -> None:
    """Each draft against `NAME.better.py` and `NAME.worse.py`, and against plainly worse copies."""
    right = []
    for draft in drafts:
        verifier, program = _verifier(draft), draft.read_text()
        before, shown, after = program.rpartition("plt.show()")
        others = {name: f"{before}{each}\n{shown}{after}" for name, each in _WORSE.items()}
        for name in "better", "worse":
            if (path := draft.with_suffix(f".{name}.py")).exists():
                others[name] = path.read_text()
        score = _compared(verifier, program).score
        for name, other in others.items():
            gain = _compared(verifier, other).score - score
            right.append(gain > 0 if name == "better" else gain < 0)
            print(f"{draft.stem}, {name}: {score:.3f} {gain:+.3f}{' WRONG' * (not right[-1])}")
    print(f"The one that looks better scores higher in {sum(right)} of {len(right)} pairs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    measures = {"findings": findings, "values": values, "revisions": revisions}
    measures |= {"offers": offers, "fit": style}
    parser.add_argument("measures", nargs="+", choices=measures)
    parser.add_argument("--charts", type=Path, required=True)
    parser.add_argument("--only", default="", metavar="PATTERN", help="of names")
    parser.add_argument("--vector", action="store_true")
    options = parser.parse_args()
    _SUFFIXES[:] = [".pdf", ".svg"] if options.vector else [".png"]
    drafts = [
        path
        for path in sorted(options.charts.glob("*.py"))
        if "." not in path.stem and re.search(options.only, path.stem) and _target(path)
    ]
    for each in options.measures:
        measures[each](drafts)


if __name__ == "__main__":
    main()
