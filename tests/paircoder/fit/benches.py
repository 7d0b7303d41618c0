import io

from PIL import Image

import toolchains
from paircoder import File, Limits, MemoryStore, Task
from paircoder.api import bench_for
from toolchains import Options
from toolchains.rasters import on_white


def svg(*shapes):
    return "\n".join(
        ['<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 48 48">', *shapes, "</svg>"]
    )


def drawn(program, size=(96, 96)):
    toolchain = toolchains.get("svg" if program.startswith("<") else "matplotlib")
    return Image.open(io.BytesIO(toolchain.run(program, {}, Options(size)).artifacts["png"]))


def verifier(program, target, name="target.png"):
    buffer = io.BytesIO()
    if name.endswith(".jpg"):
        on_white(target).save(buffer, "JPEG", quality=80)
    else:
        target.save(buffer, "PNG")
    code = File("draft.svg" if program.startswith("<") else "draft.py", program.encode())
    task = Task(code=code, target=File(name, buffer.getvalue()))
    return bench_for(task, Limits(), MemoryStore())
