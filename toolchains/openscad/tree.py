"""Inside a worker: a program's tree of shapes, in which every expression has its value."""

import subprocess
from collections.abc import Collection
from pathlib import Path

_VALUES = ("7.3", "[7.3, 8.3, 9.3]")


def of(source: str) -> str:
    """This is quick, since no shape is built."""
    program, tree = Path("tree.scad"), Path("tree.csg")
    program.write_bytes(source.encode(errors="replace"))
    tree.write_bytes(b"")
    subprocess.run(["openscad", "-o", tree, program], stderr=subprocess.DEVNULL, check=False)
    return tree.read_text(errors="replace")


def depends_on(source: str, unknown: Collection[str]) -> bool:
    """Whether any shape would change if these variables had values."""
    as_it_is = of(source)
    return any(
        of("".join(f"{name} = {value};" for name in unknown) + source) != as_it_is
        for value in _VALUES
    )
