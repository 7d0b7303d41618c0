"""3D scenes: JavaScript for three.js. Node runs it, with stand-ins for the browser."""

import json
import re
from functools import partial
from pathlib import Path

from toolchains.base import Files, Options, Result, Toolchain
from toolchains.editing.dimensions import HasDimensions
from toolchains.editing.dimensions.declared import declared
from toolchains.guessing import javascript_import
from toolchains.mesh import MESH, SCENE_RUBRIC, Modeller
from toolchains.node import node_needs, node_with_packages
from toolchains.sandbox import Worker, deferred

_HERE = Path(__file__).parent
_RELEASE = json.loads((_HERE / "package.json").read_bytes())["dependencies"]["three"].split(".")[1]
_PAGE = re.compile(r"\s*<(!doctype|html|head|body|script)", re.I)
_SCRIPT = re.compile(r"<script\b([^>]*)>(.*?)(?:</script>|\Z)", re.I | re.S)
_NOT_CODE = re.compile(r"importmap|json|shader")
_DECLARATION = r"(?:\b(?:const|let|var)\s|,)\s*([\w$]+)\s*=\s*([^\s;,]+)(?=[ \t]*[;,\n])"


class ThreeJs(Modeller, HasDimensions):
    name = "threejs"
    title = "3D scene (three.js)"
    suffix = ".js"
    other_suffixes = (".mjs", ".cjs")
    sign = javascript_import("three") + r"|\bnew THREE\."
    language = "javascript"
    software = MESH + node_with_packages(_HERE)
    worker = Worker("toolchains.threejs.building", node_needs(software))
    dimensions = staticmethod(partial(declared, pattern=_DECLARATION))
    sample = "scene.add(new THREE.Mesh(new THREE.TorusGeometry(), new THREE.MeshBasicMaterial()));"
    guidance = (
        f"Write JavaScript for three.js r{_RELEASE}, with no HTML. THREE, scene, camera, renderer "
        "and controls exist: add named meshes to scene, with y up and the front towards +z. Build "
        "the model alone: no floor, lights or animation. You may import from 'three/addons/…', but "
        "there is no other package, and no font, picture or model to load. Only meshes and their "
        "material or vertex colours are shown: no textures, lines, points or sprites. "
        "THREE.Geometry, Face3 and names like BoxBufferGeometry are gone, and "
        "mergeBufferGeometries is now mergeGeometries."
    )
    rubric = f"{SCENE_RUBRIC} Measured (x, y, z) is the program's (x, -z, y)."

    def build(self, program: str, inputs: Files, options: Options) -> Result:
        source = _scripts_of(program) if _PAGE.match(program) else program
        three = self.software.node_modules / "three"
        work = deferred("toolchains.threejs.building:build", three, options.format, options.limits)
        files = {**inputs, "program.js": source.encode(errors="replace")}
        return self.worker.run(work, files, options)


TOOLCHAIN: Toolchain = ThreeJs()


def _scripts_of(page: str) -> str:
    """A web page's own code, each line where it was."""
    kept, end = [], 0
    for script in _SCRIPT.finditer(page):
        if not _NOT_CODE.search(script[1]):
            kept += ["\n" * page.count("\n", end, script.start(2)), ";", script[2]]
            end = script.end(2)
    return "".join(kept)
