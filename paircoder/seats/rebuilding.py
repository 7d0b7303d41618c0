"""The built-in Driver's first program for a vector target, made from what its file holds."""

import time

from paircoder.events import Wrote
from paircoder.inputs.storing import open_chart
from paircoder.log.session import StepContext
from paircoder.pairing.turns import Turn
from paircoder.runtime.background import in_thread
from toolchains import Options, SetupError, Toolchain
from toolchains.base import RebuildsCharts
from toolchains.chart_table import tables_of


async def rebuild(turn: Turn, context: StepContext, toolchain: Toolchain) -> Wrote:
    started, brief, store = time.monotonic(), context.state.brief, context.session.store
    if brief.target and brief.target.drawing:
        program, remark = store.get(brief.target.drawing), "Opened with its own shapes and text."
    else:
        chart, limits = open_chart(store, brief.target), context.state.settings.limits
        assert chart and isinstance(toolchain, RebuildsCharts)
        made = await in_thread(
            lambda cancel: toolchain.rebuild(chart, Options(limits=limits, cancel=cancel))
        )
        if made.errors:
            raise SetupError(f"The chart could not be rebuilt. {made.errors[0].message}")
        files = ", ".join(tables_of(chart))
        program, remark = made.artifacts["program"], f"Rebuilt from its own values, in {files}."
    if brief.prompt:
        remark += " A built-in seat cannot read, so your words were not used."
    seconds = time.monotonic() - started
    return Wrote(
        seat=turn.seat, program=program.decode(), remark=remark, seconds=seconds, rebuilt=True
    )
