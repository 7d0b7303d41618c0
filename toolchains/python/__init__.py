"""Python code, checked by a pytest file or by cases of standard input and output."""

import contextlib
import dataclasses
import gc
import io
import os
import sys
import time
from functools import partial
from pathlib import Path

from toolchains.base import Diagnostic, Files, Options, Result, Tally, Toolchain
from toolchains.limits import MB
from toolchains.python.cases import Case, parse_cases
from toolchains.sandbox import CANCELLED, Worker
from toolchains.script import run_program, with_program

_MOST_FAILURES_SHOWN = 5

_worker = Worker(__name__)


class Python:
    name = "python"
    suffix = ".py"
    language = "python"
    formats: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ("data", "tests")
    install_command = "pip install pytest"
    sample = "print(sum([1, 2]))\n"
    guidance = (
        f"Write one Python {sys.version_info.major}.{sys.version_info.minor} module, which is "
        "saved as program.py. You have the standard library, numpy, pandas and scipy, but no "
        "network."
    )
    rubric = (
        "Check that every requirement of the task is met. Trace the code on an ordinary input, "
        "and on empty, boundary and repeated ones. A fault is an input with a wrong result: name "
        "both. Style is no fault."
    )

    def installed(self) -> bool:
        return True

    def prepare(self) -> None:
        _worker.prepare()

    def run(self, program: str, inputs: Files, options: Options) -> Result:
        if not any(line.strip()[:1] not in ("", "#") for line in program.splitlines()):
            return Result.failure("The program is empty.")
        files = with_program(program, inputs)
        if "tests.py" in files:
            return _worker.run(_run_pytest, files, options)
        if "tests.jsonl" in files:
            # The expected output stays here, out of the program's reach.
            return _run_cases(parse_cases(files.pop("tests.jsonl")), files, options)
        return _worker.run(_run_alone, files, options)


TOOLCHAIN: Toolchain = Python()


def _run_cases(cases: list[Case], files: Files, options: Options) -> Result:
    """Each case gets a fresh process. Together they get one time limit."""
    deadline = time.monotonic() + options.limits.seconds
    failures: list[Diagnostic] = []
    passed = 0
    for number, case in enumerate(cases, 1):
        seconds = round(deadline - time.monotonic(), 1)
        if seconds <= 0:
            failures.append(Diagnostic(message=f"The time limit came before case {number}."))
            break
        limits = options.limits.model_copy(update={"seconds": seconds})
        within = dataclasses.replace(options, limits=limits)
        work = partial(_run_on_input, case.stdin)
        result = _worker.run(work, files, within, output_kept=int(limits.output_mb * MB))
        if options.cancel.is_set():
            return Result.failure(CANCELLED)
        if failure := case.judge(number, result):
            failures.append(failure)
        else:
            passed += 1
    return Result(
        diagnostics=tuple(failures[:_MOST_FAILURES_SHOWN]),
        tests=Tally(passed=passed, total=len(cases)),
    )


def warm_up() -> None:
    import numpy.random  # noqa: F401

    import toolchains.python.pytest_run  # noqa: F401


def _run_pytest() -> Result:
    from toolchains.python.pytest_run import run_pytest

    return run_pytest(_MOST_FAILURES_SHOWN)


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
