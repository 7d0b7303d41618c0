"""Which part of a PDF is meant: a page, its figure, or a region that a person has cropped."""

from dataclasses import dataclass

from paircoder.figures.documents import Captioned, contents_of
from toolchains import InputError, Limits
from toolchains.boxes import Box, area, shared
from toolchains.pdf import is_pdf
from toolchains.text import counted

_SMALLEST = 4  # points
_SAME = 0.8


@dataclass(frozen=True)
class Part:
    page: int | None = None
    crop: Box | None = None
    """In points from the page's top left."""
    label: str = ""
    """As in "Figure 3" or "page 9"."""
    notes: tuple[str, ...] = ()


WHOLE = Part()


def part_of(
    name: str, content: bytes, limits: Limits, page: int | None, crop: Box | None = None
) -> Part:
    """Without a `crop`, a page that has a captioned figure stands for that figure."""
    if page is None and crop is None:
        return WHOLE
    limits.check_size(name, len(content), "picture")
    page = 1 if page is None else page
    if not is_pdf(content):
        if page == 1 and crop is None:
            return WHOLE
        raise InputError(f"{name} is not a PDF, so it has no pages to choose from or to crop.")
    contents = contents_of(name, content, limits, page)
    count = len(contents.sizes)
    if not 1 <= page <= count:
        raise InputError(f"{name} has {counted(count, 'page')}, so there is no page {page}.")
    label = f"page {page}" if count > 1 else ""
    if crop:
        crop = _within(name, crop, contents.sizes[page - 1])
        same = (each.label for each in contents.figures if _is_same(each.box, crop))
        return Part(page, crop, next(same, label))
    if not contents.figures:
        return Part(page, None, label)
    first, *others = contents.figures
    return Part(page, first.box, first.label, tuple(_passed_over(first, each) for each in others))


def _within(name: str, crop: Box, size: tuple[float, float]) -> Box:
    box = shared(crop, (0, 0, *size))
    if not (box and box[2] - box[0] >= _SMALLEST and box[3] - box[1] >= _SMALLEST):
        raise InputError(
            f"The crop holds nothing of {name}, whose page is {size[0]:.0f} by {size[1]:.0f} "
            "points. Give its left, top, right and bottom, from the page's top left."
        )
    return box


def _is_same(figure: Box, crop: Box) -> bool:
    both = shared(figure, crop)
    return both is not None and area(both) > _SAME * max(area(figure), area(crop))


def _passed_over(used: Captioned, other: Captioned) -> str:
    crop = ",".join(f"{edge:.0f}" for edge in other.box)
    return f"{used.label} is used. For {other.label}, on the same page, add --crop {crop}."
