"""Opens, draws and measures meshes, in one worker whose renderer is kept warm."""

from functools import partial
from typing import Any, Literal

from toolchains.base import Files, Options, Result
from toolchains.errors import InputError
from toolchains.installing import Software
from toolchains.sandbox import Needs, Worker

MESH = Software(
    modules=("trimesh", "pyvista", "manifold3d"),
    debian=("libosmesa6", "libgl1", "libxrender1"),
    extras=("mesh",),
)

# The time limit is meant for programs. This is enough for the largest mesh on a busy machine.
_SECONDS = 300

_worker = Worker(
    "toolchains.mesh.inspection",
    Needs(
        environment={
            "VTK_DEFAULT_OPENGL_WINDOW": "vtkOSOpenGLRenderWindow",
            # With no threads, a renderer that has compiled its shaders can be forked.
            "LP_NUM_THREADS": "0",
            "MESA_SHADER_CACHE_DISABLE": "true",
            "VTK_SMP_BACKEND_IN_USE": "Sequential",
        }
    ),
)


def prepare() -> None:
    _worker.prepare()


def portray(glb: bytes, options: Options, views: Literal[1, 4, 6] = 1) -> Result:
    """Its one artifact is `png`: a single view, or a sheet that begins with that view."""
    return _do("portray", {"model.glb": glb}, options, options.size, views)


def present(content: bytes, suffix: str, options: Options) -> Result:
    """A user's STL, OBJ or GLB file as a tidy `glb`, a `png` and its `views`, with facts."""
    name = f"model{suffix}"
    return _do("present", {name: content}, options, name, options.limits)


def inspect(glb: bytes, target: Files, options: Options, *, in_metres: bool = False) -> Result:
    """As `present`, and with its `shape` as JSON. `target` may hold a `glb` or a `png`.

    Against a `glb` there are also `differences`, as JSON, `distances`, a picture, and `excess`
    and `lack`: the model and the target, each coloured by its distance from the other. A target
    `in_metres` is also matched by a model in millimetres.
    """
    files = {"model.glb": glb} | {f"target.{kind}": content for kind, content in target.items()}
    return _do("inspect", files, options, options.limits, in_metres)


def _do(function: str, files: Files, options: Options, *arguments: Any) -> Result:
    patient = options.lasting(max(options.limits.seconds, _SECONDS))
    return _worker.run_trusted(partial(_in_worker, function, arguments), files, patient)


def _in_worker(function: str, arguments: tuple[Any, ...]) -> Result:
    from toolchains.mesh import inspection

    try:
        result: Result = getattr(inspection, function)(*arguments)
    except InputError as error:
        return Result.failure(str(error))
    return result
