"""The description of a bitmap. A target's is made once, while the Driver writes."""

import functools
import threading

import numpy as np

from paircoder.figures.bitmap import ocr
from paircoder.figures.bitmap.axes import panels_among
from paircoder.figures.bitmap.texts import legends_among, texts_in
from paircoder.figures.box import Box
from paircoder.figures.pixels import Image, commonest
from toolchains.chart import Chart
from toolchains.rasters import hexed

_KEPT = 8
_describing = threading.Lock()


def describe(picture: Image) -> Chart:
    """Places are in the picture's pixels. Nothing in it is exact."""
    with _describing:  # a round waits for what is being read ahead, and does not read it again
        return _described(picture.tobytes(), picture.shape)


def forget() -> None:
    """Drops the descriptions and the readings that are kept."""
    _described.cache_clear()
    ocr.forget()


@functools.lru_cache(_KEPT)
def _described(levels: bytes, shape: tuple[int, ...]) -> Chart:
    picture = np.frombuffer(levels, np.uint8).reshape(shape)
    texts = texts_in(picture)
    legends = legends_among(picture, texts)
    others = [e for e in texts if not any(Box(*k.box).holds(Box(*e.box).centre) for k in legends)]
    return Chart(
        size=(shape[1], shape[0]),
        background=hexed(commonest(picture[::7, ::7].reshape(-1, 3))),
        texts=texts,
        panels=panels_among(picture, others),
        legends=legends,
    )
