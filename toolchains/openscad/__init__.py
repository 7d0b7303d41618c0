"""Solid models: a program for OpenSCAD."""

from toolchains.base import Files, Options, Result, Toolchain
from toolchains.editing.dimensions import HasDimensions
from toolchains.installing import Software
from toolchains.mesh import MESH, Modeller
from toolchains.openscad import dimensions
from toolchains.sandbox import Worker, deferred


class OpenScad(Modeller, HasDimensions):
    name = "openscad"
    title = "CAD model (OpenSCAD)"
    suffix = ".scad"
    language = "openscad"
    software = MESH + Software(
        programs=("openscad",), debian=("openscad", "fontconfig", "fonts-liberation")
    )
    worker = Worker("toolchains.openscad.render", software.needs(QT_QPA_PLATFORM="offscreen"))
    dimensions = staticmethod(dimensions.read)
    sample = "cube([4, 2, 1]);\n"
    guidance = (
        "Write one file for OpenSCAD 2021.01, with no include, use or import, and call your "
        "modules at the top level. z is up; lengths are millimetres, in named variables. A "
        "variable cannot be changed or hold a shape. Extrude 2D shapes and text(). Let joined "
        "parts overlap, and cutters stick out, by 0.01. Rendering is slow: keep $fn at 48 or "
        "less, and use hull() rather than minkowski(). color() has no effect."
    )
    rubric = (
        "Check in this order: errors and findings; overall size and which way is up; missing or "
        "extra features; the number, place and depth of holes; pieces that should be joined. "
        "Trust the measured sizes over the views. Visible facets and the lack of colour are no "
        "fault."
    )

    def build(self, program: str, inputs: Files, options: Options) -> Result:
        work = deferred("toolchains.openscad.render:build", program, options.format, options.limits)
        return self.worker.run(work, {}, options)


TOOLCHAIN: Toolchain = OpenScad()
