"""Solid models: a Python script for CadQuery. Its worker also reads STEP files."""

from collections.abc import Iterable
from functools import partial

from toolchains.base import Files, Options, Result, Toolchain
from toolchains.cadquery import stacks
from toolchains.editing.dimensions import HasDimensions, python
from toolchains.editing.dimensions.named import Named
from toolchains.errors import SetupError
from toolchains.guessing import python_import
from toolchains.installing import Software, install_command
from toolchains.limits import Limits
from toolchains.mesh import MESH, Modeller
from toolchains.sandbox import Worker
from toolchains.script import with_program

CAD = MESH + Software(modules=("cadquery",), debian=("libexpat1", "libx11-6"), extras=("cad",))
SOLID_RUBRIC = (
    "Check in this order: errors and findings; overall size and which way is up; missing or extra "
    "features; the number, place and depth of holes and pockets; pieces that should be joined; "
    "rounded edges. Trust the measured sizes over the views. Facets, and the 0.2% that they take "
    "off a curved size, are no fault."
)

# The kernel starts a thread for each core, and each reserves addresses for a heap of its own.
worker = Worker(__name__, CAD.needs(reserves_addresses=True))


class CadQuery(Modeller, HasDimensions):
    name = "cadquery"
    title = "CAD model (CadQuery)"
    suffix = ".py"
    sign = python_import("cadquery")
    language = "python"
    software = CAD
    formats: tuple[str, ...] = ("png", "glb", "stl", "step")
    sample = "import cadquery as cq\n\nresult = cq.Workplane().box(4, 2, 1)\n"
    guidance = (
        "Write a Python script for CadQuery 2.8 that leaves its model in `result`: a Workplane, or "
        "a cq.Assembly for separate or coloured parts. z is up; lengths are millimetres, in named "
        "variables. Each call returns a new object, so assign it. box() and cylinder(height, "
        'radius) are centred; hole() takes a diameter; "XZ" extrudes towards -y. Fillet last, by '
        "less than half of the thinnest wall. No exports or other CAD libraries."
    )
    rubric = SOLID_RUBRIC

    def prepare(self) -> None:
        worker.prepare()

    def build(self, program: str, inputs: Files, options: Options) -> Result:
        work = partial(_build, options.format, options.limits)
        return stacks.explained(worker.run(work, with_program(program, inputs), options))

    def dimensions(self, program: str) -> Iterable[Named]:
        return python.read(program)


TOOLCHAIN: Toolchain = CadQuery()


def read_step(content: bytes, options: Options) -> Result:
    """A user's own STEP file as a `glb`, in millimetres."""
    if not CAD.present():
        raise SetupError(f"Reading a STEP file needs CadQuery. Run: {install_command('cadquery')}")
    files = {"model.step": content}
    result = worker.run_trusted(partial(_read_step, options.limits), files, options)
    if result.errors and result.errors[0].message.startswith(stacks.CRASHED):
        return Result.failure("The STEP file is damaged: OpenCascade crashed while reading it.")
    return result


def warm_up() -> None:
    """Imports only: once the kernel has built something it has threads, and a fork hangs."""
    import toolchains.cadquery.running
    import toolchains.cadquery.step  # noqa: F401


def _build(file_format: str, limits: Limits) -> Result:
    from toolchains.cadquery import running

    return running.build(file_format, limits)


def _read_step(limits: Limits) -> Result:
    from toolchains.cadquery import step

    return step.read("model.step", limits)
