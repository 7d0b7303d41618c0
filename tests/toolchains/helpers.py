"""Short ways to run a program and to look at what it made."""

import base64
import io
import textwrap

import numpy as np
from PIL import Image

import toolchains
from toolchains import Limits, Options, pdf
from toolchains.rasters import on_white

RED, BLUE = (255, 0, 0), (0, 0, 255)


def run(name, program, inputs=None, *, size=None, format="png", **limits):
    if "seconds" in limits:
        limits["blender_seconds"] = limits["seconds"]
    options = Options(size, format, Limits(**limits))
    return toolchains.get(name).run(textwrap.dedent(program), inputs or {}, options)


def said(result):
    return "\n".join(map(str, result.diagnostics))


def picture(result):
    """Its PNG, or the page of its PDF, on white."""
    assert not result.errors, result.output
    if "pdf" in result.artifacts:
        result = pdf.rasterise(result.artifacts["pdf"], Options(size=(600, 600)))
    return on_white(Image.open(io.BytesIO(result.artifacts["png"])))


def model(result, *, partial=False):
    """Its GLB as one trimesh, with z up. A `partial` one comes with errors."""
    import trimesh

    from toolchains.mesh.parts import from_y_up

    assert bool(result.errors) == partial, said(result) + result.output
    mesh = trimesh.load_mesh(io.BytesIO(result.artifacts["glb"]), "glb", process=False)
    mesh.vertices = from_y_up(mesh.vertices)
    return mesh


def share(image, colour):
    return (np.asarray(image) == colour).all(axis=2).mean()


def encoded(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def chequers():
    """A raster with plenty of detail, as Base64."""
    squares = np.indices((96, 96)) // 8
    image = Image.fromarray((squares.sum(axis=0) % 2 * 255).astype("uint8"))
    return base64.b64encode(encoded(image)).decode()
