"""Names a panel's series, from a legend or from the labels beside them."""

import math

from toolchains.boxes import centre, gap, holds
from toolchains.chart import Style
from toolchains.reading import legends, numbers
from toolchains.reading.frames import Frame
from toolchains.reading.marks import Label
from toolchains.reading.pieces import Piece, is_grey
from toolchains.reading.series.areas import line_within
from toolchains.reading.series.drawn import Drawn
from toolchains.text import shorten

_ALIKE = "Some series look like several entries of the legend, and were given no name."


def name_series(
    series: list[Drawn],
    frame: Frame,
    keys: list[legends.Key],
    labels: list[Label],
    unread: list[Piece],
) -> list[str]:
    """Returns what a person should know. A label with an arrow only remarks on a place."""
    keys = sorted(keys, key=lambda each: gap(each.box, frame.box))
    keys = [each for each in keys if holds(frame.box, centre(each.box))] or keys
    arrows = [each.corners for each in unread if len(each.corners) < 4 and not each.is_closed]
    labels = [e for e in labels if not any(holds(e.box, p, e.size) for at in arrows for p in at)]
    plain = [each for each in series if not each.colours]
    names = legends.names_for([each.style for each in plain], keys)
    for drawn, name in zip(plain, names, strict=True):
        drawn.name = name or _name_beside(drawn, frame, labels, len(plain) > 1)
    is_unsure = any(
        name is None and not each.name and not each.is_band
        for each, name in zip(plain, names, strict=True)
    )
    looks = {entry.text: entry.style for key in keys[::-1] for entry in key.entries}
    for drawn, name in [(each, _set_apart(each, series, looks.get(each.name))) for each in series]:
        drawn.name = shorten(name)
    return [_ALIKE] * is_unsure


def _name_beside(drawn: Drawn, frame: Frame, labels: list[Label], has_rivals: bool) -> str:
    """A label in its own colour, or one at the end of a line."""
    if drawn.kind in ("bar", "histogram", "box"):
        return ""
    near = [each for each in labels if gap(each.box, frame.box) < 2 * each.size]
    near = [each for each in near if not numbers.number_in(each.text)]
    found = [e for e in near if e.lead.colour == drawn.style.colour and not is_grey(e.lead.colour)]
    found *= has_rivals  # or else its colour sets it apart from nothing
    if not found and drawn.kind == "line":
        found = [e for e in near if math.dist(e.ends[0], drawn.points[-1]) < e.size]
    return found[0].text if len(found) == 1 else ""


def _set_apart(drawn: Drawn, series: list[Drawn], key: Style | None) -> str:
    """What the legend shows keeps the name. A band or single runs around it share its colour."""
    name, kind = drawn.name, drawn.kind
    others = [each for each in series if name and each.name == name and each is not drawn]
    kinds = {each.kind for each in others}
    if drawn.is_band and not name and (line := line_within(drawn, series)) and line.name:
        return f"{line.name} band"
    is_layer = any(each.kind == "area" and not each.is_band for each in others)
    if kind == "area" and kinds - {"area"} and not is_layer:
        return f"{name} {'band' if drawn.is_band else 'area'}"
    if key and kind == "scatter" and "line" in kinds and not key.marker:
        return f"{name} points"
    if key and kind == "line" and kinds & {"scatter", "bar", "histogram"} and not key.stroke:
        return f"{name} line"
    is_faint = kind == "line" and any(
        each.kind == "line" and each.style.opacity > drawn.style.opacity for each in others
    )
    return f"{name} faint" if is_faint else name
