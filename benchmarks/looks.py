"""Judges charts against references in matplotlib's style sheets: `python -m benchmarks.looks`.

Within a style, every pair of unlike charts should have no findings, also after JPEG and scaling.
"""

import argparse
import io
import itertools
import statistics
from collections import defaultdict

import matplotlib.style
from PIL import Image, ImageOps

from benchmarks.figures.faults import jpeg
from benchmarks.figures.replay import Replayed
from paircoder.figures.finding import score_of
from paircoder.figures.style import judge
from toolchains import Options
from toolchains.rasters import on_white
from toolchains.trace import Trace

START = "import numpy as np, matplotlib.pyplot as plt\nplt.style.use({!r})\nr = np.random.rand\n"
CHARTS = {
    "lines": "plt.plot(r(12, 3).cumsum(0), label=['a', 'b', 'c']); plt.legend(); plt.title('Up')",
    "bars": "[plt.bar(np.arange(4) + i / 3, 9 + 80 * r(4), 0.3) for i in range(2)]",
    "dots": "[plt.scatter(r(30) + i, r(30), alpha=0.7) for i in range(4)]; plt.xlabel('Dose')",
    "barh": "plt.barh(['North', 'South', 'East'], [30, 75, 52]); plt.title('Sales')",
    "areas": "plt.stackplot(range(2001, 2011), 1 + r(3, 10)); plt.ylabel('Tonnes')",
    "panels": "[ax.plot(r(20), 'o-') for ax in plt.subplots(2, 2)[1].flat]",
    "histogram": "plt.hist(np.random.randn(900), 25)",
    "pie": "plt.pie([5, 3, 2], labels=['Tea', 'Coffee', 'Water'])",
}
SPOILED = {
    "as drawn": lambda picture: picture,
    "JPEG": lambda picture: jpeg(picture, 70),
    "0.7× and JPEG": lambda picture: jpeg(ImageOps.scale(picture, 0.7), 80),
}


def draw(style: str, chart: str) -> tuple[Image.Image, Trace | None]:
    program = START.format(style) + CHARTS[chart]
    result = Replayed("matplotlib").run(program, {}, Options((800, 600), trace=True))
    return on_white(Image.open(io.BytesIO(result.artifacts["png"]))), result.trace


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", metavar="STYLE", action="append")
    parser.add_argument("--verbose", action="store_true", help="list the false findings")
    options = parser.parse_args()
    styles = options.only or ["default", *(s for s in matplotlib.style.available if s[0] != "_")]
    plain = {chart: draw("default", chart) for chart in CHARTS}
    clean: dict[str, list[bool]] = defaultdict(list)
    for turn, style in enumerate(styles):
        drawn = {chart: draw(style, chart) for chart in CHARTS}
        others = itertools.islice(itertools.cycle(CHARTS), 1 + turn % (len(CHARTS) - 1), None)
        unstyled = []
        for chart, other in zip(CHARTS, others, strict=False):
            for name, spoil in SPOILED.items():
                _, findings = judge(spoil(drawn[chart][0]), *drawn[other], 1)
                clean[name].append(not findings)
                for each in findings if options.verbose else ():
                    print(f"    {other} after {chart}, {name}: {each.text}")
            unstyled.append(score_of(*judge(drawn[chart][0], *plain[other], 1)))
        low, middle, high = min(unstyled), statistics.median(unstyled), max(unstyled)
        print(f"{style:26} the default style scores {middle:.2f} ({low:.2f} to {high:.2f})")
    for name, outcomes in clean.items():
        print(f"Same style, no findings, {name}: {sum(outcomes)} of {len(outcomes)}")


if __name__ == "__main__":
    main()
