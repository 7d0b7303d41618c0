"""Inside a worker: moves a chart's axes to where a target has them."""

import math
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from toolchains.layout import WHOLE_VIEW, AxesPlace, Layout
from toolchains.matplotlib.export.capture import saved_part

_SAME_BOX = 6  # pixels
_imposed: WeakKeyDictionary[Figure, dict[str, Any]] = WeakKeyDictionary()


def impose(layout: Layout, figure: Figure, save_args: dict[str, Any]) -> dict[str, Any]:
    """Returns the arguments for `savefig`, given those that it would have had."""
    if figure not in _imposed:  # a script may save its figure twice
        _imposed[figure] = _rearrange(layout, figure, save_args)
    return save_args | _imposed[figure]


def _rearrange(layout: Layout, figure: Figure, save_args: dict[str, Any]) -> dict[str, Any]:
    figure.set_dpi(save_args["dpi"])
    _settle(figure)
    crop = saved_part(figure, save_args)
    corner = np.array([crop.x0, crop.y1]) * figure.dpi
    placed = _pair(figure.axes, layout.panels, corner)
    _set_views(placed)

    # From here on the picture's top left corner is at `corner`, in pixels from the figure's origin.
    corner = corner * layout.stretch + np.multiply(layout.shift, (-1, 1))
    size, dpi = np.multiply(figure.bbox.size, layout.stretch), figure.dpi * layout.zoom
    figure.set_layout_engine("none")
    figure.set_dpi(dpi)
    figure.set_size_inches(size[0] / dpi, size[1] / dpi, forward=False)
    for axes, panel in placed:
        left, top, right, bottom = panel.after
        _stand(axes, Bbox(corner + np.array([[left, -bottom], [right, -top]])))
    # A hair over the size, which the canvas rounds down.
    width, height = np.add(layout.size, 1e-3)
    picture = Bbox((corner + np.array([[0, -height], [width, 0]])) / dpi)
    return {"dpi": dpi, "bbox_inches": picture}


def _settle(figure: Figure) -> None:
    """Gives axes the places and limits that drawing would. Plain ones need no drawing for that."""
    is_located = any(map(Axes.get_axes_locator, figure.axes))
    is_curved = any(axes.name != "rectilinear" for axes in figure.axes)
    if figure.get_layout_engine() or is_located or is_curved:
        figure.draw_without_rendering()
        return
    for axes in figure.axes:
        axes.get_xlim()  # works out both limits
        axes.apply_aspect()


def _pair(
    every: list[Axes], panels: tuple[AxesPlace, ...], corner: Any
) -> list[tuple[Axes, AxesPlace]]:
    """Twin axes share a box, and are told apart by the order of drawing."""
    free, pairs = list(panels), []
    for axes in sorted(every, key=Axes.get_zorder):
        left, bottom, right, top = axes.bbox.frozen().translated(*-corner).extents
        box = left, -top, right, -bottom
        if panel := next((each for each in free if math.dist(each.before, box) < _SAME_BOX), None):
            free.remove(panel)
            pairs.append((axes, panel))
    return pairs


def _set_views(placed: list[tuple[Axes, AxesPlace]]) -> None:
    """All limits are worked out before any is set, since axes may share theirs."""
    changes: list[tuple[Any, Any]] = []
    for axes, panel in placed:
        if panel.x_view != WHOLE_VIEW or panel.y_view != WHOLE_VIEW:
            corners = np.transpose([panel.x_view, panel.y_view])
            x, y = axes.transData.inverted().transform(axes.transAxes.transform(corners)).T
            changes += [(axes.set_xlim, x)] * (panel.x_view != WHOLE_VIEW)
            changes += [(axes.set_ylim, y)] * (panel.y_view != WHOLE_VIEW)
    for set_limits, limits in changes:
        set_limits(*limits)


def _stand(axes: Axes, pixels: Bbox) -> None:
    axes.set_axes_locator(None)  # type: ignore[arg-type]
    if axes.name == "rectilinear":
        axes.set_aspect("auto")
        axes.set_box_aspect(None)
    axes.set_position(pixels.transformed(axes.figure.transSubfigure.inverted()))
