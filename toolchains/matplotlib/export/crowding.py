"""How crowded a drawn chart is, and whether that is worse than in its draft."""

import statistics
from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import Bbox, BboxBase

from .measuring import charts, legends, panels

_MOST_TEXTS_COMPARED = 2000
_NARROW_EMS, _LOW_EMS, _EASY_EMS = 11, 6, 9
_LARGE_LEGEND = 0.15
"""Of its panel's area."""
_TALL_LEGEND, _EASY_LEGEND = 0.7, 0.55
"""Of its panel's height."""


@dataclass(frozen=True)
class Crowding:
    """Lengths are in ems of the body type."""

    width: float
    height: float
    """Of the median panel."""
    height_share: float
    """Of the page."""
    collisions: Counter[frozenset[object]]
    """By the texts that meet. An axis stands for its tick labels, which come and go."""
    covering: dict[Legend, tuple[float, float]]
    """Each legend that hides data or leaves its panel, with its share of that across and up."""

    @classmethod
    def of(
        cls, figure: Figure, texts: dict[Text, Bbox], inches: float, type_pt: float | None
    ) -> Self:
        """`inches` is the height of the page."""
        em = (type_pt or 10) * figure.dpi / 72
        # An image or a pie fills only as much of its place as its shape allows.
        places: list[BboxBase] = [
            axes.get_position(original=True).transformed(axes.figure.transSubfigure)
            for axes in charts(figure)
        ] or [figure.bbox]
        height = statistics.median(place.height for place in places)
        return cls(
            width=statistics.median(place.width for place in places) / em,
            height=height / em,
            height_share=height / (inches * figure.dpi),
            collisions=_collisions(figure, texts),
            covering={
                each: tuple(np.divide(each.get_window_extent().size, each.axes.bbox.size))
                for each in legends(figure)
                if each.axes and (_covers_data(each) or _crosses_frame(each))
            },
        )

    def narrows(self, share: float) -> bool:
        """Whether the panels would be cramped at this share of their width."""
        return share * self.width < _NARROW_EMS

    def is_worse_than(self, draft: Self) -> bool:
        squeezed = self.height < _EASY_EMS and self.height_share < 0.75 * draft.height_share
        hides_more = any(
            legend not in draft.covering
            or np.prod(shares) > max(_LARGE_LEGEND, 1.5 * np.prod(draft.covering[legend]))
            for legend, shares in self.covering.items()
        )
        collides = bool(self.collisions - draft.collisions)
        return squeezed or hides_more or collides or self.height_lacking(draft) > 0

    def height_lacking(self, draft: Self) -> float:
        """The share by which the panels must grow, if they are too low to be read."""
        low = self.height < min(_LOW_EMS, 0.75 * draft.height)
        growths = [min(_EASY_EMS, draft.height) / self.height] if low else []
        growths += (
            up / _EASY_LEGEND
            for legend, (_, up) in self.covering.items()
            if up > max(_TALL_LEGEND, 1.25 * draft.covering.get(legend, (0, 0))[1])
        )
        return max(growths, default=1) - 1


def _collisions(figure: Figure, texts: dict[Text, Bbox]) -> Counter[frozenset[object]]:
    """Among level and upright text, whose boxes fit their letters."""
    owners: dict[Text, object] = {
        label: axis
        for axes in panels(figure)
        for axis in (axes.xaxis, axes.yaxis)
        for tick in (*axis.majorTicks, *axis.minorTicks)
        for label in (tick.label1, tick.label2)
    }
    square = [text for text in texts if text.get_rotation() % 90 == 0][:_MOST_TEXTS_COMPARED]
    boxes = (texts[text].padded(-0.1 * min(texts[text].size)) for text in square)
    edges = np.array([box.extents for box in boxes]).reshape(-1, 4)
    before = (edges[:, None, :2] < edges[None, :, 2:]).all(axis=2)
    return Counter(
        frozenset(owners.get(square[at], square[at]) for at in pair)
        for pair in np.argwhere(np.triu(before & before.T, 1))
    )


def _core(legend: Any) -> Bbox:
    """What only passes under a legend's padding is not hidden."""
    core: Bbox = legend.get_window_extent().padded(-0.3 * legend._fontsize * legend.figure.dpi / 72)
    return core


def _covers_data(legend: Any) -> bool:
    """By the measure that matplotlib uses to find a legend's best place."""
    core = _core(legend)
    bars, lines, points = legend._auto_legend_data(legend.get_figure(root=True)._get_renderer())
    crossed = any(line.intersects_bbox(core, filled=False) for line in lines)
    return bool(crossed or core.count_overlaps(bars) or core.count_contains(points))


def _crosses_frame(legend: Any) -> bool:
    core, frame = _core(legend), legend.axes.bbox
    inside = frame.contains(*core.min) and frame.contains(*core.max)
    return bool(legend.axes.axison and core.overlaps(frame) and not inside)
