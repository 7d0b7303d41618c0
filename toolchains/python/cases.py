"""Tests written as JSON Lines: each gives standard input, and the output that is expected."""

import codecs
import reprlib

from pydantic import BaseModel, ValidationError

from toolchains.base import Diagnostic, Result
from toolchains.errors import InputError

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


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().splitlines()]
