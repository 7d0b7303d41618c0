"""Reads one line of text, with the recogniser that rapidocr ships."""

import functools
import importlib.util
import os
import threading
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from paircoder.figures.bitmap.spelling import skeleton
from paircoder.figures.pixels import Image

MODEL = "models/PP-OCRv6_rec_small.onnx"
HEIGHT = 48
WIDEST = 1600
READINGS_KEPT = 1024
_loading = threading.Lock()


class ReadText(NamedTuple):
    text: str
    confidence: float
    """The probability of the least certain letter."""
    chances: tuple[float, ...] = ()
    """For each letter but spaces: the probability that it is this one, and no look-alike."""


def read(strip: Image) -> ReadText:
    """`strip` is grey, upright and `HEIGHT` high. A target's strips recur in every round."""
    if strip.shape[1] > WIDEST:
        strip = np.asarray(cv2.resize(strip, (WIDEST, HEIGHT), interpolation=cv2.INTER_AREA))
    return _read(strip.tobytes())


def forget() -> None:
    """Drops the readings that are kept."""
    _read.cache_clear()


def load() -> tuple[Any, list[str]]:
    with _loading:
        return _load()


@functools.cache
def _load() -> tuple[Any, list[str]]:
    """Importing rapidocr itself is slow, and its own entry points may download."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or it reports to its maker
    import onnxruntime

    package = importlib.util.find_spec("rapidocr")
    if not (package and package.origin):
        raise ModuleNotFoundError("No module named 'rapidocr'", name="rapidocr")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    path = Path(package.origin).parent / MODEL
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    letters = session.get_modelmeta().custom_metadata_map["character"].removesuffix("\n")
    return session, ["", *letters.split("\n"), " "]


@functools.lru_cache(READINGS_KEPT)
def _read(levels: bytes) -> ReadText:
    session, letters = load()
    strip = np.frombuffer(levels, np.uint8).reshape(HEIGHT, -1).astype(np.float32) / 127.5 - 1
    (chances,) = session.run(None, {"x": np.broadcast_to(strip, (1, 3, *strip.shape)).copy()})[0]
    best = chances.argmax(axis=1)
    # The model says one letter, or none, for each column. A letter may take several columns.
    said, sure, exact = [], [], []
    for index, group in groupby(range(len(best)), key=best.__getitem__):
        said.append(letters[index])
        if letters[index].strip():
            columns = chances[list(group)]
            sure.append(max(_chance(letters[index], column, letters) for column in columns))
            exact.append(float(columns[:, index].max()))
    return ReadText("".join(said).strip(), min(sure, default=0), tuple(exact))


def _chance(letter: str, chances: np.ndarray, letters: list[str]) -> float:
    """Look-alikes, such as 3 and ³ or 0 and O, count as one letter."""
    likely = np.flatnonzero(chances > 0.02)
    return float(
        sum(chances[each] for each in likely if skeleton(letters[each]) == skeleton(letter))
    )
