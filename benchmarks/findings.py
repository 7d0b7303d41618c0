"""Plants faults in drafts, and counts what the findings make of them.

python -m benchmarks.findings --figures PATH --gallery PATH --icons PATH [--half held-out]
"""

import argparse
import dataclasses
import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import cast

import numpy as np
from PIL import Image

import paircoder
from benchmarks import figures
from benchmarks.figures import Figure
from benchmarks.figures.faults import Fault, Harmless, harmless_changes, plant
from benchmarks.figures.marking import RIGHT_KINDS, beyond, locates, save_picture
from benchmarks.figures.renders import CACHE
from benchmarks.figures.replay import Replayed
from paircoder import Evidence
from paircoder.figures.finding import Finding
from toolchains import Toolchain

MISSES = CACHE / "misses"


@dataclasses.dataclass(frozen=True)
class Mark:
    kind: str
    found: bool
    right_kind: bool
    right_line: bool | None
    findings: int


class Trials:
    def __init__(self, kinds: list[str] | None, verbose: bool) -> None:
        self._kinds, self._verbose = kinds, verbose
        self.marks: list[Mark] = []
        self.unseen = 0
        self.ranked: list[bool] = []
        self.harmless: dict[str, list[int]] = defaultdict(list)
        self.restyled: dict[str, list[int]] = defaultdict(list)
        self.untouched: dict[str, list[Evidence]] = defaultdict(list)
        self.unrelated: list[float] = []
        self.seconds: list[float] = []

    def run(self, figure: Figure, stranger: Figure) -> None:
        planted = plant(figure)
        self.unseen += planted.unseen
        untouched = _check(figure, figure.draft)
        self.untouched[figure.group].append(untouched)
        if untouched.findings:
            self._show(figure, "untouched", figure.draft, untouched.findings)
        sound = untouched if planted.sound == figure.draft else _check(figure, planted.sound)

        faults = [each for each in planted.faults if self._wanted(each.kind)]
        changes = [each for each in harmless_changes(figure) if self._wanted(each.kind)]
        faulty = {each.kind: self._fault(figure, each, sound) for each in faults}
        harmless = {each.kind: self._harmless(figure, each, untouched) for each in changes}
        for kind, score in faulty.items():
            above = [name for name, other in harmless.items() if score < other]
            self.ranked += [name in above for name in harmless]
            if self._verbose and len(above) < len(harmless):
                print(f"{figure.name}, {kind}: scores {score}, against {harmless}")
        for edit in planted.restylings:
            if self._wanted(edit.kind):
                new = beyond(_check(figure, edit.program).findings, untouched.findings)
                self.restyled[edit.kind].append(len(new))
                if len(new) > 1:
                    self._show(figure, edit.kind, edit.program, new)
        if stranger is not figure and self._wanted("unrelated"):
            self.unrelated.append(_check(figure, figure.draft, stranger.target).score or 0)
        if figure.toolchain == "matplotlib" and self._wanted("time"):
            self.seconds.append(_seconds(figure, planted.faults[0].program))

    def _wanted(self, kind: str) -> bool:
        return not self._kinds or any(word in kind for word in self._kinds)

    def _fault(self, figure: Figure, fault: Fault, sound: Evidence) -> float:
        evidence = _check(figure, fault.program)
        new = beyond(evidence.findings, sound.findings)
        hits = [each for each in new if locates(each, fault.truth)]
        right_kind = any(each.kind in RIGHT_KINDS[fault.kind] for each in hits)
        right_line = any(each.line in fault.lines for each in hits) if fault.lines else None
        self.marks.append(Mark(fault.kind, bool(hits), right_kind, right_line, len(new)))
        flaws = {
            "MISSED": not hits,
            "wrong kind": not right_kind,
            f"not on lines {sorted(fault.lines)}": right_line is False,
            "many findings": len(new) > 3,
        }
        if flaw := next((name for name, has in flaws.items() if has), None):
            note = f"{flaw}: {fault.change[:160]}"
            self._show(figure, fault.kind, fault.program, new, note, truth=fault.truth)
        return evidence.score or 0

    def _harmless(self, figure: Figure, change: Harmless, untouched: Evidence) -> float:
        evidence = _check(figure, figure.draft, change.target)
        new = beyond(evidence.findings, untouched.findings, change.offset, change.scale)
        self.harmless[change.kind].append(len(new))
        if new:
            self._show(figure, change.kind, figure.draft, new, "FALSE", change.target)
        return evidence.score or 0

    def _show(
        self,
        figure: Figure,
        kind: str,
        program: str,
        findings: Sequence[Finding],
        note: str = "",
        target: Image.Image | None = None,
        truth: np.ndarray | None = None,
    ) -> None:
        if not self._verbose:
            return
        path = MISSES / f"{figure.name}-{kind.replace(' ', '-')}.png"
        save_picture(path, target or figure.target, figure.render(program), findings, truth)
        print(f"{figure.name}, {kind}: {len(findings)} findings. {note}")
        for each in findings[:5]:
            print(f"    {each.kind}, line {each.line}, {each.box}: {each.text}")


def _check(
    figure: Figure, program: str, target: Image.Image | None = None, using: Replayed | None = None
) -> Evidence:
    toolchain = cast(Toolchain, using or Replayed(figure.toolchain))
    task = dataclasses.replace(figure.task(program, target), toolchain=toolchain)
    evidence = paircoder.check(task)
    if not evidence.ok:
        print(f"{figure.name} fails: {evidence.errors[0]}")
    return evidence


def _seconds(figure: Figure, program: str) -> float:
    """All of a verification but its first render. Any redrawing counts."""
    live = Replayed(figure.toolchain, live=True)
    return _check(figure, program, using=live).seconds - live.seconds[0]


def _share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes)}/{len(outcomes)} ({np.mean(outcomes):.0%})" if outcomes else "–"


def _spread(values: Sequence[float], digits: int = 2) -> str:
    if not values:
        return "–"
    low, middle, high = min(values), statistics.median(values), max(values)
    return f"median {middle:.{digits}f}, from {low:.{digits}f} to {high:.{digits}f}"


def report(trials: Trials) -> None:
    row = "{:16}{:>17}{:>17}{:>17}   {}".format
    print("\n" + row("Fault", "Found", "Right kind", "Right line", "Findings per fault"))
    for kind in [*RIGHT_KINDS, "all"]:
        if marks := [each for each in trials.marks if kind in (each.kind, "all")]:
            found = [each for each in marks if each.found]
            shares = (
                _share([each.found for each in marks]),
                _share([each.right_kind for each in found]),
                _share([each.right_line for each in found if each.right_line is not None]),
            )
            print(row(kind, *shares, _spread([each.findings for each in found], 0)))
    print(f"Target: 95% found. {trials.unseen} more faults could not be seen, and were discarded.")
    print(f"\nFaults that score below a harmless change (target 95%): {_share(trials.ranked)}")
    for title, counts in (
        ("False findings a figure (target 0.25 after a shift, padding or JPEG)", trials.harmless),
        ("Findings a figure in another layout or type", trials.restyled),
    ):
        print(title)
        for kind, each in counts.items():
            print(f"  {kind:16}{np.mean(each):5.2f}, at most {max(each)}")
    print("Untouched drafts (target: a score of 0.9)")
    for group, drafts in trials.untouched.items():
        scores = _spread([each.score or 0 for each in drafts])
        print(
            f"  {group:16}{scores}; {np.mean([len(d.findings) for d in drafts]):.2f} findings each"
        )
    print(f"Scores of unrelated pairs (target: under 0.6): {_spread(trials.unrelated)}")
    print(f"Seconds for a chart's findings, warm (target 0.6): {_spread(trials.seconds)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    figures.add_arguments(parser)
    kinds = "only the trials whose name has this in it: colour, JPEG, margins, time…; repeatable"
    parser.add_argument("--kind", action="append", help=kinds)
    parser.add_argument("--verbose", action="store_true", help="list the misses, and draw them")
    options = parser.parse_args()
    chosen, started = figures.load(options), time.monotonic()
    trials = Trials(options.kind, options.verbose)
    for figure, stranger in zip(chosen, chosen[1:] + chosen[:1], strict=True):
        trials.run(figure, stranger)
    report(trials)
    print(
        f"{len(chosen)} figures of the {options.half} half, in {time.monotonic() - started:.0f} s."
    )
    if options.verbose:
        print(f"Pictures of the misses are in {MISSES}.")


if __name__ == "__main__":
    main()
