"""The controls of a legend's entries and keys: those of the series that they stand for."""

from collections.abc import Iterator

from toolchains.editing.control import Place, Setting
from toolchains.editing.python.nodes import keyword
from toolchains.matplotlib.controls import plotted, strings
from toolchains.matplotlib.controls.chart import Figure
from toolchains.matplotlib.controls.series_colour import shown
from toolchains.syntax import called
from toolchains.trace import Element

_PLOTTED = ("line", "markers", "bar", "area", "shape", "picture")


def settings(figure: Figure, element: Element) -> Iterator[Setting]:
    series = [
        each
        for each in figure.elements
        if each.kind in _PLOTTED
        and each.role != "legend key"
        and not (each.kind == "bar" and each.ordinal)
        if each.line in (element.line, *element.styled_on)
    ]
    if element.role == "legend entry":
        yield from strings.text("Text", element.text, _words(figure, element, series))
    elif element.role != "legend key":
        return
    elif same := next((each for each in series if shown(each) == shown(element)), None):
        yield from plotted.settings(figure, same, whole_series=True)
    else:
        yield from plotted.as_written(figure, element, figure.with_sources(element))


def _words(figure: Figure, element: Element, series: list[Element]) -> Place | None:
    site, panel = figure.site(element), figure.panel(figure.elements[element.parent or 0].parent)
    method = f"get_legend().texts[{element.ordinal}].set_text"
    reworded = panel.sole_argument(method) if not panel.repeats else None
    spare = reworded and reworded.through(site.source)
    if not site.calls or (spare and spare.line):
        return spare
    if called(site.calls[0]).endswith("legend"):
        given = filter(None, (*site.calls[0].args, site.argument("labels")))
        if place := strings.among(site, given, element.text):
            return place
    for entry in filter(None, (plotted.legend_entry(figure, each) for each in series)):
        if entry[0] == element.text and entry[1]:
            return entry[1]
    labels = filter(None, (keyword(call, "label") for call in figure.with_sources(element).calls))
    return (
        strings.among(site, labels, element.text) or strings.anywhere(site, element.text) or spare
    )
