"""The programs of the contract suite. A new toolchain adds one entry."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Samples:
    good: str
    """It works. If it draws, its picture is 2 wide to 1 high, and largely pure red."""
    broken: str
    fault: str
    """Words that the diagnostic of `broken` must have."""
    line: int
    empty: str
    """It is valid, but makes nothing."""
    endless: str


def _svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">\n{body}\n</svg>'


SAMPLES = {
    "matplotlib": Samples(
        good="import matplotlib.pyplot as plt\n"
        "plt.figure(figsize=(6, 3))\n"
        "plt.bar([0], [1], color='#f00')\n",
        broken="import matplotlib.pyplot as plt\n\nplt.plot([1, 2], colour='red')\n",
        fault="colour",
        line=3,
        empty="import matplotlib.pyplot as plt\nplt.subplots()\nplt.show()\n",
        endless="while True:\n    pass\n",
    ),
    "svg": Samples(
        good=_svg('<rect x="10" y="10" width="180" height="80" fill="#f00"/>'),
        broken=_svg("<g>\n</text>"),
        fault="mismatch",
        line=3,
        empty=_svg("<g/>"),
        # SVG has no loops, but this much noise takes hours.
        endless=_svg(
            '<filter id="f"><feTurbulence baseFrequency=".1" numOctaves="99999999"/></filter>'
            '<rect width="200" height="100" filter="url(#f)"/>'
        ),
    ),
    "python": Samples(
        good="print(6 * 7)\n",
        broken="import json\n\njson.loads('{')\n",
        fault="JSONDecodeError",
        line=3,
        empty="# to do\n",
        endless="while True:\n    pass\n",
    ),
}
