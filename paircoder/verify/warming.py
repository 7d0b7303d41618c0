"""What can be done for a round while its program is still being written."""

import contextlib
import threading

from paircoder.inputs.task import Brief
from paircoder.records.blobs import Blobs
from paircoder.records.pictures import Picture, open_flat
from toolchains import PairCoderError, Toolchain
from toolchains.mesh import renderer

_reading = threading.Lock()


def warm_up(toolchain: Toolchain) -> None:
    """Starts its workers, without waiting."""
    toolchain.prepare()
    if "glb" in toolchain.formats:
        renderer.prepare()


def prepare_matching(brief: Brief, toolchain: Toolchain, blobs: Blobs, *, unread: bool) -> None:
    """Loads the recogniser, without waiting, and has it read a target that is still `unread`."""
    draws = "png" in toolchain.formats and "glb" not in toolchain.formats
    if draws and brief.target and not brief.borrows_look:
        picture = brief.target.picture if unread else None
        threading.Thread(target=_prepare, args=(blobs, picture), name="reading ahead").start()


def _prepare(blobs: Blobs, target: Picture | None) -> None:
    # These take long to import.
    import numpy as np

    import paircoder.verify.matching  # noqa: F401
    from paircoder.figures.bitmap import description, ocr
    from paircoder.figures.overlay import bounded

    ocr.load()
    # One at a time and none in a queue, or in a crowd it would take the cores from rounds.
    if target and _reading.acquire(blocking=False):
        try:
            with contextlib.suppress(KeyError, PairCoderError):  # the session may be deleted
                description.describe(np.asarray(bounded(open_flat(blobs, target))))
        finally:
            _reading.release()
