"""Renders variants of a program in the sandbox, until time is up."""

import threading
import time
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from PIL import Image

from paircoder.fit import pixels
from paircoder.fit.pixels import Pixels
from paircoder.verify.verifier import Verifier
from toolchains.base import DrawsVariants, Size
from toolchains.editing.parameters import SearchSpace, Variant
from toolchains.trace import Trace

_BATCH = 24
_LEAST_PATIENCE = 4.0


class Stopped(Exception):
    """Time is up, or the work was cancelled."""


class Deadline(threading.Event):
    """Counts as set once its time has come, or another event is set. It can only be polled."""

    def __init__(self, cancel: threading.Event, at: float) -> None:
        super().__init__()
        self._cancel, self.at = cancel, at

    def is_set(self) -> bool:
        return self._cancel.is_set() or time.monotonic() > self.at


class Renderer:
    def __init__(
        self,
        verifier: Verifier,
        space: SearchSpace,
        target: Image.Image,
        size: Size,
        deadline: Deadline,
        patience: float,
    ) -> None:
        """`patience` is how many seconds one render may take."""
        assert isinstance(verifier.toolchain, DrawsVariants)
        self._ground = verifier.ground
        self.space, self.deadline, self.size, self.full_size = space, deadline, size, target.size
        self.target = pixels.resized(pixels.of_image(target), size)
        self.renders = 0
        self._toolchain, self._run = verifier.toolchain, verifier.toolchain.run
        self._inputs = verifier.inputs()
        limits = verifier.limits.within(max(patience, _LEAST_PATIENCE))
        self._options = partial(verifier.options, limits=limits, cancel=deadline)
        self._kept: dict[Size, tuple[Variant, Pixels]] = {}

    def render(self, variant: Variant, size: Size | None = None) -> Pixels:
        """Of a variant that is known to work."""
        size = size or self.size
        kept, picture = self._kept.get(size, (None, None))
        if kept is not variant:
            (picture,) = self.render_all([variant], size)
        if picture is None:
            raise Stopped
        self.keep(variant, picture)
        return picture

    def trace(self, variant: Variant) -> Trace | None:
        options = self._options(self.size, trace=True)
        trace = self._run(self.space.write(variant), self._inputs, options).trace
        if self.deadline.is_set():
            raise Stopped
        return trace

    def keep(self, variant: Variant, picture: Pixels) -> None:
        self._kept[pixels.size_of(picture)] = variant, picture

    def render_all(
        self, variants: Iterable[Variant], size: Size | None = None
    ) -> Iterator[Pixels | None]:
        return self.draw(map(self.space.write, variants), size or self.size)

    def draw(self, programs: Iterator[str], size: Size) -> Iterator[Pixels | None]:
        options = self._options(size)
        while batch := list(islice(programs, _BATCH)):
            for png in self._toolchain.run_many(batch, self._inputs, options):
                if self.deadline.is_set():
                    raise Stopped
                self.renders += 1
                yield self._shaped(pixels.decode(png, size, self._ground), size)

    def _shaped(self, picture: Pixels | None, size: Size) -> Pixels | None:
        """A small render misses its size only by rounding. A chart's can be cropped."""
        if picture is None:
            return None
        return (pixels.centred if size == self.size else pixels.resized)(picture, size)
