"""What a toolchain can do beyond running. A session stores it, so its rules need no toolchain."""

from typing import Self

from toolchains.base import RebuildsCharts, Toolchain
from toolchains.editing.base import Editable, Subject, Tunable
from toolchains.python import Python
from toolchains.record import Record


class Abilities(Record):
    traces: bool = False
    fits: Subject | None = None
    runs_svg: bool = False
    """So the built-in Driver, which vectorises a picture, can write for it."""
    runs_examples: bool = False
    rebuilds_charts: bool = False

    @classmethod
    def of(cls, toolchain: Toolchain) -> Self:
        return cls(
            traces=isinstance(toolchain, Editable) and toolchain.traces,
            fits=toolchain.subject if isinstance(toolchain, Tunable) else None,
            runs_svg=toolchain.language == "svg",
            runs_examples=isinstance(toolchain, Python),
            rebuilds_charts=isinstance(toolchain, RebuildsCharts),
        )
