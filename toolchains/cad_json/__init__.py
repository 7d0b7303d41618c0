"""Solid models as sketches and extrusions in Text2CAD's minimal JSON, built with CadQuery."""

from pathlib import Path

from toolchains.base import Files, Options, Result, Toolchain
from toolchains.cad_json import dimensions
from toolchains.cadquery import CAD, SOLID_RUBRIC, CadQuery
from toolchains.cadquery.stacks import blame_kernel
from toolchains.editing.dimensions import HasDimensions
from toolchains.mesh import Modeller
from toolchains.sandbox import deferred

_SAMPLE = Path(__file__).with_name("sample.json").read_text("utf-8")


class CadJson(Modeller, HasDimensions):
    name = "cad-json"
    title = "CAD model (JSON)"
    suffix = ".json"
    language = "json"
    software = CAD
    worker = CadQuery.worker
    formats: tuple[str, ...] = ("png", "glb", "stl", "step")
    dimensions = staticmethod(dimensions.read)
    sample = _SAMPLE
    guidance = (
        f"Write JSON of this form, one curve to a line, with plain numbers:\n{_SAMPLE}"
        "A face's first loop is its outline and the rest are holes. Each curve starts where the "
        "last ended, and loops close themselves. Euler Angles are degrees: [0, 0, 0] puts the "
        "sketch's x, y and normal along x, y, z; [0, 0, -90] along x, z, -y; [-90, 0, -90] along "
        "y, z, x. Parts run in order. JoinFeatureOperation, CutFeatureOperation and "
        "IntersectFeatureOperation act on the latest new body only. Traps: sketch_scale is "
        "ignored; two depths extrude their sum on each side; holes reach only as far as one depth "
        "along the positive normal. So use extrude_depth_towards_normal alone."
    )
    rubric = SOLID_RUBRIC

    def build(self, program: str, inputs: Files, options: Options) -> Result:
        work = deferred("toolchains.cad_json.features:build", program, options)
        return _at_part_in_progress(self.worker.run(work, {}, options), options)


TOOLCHAIN: Toolchain = CadJson()


def _at_part_in_progress(result: Result, options: Options) -> Result:
    """A worker that crashed or hung could not say where, so it prints each part as it begins."""
    line, _, part = result.output.rstrip("\n").rpartition("\n")[2].partition(" ")
    if result.errors and line.isdecimal() and not options.cancel.is_set():
        return Result.failure(f"{part}: {blame_kernel(result.errors[0].message)}", int(line))
    return result.model_copy(update={"output": ""})
