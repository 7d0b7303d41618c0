"""How well a 3D score tells one changed feature from another tessellation, on real models.

python -m benchmarks.solids PATH... [--limit N]

Each PATH is one source: a folder of `.scad`, CadQuery or `.stl` files, or GenCAD-Code's. A mesh, or
a program's own model, is the target. The boolean difference of two solids says where a fault is.
"""

import argparse
import contextlib
import io
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import trimesh

import toolchains
from benchmarks import solids_edits as edits
from benchmarks.verdicts_cad import cadquery_programs, openscad_programs
from paircoder.figures.finding import share_left
from toolchains import Options, Result
from toolchains.mesh import measuring, solids
from toolchains.mesh.differences import AlignedPair
from toolchains.mesh.parts import MeshPart, Points, from_y_up
from toolchains.mesh.reading import read_parts
from toolchains.mesh.shape import Difference
from toolchains.mesh.views import Frame

T = TypeVar("T")

_SECONDS = 20
_TRIES = 3
_COARSE = 0.01, 0.5
"""CadQuery's tolerances: a share of the size, and an angle that gives a circle 26 sides."""


def programs(folder: Path) -> Iterator[tuple[str, str, str]]:
    yield from (("openscad", *each) for each in openscad_programs(folder))
    yield from (("cadquery", *each) for each in cadquery_programs(folder))
    for file in sorted(folder.rglob("*.py")):
        yield "cadquery", file.name, file.read_text("utf-8", errors="replace")


def run(toolchain: str, source: str, file_format: str = "glb") -> Result:
    return toolchains.get(toolchain).run(source, {}, Options(format=file_format).lasting(_SECONDS))


def mesh_of(result: Result) -> trimesh.Trimesh:
    scene = trimesh.load_scene(io.BytesIO(result.artifacts["glb"]), "glb", process=False)
    return solids.welded(
        [
            MeshPart(name, from_y_up(each.vertices), each.faces)
            for name, each in scene.geometry.items()
        ]
    )


def retessellated(toolchain: str, source: str, side: float) -> trimesh.Trimesh | None:
    if toolchain == "openscad":
        other = edits.openscad_retessellated(source)
        result = run(toolchain, other) if other != source else None
        return mesh_of(result) if result and not result.errors else None
    import cadquery as cq

    with tempfile.TemporaryDirectory() as folder:
        step, stl = Path(folder, "model.step"), Path(folder, "model.stl")
        step.write_bytes(run(toolchain, source, "step").artifacts["step"])
        shape = cq.Compound.makeCompound(cq.importers.importStep(str(step)).solids())
        shape.exportStl(str(stl), _COARSE[0] * side, _COARSE[1], relative=False, parallel=False)
        mesh = trimesh.load_mesh(stl)
    return solids.welded([MeshPart("model", mesh.vertices, mesh.faces)])


def faults(
    toolchain: str, source: str, target: trimesh.Trimesh
) -> Iterator[tuple[str, trimesh.Trimesh, Points]]:
    """One of each kind that builds and changes the solid, with the bounds of that change."""
    made = edits.openscad_faults if toolchain == "openscad" else edits.cadquery_faults
    every, wanted = list(made(source)), solids.solid(target)
    random.Random(0).shuffle(every)
    for kind in ("removed", "resized"):
        for program in [program for each, program in every if each == kind][:_TRIES]:
            if (result := run(toolchain, program)).errors:
                continue
            got = solids.solid(mesh := mesh_of(result))
            change = (got - wanted) + (wanted - got)
            if (
                not (got.is_empty() or wanted.is_empty())
                and change.volume() > 1e-6 * wanted.volume()
            ):
                yield kind, mesh, np.reshape(change.bounding_box(), (2, 3))
                break


@dataclass
class Trial:
    """Counts how models fare against one target, and prints each miss."""

    name: str
    target: trimesh.Trimesh
    counts: Counter[str]

    def same(self, kind: str, mesh: trimesh.Trimesh) -> None:
        _, score, found = self._judge(kind, mesh)
        self.counts[f"{kind}, at least 0.95 with no finding"] += score >= 0.95 and not found
        if found or score < 0.95:
            self._print(kind, score, found)

    def wrong(self, kind: str, mesh: trimesh.Trimesh, bounds: Points) -> None:
        plain, score, found = self._judge(kind, mesh)
        slack = 0.01 * self.target.extents.max()
        boxes = np.reshape([each.bounds for each in found], (-1, 2, 3))
        meets = (boxes[:, 0] <= bounds[1] + slack) & (boxes[:, 1] >= bounds[0] - slack)
        is_placed = bool(meets.all(axis=1).any())
        self.counts[f"{kind}, under 0.9 with a finding in its place"] += score < 0.9 and is_placed
        self.counts[f"{kind}, under 0.9 by F@0.05 alone"] += plain < 0.9
        if score >= 0.9 or not is_placed:
            self._print(f"{kind} in {np.round(bounds, 2).tolist()}", score, found)

    def _judge(self, kind: str, mesh: trimesh.Trimesh) -> tuple[float, float, list[Difference]]:
        """F@0.05 alone, the score, and the findings."""
        overlay = AlignedPair.of(mesh, self.target, Frame(*mesh.bounds), in_metres=False)
        found = overlay.differences()
        plain = measuring.likeness(overlay.model, overlay.target).f_score
        self.counts[kind] += 1
        return plain, plain * share_left(sum(each.weight for each in found)), found

    def _print(self, kind: str, score: float, found: list[Difference]) -> None:
        print(f"{self.name}, {kind}: {score:.2f}, {found[0].text if found else 'no finding'}")


def try_program(toolchain: str, name: str, source: str, counts: Counter[str]) -> None:
    built = run(toolchain, source)
    if "glb" not in built.artifacts:
        return
    counts["programs make a model"] += 1
    if built.errors:
        counts["programs fail all the same"] += 1
        print(f"{name}: {built.errors[0]}")
        return
    trial = Trial(name, mesh_of(built), counts)
    if other := retessellated(toolchain, source, trial.target.extents.max()):
        trial.same("retessellated", other)
    for fault in faults(toolchain, source, trial.target):
        trial.wrong(*fault)


def try_mesh(file: Path, counts: Counter[str]) -> None:
    target = solids.welded(read_parts(str(file)))
    trial = Trial(file.name, target, counts)
    trial.same("re-exported", edits.reexported(target))
    trial.wrong("2% too large", target.copy().apply_scale(1.02), target.bounds)
    if drilled := edits.drilled(target):
        Trial(file.name, drilled[0], counts).wrong("hole lost", target, drilled[1])


def some(every: list[T], limit: int) -> list[T]:
    return random.Random(0).sample(every, min(limit, len(every)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--limit", type=int, default=20, help="programs, and meshes, from each")
    given = parser.parse_args()
    counts: Counter[str] = Counter()

    with contextlib.suppress(KeyboardInterrupt):  # the counts so far are still worth having
        for folder in given.sources:
            for each in some(list(programs(folder)), given.limit):
                try_program(*each, counts)
            for file in some(sorted(folder.rglob("*.stl")), given.limit):
                try_mesh(file, counts)
    for what, count in sorted(counts.items()):
        print(f"{count:4} {what}")


if __name__ == "__main__":
    main()
