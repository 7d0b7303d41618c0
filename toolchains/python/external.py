"""Runs programs in the sandbox with the Python that `PAIRCODER_PYTHON` names.

That Python may be of any version and has none of our packages, so it is only given a command line.
"""

import functools
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from toolchains.base import Diagnostic, Result, Tally
from toolchains.cases import MOST_FAILURES_SHOWN
from toolchains.errors import SetupError
from toolchains.sandbox import Needs, Worker
from toolchains.sandbox.job import describe_exit
from toolchains.script import PROGRAM
from toolchains.text import shorten

VARIABLE = "PAIRCODER_PYTHON"
_DESCRIBE = "import json, sys; print(json.dumps([sys.version[:4], sys.prefix, sys.base_prefix]))"
_INSTALLED = ("bin", "lib", "lib64", "share", "pyvenv.cfg")
_PROGRAM_LINE = re.compile(rf'\b{re.escape(PROGRAM)}(?:", line |:)(\d+)')
_AFTER_LAST_FRAME = re.compile(r'.*^  File ".*?^(\S.*)', re.MULTILINE | re.DOTALL)
_REPORT = ".report.xml"


@dataclass(frozen=True)
class Interpreter:
    path: str
    version: str
    worker: Worker


def interpreter() -> Interpreter | None:
    name = os.environ.get(VARIABLE)
    return _find(name) if name else None


@functools.cache
def _find(name: str) -> Interpreter:
    path = Path(shutil.which(Path(name).expanduser()) or name).absolute()
    try:
        described = subprocess.run([path, "-Ic", _DESCRIBE], capture_output=True, check=True)
        version, *prefixes = json.loads(described.stdout)
    except (OSError, ValueError, subprocess.CalledProcessError):
        raise SetupError(
            f"{VARIABLE} is {name}, which does not run as Python 3. "
            "Set it to the bin/python of an environment, or unset it."
        ) from None
    readable = (path.resolve(), *(Path(root, each) for root in prefixes for each in _INSTALLED))
    return Interpreter(str(path), version.rstrip("."), Worker(__name__, Needs(readable)))


def run_script(python: str, stdin: str | None = None) -> Result:
    """A program that is given input is judged by its standard output alone."""
    ended = _run([python, PROGRAM], stdin or "")
    if stdin is None:
        sys.stderr.write(ended.stderr)
    if ended.returncode == 1 and ended.stderr.strip():
        return Result(diagnostics=(_diagnose(ended.stderr),))
    fault = describe_exit(ended.returncode)
    return Result.failure(fault) if fault else Result()


def run_pytest(python: str) -> Result:
    Path("pytest.ini").write_text("[pytest]\njunit_logging = system-out\n")
    arguments = ["tests.py", "--confcutdir=.", "--tb=native", f"--junitxml={_REPORT}"]
    ended = _run([python, "-m", "pytest", *arguments], stdout=subprocess.DEVNULL)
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


def _run(
    command: list[str], stdin: str = "", stdout: int | None = None
) -> subprocess.CompletedProcess[str]:
    # The worker's own PYTHONPATH would put our libraries before those of the environment.
    settings = {"PYTHONPATH": "", "MPLCONFIGDIR": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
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
    return Diagnostic(message=shorten(place + message), line=int(lines[-1]) if lines else None)
