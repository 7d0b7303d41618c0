"""Tunes a program's numbers and colours to a target, with no model. `docs/fit.md` says how."""

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from paircoder.fit.record import Change, Fit, Progress
from toolchains import InputError
from toolchains.editing.base import Tunable

if TYPE_CHECKING:
    from paircoder.inputs.task import Brief
    from paircoder.records.pins import Pin
    from paircoder.verify.verifier import Verifier

__all__ = ["Change", "Fit", "Progress", "cannot_fit", "fit"]


def cannot_fit(brief: "Brief") -> str | None:
    """Why not, in a sentence."""
    if not brief.abilities.fits:
        return f"Fit tunes SVG and matplotlib programs, not {brief.toolchain} ones."
    if not brief.target:
        return "Fit needs a target picture."
    return None


def fit(
    verifier: "Verifier",
    program: str,
    *,
    pins: Iterable["Pin"] = (),
    data: bool = False,
    seconds: float | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Fit:
    """The program with better literals, or else as it is. `data` lets a chart's data change too.

    When `seconds` are up it returns the best so far. If it is cancelled, it returns the original.
    """
    from paircoder.fit.charts import ChartSearch
    from paircoder.fit.job import FitJob
    from paircoder.fit.shapes import ShapeSearch

    target, toolchain = verifier.brief.target, verifier.toolchain
    if (reason := cannot_fit(verifier.brief)) or not (target and isinstance(toolchain, Tunable)):
        raise InputError(reason or f"Fit cannot tune {toolchain.name} programs.")
    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError(f"Fit's time must be a number of seconds above 0, not {seconds:g}.")
    kind = ShapeSearch if toolchain.subject == "shapes" else ChartSearch
    job = FitJob(verifier, target, program, tuple(pins), on_progress or (lambda _: None))
    return job.run(toolchain, kind, data, seconds or kind.seconds)
