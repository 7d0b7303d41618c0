"""Inside a worker: runs `tests.py` with pytest, and turns each failure into a diagnostic."""

import io
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import pytest

from toolchains.base import Diagnostic, Result, Tally
from toolchains.script import diagnose, prepare_interpreter

_ARGUMENTS = [
    "tests.py",
    *("--rootdir=.", "--confcutdir=.", "--config-file=pytest.ini"),
    *("--disable-plugin-autoload", "--capture=no"),
    *("-p", "no:cacheprovider", "-p", "no:faulthandler", "-qq", "--tb=no", "--no-summary"),
    *("-p", "no:unraisableexception"),  # it only warns, after collecting all garbage five times
]


class _TimedOut(Exception):
    pass


class _Outcomes:
    """A pytest plugin."""

    def __init__(self) -> None:
        self.collected = 0
        self.tests: defaultdict[str, set[str]] = defaultdict(set)
        self.failures: list[Diagnostic] = []

    def pytest_sessionstart(self) -> None:
        sys.stdout = sys.__stdout__  # the program's output is kept; pytest has its own stream

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.collected = len(session.items)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        is_subtest = hasattr(report, "context")
        if report.failed or (not is_subtest and (report.skipped or report.when == "call")):
            self.tests[report.outcome].add(report.nodeid)

    def tally(self) -> Tally:
        """A test fails if any part of it does. One that was skipped does not count."""
        passed, skipped = (
            self.tests[each] - self.tests["failed"] for each in ("passed", "skipped")
        )
        return Tally(passed=len(passed), total=self.collected - len(skipped))

    def pytest_exception_interact(self, node: pytest.Item, call: pytest.CallInfo[Any]) -> None:
        assert call.excinfo
        error = call.excinfo.value
        if isinstance(error, pytest.Collector.CollectError):
            error = error.__cause__ or error
        found = diagnose(error)
        # A program that fails as it is imported is not the fault of the file that imports it.
        place = "" if found.line and call.when == "collect" else f"{node.name}: "
        self.failures.append(Diagnostic(message=place + found.message, line=found.line))

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.failures.append(diagnose(excinfo.value))  # the program called exit() on import
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if not isinstance(excinfo.value, pytest.Session.Interrupted):
            self.failures.insert(0, diagnose(excinfo.value))
            # Or pytest parses the source of every frame, and the job is killed before it answers.
            raise _TimedOut


def run_pytest(most_failures: int) -> Result:
    prepare_interpreter()
    Path("pytest.ini").touch()  # or pytest looks for one in folders that it may not read
    outcomes = _Outcomes()
    sys.stdout = io.StringIO()
    try:
        status = pytest.main(_ARGUMENTS, plugins=[outcomes])
    except _TimedOut:
        status = pytest.ExitCode.INTERRUPTED
    failures, tally = outcomes.failures[:most_failures], outcomes.tally()
    if not failures and not tally.passed:
        failures = [Diagnostic(message="No test ran. A test is a function named test_….")]
    elif not failures and status != pytest.ExitCode.OK:
        failures = [Diagnostic(message=f"pytest ended with status {status}.")]
    return Result(diagnostics=tuple(failures), tests=tally if tally.total else None)
