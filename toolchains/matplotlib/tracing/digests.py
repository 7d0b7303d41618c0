"""A digest of all of a series' points, which a trace itself holds only thinned."""

import hashlib
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D


def digest(artists: list[Any], values: Any, places: Any) -> str:
    """It does not depend on their order, on the last digits, or on a marker's size or colour."""
    if all(isinstance(each, Line2D | PathCollection) for each in artists):
        points = np.concatenate([_points(each) for each in artists])
    elif len(places):
        points = values[:, None]  # a bar's place depends on its width
    else:
        points = np.column_stack([np.arange(len(values)), values])
    with np.errstate(over="ignore"):
        table = points[np.isfinite(points).all(axis=1)].astype(np.float32) + 0.0  # never -0
    rows = np.ascontiguousarray(table).view(f"u{table.shape[1] * 4}")
    return hashlib.sha256(np.sort(rows, axis=None).tobytes()).hexdigest()[:16]


def _points(artist: Any) -> Any:
    points: Any = artist.get_xydata() if isinstance(artist, Line2D) else artist.get_offsets()
    return np.ma.filled(np.ma.asarray(points).astype(float), np.nan)
