"""Runs programs in the sandbox with the Python that `--python` or `PAIRCODER_PYTHON` names.

That Python may be of any version and has none of our packages, so it is only given a command line.
"""

import functools
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from toolchains import interpreters
from toolchains.base import Diagnostic, Result, Tally
from toolchains.cases import MOST_FAILURES_SHOWN
from toolchains.errors import SetupError
from toolchains.interpreters import Interpreter
from toolchains.sandbox import Worker
from toolchains.sandbox.job import describe_exit
from toolchains.script import PROGRAM, missing_in, script_path
from toolchains.text import shorten

VARIABLE = "PAIRCODER_PYTHON"
_PROGRAM_LINE = re.compile(rf'\b{re.escape(PROGRAM)}(?:", line |:)(\d+)')
_AFTER_LAST_FRAME = re.compile(r'.*^  File ".*?^(\S.*)', re.MULTILINE | re.DOTALL)
_REPORT = ".report.xml"


def interpreter(named: str | None = None) -> Interpreter | None:
    """The one that is named, or else the one in `PAIRCODER_PYTHON`."""
    if named:
        return interpreters.at(named)
    try:
        return interpreters.at(name) if (name := os.environ.get(VARIABLE)) else None
    except SetupError as error:
        raise SetupError(f"{VARIABLE} is set, but {error}") from None


@functools.lru_cache(maxsize=4)
def worker_for(python: Interpreter) -> Worker:
    return Worker(__name__, python.needs)


def run_script(python: Interpreter, stdin: str | None = None) -> Result:
    """A program that is given input is judged by its standard output alone."""
    script = Path(script_path())
    script.write_bytes(Path(PROGRAM).read_bytes())
    ended = run([python.path, str(script)], python.user_site, stdin or "")
    ended.stderr = ended.stderr.replace(f'"{script}"', f'"{PROGRAM}"')
    if stdin is None:
        sys.stderr.write(ended.stderr)
    return outcome(ended)


def outcome(ended: subprocess.CompletedProcess[str]) -> Result:
    if ended.returncode == 1 and ended.stderr.strip():
        return Result(diagnostics=(_diagnose(ended.stderr),))
    fault = describe_exit(ended.returncode)
    return Result.failure(fault) if fault else Result()


def run_pytest(interpreter: Interpreter) -> Result:
    python = interpreter.path
    Path("pytest.ini").write_text("[pytest]\njunit_logging = system-out\n")
    arguments = ["tests.py", "--confcutdir=.", "--tb=native", f"--junitxml={_REPORT}"]
    ended = run(
        [python, "-m", "pytest", *arguments], interpreter.user_site, stdout=subprocess.DEVNULL
    )
    if ended.stderr.endswith("No module named pytest\n"):
        raise SetupError(f"{python} lacks pytest. Run: {python} -m pip install pytest")
    try:
        report = ElementTree.parse(_REPORT)
    except (OSError, ElementTree.ParseError):
        return Result.failure("The program ended its process before the tests were done.")
    for printed in report.iter("system-out"):
        print(re.sub(r"(?m)^-+ Captured \w+ -+\n", "", printed.text or "").rstrip())
    tests = [each for each in report.iter("testcase") if each.find("skipped") is None]
    failures = [
        _diagnose(re.sub(r"(?m)^E   ", "", fault.text or ""), f"{test.get('name')}: ")
        for test in tests
        for fault in (test.findall("failure") + test.findall("error"))[:1]
    ]
    if not tests:
        return Result.failure("No test ran. A test is a function named test_….")
    tally = Tally(passed=len(tests) - len(failures), total=len(tests))
    return Result(diagnostics=tuple(failures[:MOST_FAILURES_SHOWN]), tests=tally)


def run(
    command: list[str], user_site: str, stdin: str = "", stdout: int | None = None
) -> subprocess.CompletedProcess[str]:
    # The worker's own PYTHONPATH would put our libraries before those of the environment.
    settings = {"PYTHONPATH": user_site, "MPLCONFIGDIR": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(
        command,
        input=stdin,
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=os.environ | settings,
        errors="replace",
    )


def _diagnose(traceback: str, place: str = "") -> Diagnostic:
    exception, lines = _AFTER_LAST_FRAME.match(traceback), _PROGRAM_LINE.findall(traceback)
    message = exception[1].strip() if exception else traceback.strip().rpartition("\n")[2]
    missing = missing_in(message) if re.match(r"(ModuleNotFound|Import)Error", message) else None
    line = int(lines[-1]) if lines else None
    return Diagnostic(message=shorten(place + message), line=line, missing=missing)
