"""Times the slow toolchains, and a mesh's views: `python -m benchmarks.toolchain_checks`.

The baseline is a fresh, unconfined process for each check. Ours is warm and confined. Both make the
artifact (a PDF or an STL), but for the bare Blender, which only runs the script.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import trimesh

import toolchains
from toolchains import Options, Result
from toolchains.mesh import renderer
from toolchains.mesh.parts import MeshPart, as_glb

ROUNDS = 15
PROGRAMS = Path(__file__).with_name("programs")
PDFLATEX = ("pdflatex", "-interaction=nonstopmode", "-halt-on-error")
BLENDER = ("blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python")


@dataclass(frozen=True)
class Case:
    file: str
    toolchain: str
    format: str
    bare: tuple[str, ...]
    target: float


CASES = (
    Case("flange.py", "cadquery", "stl", (sys.executable,), 10),
    Case("stool.py", "blender", "stl", BLENDER, 10),
    Case("pulley.tex", "tikz", "pdf", PDFLATEX, 2),
    Case("decay.tex", "tikz", "pdf", PDFLATEX, 2),
)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    result = work()
    assert not (isinstance(result, Result) and result.errors), result
    return time.perf_counter() - started


def compare(case: Case) -> None:
    path, toolchain = PROGRAMS / case.file, toolchains.get(case.toolchain)
    ours = partial(toolchain.run, path.read_text(), {}, Options(format=case.format))
    with tempfile.TemporaryDirectory() as folder:
        command = [*case.bare, str(path)]
        bare = partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)
        first = seconds(ours)
        times = [(seconds(bare), seconds(ours)) for _ in range(ROUNDS)]
    theirs, warm = map(statistics.median, zip(*times, strict=True))
    print(
        f"{case.toolchain}, {case.file}: {warm * 1000:.0f} ms against {theirs * 1000:.0f} ms, "
        f"{theirs / warm:.1f} times faster (target {case.target:g}). The first took {first:.1f} s."
    )


def time_views() -> None:
    torus = trimesh.creation.torus(1, 0.3, major_sections=250, minor_sections=200)
    glb = as_glb([MeshPart("torus", torus.vertices, torus.faces)])
    first = seconds(partial(renderer.portray, glb, Options()))
    print(f"{len(torus.faces):,} triangles, after a start of {first:.1f} s:")
    for words, work in {
        "Four views (target 1.5 s)": partial(renderer.portray, glb, Options(), 4),
        "The agents' six views": partial(renderer.portray, glb, Options(), 6),
        "Those, and every measure against a target": partial(
            renderer.inspect, glb, {"glb": glb}, Options()
        ),
    }.items():
        print(f"  {words}: {statistics.median(seconds(work) for _ in range(7)):.2f} s")


if __name__ == "__main__":
    for each in CASES:
        compare(each)
    time_views()
