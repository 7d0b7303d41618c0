"""Where on the picture each value of a series is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import collections, patches
from matplotlib.colors import to_hex
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D

from toolchains import chart
from toolchains.matplotlib import older
from toolchains.matplotlib.tracing.part import ChartPart
from toolchains.trace import FARTHEST

_RAMP_STEPS = 129


@dataclass(frozen=True)
class Whereabouts:
    """Each array has a row for each value, in the render's pixels."""

    kind: chart.Kind | None = None
    points: Any = ()
    starts: Any = ()
    widths: Any = ()
    members: Sequence[int | None] = ()
    ramp: tuple[tuple[float, str], ...] = ()

    def fields(self, kept: Any, count: int) -> dict[str, Any]:
        """Of a `Series` that keeps these of its `count` values."""
        made: dict[str, Any] = {"kind": self.kind, "ramp": self.ramp}
        for name in ("points", "starts", "widths"):
            if len(column := getattr(self, name)) == count:
                bounded = np.nan_to_num(column[kept], nan=-FARTHEST).clip(-FARTHEST, FARTHEST)
                made[name] = bounded.round(2).tolist()
        if len(self.members) == count:
            made["members"] = [self.members[each] for each in kept]
        return made


def whereabouts(
    part: ChartPart, artists: list[Any], lies_down: bool, indices: dict[Any, int], height: int
) -> Whereabouts:
    """`artists` drew the series, in the order of its values. `indices` are of their elements."""
    first, way = artists[0], int(not lies_down)
    members = [indices.get(each) for each in artists]

    def placed(*many: Any) -> Any:
        points = np.concatenate([np.ma.filled(np.ma.asarray(e, float), np.nan) for e in many])
        return part.axes.transData.transform(points) * (1, -1) + (0, height)

    match first:
        case patches.Rectangle():
            near, far = (
                placed([bar.get_bbox().get_points()[at] for bar in artists]) for at in (0, 1)
            )
            ends = (near + far) / 2
            ends[:, way] = far[:, way]
            widths = np.abs(np.nan_to_num(far - near))[:, 1 - way]
            return Whereabouts("bar", ends, near[:, way], widths, members)
        case patches.Wedge():
            return Whereabouts("pie", placed(list(map(_on_rim, artists))), members=members)
        case Line2D():
            is_joined = first.get_linestyle() != "None" and np.size(first.get_xdata()) > 1
            points = placed(*(each.get_xydata() for each in artists))
            return Whereabouts("line" if is_joined else "scatter", points, members=members)
        case collections.PathCollection():
            points = placed(*(each.get_offsets() for each in artists))
            return Whereabouts("scatter", points, members=members)
        case older.FILLED_BETWEEN():
            outlines = [np.asarray(path.vertices) for path in first.get_paths()]
            one = placed(*(each[1 : len(each) // 2] for each in outlines))
            other = placed(*(each[-2 : len(each) // 2 : -1] for each in outlines))
            # `fill_between(x, y)` gives its values first, and then the level that they stand on.
            start, end = (other, one) if np.ptp(other[:, way]) == 0 else (one, other)
            return Whereabouts("area", end, start[:, way])
        case AxesImage() | collections.QuadMesh():
            return Whereabouts("heatmap", placed(_cells(first)), ramp=_ramp(first))
    return Whereabouts("errorbar" if part.role == "error bars" else None)


def _on_rim(wedge: Any) -> Any:
    """The middle of a slice, two thirds of the way out through what is filled."""
    angle = np.radians((wedge.theta1 + wedge.theta2) / 2)
    radius = wedge.r - (wedge.width or wedge.r) / 3
    return np.add(wedge.center, radius * np.array([np.cos(angle), np.sin(angle)]))


def _cells(picture: Any) -> Any:
    if isinstance(picture, collections.QuadMesh):
        corners = np.asarray(picture.get_coordinates())
        return ((corners[:-1, :-1] + corners[1:, 1:]) / 2).reshape(-1, 2)
    (rows, columns), (left, right, bottom, top) = picture.get_size(), picture.get_extent()
    first, last = (top, bottom) if picture.origin == "upper" else (bottom, top)
    x = np.linspace(left, right, 2 * columns + 1)[1::2]
    y = np.linspace(first, last, 2 * rows + 1)[1::2]
    return np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)


def _ramp(picture: Any) -> tuple[tuple[float, str], ...]:
    steps = np.linspace(0, 1, _RAMP_STEPS)
    try:
        values = np.asarray(picture.norm.inverse(steps), float)
    except ValueError:  # a norm of steps has no inverse
        return ()
    colours = map(to_hex, picture.cmap(steps))
    return tuple(zip(values.tolist(), colours, strict=True)) if np.isfinite(values).all() else ()
