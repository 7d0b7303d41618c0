"""The controls of a grid."""

from collections.abc import Iterable, Iterator
from functools import partial

from toolchains.editing.control import FRACTION, Edits, Place, Setting, choice
from toolchains.editing.python.writing import string
from toolchains.matplotlib.controls import lines
from toolchains.matplotlib.controls.call_site import SHOWN
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.colours import colour
from toolchains.matplotlib.controls.scales import is_flat
from toolchains.trace import Element

_LABELS = {"y": "Horizontal grid", "x": "Vertical grid"}


def settings(chart: Chart, grid: Element) -> Iterator[Setting]:
    if (axes := grid.parent) is None or chart.children(axes, "pane"):
        return
    panel, site = chart.panel(axes), chart.site(grid)
    if site.function != "grid":
        letters = grid.ruled_axes if is_flat(chart, axes) else set()
        only = [f"axis={site.source(each)}" for each in letters if len(letters) == 1]
        site = panel.site([], panel.new("grid", *only))
    yield from colour(site, "Colour", "color c", grid.stroke)
    yield from lines.stroke(chart, grid, site)
    yield from site.number("Opacity", "alpha", grid.opacity, FRACTION)
    yield from switches(chart, axes, "y" if chart.elements[axes].role == "twin axes" else "yx")
    layers = [each for each in chart.children(axes) if each is grid or each.kind in ("bar", "area")]
    if len(layers) > 1 and (place := panel.sole_argument("set_axisbelow")):
        present = "behind" if layers[0] is grid else "in front"
        # "line" is matplotlib's default: in front of bars and areas, but behind plotted lines.
        written = {"behind": "True", "in front": string(chart.script, "line")}
        yield choice("Layer", present, place.through(written.get), [*written])


def switches(chart: Chart, axes: int, letters: Iterable[str]) -> Iterator[Setting]:
    panel = chart.panel(axes)
    drawn = {letter for each in chart.children(axes, "grid") for letter in each.ruled_axes}
    for letter in letters if panel.name and is_flat(chart, axes) else ():
        place = Place(partial(_switched, chart, axes, letter), shared=panel.repeats)
        yield choice(_LABELS[letter], "shown" if letter in drawn else "hidden", place, [*SHOWN])


def _switched(chart: Chart, axes: int, letter: str, state: str) -> Edits:
    panel, script = chart.panel(axes), chart.script
    sites = [panel.site([call], None) for call in panel.named("grid")]
    last = next((s for s in sites[::-1] if s.constant("axis") in (letter, "both", None)), None)
    arguments = f"{SHOWN[state]}, axis={string(script, letter)}"
    if not SHOWN[state] and any(each.argument("which") for each in sites):
        arguments += f", which={string(script, 'both')}"
    if last and last.constant("axis") == letter:
        # Any other keyword would switch it on again.
        return {script.span(last.calls[0]): f"{script.text(last.calls[0].func)}({arguments})"}
    return panel.add(f"{panel.function('grid')}({arguments})")
