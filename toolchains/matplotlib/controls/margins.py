"""A figure's margins, and the gaps between its panels."""

from collections.abc import Iterator
from itertools import product

from toolchains.editing.control import Range, Setting, number, plain
from toolchains.matplotlib.controls.call_site import Site, home_in
from toolchains.matplotlib.controls.chart import Figure
from toolchains.syntax import called

_DEFAULTS = {"left": 0.125, "right": 0.9, "bottom": 0.11, "top": 0.88}
_GAPS = {"wspace": "Gap between columns", "hspace": "Gap between rows"}
_MARGIN = Range(0, 0.45, 0.005, least=-1, most=0.49)


def settings(figure: Figure) -> Iterator[Setting]:
    is_placed = not (figure.maker or figure.is_implied) or figure.later(
        "add_axes", "axes", "GridSpec", "add_gridspec"
    )
    if figure.lays_itself_out or is_placed or not any(e.role == "panel" for e in figure.elements):
        return
    layouts = figure.later("tight_layout", "subplots_adjust")
    last_tight = max((i for i, c in enumerate(layouts) if called(c) == "tight_layout"), default=-1)
    calls = layouts[last_tight + 1 :]
    home = home_in(figure.script, calls[-1]) if calls else figure.new("subplots_adjust")
    site = Site(figure.script, calls, home)
    if not figure.is_cropped:
        yield from _margins(site, _measured(figure) if last_tight >= 0 else _DEFAULTS)
    if not figure.whole.argument("gridspec_kw"):
        yield from _gaps(figure, site)


def _measured(figure: Figure) -> dict[str, float]:
    lefts, tops, rights, bottoms = zip(
        *(e.box for e in figure.elements if e.kind == "axes"), strict=True
    )
    across = min(lefts) / figure.width, max(rights) / figure.width
    up = 1 - max(bottoms) / figure.height, 1 - min(tops) / figure.height
    return {name: round(each, 3) for name, each in zip(_DEFAULTS, across + up, strict=True)}


def _margins(site: Site, edges: dict[str, float]) -> Iterator[Setting]:
    for name, usual in edges.items():
        found, is_far = site.find(name), name in ("right", "top")
        edge = found.number if found else usual
        if edge is not None and (place := site.place(found, name)):
            written = place.through((lambda new: plain(1 - new)) if is_far else plain)
            margin = float(plain(1 - edge if is_far else edge))
            yield number(f"{name.capitalize()} margin", margin, written, _MARGIN)


def _gaps(figure: Figure, site: Site) -> Iterator[Setting]:
    panels = [each.box for each in figure.elements if each.role == "panel"]
    for side, (name, label) in enumerate(_GAPS.items()):
        spans = {(box[side], box[side + 2]) for box in panels}
        gaps = [(c - b) / (b - a) for (a, b), (c, _) in product(spans, spans) if a < b < c]
        if gaps:
            yield from site.number(label, name, round(min(gaps), 2), Range(0, 1, 0.01, least=-0.5))
