"""The process that holds the models."""

import functools
import io
import math
import os

import psutil
from PIL import Image

from paircoder.embeddings.messages import PngPair, Rating
from paircoder.embeddings.record import Similarity
from paircoder.runtime.child import Parent, gist
from toolchains.rasters import on_white

# Every model looks at a few hundred pixels, and would stretch a thin strip to gigabytes.
_LONGEST_SIDE, _MOST_ASPECT = 2048, 32


def main() -> None:
    parent = Parent()
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))  # Windows names it
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 1) // 2)))
    while True:
        parent.tell(answer(PngPair.model_validate_json(parent.messages.get())))


def answer(question: PngPair) -> Rating:
    try:
        target, render = map(_decoded, question.pictures)
    except Exception:  # Pillow's decoders raise all kinds
        return Rating(similarity=question.unavailable("One of the pictures cannot be read."))
    try:
        from paircoder.embeddings import encoders

        value = encoders.cosine(encoders.load(question.metric, question.model), target, render)
    except Exception as error:
        return Rating(similarity=question.unavailable(gist(error)), lasting=True)
    if not math.isfinite(value):
        return Rating(similarity=question.unavailable("The model's output is not a number."))
    return Rating(similarity=Similarity(metric=question.metric, model=question.model, value=value))


@functools.lru_cache(maxsize=2)
def _decoded(content: bytes) -> Image.Image:
    picture = on_white(Image.open(io.BytesIO(content)))
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    width, height = (min(side, min(picture.size) * _MOST_ASPECT) for side in picture.size)
    return picture.resize((width, height))
