"""A figure's files at a stated size."""

from collections.abc import Iterable
from dataclasses import dataclass

from paircoder.verify.verifier import Verifier
from toolchains import InputError, Result, Toolchain
from toolchains.paper import Paper
from toolchains.print_layout.sheet import with_dpi
from toolchains.printable import Printable


@dataclass(frozen=True)
class Export:
    content: bytes
    warnings: tuple[str, ...] = ()

    def without(self, known: Iterable[str]) -> "Export":
        """Leaves out the warnings that the user has seen already."""
        old = set(known)
        return Export(self.content, tuple(each for each in self.warnings if each not in old))


def formats(toolchain: Toolchain) -> tuple[str, ...]:
    """The formats that it makes at a size in print, if any."""
    return toolchain.print_formats if isinstance(toolchain, Printable) else ()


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
