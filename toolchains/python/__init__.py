"""Python code, checked by a pytest file or by cases of standard input and output."""

import contextlib
import gc
import io
import os
import sys
from functools import partial
from pathlib import Path

from toolchains.base import Files, Options, Result, TestFormat, Toolchain
from toolchains.cases import CASES, MOST_FAILURES_SHOWN, parse_cases, run_cases
from toolchains.errors import InputError
from toolchains.installing import Packaged
from toolchains.interpreters import Interpreter, Support
from toolchains.limits import MB
from toolchains.python import external
from toolchains.sandbox import Worker
from toolchains.script import run_program, with_program

_worker = Worker(__name__)


def _check_pytest(text: str) -> None:
    try:
        compile(text, "tests.py", "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        raise InputError(f"The tests are not valid Python: {error}") from None
    if "program" not in text:
        raise InputError(
            "The tests file does not import the program, which is saved as program.py. "
            "Write: from program import …"
        )


PYTEST = TestFormat(
    suffixes=(".py",),
    name="a pytest file",
    language="python",
    lead="It must pass these tests:",
    how_to_write="Write a short pytest file that imports the module `program`.",
    check=_check_pytest,
)


class Python(Packaged):
    name = "python"
    title = "Python code"
    suffix = ".py"
    language = "python"
    takes_data = True
    test_formats: tuple[TestFormat, ...] = (PYTEST, CASES)
    sample = "print(sum([1, 2]))\n"
    rubric = (
        "Check that every requirement of the task is met. Trace the code on an ordinary input, "
        "and on empty, boundary and repeated ones. A fault is an input with a wrong result: name "
        "both. Style is no fault."
    )

    @property
    def guidance(self) -> str:
        version, libraries = "{}.{}".format(*sys.version_info), ", numpy, pandas and scipy"
        if python := external.interpreter():
            version, libraries = python.version, " and any library that the task names"
        return (
            f"Write one Python {version} module, which is saved as program.py. "
            f"You have the standard library{libraries}, but no network."
        )

    def prepare(self) -> None:
        python = external.interpreter()
        (external.worker_for(python) if python else _worker).prepare()

    def run(self, program: str, inputs: Files, options: Options) -> Result:
        if not any(line.strip()[:1] not in ("", "#") for line in program.splitlines()):
            return Result.failure("The program is empty.")
        files = with_program(program, inputs)
        if CASES.path in files and PYTEST.path not in files:
            cases = parse_cases(files.pop(CASES.path))
            return run_cases(cases, partial(run_on_input, files), options)
        tested = PYTEST.path in files
        if python := external.interpreter(options.python):
            work = external.run_pytest if tested else external.run_script
            return external.worker_for(python).run(partial(work, python), files, options)
        return _worker.run(_run_pytest if tested else _run_alone, files, options)

    def support(self, python: Interpreter) -> Support:
        return Support(note=f"It runs with your own Python {python.version}.")


TOOLCHAIN: Toolchain = Python()


def run_on_input(files: Files, stdin: str, options: Options) -> Result:
    """The result's output is all of the program's standard output, and nothing else."""
    worker, work = _worker, partial(_run_on_input, stdin)
    if python := external.interpreter(options.python):
        worker, work = external.worker_for(python), partial(external.run_script, python, stdin)
    return worker.run(work, files, options, output_kept=int(options.limits.output_mb * MB))


def warm_up() -> None:
    import numpy.random  # noqa: F401

    import toolchains.python.pytest_run  # noqa: F401

    del os.environ["MPLCONFIGDIR"]  # closed to a program, as matplotlib would say at length


def _run_pytest() -> Result:
    from toolchains.python.pytest_run import run_pytest

    return run_pytest(MOST_FAILURES_SHOWN)


def _run_alone() -> Result:
    error = run_program()
    for stream in gc.get_objects():  # as Python does when it exits
        if issubclass(type(stream), io.TextIOWrapper | io.BufferedWriter):
            with contextlib.suppress(OSError, ValueError):
                stream.flush()
    return Result(diagnostics=(error,) if error else ())


def _run_on_input(stdin: str) -> Result:
    Path("stdin").write_text(stdin)
    os.dup2(os.open("stdin", os.O_RDONLY), 0)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    return _run_alone()
