"""Tests written as JSON Lines: each gives standard input, and the output that is expected."""

import codecs
import reprlib
from collections.abc import Callable

from pydantic import BaseModel, ValidationError

from toolchains.base import Diagnostic, Options, Result, Tally, TestFormat
from toolchains.errors import InputError
from toolchains.sandbox import CANCELLED, job_time

MOST_FAILURES_SHOWN = 5

_brief = reprlib.Repr()
_brief.maxstring = 300


class Case(BaseModel, coerce_numbers_to_str=True):
    stdin: str = ""
    stdout: str

    def judge(self, number: int, result: Result) -> Diagnostic | None:
        """What is wrong with this run, if anything. Space at the end of a line does not count."""
        case = f"Case {number}, with input {_brief.repr(self.stdin)}"
        if result.errors:
            error = result.errors[0]
            return Diagnostic(message=f"{case}: {error.message}", line=error.line)
        printed = result.output
        if _lines(printed) == _lines(self.stdout):
            return None
        expected, actual = _brief.repr(self.stdout), _brief.repr(printed)
        return Diagnostic(message=f"{case}: expected {expected}, but it printed {actual}.")


def parse_cases(content: bytes) -> list[Case]:
    cases = []
    for number, line in enumerate(content.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        try:
            if line.strip():
                cases.append(Case.model_validate_json(line))
        except ValidationError:
            raise InputError(
                f'Line {number} of the tests is not of the form {{"stdin": "…", "stdout": "…"}}.'
            ) from None
    if not cases:
        raise InputError("The tests file has no cases.")
    return cases


CASES = TestFormat(
    suffixes=(".jsonl",),
    name="JSON Lines of stdin and stdout",
    language="jsonl",
    lead="It reads standard input and prints its answer, as in these cases:",
    how_to_write='Write a few cases, one to a line, each as {"stdin": "…", "stdout": "…"}.',
    check=lambda text: parse_cases(text.encode()),
)


def run_cases(cases: list[Case], run: Callable[[str, Options], Result], options: Options) -> Result:
    """`run` gets only a case's input, so the expected output stays out of the program's reach.

    Each case gets a fresh process. Together they get one time limit.
    """
    deadline = job_time() + options.limits.seconds
    failures: list[Diagnostic] = []
    passed = 0
    for number, case in enumerate(cases, 1):
        seconds = round(deadline - job_time(), 1)
        if seconds <= 0:
            failures.append(Diagnostic(message=f"The time limit came before case {number}."))
            break
        result = run(case.stdin, options.lasting(seconds))
        if options.cancel.is_set():
            return Result.failure(CANCELLED)
        if failure := case.judge(number, result):
            failures.append(failure)
        else:
            passed += 1
    return Result(
        diagnostics=tuple(failures[:MOST_FAILURES_SHOWN]),
        tests=Tally(passed=passed, total=len(cases)),
    )


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().splitlines()]
