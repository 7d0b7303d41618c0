"""Drags the boxes of real diagrams, and Chromium says whether labels and arrows came along.

    python -m benchmarks.diagrams FOLDER [MOST_BOXES_A_FILE]

The truth is described in `diagram_truth.py`.
"""

import random
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment

import toolchains
from benchmarks.diagram_truth import is_line, truth_of
from tests.browser.driving import FULL_BROWSERS, HEADLESS_SHELL, chromium
from toolchains.boxes import area, centre, encloses, extent, gap, holds, shared
from toolchains.editing.arranging.held import Held
from toolchains.editing.arranging.things import Things

DRAG = np.array([36, 27])  # pixels, in each of the four diagonal directions in turn
SLACK = 3
TOUCHING = 90


class Diagram:
    def __init__(self, path, page):
        self.source, self.page = path.read_text(), page
        self.trace = (
            toolchains.get("svg").run(self.source, {}, toolchains.Options(trace=True)).trace
        )
        survey = self.survey(self.source)
        self.truth, self.before = truth_of(path, survey), {e["ordinal"]: e for e in survey["tags"]}
        if self.truth:
            self.bodies = {name: self._body(box) for name, box in self.truth.boxes.items()}
            self.bodies = {name: body for name, body in self.bodies.items() if body}
            self.arrows = self._arrows()

    def survey(self, source):
        height, width = self.trace.owner_map.shape
        return self.page.evaluate("survey", {"source": source, "width": width, "height": height})

    def _body(self, box):
        """The tag that fills most of it."""
        inside = [at for at, each in self.before.items() if encloses(box, each["box"], SLACK + 2)]
        best = max(inside, key=lambda at: area(self.before[at]["box"]), default=None)
        return best if best and area(self.before[best]["box"]) > 0.3 * area(box) else None

    def _arrows(self):
        """For each, the stroke that ends nearest to its boxes, and those in its order."""
        pairs = [[e if e in self.bodies else None for e in ends] for ends in self.truth.arrows]
        pairs = [ends for ends in pairs if any(ends)]
        strokes = [at for at, each in self.before.items() if is_line(each)]
        strokes = [at for at in strokes if at not in self.bodies.values()]

        def miss(at, ends):
            points = (self.before[at]["points"][side] for side in (0, -1))
            sides = zip(points, ends, strict=True)
            far = sum(
                distance(self.before[self.bodies[name]], point) for point, name in sides if name
            )
            return far + 20 / max(extent(self.before[at]["box"]))

        costs = [[min(miss(at, ends), miss(at, ends[::-1])) for at in strokes] for ends in pairs]
        chosen = zip(
            *linear_sum_assignment(np.reshape(costs, (len(pairs), len(strokes)))), strict=True
        )
        return [
            (strokes[at], min(pairs[row], pairs[row][::-1], key=lambda e: miss(strokes[at], e)))
            for row, at in chosen
        ]

    def heads(self, stroke, side):
        own, tip = self.before[stroke], self.before[stroke]["points"][side]
        others = {*self.bodies.values(), *(at for at, _ in self.arrows)}
        return [
            at
            for at, each in self.before.items()
            if abs(at - stroke) < 8 and at not in others and each["points"]
            if max(extent(each["box"])) < 70 and distance(each, tip) < 1.5 and each != own
            if not any(encloses(self.truth.boxes[name], each["box"], 1) for name in self.bodies)
        ]

    def labels(self, name):
        """Text, letters and outlined words on it, or its caption."""
        box, words = self.truth.boxes[name], "".join(self.truth.captions.get(name, "").split())
        if words:
            same = [at for at, e in self.before.items() if "".join(e["words"].split()) == words]
            return sorted(same, key=lambda at: gap(self.before[at]["box"], box))[:1]
        others = [each for other, each in self.truth.boxes.items() if other != name]
        return [
            at
            for at, each in self.before.items()
            if not each["points"] and holds(box, middle := centre(each["box"]))
            if area(each["box"]) < area(box) and self._is_leaf(name)
            if not any(holds(e, middle) and area(e) < 2 * area(box) for e in others)
        ]

    def _is_leaf(self, name):
        box = self.truth.boxes[name]
        return not any(
            encloses(box, e) and area(e) < 0.9 * area(box) for e in self.truth.boxes.values()
        )

    def fault(self, name, by):
        """What went wrong as it was dragged, if anything."""
        box = self.truth.boxes[name]
        point = centre(box) if self._is_leaf(name) else self.before[self.bodies[name]]["points"][5]
        element = Things(self.trace).at(point, self.trace.at(*point, 8))
        if element is None:
            return "it cannot be grabbed"
        held = Held(self.source, toolchains.get("svg"), self.trace, [element])
        after = {e["ordinal"]: e for e in self.survey(held.moved((*by, *by))[0])["tags"]}

        def went(at, step=by):
            return (
                np.abs(np.subtract(after[at]["box"], self.before[at]["box"]) - [*step, *step]).max()
                < 1.5
            )

        inside = {e for e in self.bodies if encloses(box, self.truth.boxes[e], 1)}
        if not all(went(self.bodies[each]) for each in inside):
            return "the box stayed"
        if not all(map(went, self.labels(name))):
            return "its label stayed"
        apart = [e for e in self.bodies if not shared(box, self.truth.boxes[e])]
        around = [e for e in self.bodies if e not in inside and encloses(self.truth.boxes[e], box)]
        if not all(went(self.bodies[each], (0, 0)) for each in apart + around):
            return "another box moved"
        return self._arrow_fault(inside, by, after)

    def _arrow_fault(self, inside, by, after):
        for stroke, ends in self.arrows:
            for side, end in zip((0, -1), ends, strict=True) if inside & {*ends} else ():
                was, now = self.before[stroke]["points"][side], after[stroke]["points"][side]
                if not end or distance(self.before[self.bodies[end]], was) > TOUCHING:
                    continue  # Graphviz can join edges half way
                if end in inside and np.hypot(*np.subtract(now, was)) < np.hypot(*by) / 4:
                    return "an arrow stayed"
                for at in (self.bodies[end], *self.heads(stroke, side)):
                    if distance(after[at], now) > 1.5 * distance(self.before[at], was) + SLACK:
                        return "an arrow came off" if at == self.bodies[end] else "a head came off"
        return None


def distance(tag, point):
    """From its outline. It is 0 inside a tag that has none to follow, such as an icon."""
    shape = shapely.LineString(tag["points"]) if tag["points"] else shapely.box(*tag["box"])
    return shape.distance(shapely.Point(point))


def main(folder, most):
    tally = Counter()
    with chromium((HEADLESS_SHELL, *FULL_BROWSERS)) as browser:
        page = browser.new_context(offline=True).new_page()
        page.add_script_tag(path=Path(__file__).with_name("diagram_survey.js"))
        for path in sorted(folder.glob("*.svg")):
            diagram = Diagram(path, page)
            if not diagram.truth:
                print(f"{path.name:28} has no truth")
                continue
            attached = {name for _, ends in diagram.arrows for name in ends}
            names = [each for each in diagram.bodies if each in attached or diagram.labels(each)]
            names = random.Random(0).sample(names, min(most, len(names)))
            ways = [(1, 1), (-1, 1), (-1, -1), (1, -1)]
            faults = {e: diagram.fault(e, DRAG * ways[at % 4]) for at, e in enumerate(names)}
            failed = {name: fault for name, fault in faults.items() if fault}
            tally += {"dragged": len(names), "held": len(names) - len(failed)}
            print(
                f"{path.name:28} {len(names) - len(failed):2} of {len(names):2}, "
                f"{len(diagram.arrows):2} arrows, by {diagram.truth.source}"
            )
            for name, fault in failed.items():
                print(f"    {name} at {np.round(centre(diagram.truth.boxes[name]))}: {fault}")
    print(f"{tally['held']} of {tally['dragged']}: {tally['held'] / tally['dragged']:.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1000)
