"""Dangling arrows and overflowing labels: all that are found in real SVGs, and planted ones.

    python -m benchmarks.diagram_findings [--plant] MOST_FILES_A_FOLDER FOLDER...

Every finding in a real file is printed, to be judged by eye. Planting takes a box away from
its arrows, and shrinks another round its label.
"""

import random
import sys
from collections import Counter
from pathlib import Path

import toolchains
from paircoder.figures.checks.diagrams import dangling_arrows, overflowing_labels
from paircoder.figures.checks.figure import CheckedFigure
from toolchains.boxes import centre, extent, gap, shifted
from toolchains.editing.arranging.held import Held
from toolchains.editing.arranging.plans import Plan
from toolchains.rasters import open_png

SVG = toolchains.get("svg")


def checked(source):
    result = SVG.run(source, {}, toolchains.Options(trace=True))
    if not result.trace:
        return None, []
    figure = CheckedFigure(open_png(result.artifacts["png"]), result.trace, None)
    return result.trace, [*dangling_arrows(figure), *overflowing_labels(figure)]


def planted(source, trace):
    diagram, (rows, columns) = trace.diagram, trace.owner_map.shape
    pointed_at = {e.block for each in diagram.connectors for e in each.ends if e.is_pointed}
    boxes = [e for at, e in enumerate(diagram.blocks) if at in pointed_at and e.is_frame]
    boxes = [each for each in boxes if not diagram.within([diagram.blocks.index(each)], False)]
    for block in random.Random(0).sample(boxes, min(1, len(boxes))):
        width, height = (side + 5 * diagram.em for side in extent(block.box))
        steps = [(x * width, y * height) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]

        def room(step, block=block):
            box = shifted(block.box, *step)
            is_on_page = 0 < centre(box)[0] < columns and 0 < centre(box)[1] < rows
            return is_on_page, min(gap(box, each.box) for each in diagram.blocks)

        away = Plan(dict.fromkeys(block.members, complex(*max(steps, key=room))))
        yield "dangling", SVG.arranged(source, trace, away)
        words = max(extent(trace.elements[at].box)[0] for at in block.labels)
        if (by := (extent(block.box)[0] - 0.7 * words) / 2) > 0 and words > 3 * diagram.em:
            yield "overflow", Held(source, SVG, trace, block.body[:1]).moved((by, 0, -by, 0))[0]


def main(most, folders, plants):
    tally = Counter()
    for folder in folders:
        paths = [each for each in sorted(folder.rglob("*.svg")) if each.stat().st_size < 300_000]
        for path in random.Random(0).sample(paths, min(most, len(paths))):
            source = path.read_text(errors="replace")
            trace, found = checked(source)
            tally += {"files": 1, "without a trace": not trace, "with findings": bool(found)}
            for each in found:
                print(f"{path.name} {each.box}: {each.text}")
            for kind, faulty in planted(source, trace) if plants and trace else ():
                before, after = (
                    sum(e.kind == kind for e in it) for it in (found, checked(faulty)[1])
                )
                tally += {f"planted {kind}": 1, f"found {kind}": after > before}
                print(
                    *[f"{path.name}: the planted {kind} was missed\n"] * (after <= before), end=""
                )
    print(dict(tally))


if __name__ == "__main__":
    most, *folders = [each for each in sys.argv[1:] if each != "--plant"]
    main(int(most), [*map(Path, folders)], "--plant" in sys.argv)
