"""Describes a figure that a user hands over only to have it read."""

from paircoder.inputs.files import File
from paircoder.inputs.parts import part_of
from paircoder.inputs.targets import read_target
from toolchains import Limits
from toolchains.boxes import Box
from toolchains.chart import Chart
from toolchains.rasters import on_ground
from toolchains.reading import is_vector, read_chart, worker

_BITMAP = "A bitmap holds no exact values, so only its axes and texts were read."


def description_of(file: File, page: int | None, crop: Box | None, limits: Limits) -> Chart:
    if not is_vector(file.name, file.content):
        part_of(file.name, file.content, limits, page, crop)  # refuses a page or a crop
        return _of_bitmap(file, limits)
    worker.prepare()  # while the page's figure is found
    part = part_of(file.name, file.content, limits, page, crop)
    chart = read_chart(file.name, file.content, limits, part.page, part.crop)
    return chart.model_copy(update={"notes": part.notes + chart.notes})


def _of_bitmap(file: File, limits: Limits) -> Chart:
    import numpy as np

    from paircoder.figures.bitmap.description import describe  # which loads OpenCV

    target = read_target(file.name, file.content, limits)
    chart = describe(np.asarray(on_ground(target.image, target.ground).convert("RGB")))
    return chart.model_copy(update={"notes": (_BITMAP, *chart.notes)})
