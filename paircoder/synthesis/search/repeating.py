"""While loops over one whole number: a step is repeated until the number is small."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from paircoder.synthesis.search.bank import Quota, Work
from paircoder.synthesis.search.kinds import FAULTS, NUMBER
from paircoder.synthesis.search.running import Function, compiled
from paircoder.synthesis.search.terms import Column, Found, Term, cost_of
from paircoder.synthesis.search.writing import CodeBody

_MOST_STEPS = 400
_DIGITS = "int(digit) for digit in str({0})"
_FLOORS = (0, 1, 9)


def repetitions(number: Term, target: Column, budget: Quota, found: Found) -> Work:
    """The output is where the number ends, how many steps it took, or the highest it reached."""
    if not all(type(value) is int and 0 <= value < 10**18 for value in number.values):
        return
    trials = sorted(zip(number.values, target, strict=True), reverse=True)
    for template, cost in _steps():
        if cost + 3 <= budget.ceiling:
            for floor in _FLOORS:
                with suppress(*FAULTS):
                    for outcome in _outcomes(compiled(template, 1), floor, trials):
                        write = partial(_write, number, template, floor, outcome)
                        found(Term(target, NUMBER, cost + 3 + (outcome == "length"), write))
            yield 5000


def _steps() -> Iterator[tuple[str, int]]:
    shrinking = {f"{{0}} // {k}": 1 + cost_of(k) for k in (2, 3, 5, 10)}
    yield from shrinking.items()
    yield f"sum({_DIGITS})", 2
    yield f"math.prod({_DIGITS})", 3
    for modulus in (2, 3):
        for factor in (1, 2, 3, 5):
            for shift in ("+ 1", "- 1", "+ 2", "- 2"):
                other = f"{{0}} {shift}" if factor == 1 else f"{factor} * {{0}} {shift}"
                cost = 3 + cost_of(modulus) + cost_of(factor)
                yield f"{{0}} // {modulus} if {{0}} % {modulus} == 0 else {other}", cost


def _outcomes(step: Function, floor: int, trials: Sequence[tuple[int, int]]) -> list[str]:
    right = ["end", "steps", "length", "peak"]
    for value, output in trials:
        path = [value]
        while path[-1] > floor:
            if len(path) > _MOST_STEPS:
                return []
            path.append(step(path[-1]))
        results = {"end": path[-1], "steps": len(path) - 1, "length": len(path), "peak": max(path)}
        if not (right := [outcome for outcome in right if results[outcome] == output]):
            break
    return right


def _write(number: Term, template: str, floor: int, outcome: str, block: CodeBody) -> str:
    name = block.named(number, "value")
    loop = [f"while {name} > {floor}:", f"    {name} = {template.format(name)}"]
    if outcome == "end":
        block.lines += loop
        return name
    result = block.define(outcome, {"steps": "0", "length": "1", "peak": name}[outcome])
    tally = f"{result} = max({result}, {name})" if outcome == "peak" else f"{result} += 1"
    block.lines += [*loop, f"    {tally}"]
    return result
