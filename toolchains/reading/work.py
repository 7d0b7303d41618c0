"""Inside a worker: reads one page."""

from toolchains.base import Result
from toolchains.boxes import Box
from toolchains.chart import Chart
from toolchains.errors import InputError
from toolchains.reading import glyphs, pages
from toolchains.reading.describing import describe
from toolchains.reading.named_glyphs import named_in
from toolchains.reading.pdf import marks_of
from toolchains.svg import render


def read(content: bytes, page: int, region: Box | None) -> Result:
    try:
        return Result(
            artifacts={"chart": chart_in(content, page, region).model_dump_json().encode()}
        )
    except InputError as error:
        return Result.failure(str(error))


def chart_in(content: bytes, page: int = 1, region: Box | None = None) -> Chart:
    opened = pages.open_page(content, page)
    return describe(marks_of(opened, region, () if pages.is_pdf(content) else named_in(content)))


def warm_up() -> None:
    render.warm_up()
    glyphs.common()
