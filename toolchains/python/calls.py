"""Calls one function of a program on many inputs, in a single confined process."""

import random
import signal
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from pydantic import TypeAdapter, ValidationError

from toolchains.base import Diagnostic, Files, Options, Result
from toolchains.record import Record
from toolchains.sandbox import OutOfTime, Worker
from toolchains.script import PROGRAM, diagnose, with_program
from toolchains.syntax import literal_value

SECONDS_PER_CALL = 1
_MOST_TIMEOUTS = 3
_LONGEST_VALUE = 100_000
_SECONDS_TO_LOAD = 10
_MOST_FRESH = 1000

_worker = Worker(__name__)


class CallResult(Record):
    """One call's result. The expected value stays outside, where the program cannot read it."""

    value: str | None = None
    """Its `repr`."""
    error: str | None = None

    def __str__(self) -> str:
        return str(self.error if self.value is None else self.value)


_OUTCOMES = TypeAdapter(list[CallResult])


def prepare() -> None:
    _worker.prepare()


def call_each(
    program: str,
    function: str,
    inputs: Sequence[Sequence[str]],
    files: Files,
    options: Options,
    seconds: float = SECONDS_PER_CALL,
    *,
    twice: bool = False,
) -> list[CallResult]:
    """An input is a literal for each argument. Every input gets fresh ones, and a fresh module.

    That would hide a function that keeps state. With `twice`, it must give the same answer again.
    Without it, a long list of inputs shares one module, for speed.
    """
    enough = _SECONDS_TO_LOAD + (1 + twice) * seconds * len(inputs)
    options = options.lasting(min(options.limits.seconds, enough))
    work = partial(_call_each, function, list(inputs), seconds, twice)
    result = _worker.run(work, with_program(program, files), options)
    try:
        outcomes = _OUTCOMES.validate_json(result.artifacts.get("json", b"[]"))
    except ValidationError:
        outcomes = []
    if len(outcomes) == len(inputs):
        return outcomes
    fault = result.errors[0].message if result.errors else "The program gave no answers."
    return [CallResult(error=fault)] * len(inputs)


def _call_each(function: str, inputs: list[Sequence[str]], seconds: float, twice: bool) -> Result:
    try:
        code = compile(Path(PROGRAM).read_text("utf-8"), PROGRAM, "exec", dont_inherit=True)
        # Once with more time, so that importing a library is not charged to the first call.
        if not callable(loaded := _within(_SECONDS_TO_LOAD, partial(_load, code, function))):
            return Result.failure(f"The program defines no function {function}.")
    except BaseException as error:
        return Result.failure(_located(diagnose(error)))
    outcomes, timeouts = [], 0
    for args in inputs:
        if timeouts >= _MOST_TIMEOUTS:
            outcomes.append(CallResult(error=f"Not run, after {timeouts} calls that did not end."))
            continue
        try:
            if twice or len(inputs) <= _MOST_FRESH:
                loaded = _within(seconds, partial(_load, code, function))
            call = partial(_call, loaded, args)
            outcomes.append(_outcome(partial(_within, seconds, call), twice))
        except BaseException as error:
            timeouts += isinstance(error, OutOfTime)
            outcomes.append(CallResult(error=_located(diagnose(error))))
    return Result(artifacts={"json": _OUTCOMES.dump_json(outcomes)})


def _outcome(call: Callable[[], str], twice: bool) -> CallResult:
    first = call()
    if twice and (second := call()) != first:
        return CallResult(
            error=f"{first[:100]} and then {second[:100]} for the same input. Keep no state."
        )
    return CallResult(value=first)


def _load(code: Any, function: str) -> Any:
    random.seed(0)
    module = sys.modules["program"] = ModuleType("program")  # dataclasses look for it there
    exec(code, vars(module))
    return vars(module).get(function)


def _call(function: Any, args: Sequence[str]) -> str:
    text = repr(_plain(function(*map(literal_value, args))))
    if len(text) > _LONGEST_VALUE:
        raise ValueError(f"the result is over {_LONGEST_VALUE:,} characters long")
    return text.encode(errors="backslashreplace").decode()


def _plain(value: Any) -> Any:
    """numpy's numbers and arrays, and a `Counter`, are as good as Python's own.

    Any other object is refused: its `repr` could pass for a value, or hold an address.
    """
    value = value.tolist() if hasattr(value, "tolist") else value
    if value is None or type(value) in (str, int, float):
        return value
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    kind: Any
    for kind in (bool, int, float, str, bytes, complex, list, tuple, set):
        if isinstance(value, kind):
            return (
                kind(map(_plain, value)) if isinstance(value, list | tuple | set) else kind(value)
            )
    raise TypeError(f"the result holds a {type(value).__name__}, which is not a plain value")


def _within(seconds: float, work: Any) -> Any:
    def interrupt(*_: object) -> NoReturn:
        raise OutOfTime(f"Still running after {seconds:g} s. Is there an endless loop?")

    if sys.platform == "win32":  # there, only the whole run has a limit
        return work()
    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        return work()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _located(error: Diagnostic) -> str:
    return error.message[:300] + (f" (line {error.line})" if error.line else "")
