"""Grades a Python program by hidden tests, in the Python that the toolchain uses."""

import ast
import functools
import json
import sys
from collections.abc import Iterable
from importlib.resources import files
from typing import Annotated

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError

from paircoder.benchmarks.base import Key
from paircoder.benchmarks.grades import Grade, why_failed
from toolchains import Options, Result, SetupError
from toolchains.python import external, run_on_input
from toolchains.script import with_program
from toolchains.syntax import imported

_VERDICT: TypeAdapter[tuple[str, float]] = TypeAdapter(
    tuple[str, Annotated[float, Field(ge=0, le=1)]]
)
_PACKAGES = {
    "bs4": "beautifulsoup4",
    "Crypto": "pycryptodome",
    "cv2": "opencv-python-headless",
    "dateutil": "python-dateutil",
    "docx": "python-docx",
    "PIL": "pillow",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "threadpoolctl": "threadpoolctl==3.6.0",
    "yaml": "pyyaml",
}


def _valid(source: str) -> str:
    try:
        ast.parse(source)
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError(f"it is not Python ({getattr(error, 'msg', error)})") from None
    return source


PythonText = Annotated[str, AfterValidator(_valid)]
"""A column that holds Python."""


class ModuleKey(Key):
    preamble: str
    tests: str


@functools.cache
def harness(name: str) -> str:
    return files("paircoder.benchmarks.harnesses").joinpath(name).read_text("utf-8")


def run_harness(name: str, job: object, options: Options) -> Result:
    """The job goes in on standard input, so no file of it lies where a program could read it."""
    return run_on_input(with_program(harness(name), {}), json.dumps(job), options)


def grade_by_tests(
    preamble: str, program: str, tests: str, options: Options, suite: str = ""
) -> Grade:
    """The three run as one module. Then so does the `unittest` class `suite`, if there is one."""
    job = {"preamble": preamble, "program": program, "tests": tests, "suite": suite}
    result = run_harness("hidden_tests.py", job, options)
    try:
        fault, share = _VERDICT.validate_json(result.output)
    except ValidationError:
        fault, share = why_failed(result) or "The program ended before its tests did.", 0
    return Grade.of_tests(not fault, fault, share)


def imports(*sources: str) -> frozenset[str]:
    """The top-level modules, beyond the standard library."""
    names = frozenset(name for source in sources for name in imported(ast.parse(source)))
    return names - sys.stdlib_module_names


def require_modules(modules: Iterable[str]) -> None:
    python = external.interpreter()
    _require(python.path if python else sys.executable, tuple(sorted(modules)))


@functools.cache  # which keeps no error, so a package is noticed once it is installed
def _require(python: str, modules: tuple[str, ...]) -> None:
    result = run_harness("missing_modules.py", modules, Options())
    if result.errors:
        raise SetupError(f"{python} does not run in the sandbox: {why_failed(result)}")
    if missing := [_PACKAGES.get(name, name) for name in result.output.split()]:
        raise SetupError(
            f"The task needs {', '.join(missing)}. Run: {python} -m pip install {' '.join(missing)}"
        )
