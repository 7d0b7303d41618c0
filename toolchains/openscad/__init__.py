"""Solid models: a program for OpenSCAD."""

from collections.abc import Iterable
from functools import partial

from toolchains.base import Files, Options, Result, Toolchain
from toolchains.editing.dimensions import HasDimensions
from toolchains.editing.dimensions.named import Named
from toolchains.installing import Software
from toolchains.limits import Limits
from toolchains.mesh import MESH, Modeller
from toolchains.openscad import dimensions
from toolchains.sandbox import Worker

_SOFTWARE = MESH + Software(
    programs=("openscad",), debian=("openscad", "fontconfig", "fonts-liberation")
)
_worker = Worker(__name__, _SOFTWARE.needs(QT_QPA_PLATFORM="offscreen"))


class OpenScad(Modeller, HasDimensions):
    name = "openscad"
    title = "CAD model (OpenSCAD)"
    suffix = ".scad"
    language = "openscad"
    software = _SOFTWARE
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

    def prepare(self) -> None:
        _worker.prepare()

    def build(self, program: str, inputs: Files, options: Options) -> Result:
        return _worker.run(partial(_build, program, options.format, options.limits), {}, options)

    def dimensions(self, program: str) -> Iterable[Named]:
        return dimensions.read(program)


TOOLCHAIN: Toolchain = OpenScad()


def warm_up() -> None:
    import toolchains.openscad.render  # noqa: F401


def _build(program: str, file_format: str, limits: Limits) -> Result:
    from toolchains.openscad import render

    return render.build(program, file_format, limits)
