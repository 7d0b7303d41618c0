"""Inside a worker: reads one page."""

import importlib
from dataclasses import replace

from toolchains.base import Result
from toolchains.boxes import Box
from toolchains.chart import MOST_SERIES, Chart
from toolchains.errors import InputError
from toolchains.pdf import is_pdf
from toolchains.reading import glyphs, pages
from toolchains.reading.describing import describe
from toolchains.reading.pdf import marks_of
from toolchains.reading.remarks import named_in, stated_in
from toolchains.svg import render
from toolchains.svg.document import parse


def read(content: bytes, page: int | None, region: Box | None) -> Result:
    try:
        chart = chart_in(content, page, region)
    except InputError as error:
        return Result.failure(str(error))
    return Result(artifacts={"chart": chart.model_dump_json().encode()})


def chart_in(content: bytes, page: int | None = None, region: Box | None = None) -> Chart:
    opened = pages.open_page(content, 1 if page is None else page)
    if is_pdf(content):
        chart = describe(marks_of(opened, region))
    else:
        root = parse(content)
        chart = describe(replace(marks_of(opened, region, named_in(root)), stated=stated_in(root)))
    if page is None and len(opened.pdf) > 1:
        note = f"Only the first of its {len(opened.pdf)} pages was read."
        return chart.model_copy(update={"notes": (note, *chart.notes[: MOST_SERIES - 1])})
    return chart


def warm_up() -> None:
    importlib.import_module("vl_convert")
    render.warm_up()
    glyphs.common()
