"""Reads the charts in a PDF or an SVG from its geometry, in a worker. See `docs/reading.md`."""

from pydantic import ValidationError

from toolchains.base import Options
from toolchains.boxes import Box
from toolchains.chart import Chart
from toolchains.errors import InputError
from toolchains.limits import Limits
from toolchains.pdf import is_pdf
from toolchains.sandbox import Worker, deferred

worker = Worker("toolchains.reading.work")


def is_vector(name: str, content: bytes) -> bool:
    return is_pdf(content) or name.lower().endswith(".svg") or b"<svg" in content[:4096]


def read_chart(
    name: str, content: bytes, limits: Limits, page: int | None = None, region: Box | None = None
) -> Chart:
    """`region` is in points from the page's top left. Places then count from its own corner."""
    limits.check_size(name, len(content), "picture")
    if not is_vector(name, content):
        raise InputError(f"{name} is not a PDF or an SVG. Only those hold a chart's exact values.")
    work = deferred("toolchains.reading.work:read", content, page, region)
    result = worker.run_trusted(work, {}, Options(limits=limits))
    if result.errors:
        raise InputError(f"{name} cannot be read. {result.errors[0].message}")
    try:
        return Chart.model_validate_json(result.artifacts.get("chart", b""))
    except ValidationError:
        raise InputError(f"{name} cannot be read. Its description is not valid.") from None
