"""The numbers behind what is plotted, in the data's own units."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from matplotlib import collections, ticker
from matplotlib.category import UnitData
from matplotlib.container import BarContainer
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import StepPatch

from toolchains.matplotlib import older
from toolchains.matplotlib.tracing.digests import digest
from toolchains.matplotlib.tracing.part import ChartPart
from toolchains.matplotlib.tracing.whereabouts import whereabouts
from toolchains.naming import series_name
from toolchains.trace import MOST_CATEGORIES, MOST_POINTS, MOST_SERIES, Element, Series
from toolchains.tracing import plain


class _Numbers(NamedTuple):
    holder: Hashable
    """What the program got back from its call. A line and its markers have the same."""
    values: Any
    places: Any = ()
    lies_down: bool = False
    bars: Sequence[Any] = ()


def series_among(
    parts: Sequence[ChartPart], elements: Sequence[Element], height: int
) -> tuple[Series, ...]:
    """There is a part for each element. Lone marks from one call site are one series."""
    plotted = [(index, part) for index, part in enumerate(parts) if _is_plotted(part)]
    bars = dict(each for axes in {part.axes for _, part in plotted} for each in _bars(axes))
    found: dict[Hashable, tuple[int, ChartPart, dict[Hashable, _Numbers]]] = {}
    for index, part in plotted:
        if (reading := _read(part, bars)) is not None:
            call = next(filter(None, part.calls), None)
            is_lone = np.size(reading.values) == 1
            key = (part.kind, part.axes, call.stack) if call and is_lone else reading.holder
            found.setdefault(key, (index, part, {}))[2][reading.holder] = reading
    firsts = islice(found.values(), MOST_SERIES)
    indices = {part.artist: index for index, part in reversed(plotted)}
    return tuple(
        _series(at, elements[at], part, [*each.values()], indices, height)
        for at, part, each in firsts
    )


def _is_plotted(part: ChartPart) -> bool:
    is_flat = part.axes is not None and part.axes.name != "3d"
    is_mark = part.role in ("", "bar", "slice", "error bars") and part.kind != "text"
    return part.is_data and is_flat and is_mark and not hasattr(part.axes, "_colorbar")


def _bars(axes: Any) -> Iterator[tuple[Any, _Numbers]]:
    """Each bar, with the numbers of its whole set."""
    for each in axes.containers:
        if isinstance(each, BarContainer) and each.datavalues is not None:
            lies_down = each.orientation == "horizontal"
            places = [bar.get_xy()[lies_down] for bar in each]
            reading = _Numbers(id(each), each.datavalues, places, lies_down, each)
            yield from ((bar, reading) for bar in each)


def _read(part: ChartPart, bars: dict[Any, _Numbers]) -> _Numbers | None:
    """`None` for what is not placed by data, such as a line across the whole axes."""
    artist, axes = part.artist, part.axes
    if artist in bars:
        return bars[artist]
    if part.role == "slice":
        return _Numbers(artist, [(artist.theta2 - artist.theta1) / 3.6])
    if isinstance(artist, collections.PathCollection):
        return _scattered(artist, axes) if artist.get_offset_transform() is axes.transData else None
    if artist.get_transform() is not axes.transData:
        return None
    match artist:
        case Line2D():
            return _pairs(artist, artist.get_xydata(), axes)
        case StepPatch():
            return _Numbers(artist, artist.get_data()[0])
        case older.FILLED_BETWEEN():
            return _band(artist)
        case collections.LineCollection():
            ends = np.array([each for each in artist.get_segments() if len(each) == 2])
            return (
                _Numbers(artist, np.abs(np.diff(ends, axis=1)).sum(axis=2)) if len(ends) else None
            )
        case AxesImage() | collections.QuadMesh():
            cells = artist.get_array()
            return _Numbers(artist, cells) if cells is not None and cells.ndim == 2 else None
    return None


def _pairs(artist: Any, points: Any, axes: Any) -> _Numbers:
    """Where the y axis only names the rows, as in a dot plot, x holds the values."""
    x, y = np.ma.asarray(points).T
    is_even = np.ma.allclose(np.diff(x[:MOST_POINTS], 2), 0)
    is_named = isinstance(axes.yaxis.get_major_locator(), ticker.FixedLocator | ticker.NullLocator)
    is_named &= not isinstance(axes.yaxis.get_major_formatter(), ticker.ScalarFormatter)
    is_named |= not len(axes.get_yticks()) or bool(_categories(axes.yaxis))
    if is_named and not (is_even or _categories(axes.xaxis)):
        return _Numbers(artist, x, y, lies_down=True)
    return _Numbers(artist, y, x)


def _scattered(artist: Any, axes: Any) -> _Numbers:
    """Sizes or colours, if they vary: on a map they hold the data, and positions do not."""
    reading = _pairs(artist, artist.get_offsets(), axes)
    for shown in (artist.get_sizes(), artist.get_array()):
        if np.size(shown) == np.size(reading.values) > 1 and np.ptp(shown):
            return reading._replace(values=shown)
    return reading


def _band(artist: Any) -> _Numbers:
    """Its thickness, since a layer of a stack moves with those below it."""
    lies_down = artist.t_direction == "y"
    outlines = [path.vertices[:, :: -1 if lies_down else 1] for path in artist.get_paths()]
    # An outline runs along one edge and back along the other, with three corners to spare.
    edges = [(each[1 : len(each) // 2], each[-2 : len(each) // 2 : -1]) for each in outlines]
    values = np.concatenate([np.abs(one - other)[:, 1] for one, other in edges])
    return _Numbers(artist, values, np.concatenate([one[:, 0] for one, _ in edges]), lies_down)


def _series(
    index: int,
    first: Element,
    part: ChartPart,
    readings: list[_Numbers],
    indices: dict[Any, int],
    height: int,
) -> Series:
    values = np.concatenate([_floats(each.values) for each in readings])
    places = np.nan_to_num(np.concatenate([_floats(each.places) for each in readings]))
    kept = np.flatnonzero(np.isfinite(values))
    kept = kept[np.linspace(0, len(kept) - 1, min(len(kept), MOST_POINTS)).round().astype(int)]
    is_joined = len(readings) > 1
    is_upright = not readings[0].lies_down or part.kind != "bar"
    along, across = (part.axes.yaxis, part.axes.xaxis)[:: 1 if is_upright else -1]
    artists = [artist for each in readings for artist in each.bars or [each.holder]]
    lies_down = readings[0].lies_down
    return Series(
        element=index,
        name=series_name(first, labelled=not is_joined),
        label="" if is_joined else plain(part.label)[:200],
        values=tuple(values[kept].tolist()),
        places=tuple(places[kept].tolist()) if len(places) else (),
        count=int(np.isfinite(values).sum()),
        digest=digest([each.holder for each in readings], values, places),
        heights=tuple(_categories(along)),
        positions=tuple(_categories(across)),
        lies_down=lies_down,
        **whereabouts(part, artists, lies_down, indices, height).fields(kept, len(values)),
    )


def _floats(numbers: Any) -> Any:
    """Flat, with what is masked as not a number."""
    return np.ma.filled(np.ma.asarray(numbers).astype(float), np.nan).ravel()


def _categories(axis: Any) -> list[str]:
    names: Iterator[Any] = iter(axis.units._mapping if isinstance(axis.units, UnitData) else ())
    return [plain(str(each))[:40] for each in islice(names, MOST_CATEGORIES)]
