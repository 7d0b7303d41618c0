"""Runs the tracer in a worker, where it can be cancelled and cannot hold up the page."""

import threading
from functools import partial

from paircoder.records.settings import Settings
from toolchains import Options, Result, SetupError
from toolchains.limits import MB
from toolchains.rasters import open_png
from toolchains.sandbox import Worker

_worker = Worker("paircoder.figures.vectorise")


def trace(
    png: bytes, attempt: int, settings: Settings, cancel: threading.Event
) -> tuple[str, str] | None:
    """The SVG and how it was made, or None when every recipe has been tried."""
    work = partial(_trace, png, attempt, int(settings.limits.program_mb * MB))
    result = _worker.run_trusted(work, {}, Options(limits=settings.limits, cancel=cancel))
    if result.errors:
        raise SetupError(f"The built-in tracer failed. {result.errors[0].message}")
    made = result.artifacts
    return (made["svg"].decode(), made["txt"].decode()) if made else None


def _trace(png: bytes, attempt: int, max_bytes: int) -> Result:
    from paircoder.figures import vectorise

    if attempt >= len(vectorise.RECIPES):
        return Result()
    recipe = vectorise.RECIPES[attempt]
    svg = vectorise.trace(open_png(png).convert("RGBA"), recipe, max_bytes)
    return Result(artifacts={"svg": svg.encode(), "txt": recipe.description.encode()})
