"""A round as files to download."""

from paircoder.export.files import Export, figure, formats
from paircoder.log.state import Round, State
from paircoder.records.blobs import Blob, Blobs
from paircoder.records.evidence import Evidence
from paircoder.verify.verifier import Verifier
from toolchains import InputError, Toolchain

_MESHES = ("glb", "stl", "step")


def names(state: State, chosen: Round, toolchain: Toolchain) -> list[str]:
    """The program, its render in each format, and the files that it needs beside it."""
    kept = stored(chosen.evidence) if chosen.evidence else {}
    made = (file_name(each) for each in toolchain.formats if f".{each}" != toolchain.suffix)
    artifacts = dict.fromkeys([*kept, *made]) if kept else ()
    return [f"program{toolchain.suffix}", *artifacts, *state.as_of(chosen.number).brief.inputs]


def exportable(state: State, chosen: Round, toolchain: Toolchain) -> bool:
    """Whether Export is offered. Its checks could give away a fault that a student is seeking."""
    drawn = chosen.evidence and chosen.evidence.render
    return bool(drawn and formats(toolchain) and not (state.planted and not state.ending))


def file_name(file_format: str) -> str:
    return f"{'mesh' if file_format in _MESHES else 'render'}.{file_format}"


def stored(evidence: Evidence) -> dict[str, Blob]:
    """The files that need no second run."""
    render = {"render.png": evidence.render.png} if evidence.render else {}
    return render | ({"mesh.glb": evidence.mesh.glb} if evidence.mesh else {})


def export(name: str, state: State, chosen: Round, toolchain: Toolchain, blobs: Blobs) -> Export:
    state = state.as_of(chosen.number)
    if name not in names(state, chosen, toolchain):
        raise InputError(f"Round {chosen.number} has no such file.")
    if name in state.brief.inputs:
        return Export(blobs.get(state.brief.inputs[name]))
    if name.startswith("program"):
        return Export(chosen.program.encode())
    assert chosen.evidence
    if blob := stored(chosen.evidence).get(name):
        return Export(blobs.get(blob))
    file_format = name.partition(".")[2]
    made = figure(Verifier.of(state, toolchain, blobs), chosen.program, file_format, None)
    return made.without(each.message for each in chosen.evidence.diagnostics)
