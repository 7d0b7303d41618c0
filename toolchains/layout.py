"""Where to place a chart's axes, so that it can be compared with a target pixel for pixel."""

from toolchains.boxes import Box
from toolchains.record import Record

WHOLE_VIEW = (0.0, 1.0)


class AxesPlace(Record):
    """One pair of axes. Its boxes are in pixels."""

    before: Box
    """In the render that was made without a layout."""
    after: Box
    x_view: tuple[float, float] = WHOLE_VIEW
    """The limits to show, on a scale where the axis's current limits are 0 and 1."""
    y_view: tuple[float, float] = WHOLE_VIEW


class Layout(Record):
    size: tuple[int, int]
    zoom: float
    """How much larger text, lines and markers are to be than before."""
    stretch: tuple[float, float]
    shift: tuple[float, float]
    """What belongs to no axes, such as a figure's title, goes to `before × stretch + shift`."""
    panels: tuple[AxesPlace, ...]
