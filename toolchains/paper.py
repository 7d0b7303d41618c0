"""The size of a figure in print."""

import re
from typing import NamedTuple

from pydantic import Field

from toolchains.errors import InputError
from toolchains.print_layout.sheet import PaperSheet
from toolchains.record import Record

LIMITS = {"width_mm": (5, 1500), "height_mm": (5, 1500), "dpi": (10, 2400), "type_pt": (3, 100)}

_WORDS = {
    "width_mm": ("width", "mm"),
    "height_mm": ("height", "mm"),
    "dpi": ("resolution", "dpi"),
    "type_pt": ("type size", "pt"),
}
_MEASURES = re.compile(r"(\d*\.?\d+)(?:mm)?(?:[x×](\d*\.?\d+))?mm")


class Paper(Record):
    width_mm: float = Field(gt=0)
    height_mm: float | None = Field(None, gt=0)
    """Without one, the figure keeps its shape."""
    dpi: float = Field(300, gt=0)
    type_pt: float | None = Field(None, gt=0)
    """Of a chart's tick labels. Other type, lines and markers follow in step.
    Without one, it is the usual size for this width, or less where labels would collide."""

    @property
    def sheet(self) -> PaperSheet:
        return PaperSheet(**dict(self))


class NamedSize(NamedTuple):
    title: str
    paper: Paper


SIZES = {
    "column": NamedSize("One column, 89 mm", Paper(width_mm=89)),
    "column-and-half": NamedSize("1½ columns, 136 mm", Paper(width_mm=136)),
    "double-column": NamedSize("Two columns, 183 mm", Paper(width_mm=183)),
    "slide": NamedSize("Slide, 16:9", Paper(width_mm=338.67, height_mm=190.5, dpi=144)),
}


def paper_for(size: str, dpi: float | None = None, type_pt: float | None = None) -> Paper:
    """From what a user typed: a name in `SIZES`, `89mm` or `89x60mm`."""
    typed = "".join(size.lower().split())
    if typed in SIZES:
        values = dict(SIZES[typed].paper)
    elif measures := _MEASURES.fullmatch(typed):
        values = {"width_mm": float(measures[1]), "height_mm": measures[2] and float(measures[2])}
    else:
        raise InputError(
            f"'{size[:40]}' is not a size. Give {', '.join(SIZES)}, "
            "a width such as 89mm, or a width and height such as 89x60mm."
        )
    stated = {"dpi": dpi, "type_pt": type_pt}
    return within_limits(**values | {key: each for key, each in stated.items() if each is not None})


def within_limits(**values: float | None) -> Paper:
    for key, value in values.items():
        (name, unit), (least, most) = _WORDS[key], LIMITS[key]
        if value is not None and not least <= value <= most:
            raise InputError(f"The {name} must be from {least} to {most} {unit}, not {value:g}.")
    return Paper.model_validate(values)
