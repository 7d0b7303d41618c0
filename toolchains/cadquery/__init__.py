"""Solid models: a Python script for CadQuery. Its worker also reads STEP files."""

from toolchains.base import Files, Options, Result, Toolchain
from toolchains.cadquery import stacks
from toolchains.editing.dimensions import HasDimensions, python
from toolchains.errors import SetupError
from toolchains.guessing import python_import
from toolchains.installing import Software, install_command
from toolchains.mesh import MESH, Modeller
from toolchains.sandbox import Worker, deferred
from toolchains.script import with_program

CAD = MESH + Software(modules=("cadquery",), debian=("libexpat1", "libx11-6"), extras=("cad",))
SOLID_RUBRIC = (
    "Check in this order: errors and findings; overall size and which way is up; missing or extra "
    "features; the number, place and depth of holes and pockets; pieces that should be joined; "
    "rounded edges. Trust the measured sizes over the views. Facets, and the 0.2% that they take "
    "off a curved size, are no fault."
)


class CadQuery(Modeller, HasDimensions):
    name = "cadquery"
    title = "CAD model (CadQuery)"
    suffix = ".py"
    sign = python_import("cadquery")
    language = "python"
    software = CAD
    # The kernel starts a thread for each core, and each reserves addresses for a heap of its own.
    # So nothing is built to warm it up: once it has those threads, a fork hangs.
    worker = Worker("toolchains.cadquery.running", CAD.needs(reserves_addresses=True))
    formats: tuple[str, ...] = ("png", "glb", "stl", "step")
    dimensions = staticmethod(python.read)
    sample = "import cadquery as cq\n\nresult = cq.Workplane().box(4, 2, 1)\n"
    guidance = (
        "Write a Python script for CadQuery 2.8 that leaves its model in `result`: a Workplane, or "
        "a cq.Assembly for separate or coloured parts. z is up; lengths are millimetres, in named "
        "variables. Each call returns a new object, so assign it. box() and cylinder(height, "
        'radius) are centred; hole() takes a diameter; "XZ" extrudes towards -y. Fillet last, by '
        "less than half of the thinnest wall. No exports or other CAD libraries."
    )
    rubric = SOLID_RUBRIC

    def build(self, program: str, inputs: Files, options: Options) -> Result:
        work = deferred("toolchains.cadquery.running:build", options.format, options.limits)
        return stacks.explained(self.worker.run(work, with_program(program, inputs), options))


TOOLCHAIN: Toolchain = CadQuery()


def read_step(content: bytes, options: Options) -> Result:
    """A user's own STEP file as a `glb`, in millimetres."""
    if not CAD.present():
        raise SetupError(f"Reading a STEP file needs CadQuery. Run: {install_command('cadquery')}")
    work = deferred("toolchains.cadquery.step:read", "model.step", options.limits)
    result = CadQuery.worker.run_trusted(work, {"model.step": content}, options)
    if result.errors and result.errors[0].message.startswith(stacks.CRASHED):
        return Result.failure("The STEP file is damaged: OpenCascade crashed while reading it.")
    return result
