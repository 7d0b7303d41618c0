"""The values behind a chart that is being reproduced, and how far they can be trusted."""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import ValidationError

from paircoder.inputs.storing import open_chart
from paircoder.inputs.task import Brief
from paircoder.log.state import Round
from paircoder.records.blobs import Blob, Blobs
from paircoder.records.pictures import open_flat
from toolchains.chart import Chart, Panel
from toolchains.chart_table import STEM, Table, tables_of
from toolchains.trace import Trace

BY_EYE = "This chart's values are estimates: they were read from a picture by eye."
PARTLY = "Some of this chart's values are estimates: the target's file does not hold them exactly."


@dataclass(frozen=True)
class Values:
    chart: Chart
    """Its places are on the target."""
    by_eye: bool

    @property
    def tables(self) -> Mapping[str, tuple[Panel, Table]]:
        return tables_of(self.chart, "estimates" if self.by_eye else STEM)


def values_of(brief: Brief, shown: Round | None, blobs: Blobs) -> Values | None:
    """The target's own where its file holds them, and otherwise those that a round drew."""
    if not brief.target or brief.borrows_look:
        return None
    if brief.target.series and (chart := open_chart(blobs, brief.target)):
        return Values(chart, by_eye=False)
    evidence = shown.evidence if shown and is_by_eye(brief, shown, blobs) else None
    if not (evidence and evidence.trace and evidence.render):
        return None
    from paircoder.figures.findings.chart.search import laid_over  # slow to import

    trace = Trace.model_validate_json(blobs.get(evidence.trace))
    target, render = (open_flat(blobs, each) for each in (brief.target.picture, evidence.render))
    return Values(laid_over(target, render, trace), by_eye=True)


def caveat(brief: Brief, shown: Round, blobs: Blobs) -> str:
    """What whoever takes this round's figure away must know about its values, if anything."""
    if is_by_eye(brief, shown, blobs):
        return BY_EYE
    chart = open_chart(blobs, brief.target) if _reads_target(brief, shown) else None
    return PARTLY if chart and not all(each.exact for each in chart.series) else ""


def is_by_eye(brief: Brief, shown: Round, blobs: Blobs) -> bool:
    """It plots values, and they can only have come from looking at the target."""
    has_source = brief.data_files or brief.code is not None or _reads_target(brief, shown)
    if not brief.target or brief.borrows_look or has_source or brief.abilities.fits != "chart":
        return False
    trace = shown.evidence.trace if shown.evidence else None
    return trace is not None and _plots_values(blobs, trace)  # type: ignore[arg-type]


def _reads_target(brief: Brief, shown: Round) -> bool:
    has_values = brief.target is not None and brief.target.series > 0
    return has_values and re.search(rf"\b{STEM}\S*\.csv", shown.program) is not None


@functools.lru_cache(1024)
def _plots_values(blobs: Blobs, trace: Blob) -> bool:
    try:
        return bool(Trace.model_validate_json(blobs.get(trace)).series)
    except ValidationError:  # an imported session's, which must still be shown
        return False
