"""Finds the figures of a paper by their captions. The PDF is opened only in a worker."""

from toolchains import InputError, Limits, Options
from toolchains.boxes import Box
from toolchains.record import Record
from toolchains.sandbox import Worker, deferred

_worker = Worker("paircoder.figures.documents.pages")


class Captioned(Record):
    label: str
    """As in "Figure 3"."""
    caption: str
    page: int
    """Counted from 1."""
    box: Box
    """In points from the top left of the page as it is shown. It leaves the caption out."""


class Contents(Record):
    sizes: tuple[tuple[float, float], ...]
    """Of each page, in points."""
    figures: tuple[Captioned, ...]

    @property
    def needs_picking(self) -> bool:
        return len(self.sizes) > 1 or bool(self.figures)


def contents_of(name: str, pdf: bytes, limits: Limits, page: int | None = None) -> Contents:
    """With a `page`, only its figures are looked for."""
    work = deferred("paircoder.figures.documents.pages:survey", pdf, page)
    result = _worker.run_trusted(work, {}, Options(limits=limits))
    if result.errors:
        raise InputError(f"{name} cannot be drawn ({result.errors[0]})")
    return Contents.model_validate_json(result.artifacts["json"])
