"""A round's render and trace, in terms that do not depend on the size that it was drawn at."""

import functools
from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from paircoder.records.blobs import Blobs
from paircoder.records.evidence import Evidence
from paircoder.records.pictures import Picture, dpi_of, open_flat
from toolchains.naming import Names
from toolchains.stored_traces import read_trace
from toolchains.trace import Element, Trace

Panel = tuple[str, int] | None
_NOMINAL_WIDTH = 1000


@dataclass(frozen=True)
class Drawn:
    trace: Trace
    render: Picture
    blobs: Blobs

    @classmethod
    def of(cls, evidence: Evidence, blobs: Blobs) -> Self | None:
        trace = read_trace(blobs.get(evidence.trace)) if evidence.trace else None
        return cls(trace, evidence.render, blobs) if trace and evidence.render else None

    @functools.cached_property
    def is_chart(self) -> bool:
        return any(each.kind == "axes" for each in self.trace.elements)

    @functools.cached_property
    def unit(self) -> float:
        """A pixel's length: in points for a chart, and else in thousandths of the width."""
        dpi = dpi_of(self.blobs, self.render)
        return 72 / dpi if dpi and self.is_chart else _NOMINAL_WIDTH / self.render.width

    @functools.cached_property
    def names(self) -> Names:
        return Names(self.trace.elements)

    def axes_of(self, element: Element) -> Element | None:
        """The axes that it lies in, or is."""
        while element.kind != "axes":
            if element.parent is None:
                return None
            element = self.trace.elements[element.parent]
        return element

    def panel_of(self, element: Element) -> Panel:
        """The same in another round, even if the panels have been laid out afresh."""
        axes = self.axes_of(element)
        return self._panels[id(axes)] if axes else None

    @functools.cached_property
    def ticks(self) -> dict[tuple[Panel, str | None], list[Element]]:
        """The tick labels of each panel's axis."""
        found: dict[tuple[Panel, str | None], list[Element]] = {}
        for each in self.trace.elements:
            if each.role == "tick label":
                found.setdefault((self.panel_of(each), each.axis), []).append(each)
        return found

    def tone(self, element: Element) -> NDArray[np.float64]:
        """The mean of its pixels, or not a number if it has none."""
        index = next(at for at, each in enumerate(self.trace.elements) if each is element)
        own = self._pixels[self.trace.owner_map == index]
        return np.asarray(own.mean(axis=0), float) if len(own) else np.full(3, np.nan)

    @functools.cached_property
    def _pixels(self) -> NDArray[np.uint8]:
        return np.asarray(open_flat(self.blobs, self.render).convert("RGB"))

    @functools.cached_property
    def _panels(self) -> dict[int, Panel]:
        counts = Counter[str]()
        panels: dict[int, Panel] = {}
        for each in self.trace.elements:
            if each.kind == "axes":
                panels[id(each)] = each.role, counts[each.role]
                counts[each.role] += 1
        return panels
