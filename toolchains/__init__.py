"""Program in, artifacts and diagnostics out. Each toolchain is a module, imported on demand."""

import importlib
import re
from pathlib import PurePath

from toolchains.base import Diagnostic, Files, Options, Result, Tally, Toolchain
from toolchains.errors import InputError, PairCoderError, SetupError
from toolchains.limits import Limits

__all__ = [
    "NAMES",
    "Diagnostic",
    "Files",
    "InputError",
    "Limits",
    "Options",
    "PairCoderError",
    "Result",
    "SetupError",
    "Tally",
    "Toolchain",
    "get",
    "guess",
]

NAMES = ("matplotlib", "svg", "python")

_PLOTTING_IMPORT = re.compile(
    r"^\s*(import|from)\s[^#\n]*\b(matplotlib|pylab|seaborn)\b", re.MULTILINE
)


def get(name: str) -> Toolchain:
    if name not in NAMES:
        raise InputError(f"There is no toolchain '{name}'. Choose from {', '.join(NAMES)}.")
    toolchain: Toolchain = importlib.import_module(f"toolchains.{name}").TOOLCHAIN
    return toolchain


def guess(filename: str, program: str) -> str:
    """The name of the toolchain for a program: by its suffix, and for Python by its imports."""
    suffix = PurePath(filename).suffix.lower()
    if suffix == ".py":
        return "matplotlib" if _PLOTTING_IMPORT.search(program) else "python"
    for name in NAMES:
        if get(name).suffix == suffix:
            return name
    raise InputError(
        f"The name {filename} does not say which toolchain runs it. "
        f"Choose one of {', '.join(NAMES)}."
    )
