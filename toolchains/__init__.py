"""Program in, artifacts and diagnostics out. Each toolchain is a module, imported on demand."""

from toolchains.base import Diagnostic, Files, Options, Result, Tally, TestFormat, Toolchain
from toolchains.errors import InputError, PairCoderError, SetupError
from toolchains.guessing import guess
from toolchains.limits import Limits
from toolchains.names import NAMES, all_names, every, get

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
    "all_names",
    "every",
    "get",
    "guess",
]
