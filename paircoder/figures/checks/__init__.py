"""What would make a figure hard to read. These checks need no target."""

from PIL import Image

from paircoder.figures.checks.collisions import collisions
from paircoder.figures.checks.colour_blind import merging_colours
from paircoder.figures.checks.contrast import low_contrast
from paircoder.figures.checks.diagrams import dangling_arrows, overflowing_labels
from paircoder.figures.checks.edges import clipped
from paircoder.figures.checks.figure import CheckedFigure
from paircoder.figures.checks.legends import legends_over_data
from paircoder.figures.checks.tiny import tiny_type
from paircoder.figures.finding import Finding
from toolchains.paper import Paper
from toolchains.trace import Trace

_CHECKS = (
    clipped,
    collisions,
    legends_over_data,
    tiny_type,
    low_contrast,
    merging_colours,
    dangling_arrows,
    overflowing_labels,
)
_MOST_OF_A_KIND = 4


def check(render: Image.Image, trace: Trace, paper: Paper | None = None) -> tuple[Finding, ...]:
    """With a paper, `render` is the whole of it. Without one, only clear problems count."""
    if trace.owner_map.shape != (render.height, render.width):
        return ()
    figure = CheckedFigure(render, trace, paper)
    return tuple(found for each in _CHECKS for found in list(each(figure))[:_MOST_OF_A_KIND])
