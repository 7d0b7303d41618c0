"""Inside a worker: runs what was built, and says what became of it.

A language's harness appends lines to the file `.report`, each of three fields between tabs:

    passed   the assertion's number
    failed   the assertion's number   what it saw
    fault    a stack trace            what went wrong
    missing  a stack trace            the package that could not be loaded
    exit     a stack trace
"""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

from toolchains.base import Diagnostic, Result, Tally
from toolchains.cases import MOST_FAILURES_SHOWN
from toolchains.code.assertions import Assertion
from toolchains.code.building import Language, Location, Sources, error_at, not_installed, unpack
from toolchains.code.process import ProcessTimeout, execute, without_folder
from toolchains.code.syntax import masked
from toolchains.sandbox.job import describe_exit
from toolchains.text import shorten

_ENTRY = re.compile(r"^(\w+)\t(.*?)\t(.*)$", re.MULTILINE)
_STDERR_SHOWN = 4000
_LONGEST_ASSERTION, _LONGEST_SUBJECT = 300, 80


@dataclass
class _HarnessRun:
    passed: set[str] = field(default_factory=set)
    failed: dict[str, str] = field(default_factory=dict)
    fault: str | None = None
    trace: str = ""
    """Of the fault, or else of the call that ended the process."""
    exited: bool = False


def run_once(language: Language, source: Sources, stdin: str | None = None) -> Result:
    """With an input it is a test case, whose standard error is ignored."""
    run = _run(stdin)
    facts = ("It was run once, with nothing on standard input.",) if stdin is None else ()
    if not run.fault:
        return Result(facts=facts)
    fault = _diagnose(run.fault, language.locate(run.trace, source), source)
    return Result(diagnostics=(fault,), facts=facts)


def run_tests(language: Language, source: Sources) -> Result:
    """Each assertion in the file is a test. A file that has none is one test."""
    assertions = language.assertions(masked(source.tests))
    run = _run(None)
    places = language.locate(run.trace, source)
    in_program = any(not place.in_tests for place in places)
    failures = [
        _describe(each, run.failed[str(number)], source.tests)
        for number, each in enumerate(assertions)
        if str(number) in run.failed
    ]
    passed = len(run.passed - run.failed.keys())
    total = passed + len(failures)

    fault = run.fault
    if not fault and (in_program or not run.exited):
        fault = "The program ended the process before the tests had finished."
    elif not fault and assertions and not total:
        fault = "No assertion ran."
    elif failures and not in_program and (fault or "").startswith("AssertionError"):
        fault = None  # it only repeats a reported failure

    failures = failures[:MOST_FAILURES_SHOWN]
    if fault:
        failures[MOST_FAILURES_SHOWN - 1 :] = [_diagnose(fault, places, source)]
    if fault or run.fault:  # those that were never reached count too
        total = max(len(assertions), passed + 1)
    tally = Tally(passed=passed, total=total) if total else Tally(passed=1, total=1)
    return Result(diagnostics=tuple(failures), tests=tally)


def _run(stdin: str | None) -> _HarnessRun:
    report = Path(".report")
    report.write_bytes(b"")
    try:
        ended = execute(unpack(), stdin or "")
    except ProcessTimeout as late:
        run = _read(report)
        run.fault, run.trace = str(late), late.trace
        return run
    if stdin is None:
        sys.stderr.write(ended.stderr[-_STDERR_SHOWN:])
    run = _read(report)
    run.fault = run.fault or describe_exit(ended.returncode)
    return run


def _read(report: Path) -> _HarnessRun:
    run = _HarnessRun()
    text = report.read_text(errors="replace") if report.exists() else ""
    for kind, where, what in _ENTRY.findall(without_folder(text)):
        if kind == "passed":
            run.passed.add(where)
        elif kind == "failed":
            run.failed.setdefault(where, what)
        elif not run.fault:
            run.trace, run.exited = where, kind == "exit"
            run.fault = not_installed(f"The package {what}") if kind == "missing" else what or None
    return run


def _diagnose(fault: str, places: list[Location], source: Sources) -> Diagnostic:
    """An error at the program's innermost line, naming the line of the tests that led there."""
    line = next((place.line for place in places if not place.in_tests), None)
    if test := next((place for place in places if place.in_tests), None):
        text = "".join(source.tests.split("\n")[test.line - 1 : test.line])
        fault = f"Tests, line {test.line}, at {_quote(text, _LONGEST_ASSERTION)}: {fault}"
    return Diagnostic(message=shorten(fault), line=line)


def _describe(assertion: Assertion, saw: str, tests: str) -> Diagnostic:
    if saw and assertion.subject:
        saw = f"{_quote(tests[assertion.subject], _LONGEST_SUBJECT)} is {saw}"
    message = f"{_quote(tests[assertion.text], _LONGEST_ASSERTION)} failed"
    line = tests.count("\n", 0, assertion.text.start) + 1
    return error_at(Location(line, in_tests=True), f"{message}: {saw}" if saw else f"{message}.")


def _quote(code: str, longest: int) -> str:
    """On one line. A long one keeps its end, where the expected value is."""
    text = re.sub(r"\s*\n\s*", " ", code.strip())
    if len(text) > longest:
        text = f"{text[: longest // 2]}…{text[-longest // 2 :]}"
    return f"`{text}`"
