"""Names that differ in an older matplotlib, which a user may have, or have written for."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import collections, style
from matplotlib.legend import Legend
from matplotlib.texmanager import TexManager

MESHES: tuple[type, ...] = tuple(
    getattr(collections, name)
    for name in ("QuadMesh", "TriMesh", "PolyQuadMesh")
    if hasattr(collections, name)
)
KEYS = "legend_handles" if matplotlib.__version_info__ >= (3, 7) else "legendHandles"
FILLED_BETWEEN: Any = getattr(collections, "FillBetweenPolyCollection", type("Absent", (), {}))


def keep_tex_files_in(folder: Path) -> None:
    for name in ("_cache_dir", "_texcache", "texcache"):
        setattr(TexManager, name, folder if name == "_cache_dir" else str(folder))


def allow_styles(program: str) -> Iterator[str]:
    """Gives seaborn's styles their former names too, with a note for each that the program uses."""
    for name in [name for name in style.library if name.startswith("seaborn-v0_8")]:
        former = name.replace("-v0_8", "")
        is_used = re.search(rf"(use|context)\(.*['\"]{former}['\"]", program)
        if is_used and former not in style.library:
            style.library[former] = style.library[name]
            yield f"Since matplotlib 3.8, the style '{former}' has to be called '{name}'."


def keys_of(legend: Legend) -> list[Any]:
    keys: list[Any] = getattr(legend, KEYS)
    return keys
