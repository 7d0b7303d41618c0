"""How a part of a chart looks: its colours, widths, markers, points and type."""

from typing import Any

import numpy as np
from matplotlib.colors import to_hex, to_rgba
from matplotlib.path import Path

from toolchains.matplotlib.tracing.part import ChartPart
from toolchains.matplotlib.tracing.strokes import DrawCall
from toolchains.print_layout import fonts
from toolchains.trace import FARTHEST, LONGEST_LABEL, MOST_CATEGORIES
from toolchains.tracing import plain, thinned

_POLYGONS = {5: "pentagon", 6: "hexagon", 8: "octagon", 10: "star"}


def appearance(part: ChartPart, dpi: float, height: int) -> dict[str, Any]:
    """Fields of its element."""
    if part.kind == "text" or not part.strokes:
        return {}
    # Halos and shadows come first, and so do the error bars in a legend's key.
    plain_strokes = [each for each in part.strokes if each.marker is None]
    main = (plain_strokes or part.strokes)[-1]
    found = main.style(dpi / 72)
    if part.kind not in ("background", "axes", "legend", "picture", "group"):
        found["points"] = _points(part, height)
    if part.kind != "tick" and (marked := [s for s in part.strokes if s.marker is not None]):
        found["marker"] = _marker(marked[-1].marker)
        found["marker_size"] = round(min(marked[-1].marker_size, FARTHEST), 2)
        found["fill"] = marked[-1].style(dpi / 72)["fill"]
    if not found["fill"] and len(main.fills) > 1 and getattr(part.artist, "_A", None) is None:
        levels, firsts = np.unique(np.asarray(main.fills)[:, :3], return_index=True, axis=0)
        if len(levels) <= MOST_CATEGORIES:
            found["fills"] = tuple(map(to_hex, levels[np.argsort(firsts)]))
    return found


def lettering(text: Any) -> dict[str, Any]:
    """Call this while the text is drawn: some have their true angle only then."""
    colour = to_rgba(text.get_color(), text.get_alpha())
    return {
        "text": plain(text.get_text()),
        "fill": to_hex(colour),
        "opacity": colour[3],
        "angle": round((text.get_rotation() + 90) % 360 - 90, 2),
        "font_size": round(float(text.get_fontsize()) * text.figure.dpi / 72, 3),
        "font": _family(text)[:LONGEST_LABEL],
        "bold": fonts.is_bold(text.get_fontweight()),
    }


def _family(text: Any) -> str:
    if text.get_usetex() or text.get_fontproperties().get_file():
        return "LaTeX" if text.get_usetex() else str(text.get_fontname())
    return fonts.expanded(text.get_fontfamily()[0])[0]


def _points(part: ChartPart, height: int) -> tuple[tuple[float, float], ...]:
    strokes: list[DrawCall] = part.strokes if part.shared_by else part.strokes[-1:]
    points = np.concatenate([each.points for each in strokes])
    return thinned(points * (1, -1) + (0, height))


def _marker(path: Any) -> str:
    """From its outline, since a scatter plot does not remember what it was asked for."""
    codes = np.full(len(path), Path.LINETO) if path.codes is None else path.codes
    if (codes == Path.CURVE3).any():
        return "symbol"
    if (codes == Path.CURVE4).any():
        return "circle"
    corners = np.unique(path.vertices[codes != Path.CLOSEPOLY].round(3) + 0.0, axis=0)
    x, y = corners.T
    on_axes = ((x == 0) | (y == 0)).all()
    match len(corners):
        case 2:
            return "dash" if y[0] == y[1] else "bar"
        case 3 if (x == 0).any():
            return "triangle" if y[x == 0][0] > 0 else "down triangle"
        case 3 if (y == 0).any():
            return "right triangle" if x[y == 0][0] > 0 else "left triangle"
        case 4 if (codes == Path.MOVETO).sum() > 1:
            return "plus" if on_axes else "cross"
        case 4:
            return "diamond" if on_axes else "square"
        case 12:
            return "filled cross" if (x == 0).any() else "filled plus"
    return _POLYGONS.get(len(corners), "symbol")
