"""Inside a worker: has Node run the program, and makes a model of the scene that it reports."""

import json
import subprocess
from pathlib import Path
from typing import IO, Any

import numpy as np
from trimesh.visual.color import linear_to_srgb

from toolchains.base import Diagnostic, Result
from toolchains.errors import SetupError
from toolchains.installing import install_command
from toolchains.limits import Limits
from toolchains.mesh import parts
from toolchains.sandbox.job import describe_exit
from toolchains.text import shorten

_MAIN = Path(__file__).with_name("node") / "main.mjs"


def build(three: Path, file_format: str, limits: Limits) -> Result:
    report = Path(".scene").absolute()
    # With a heap beyond the memory limit, it is the sandbox that ends a greedy program.
    heap = f"--max-old-space-size={int(limits.memory_gb * 2048)}"
    node = ["node", "--experimental-vm-modules", "--no-warnings", heap]
    ended = subprocess.run([*node, _MAIN, three, report, str(limits.triangles)])
    if not report.exists():
        raise SetupError(
            "Node could not load three.js, which needs Node 18 or later. "
            f"Run: {install_command('threejs')}"
        )
    if not report.stat().st_size:
        return Result.failure(describe_exit(ended.returncode) or "The program ended Node.")
    with report.open("rb") as file:
        header = json.loads(file.readline())
        made = [_read_part(file, **each) for each in header["parts"]]
    diagnostics, dropped = (
        tuple(Diagnostic(**each | {"message": shorten(each["message"])}) for each in header[name])
        for name in ("diagnostics", "dropped")
    )
    if Result(diagnostics=diagnostics).errors:
        return Result(diagnostics=diagnostics + dropped)
    result = parts.finish(made, file_format, limits)
    return result.adding(*dropped, *diagnostics, facts=map(shorten, header["facts"]))


def _read_part(file: IO[bytes], name: str, vertices: int, faces: int) -> parts.MeshPart:
    def triples(count: int, kind: str) -> Any:
        return np.frombuffer(file.read(3 * count * np.dtype(kind).itemsize), kind).reshape(-1, 3)

    points, colours = triples(vertices, "f8"), triples(vertices, "f4")
    return parts.MeshPart(
        shorten(name),
        parts.from_y_up(points),
        triples(faces, "u4").astype(np.int64),
        linear_to_srgb(np.nan_to_num(colours).clip(0, 1)),
    )
