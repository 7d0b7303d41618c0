"""What a PDF or an SVG holds beyond its pixels: a chart's values, and a drawing's own shapes."""

from PIL import Image

from paircoder.inputs.parts import Part
from paircoder.inputs.targets import LONGEST_SIDE, rasterise
from toolchains import InputError, Limits, Options
from toolchains.boxes import Box, union
from toolchains.chart import Chart, Panel
from toolchains.limits import MB
from toolchains.pdf import is_pdf
from toolchains.reading import read_chart, worker
from toolchains.sandbox import deferred

_LEGIBLE = 450  # pixels along a panel's longer side
_CLOSE_UP = 600
_MOST_CLOSE_UPS = 12


def described(
    name: str, content: bytes, part: Part, limits: Limits
) -> tuple[Chart | None, tuple[str, ...]]:
    """Its description, if there is anything to describe, and what could not be read."""
    try:
        chart = read_chart(name, content, limits, part.page or 1, part.crop)
    except InputError as error:
        return None, (f"{error} It is used as a picture.",)
    return chart if chart.panels or chart.texts else None, chart.notes if chart.panels else ()


def own_shapes(content: bytes, part: Part, limits: Limits) -> bytes | None:
    """The figure as an SVG program, unless it is too large for one, or only a bitmap."""
    if is_pdf(content):
        work = deferred("toolchains.reading.drawing:as_svg", content, part.page or 1, part.crop)
    else:
        work = deferred("toolchains.reading.drawing:as_program", content)
    svg = worker.run_trusted(work, {}, Options(limits=limits)).artifacts.get("svg")
    return svg if svg and len(svg) <= limits.program_mb * MB else None


def close_ups(
    name: str, content: bytes, part: Part, chart: Chart, width: int, limits: Limits
) -> list[Image.Image]:
    """Each panel with its labels, if a picture of this width shows them too small for a model."""
    sides = [max(each.box[2] - each.box[0], each.box[3] - each.box[1]) for each in chart.panels]
    if not 1 < len(sides) <= _MOST_CLOSE_UPS or min(sides) * width / chart.size[0] >= _LEGIBLE:
        return []
    longest = min(LONGEST_SIDE, round(max(chart.size) * _CLOSE_UP / max(min(sides), 1)))
    whole, _ = rasterise(name, content, limits, part, (longest, longest))
    scale = whole.width / chart.size[0]
    boxes = (_with_labels(chart, at, panel) for at, panel in enumerate(chart.panels))
    return [
        whole.crop((x0 * scale, y0 * scale, x1 * scale, y1 * scale)) for x0, y0, x1, y1 in boxes
    ]


def _with_labels(chart: Chart, at: int, panel: Panel) -> Box:
    boxes = [panel.box, *(each.box for each in chart.texts if each.panel == at)]
    left, top, right, bottom = union(boxes)
    (width, height), margin = chart.size, 0.01 * max(chart.size)
    return (
        *(max(0, left - margin), max(0, top - margin)),
        *(min(width, right + margin), min(height, bottom + margin)),
    )
