"""3D scenes: a Python script for Blender, which runs without a window.

The warm server runs inside Blender, so that a check costs a fork instead of a start. Where that is
not possible, each check starts its own Blender, in the same sandbox.
"""

import os
import re
import site
import subprocess
from functools import cached_property
from pathlib import Path

from toolchains.base import Files, Options, Result, Toolchain
from toolchains.editing.dimensions import HasDimensions, python
from toolchains.guessing import python_import
from toolchains.installing import Software
from toolchains.mesh import MESH, SCENE_RUBRIC, Modeller
from toolchains.sandbox import Worker, deferred
from toolchains.script import with_program

# One thread, because a fork keeps no others. Without handlers, a crash is seen as a crash.
BLENDER = (
    *("blender", "--background", "--factory-startup", "-noaudio", "--threads", "1"),
    *("--disable-crash-handler", "--disable-abort-handler", "--python-use-system-env"),
)

_CONTRACT = (
    "Write one Python script for {blender}, with bpy and, if you like, bmesh, mathutils and numpy. "
    "It runs without a window, so nothing that needs a viewport works. Clear the scene, then build "
    "the model alone, with z up and its front towards -y: no floor, camera, light, render or "
    "export. Name each object. Colour it with a material's Principled BSDF Base Color (linear "
    "RGBA); textures are not shown."
)
_TRAPS_BEFORE_4 = (
    " This is not Blender 4: Principled inputs are 'Specular', 'Transmission', 'Subsurface', "
    "'Clearcoat', 'Sheen' and 'Emission'; node groups have .inputs and .outputs, not .interface; "
    "there is no shade_auto_smooth, shade_smooth_by_angle or BLENDER_EEVEE_NEXT."
)
_TRAPS_SINCE_4 = (
    " This is not Blender 3: Principled inputs are 'Specular IOR Level', 'Transmission Weight', "
    "'Coat Weight' and 'Emission Color'; node groups have .interface; operators take no context "
    "dict. Smooth with shade_smooth() alone, without use_auto_smooth. Use no Musgrave texture, "
    "and leave the render engine and a Boolean's solver as they are: their names keep changing."
)
_TRAPS_SINCE_5 = " A new material has its nodes already: use_nodes is deprecated."


class Blender(Modeller, HasDimensions):
    name = "blender"
    title = "3D scene (Blender)"
    suffix = ".py"
    sign = python_import("bpy", "bmesh")
    language = "python"
    software = MESH + Software(programs=("blender",), debian=("blender", "python3-numpy"))
    dimensions = staticmethod(python.read)
    sample = "import bpy\n\nbpy.ops.mesh.primitive_monkey_add()\n"
    rubric = SCENE_RUBRIC

    @cached_property
    def guidance(self) -> str:
        if not (version := _version()):
            return _CONTRACT.format(blender="Blender")
        traps = _TRAPS_BEFORE_4 if version[0] < 4 else _TRAPS_SINCE_4
        traps += _TRAPS_SINCE_5 if version[0] >= 5 else ""
        return _CONTRACT.format(blender="Blender {}.{}".format(*version)) + traps

    @cached_property
    def worker(self) -> Worker:
        packages = os.pathsep.join(site.getsitepackages())
        needs = self.software.needs(reserves_addresses=True, PAIRCODER_PACKAGES=packages)
        launcher = (*BLENDER, "--python", str(Path(__file__).with_name("serve.py")), "--")
        return Worker(f"{__name__}.building", needs, launcher)

    def build(self, program: str, inputs: Files, options: Options) -> Result:
        options = options.lasting(options.limits.blender_seconds)
        work = deferred("toolchains.blender.building:build", options.format, options.limits)
        return self.worker.run(work, with_program(program, inputs), options)


TOOLCHAIN: Toolchain = Blender()


def _version() -> tuple[int, int] | None:
    try:
        printed = subprocess.run(["blender", "--version"], capture_output=True, timeout=60).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(rb"Blender (\d+)\.(\d+)", printed)
    return (int(found[1]), int(found[2])) if found else None
