"""What a toolchain may also do, and Export needs: files at a size in print, and a zip."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from toolchains.base import Files
from toolchains.paper import Paper


@dataclass(frozen=True)
class ZipSources:
    """A toolchain's part of an exported zip, with which the figure is made without PairCoder."""

    program: str
    readme: str
    """Markdown that says how."""
    files: Mapping[str, str] = field(default_factory=dict)
    """What the program needs beside it, apart from its data, by path."""


@runtime_checkable
class Printable(Protocol):
    """Its `run` obeys `Options.paper`."""

    print_formats: tuple[str, ...]
    """What `Options.format` may be with a paper. The preview needs `png`."""
    sets_type: bool
    """The figure is laid out again for `Paper.type_pt`, and not scaled as a whole."""

    def sources(
        self, program: str, data_files: Files, paper: Paper, figure: int | None
    ) -> ZipSources: ...
