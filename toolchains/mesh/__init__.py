"""What the toolchains that make 3D models share. Meshes are only ever opened in a worker."""

from abc import ABC, abstractmethod
from dataclasses import replace

from toolchains.base import Files, Options, Result
from toolchains.installing import Packaged
from toolchains.mesh import renderer
from toolchains.mesh.renderer import MESH

__all__ = ["MESH", "SCENE_RUBRIC", "Modeller"]

SCENE_RUBRIC = (
    "Check in this order: missing or extra parts; proportions and which way it stands; parts "
    "that float, or sink into each other; the shape of each part; colours. The views have "
    "their own light, and show no texture, gloss or transparency: those are no fault."
)


class Modeller(Packaged, ABC):
    """The base of a toolchain whose programs build a 3D model. Its `png` is one view of that."""

    formats: tuple[str, ...] = ("png", "glb", "stl")

    @abstractmethod
    def build(self, program: str, inputs: Files, options: Options) -> Result:
        """Make the model in `options.format`, which is never `png`."""

    def run(self, program: str, inputs: Files, options: Options) -> Result:
        if options.format != "png":
            return self.build(program, inputs, options)
        built = self.build(program, inputs, replace(options, format="glb"))
        if built.errors:
            return built.model_copy(update={"artifacts": {}})
        drawn = renderer.portray(built.artifacts.get("glb", b""), options)
        return built.adding(*drawn.diagnostics).model_copy(update={"artifacts": drawn.artifacts})
