"""Program in, artifacts and diagnostics out. Each toolchain is a module, imported on demand."""

import importlib

from toolchains.base import Diagnostic, Files, Options, Result, Tally, TestFormat, Toolchain
from toolchains.errors import InputError, PairCoderError, SetupError
from toolchains.guessing import guess
from toolchains.limits import Limits
from toolchains.names import NAMES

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
    "TestFormat",
    "Toolchain",
    "get",
    "guess",
]


def get(name: str) -> Toolchain:
    if name not in NAMES:
        raise InputError(f"There is no toolchain '{name}'. Choose from {', '.join(NAMES)}.")
    module = importlib.import_module(f"toolchains.{name.replace('-', '_')}")
    toolchain: Toolchain = module.TOOLCHAIN
    return toolchain
