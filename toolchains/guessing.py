"""Which toolchain a user's files are for, by the suffixes and signs that each declares."""

import re
from pathlib import PurePath
from typing import Literal

from toolchains.base import Toolchain
from toolchains.errors import InputError
from toolchains.names import all_names, every


def guess(filename: str, program: str) -> str:
    """The toolchain whose sign the program shows, or else the first that asks for none."""
    suffix = PurePath(filename).suffix.lower()
    suited = [each for each in every() if suffix in _suffixes_of(each)]
    if not suited:
        raise InputError(
            f"The name {filename} does not say which toolchain runs it. "
            f"Choose one of {', '.join(all_names())}."
        )
    if shown := [each for each in suited if _sign(each) and re.search(_sign(each), program, re.M)]:
        # A program that builds a 3D model may plot or show it too. Otherwise the last one wins.
        return max(reversed(shown), key=lambda each: "glb" in each.formats).name
    return min(suited, key=lambda each: bool(_sign(each))).name


def guess_for_task(
    by_program: str | None, tests: str | None, target: Literal["picture", "mesh"] | None
) -> str | None:
    """Corrects the guess from a program, if there is one, by the tests' name and the target."""
    if by_program == "matplotlib" and tests:
        return "python"
    if by_program == "python" and target == "mesh":
        return "cadquery"
    if by_program == "python" and target and not tests:
        return "matplotlib"  # a script can plot through a module of its own
    if tests and not by_program:
        # Tests in a .json file are cases with the wrong suffix, not a CAD model.
        is_program = PurePath(tests).suffix.lower() in set(suffixes()) - {".json"}
        return guess(tests, "") if is_program else "python"
    return by_program or ("cadquery" if target == "mesh" else None)


def suffixes() -> list[str]:
    """Those of programs for any toolchain."""
    return list(dict.fromkeys(suffix for each in every() for suffix in _suffixes_of(each)))


def python_import(*modules: str) -> str:
    """A sign: the program imports one of these."""
    return rf"^\s*(import|from)\s[^#\n]*\b({'|'.join(modules)})\b"


def javascript_import(*packages: str) -> str:
    return rf"""\b(from|import|require\()\s*["']({"|".join(packages)})[/"']"""


def _suffixes_of(toolchain: Toolchain) -> tuple[str, ...]:
    return toolchain.suffix, *getattr(toolchain, "other_suffixes", ())


def _sign(toolchain: Toolchain) -> str:
    return getattr(toolchain, "sign", "")
