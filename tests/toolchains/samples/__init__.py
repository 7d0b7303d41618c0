"""The programs of the contract suite. A new toolchain adds a module with its `SAMPLES`."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Samples:
    good: str
    """It works. A picture is 2 wide to 1 high, and largely pure red. A model is a box, 4 along x,
    2 deep and 1 high."""
    broken: str
    fault: str
    """Words that the diagnostic of `broken` must have."""
    line: int
    empty: str
    """It is valid, but makes nothing."""
    endless: str
    editable: dict[str, str] = field(default_factory=dict)
    """By title, programs with many controls, each of which has a visible effect."""
    reading: Callable[[str], str] | None = None
    """Makes a program whose result differs if it can read this file, which holds `secret`."""
    secret: bytes = b"dear diary"
    secret_name: str = "diary.txt"
    writing: Callable[[str], str] | None = None
    """Makes a program that creates this file."""
    calling: Callable[[int], str] | None = None
    """Makes a program that connects to this port on loopback."""


def samples(name):
    return importlib.import_module(f"{__name__}.{name.replace('-', '_')}").SAMPLES


def python_trespassers(then):
    """For a toolchain whose programs are Python. `then` is one that works."""
    return {
        "reading": lambda path: f"print(open({path!r}).read())\n{then}",
        "writing": lambda path: f"open({path!r}, 'w').write('!')\n{then}",
        "calling": lambda port: (
            f"import socket\nsocket.create_connection(('127.0.0.1', {port}))\n{then}"
        ),
    }
