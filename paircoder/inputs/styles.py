"""A house style from a person's files: an `.mplstyle`, a picture of a chart, and fonts."""

import json
from pathlib import PurePath
from typing import Any

from paircoder.inputs.files import File, Source, load, text_of
from paircoder.inputs.targets import read_target
from paircoder.records.blobs import Blobs
from paircoder.records.settings import checked
from paircoder.records.styles import Font, HouseStyle
from toolchains import InputError, Limits, Options
from toolchains.matplotlib import TOOLCHAIN, Matplotlib
from toolchains.matplotlib.styling.settings import specimen_of
from toolchains.rasters import on_ground
from toolchains.sandbox import deferred
from toolchains.text import one_line

SHEETS = (".mplstyle", "matplotlibrc", ".rc", ".txt")
FONTS = (".ttf", ".otf", ".ttc", ".woff", ".woff2")

_SPECIMEN_PIXELS = (1000, 1000)


def read_style(source: Source, limits: Limits) -> tuple[HouseStyle, tuple[str, ...]]:
    """With notes on what could not be taken from the file."""
    file, notes = (
        load(source, limits, "picture"),
        ("A picture does not tell its font or its size.",),
    )
    if file.name.lower().endswith(SHEETS):
        limits.check_size(file.name, len(file.content), "program")
        made, notes = _in_worker(file, "matplotlib.styling.reading:read", text_of(file), limits)
        fields = json.loads(made["style"])
    else:
        from paircoder.figures.style.house import of_picture  # loads numpy

        loaded = read_target(file.name, file.content, limits)
        fields = of_picture(on_ground(loaded.image, loaded.ground))
    return checked(HouseStyle, **{"name": one_line(PurePath(file.name).stem)[:80]} | fields), notes


def read_font(source: Source, blobs: Blobs, limits: Limits) -> tuple[Font, ...]:
    """Its faces, each stored as a plain file."""
    file = load(source, limits, "picture")
    made, _ = _in_worker(file, "font_files:faces", file.content, limits)
    return tuple(checked(Font, file=name, content=blobs.put(it)) for name, it in made.items())


def specimen(style: HouseStyle, blobs: Blobs, limits: Limits) -> tuple[bytes, list[str]]:
    """A PNG of a sample chart in the style, and any warnings."""
    fonts = {each.file: blobs.get(each.content) for each in style.fonts}
    options = Options(_SPECIMEN_PIXELS, limits=limits, fonts=fonts)
    result = TOOLCHAIN.run(specimen_of(style), {}, options)
    if result.errors:
        raise InputError(f"A chart cannot be drawn in this style. {result.errors[0].message}")
    return result.artifacts["png"], [each.message for each in result.diagnostics]


def _in_worker(
    file: File, function: str, given: Any, limits: Limits
) -> tuple[dict[str, bytes], Any]:
    work = deferred(f"toolchains.{function}", given)
    result = Matplotlib.worker.run_trusted(work, {}, Options(limits=limits))
    if result.errors:
        raise InputError(f"{file.name} cannot be used. {result.errors[0].message}")
    return result.artifacts, tuple(each.message for each in result.diagnostics)
