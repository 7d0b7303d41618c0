"""3D models as they are stored, and a user's mesh file as a target."""

from pathlib import PurePath

from paircoder.records.blobs import Blob, Blobs
from paircoder.records.pictures import Picture, store_picture
from toolchains import InputError, Limits, Options, Result, SetupError
from toolchains.installing import install_command
from toolchains.mesh import MESH, renderer
from toolchains.rasters import open_png
from toolchains.record import Record

SUFFIXES = (".stl", ".obj", ".glb", ".step", ".stp")


class Mesh(Record):
    glb: Blob
    views: Blob
    """A sheet of six views, for agents, which cannot rotate it."""


class Distances(Record):
    """The model and the target, each coloured by its distance from the other."""

    excess: Blob
    lack: Blob
    views: Blob


def is_mesh(name: str) -> bool:
    return PurePath(name).suffix.lower() in SUFFIXES


def read_mesh(name: str, content: bytes, limits: Limits) -> Result:
    """As `renderer.present` gives it."""
    suffix, options = PurePath(name).suffix.lower(), Options(limits=limits)
    if not MESH.present():
        raise SetupError(f"Reading {name} needs the 3D tools. Run: {install_command('cadquery')}")
    # A binary STL states its count, so one that is too large is refused without being read.
    count = int.from_bytes(content[80:84], "little")
    if len(content) == 84 + 50 * count and (excess := limits.too_many_triangles(count)):
        return _sound(name, Result.failure(excess))
    if suffix in (".step", ".stp"):
        content, suffix = _sound(name, _from_step(content, options)).artifacts["glb"], ".glb"
    return _sound(name, renderer.present(content, suffix, options))


def store_mesh(blobs: Blobs, shown: Result) -> tuple[Mesh, Picture]:
    made = shown.artifacts
    portrait = store_picture(blobs, open_png(made["png"]), made["png"])
    return Mesh(glb=blobs.put(made["glb"]), views=blobs.put(made["views"])), portrait


def _from_step(content: bytes, options: Options) -> Result:
    from toolchains import cadquery

    renderer.prepare()
    return cadquery.read_step(content, options)


def _sound(name: str, result: Result) -> Result:
    if result.errors:
        raise InputError(f"{name} cannot be used. {result.errors[0].message}")
    return result
