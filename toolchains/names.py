"""Which toolchains there are. None is imported until it is asked for.

A name is only ever looked up in these tables. So a stored or imported session, which holds one,
cannot bring in code that the user has not installed or named.
"""

import contextlib
import functools
import importlib
import importlib.util
import os
import pkgutil
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from toolchains.base import Toolchain
from toolchains.errors import InputError, SetupError
from toolchains.text import quoted

_SHIPPED = {
    "matplotlib": "toolchains.matplotlib",
    "svg": "toolchains.svg",
    "tikz": "toolchains.tikz",
    "cadquery": "toolchains.cadquery",
    "openscad": "toolchains.openscad",
    "cad-json": "toolchains.cad_json",
    "threejs": "toolchains.threejs",
    "blender": "toolchains.blender",
    "verilog": "toolchains.verilog",
    "html": "toolchains.html",
    "react": "toolchains.react",
    "python": "toolchains.python",
    "cpp": "toolchains.cpp",
    "java": "toolchains.java",
    "javascript": "toolchains.javascript",
}
"""In the order in which they are offered. Each module defines `TOOLCHAIN`."""

NAMES = tuple(_SHIPPED)

_importing = threading.RLock()


def all_names() -> list[str]:
    """PairCoder's own, and then the user's."""
    return list(_SHIPPED | _added())


def get(name: str) -> Toolchain:
    if name in _SHIPPED:
        toolchain: Toolchain = importlib.import_module(_SHIPPED[name]).TOOLCHAIN
        return toolchain
    if not (load := _added().get(name)):
        choices = ", ".join(all_names())
        raise InputError(f"There is no toolchain {quoted(name)}. Choose from {choices}.")
    try:
        toolchain = load()
        if toolchain.name != name:
            raise ValueError(f"its name must be '{name}', as its file or entry point is called.")
    except Exception as error:  # another author's module can raise anything
        raise SetupError(f"The {name} toolchain cannot be loaded: {error}") from error
    return toolchain


def every() -> Iterator[Toolchain]:
    """Leaves out any that cannot be loaded. `paircoder doctor` says why."""
    for name in all_names():
        with contextlib.suppress(SetupError):
            yield get(name)


def _added() -> dict[str, Callable[[], Toolchain]]:
    """How to load each that a package declares, or that the user has put here or named."""
    files = map(Path, filter(None, os.environ.get("PAIRCODER_TOOLCHAINS", "").split(os.pathsep)))
    named = {file.stem.replace("_", "-"): functools.partial(_from_file, file) for file in files}
    return {**_entry_points(), **_in_this_package(), **named}


@functools.cache
def _in_this_package() -> dict[str, Callable[[], Toolchain]]:
    """Any other module here that defines `TOOLCHAIN`. The shared ones are quick to import."""
    found: dict[str, Callable[[], Toolchain]] = {}
    for each in pkgutil.iter_modules([str(Path(__file__).parent)]):
        module, name = f"{__package__}.{each.name}", each.name.replace("_", "-")
        with contextlib.suppress(Exception):  # one that fails is listed, and `get` says why
            if name in _SHIPPED or not hasattr(importlib.import_module(module), "TOOLCHAIN"):
                continue
        found[name] = functools.partial(pkgutil.resolve_name, f"{module}:TOOLCHAIN")
    return found


@functools.cache
def _entry_points() -> dict[str, Callable[[], Toolchain]]:
    from importlib.metadata import entry_points  # a worker has no need of it

    return {each.name: each.load for each in entry_points(group="paircoder.toolchains")}


def _from_file(file: Path) -> Toolchain:
    """Imports it under its own name, as its workers will. Its folder stays off `sys.path`."""
    file = file.expanduser().absolute()
    with _importing:
        known = importlib.util.find_spec(file.stem)
        if known and Path(known.origin or "").resolve() != file.resolve():
            raise ImportError(f"Python already has a module {file.stem}. Rename {file}.")
        if file.stem not in sys.modules:
            spec = importlib.util.spec_from_file_location(file.stem, file)
            if not (spec and spec.loader):
                raise ImportError(f"{file} is not a .py file.")
            sys.modules[file.stem] = module = importlib.util.module_from_spec(spec)
            try:
                spec.loader.exec_module(module)
            except BaseException:
                del sys.modules[file.stem]
                raise
        toolchain: Toolchain = sys.modules[file.stem].TOOLCHAIN
        return toolchain
