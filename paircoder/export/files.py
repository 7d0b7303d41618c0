"""A figure's files at a stated size."""

from collections.abc import Iterable
from dataclasses import dataclass

from paircoder.verify.verifier import Verifier
from toolchains import InputError, Result, Toolchain
from toolchains.paper import Paper
from toolchains.print_layout.sheet import with_dpi

_FORMATS = {
    "matplotlib": ("pdf", "svg", "eps", "png"),
    "svg": ("pdf", "svg", "eps", "png"),
    "tikz": ("pdf", "png"),
}


@dataclass(frozen=True)
class Export:
    content: bytes
    warnings: tuple[str, ...] = ()

    def without(self, known: Iterable[str]) -> "Export":
        """With only the warnings that are news."""
        old = set(known)
        return Export(self.content, tuple(each for each in self.warnings if each not in old))


def formats(toolchain: Toolchain) -> tuple[str, ...]:
    """Of a figure on paper. There are none for a toolchain that does not draw for print."""
    return _FORMATS.get(toolchain.name, ())


def sets_type(toolchain: Toolchain) -> bool:
    """A chart is laid out again for its type size. A drawing is scaled as a whole."""
    return toolchain.name == "matplotlib"


def figure(verifier: Verifier, program: str, file_format: str, paper: Paper | None) -> Export:
    result = drawn(verifier, program, file_format, paper)
    content = result.artifacts[file_format]
    if paper and file_format == "png":
        content = with_dpi(content, paper.dpi)
    return Export(content, tuple(each.message for each in result.diagnostics))


def drawn(
    verifier: Verifier, program: str, file_format: str, paper: Paper | None, *, trace: bool = False
) -> Result:
    if paper and file_format not in formats(verifier.toolchain):
        raise InputError(
            f"{verifier.toolchain.name} programs make no {file_format[:10]} file at a print size."
        )
    result = verifier.run(program, file_format, trace=trace, paper=paper)
    if file_format not in result.artifacts:
        raise InputError(
            " ".join([f"No {file_format.upper()} came out:", *map(str, result.errors)])
        )
    return result
