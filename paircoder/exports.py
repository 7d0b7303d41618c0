"""A round as the files that a user takes away."""

from dataclasses import dataclass

from paircoder.blobs import Blobs
from paircoder.evidence.verify import Bench
from paircoder.pairing.state import Round, State
from toolchains import InputError, Toolchain


@dataclass(frozen=True)
class Export:
    content: bytes
    warnings: tuple[str, ...] = ()


def names(state: State, chosen: Round, toolchain: Toolchain) -> list[str]:
    """The program, its render in each format, and the files that it needs beside it."""
    drew = chosen.evidence is not None and chosen.evidence.render is not None
    renders = [f"render.{each}" for each in toolchain.formats] if drew else []
    return [f"program{toolchain.suffix}", *renders, *state.brief.inputs]


def export(name: str, state: State, chosen: Round, toolchain: Toolchain, blobs: Blobs) -> Export:
    if name not in names(state, chosen, toolchain):
        raise InputError(f"Round {chosen.number} has no such file.")
    if name in state.brief.inputs:
        return Export(blobs.get(state.brief.inputs[name]))
    if name.startswith("program"):
        return Export(chosen.program.encode())
    assert chosen.evidence and chosen.evidence.render
    if (file_format := name.removeprefix("render.")) == "png":
        return Export(blobs.get(chosen.evidence.render.png))
    bench = Bench(state.brief, toolchain, blobs, state.settings.limits)
    result = bench.run(chosen.program, file_format)
    if file_format not in result.artifacts:
        raise InputError(
            " ".join([f"No {file_format.upper()} came out:", *map(str, result.errors)])
        )
    new = [each.message for each in result.diagnostics if each not in chosen.evidence.diagnostics]
    return Export(result.artifacts[file_format], tuple(new))
