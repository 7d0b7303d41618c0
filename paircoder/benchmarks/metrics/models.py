"""Builds, draws and measures 3D models for grading. Meshes are only ever opened in a worker."""

import json
import pkgutil
from functools import partial

import toolchains
from paircoder.benchmarks.grades import Grading, why_failed
from toolchains import Files, Result, SetupError
from toolchains.installing import require
from toolchains.mesh import renderer
from toolchains.sandbox import Worker

Values = dict[str, float]

_MEASURING_SECONDS = 300
_worker = Worker("paircoder.benchmarks.metrics.surfaces")


class NoModel(Exception):
    """The program made nothing that can be graded."""


def build(name: str, program: str, seconds: float, grading: Grading) -> bytes:
    """As GLB, which keeps the parts apart."""
    toolchain = toolchains.get(name)
    require(toolchain)
    return _artifact(toolchain.run(program, {}, grading.options(seconds, format="glb")), "glb")


def portray(glb: bytes, grading: Grading) -> bytes | None:
    return renderer.portray(glb, grading.options()).artifacts.get("png")


def measure(function: str, argument: object, files: Files, grading: Grading) -> Values:
    """Calls a `module:function` beside the files, within the limits of time and memory."""
    options = grading.options(_MEASURING_SECONDS)
    result = _worker.run_trusted(partial(_in_worker, function, argument), files, options)
    values: Values = json.loads(_artifact(result, "values", "The model cannot be measured. "))
    return values


def _in_worker(function: str, argument: object) -> Result:
    work = pkgutil.resolve_name(function)
    try:
        return Result(artifacts={"values": json.dumps(work(argument), allow_nan=False).encode()})
    except SetupError:
        raise
    except Exception as error:  # a degenerate mesh can trip any of the libraries
        return Result.failure(f"{type(error).__name__}: {error}")


def _artifact(result: Result, name: str, lead: str = "") -> bytes:
    """A model that a session fails for lacking a part still counts, as in the benchmarks."""
    if name not in result.artifacts:
        raise NoModel(lead + (why_failed(result) or "The program made no model."))
    return result.artifacts[name]
