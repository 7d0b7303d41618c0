"""Inside a worker: has OpenSCAD export a mesh, and says what went into it."""

import signal
import subprocess
from pathlib import Path

import numpy as np
import trimesh

from toolchains.base import Diagnostic, Result
from toolchains.limits import Limits
from toolchains.mesh.parts import MeshPart, finish
from toolchains.openscad import font_checks
from toolchains.openscad.log import PROGRAM, Log
from toolchains.sandbox import OutOfTime

_MESH = "model.stl"


def build(program: str, file_format: str, limits: Limits) -> Result:
    """A model that lacks a part comes with errors. It is kept, since benchmarks grade it."""
    source = program.removeprefix("\ufeff")
    Path(PROGRAM).write_bytes(source.encode(errors="replace"))
    log = Log(source)
    try:
        status = _export(log)
    except OutOfTime as late:
        return Result.failure(f"{late} A high $fn, minkowski() and hundreds of parts are slow too.")
    if status:
        return Result(diagnostics=(*_why_it_failed(log, status), *log.warnings))
    log.ignore_unused_variables()
    mesh = trimesh.load_mesh(_MESH)
    made = finish([MeshPart("model", mesh.vertices, mesh.faces)], file_format, limits)
    notes = [*log.errors, *log.losses, *log.warnings, *font_checks.check(source)]
    if made.errors:
        return made.adding(*notes)
    facts, faults = _inspect(mesh)
    return made.adding(*notes, *faults, facts=facts)


def _export(log: Log) -> int:
    command = ["openscad", "--export-format", "binstl", "-o", _MESH, PROGRAM]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as process:
        assert process.stderr
        try:
            log.read(process.stderr)
        except OutOfTime:
            process.kill()
            raise
    return process.returncode


def _why_it_failed(log: Log, status: int) -> list[Diagnostic]:
    if status < 0:
        cause = (
            "it ran out of memory" if "bad_alloc" in log.last_line else signal.strsignal(-status)
        )
        return [Diagnostic(message=f"OpenSCAD crashed: {cause}.")]
    return log.errors + log.losses or [
        Diagnostic(message=log.no_model or f"OpenSCAD failed: {log.last_line[:300]}")
    ]


def _inspect(mesh: trimesh.Trimesh) -> tuple[list[str], list[Diagnostic]]:
    """OpenSCAD exports a lone polyhedron without checking it."""
    uses = np.unique(mesh.edges_sorted, axis=0, return_counts=True)[1]
    if (uses % 2).any():
        return [], [Diagnostic(message="The surface is not closed. Does a polyhedron lack a face?")]
    if not mesh.is_winding_consistent or mesh.volume < 0:
        advice = "List each face's points clockwise, as seen from outside."
        return [], [Diagnostic(message=f"A polyhedron has faces that are inside out. {advice}")]
    return [f"It is {_pieces(mesh)}, with a volume of {mesh.volume:.6g}."], []


def _pieces(mesh: trimesh.Trimesh) -> str:
    """A sealed cavity is a surface of its own too, but of negative volume."""
    labels = trimesh.graph.connected_component_labels(mesh.edges, len(mesh.vertices))
    volumes = np.bincount(labels[mesh.faces[:, 0]], np.linalg.det(mesh.triangles))
    solids, cavities = (volumes > 0).sum(), (volumes < 0).sum()
    pieces = "1 solid" if solids == 1 else f"{solids} separate solids"
    hollow = "cavity" if cavities == 1 else "cavities"
    return f"{pieces} around {cavities} sealed {hollow}" if cavities else pieces
