"""Examples typed one to a line: `f(4) = [2, 2]`, `4 -> [2, 2]`, an assert or a doctest."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from paircoder.inputs.examples.columns import type_column
from paircoder.inputs.examples.drafts import RawExample, RawExamples, within_limit
from paircoder.inputs.examples.values import BARE, is_balanced, masked, parse, split_commas
from paircoder.tables.grid import quote
from toolchains import InputError, Limits
from toolchains.errors import at

_ARROW = r"(?:--?>|==?>|[–—]>|[→⇒↦⟶➔])"
# The first of these in a line separates it, so `a=b -> c` and `a->b => c` need no quotes.
_SEPARATORS = [
    re.compile(pattern)
    for pattern in (rf"(?<!\S){_ARROW}(?!\S)", _ARROW, "==", r"(?<!\S)=(?!\S)", "=")
]
CALL = re.compile(r"([^\W\d][\w.]*)\((.*)\)", re.DOTALL)
_CALL_FIRST = re.compile(r"(?:assert |>>> )|[^\W\d][\w.]*\(.*\)\s*=")
_COMMENT = re.compile(r"(?:#+|//)(?:\s|$|\w+\()|```")
_END_COMMENT = re.compile(r"\s(?:#|//)(?:\s|$)")
_LIST_MARK = re.compile(r"^(?:[-*•]|\d+[.)]) +(?=\w+\(.*\) *=)")
_KEYWORD = re.compile(r"[^\W\d]\w*\s*=(.+)")
_GROUPED_NUMBER = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_HEADING = re.compile(rf"inputs?\s*{_ARROW}\s*(?:outputs?|results?)", re.IGNORECASE)


@dataclass(frozen=True)
class _TypedLine:
    where: str
    left: str
    right: str
    is_equation: bool


def has_outputs(text: str, arity: int | None) -> bool:
    """Whether its lines are examples, and not only inputs."""
    if text.startswith(("assert ", ">>> ")) or re.match(r'[\[\s]*\{.*"output"', text):
        return True
    is_wider = text.partition("\n")[0].count("\t") >= (arity or 1)
    return is_wider or any(each.search(masked(text)) for each in _SEPARATORS)


def looks_typed(text: str) -> bool:
    lines = [line for _, line in islice(_lines(text, []), 50)]
    marked = [
        line
        for line in map(masked, lines)
        if _SEPARATORS[0].search(line)
        or _CALL_FIRST.match(line)
        or ("\t" not in line and re.search(rf"{_ARROW}|(?<![,;])=", line))
    ]
    return 2 * len(marked) >= len(lines) or not any(re.search("[\t,;|]", line) for line in lines)


def read_typed(text: str, limits: Limits) -> RawExamples:
    notes: list[str] = []
    lines = [
        _split(f"line {number}", line, limits, notes)
        for number, line in within_limit(_lines(text, notes), limits)
    ]
    if not lines:
        return RawExamples([])
    function, rows = _arguments(lines, limits, notes)
    for line, row in zip(lines, rows, strict=True):
        if len(row) != len(rows[0]):
            raise InputError(
                f"{lines[0].where} ({quote(lines[0].left)}) and {line.where} ({quote(line.left)}) "
                "have different numbers of arguments. Put brackets around a list, and quotes "
                "around text."
            )
    places = [line.where for line in lines]
    names = [f"argument {n + 1}" for n in range(len(rows[0]))]
    names = [*(["the input"] if len(names) == 1 else names), "the output"]
    cells = zip(*([*row, line.right] for line, row in zip(lines, rows, strict=True)), strict=True)
    columns = [
        type_column(list(zip(places, column, strict=True)), name, limits, notes, unquote=True)
        for name, column in zip(names, cells, strict=True)
    ]
    found = zip(lines, zip(*columns, strict=True), strict=True)
    return RawExamples(
        [RawExample(line.where, row[:-1], row[-1], line.right) for line, row in found],
        function,
        (),
        notes,
    )


def _lines(text: str, notes: list[str]) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, io.StringIO(text, newline=None)), start=1)
    for number, line in lines:
        has_separator = any(separator.search(line) for separator in _SEPARATORS)
        # "#ff0000 -> red" is an example.
        if _COMMENT.match(line) or (line.startswith(("#", "//")) and not has_separator):
            if has_separator:
                notes.append(f"Line {number} is skipped as a comment.")
        elif line.startswith(">>> "):
            yield number, f"{line[4:]} == {next(lines, (0, ''))[1] or None}"
        elif line and not _HEADING.fullmatch(line):
            yield number, _LIST_MARK.sub("", line)


def _split(where: str, line: str, limits: Limits, notes: list[str]) -> _TypedLine:
    with at(where):
        if line.startswith("assert ") and "(" in line:
            line = _equation(line.removeprefix("assert ").strip())
        outline = masked(line)
        comment = _END_COMMENT.search(outline)
        if comment and any(s.search(outline, 0, comment.start()) for s in _SEPARATORS):
            outline = outline[: comment.start()]
        start, end = _separator(line, outline)
        left, right = line[:start].strip(), line[end : len(outline)].strip()
        if not left or not right:
            side = "output" if left else "input"
            raise InputError(f'{quote(line)} has no {side}. Write "" for empty text.')
        right = _without_ending(right, limits)
        if len(outline) < len(line) and parse(right, limits) is BARE:
            notes.append(f"On {where}, {quote(line[len(outline) :].strip())} is a comment.")
        return _TypedLine(where, left, right, line[start:end] in ("=", "=="))


def _equation(assertion: str) -> str:
    claim = split_commas(assertion[: (masked(assertion) + "#").index("#")])[0]
    if "==" in masked(claim):
        return claim
    if ending := re.search(r"\) is (True|False|None)$", claim):
        return f"{claim[: ending.start()]}) == {ending[1]}"
    called = claim.removeprefix("not ")
    return f"{called} == {called == claim}" if call_in(called) else claim


def _separator(line: str, outline: str) -> tuple[int, int]:
    for separator in _SEPARATORS:
        found = list(islice(separator.finditer(outline), 20))
        if len(found) > 1:
            found = [each for each in found if is_balanced(outline[: each.start()])] or found
        if len(found) > 1:
            raise InputError(
                f"{quote(line)} has more than one {found[0][0]}. Write one example a line, and "
                "put quotes around text that holds this sign."
            )
        if found:
            return found[0].span()
    raise InputError(f"{quote(line)} is not an example. Write it as 4 -> [2, 2] or f(4) = [2, 2].")


def _without_ending(output: str, limits: Limits) -> str:
    """Code ends its lines with a comma, a semicolon or a tight comment; bare text keeps them."""
    shorter = output[: (masked(output) + " #").index(" #")].rstrip(",; ")
    return shorter if shorter != output and parse(shorter, limits) is not BARE else output


def call_in(text: str) -> tuple[str, list[str]] | None:
    """The name and the arguments of `f(3, 4)`."""
    call = CALL.fullmatch(text)
    if not call or not is_balanced(call[2]):
        return None
    parts = split_commas(call[2])
    return call[1].rpartition(".")[2], parts if parts[-1] else parts[:-1]


def _arguments(
    lines: list[_TypedLine], limits: Limits, notes: list[str]
) -> tuple[str | None, list[list[str]]]:
    calls = {line: call for line in lines if (call := call_in(line.left))}
    names = {name for name, _ in calls.values()}
    # Before an arrow, "sin(x)" is text, and so is "sin(1)" among "cos(1)".
    uniform = len(names) == 1 and len(calls) == len(lines)
    if not (
        names == {"f"}
        or any(line.is_equation for line in calls)
        or (uniform and any(parse(p, limits) is not BARE for p in calls[lines[0]][1]))
    ):
        calls = {}
    first = next(iter(calls), None)
    for line, (name, parts) in calls.items():
        with at(line.where):
            if first and name != calls[first][0]:
                raise InputError(
                    f"this is an example of {name}, but {first.where} is one of "
                    f"{calls[first][0]}. Give examples of one function."
                )
            _check_call(parts, limits)
    plain = [line for line in lines if line not in calls]
    for line in plain:
        if first and line.left.startswith(f"{calls[first][0]}("):
            raise InputError(f"{line.where}: {quote(line.left)} is not a call. Check its brackets.")
    several = _holds_several(plain, limits, notes)
    rows = [
        calls[line][1] if line in calls else split_commas(line.left) if several else [line.left]
        for line in lines
    ]
    return calls[first][0] if first else None, rows


def _check_call(parts: list[str], limits: Limits) -> None:
    if not parts or not all(parts):
        raise InputError("an argument is missing.")
    for keyword in filter(None, map(_KEYWORD.fullmatch, parts)):
        if parse(keyword[1], limits) is not BARE:
            raise InputError(f"{quote(keyword[0])} names its argument. Give only the value.")


def _holds_several(lines: list[_TypedLine], limits: Limits, notes: list[str]) -> bool:
    """Whether commas separate arguments, as in `3, 4`, or are text, as in `Smith, John`."""
    rows = [split_commas(line.left) for line in lines]
    parted = [line for line, row in zip(lines, rows, strict=True) if len(row) > 1]
    if not parted:
        return False
    is_value = []
    for line, row in zip(lines, rows, strict=True):
        with at(line.where):
            is_value.append([parse(part, limits) is not BARE for part in row])
    if not all(_GROUPED_NUMBER.fullmatch(line.left) for line in parted):
        if all(map(all, is_value)):
            return True
        words = all(part and " " not in masked(part).replace(", ", "") for r in rows for part in r)
        if words and len(set(map(len, rows))) == 1 and any(map(all, zip(*is_value, strict=True))):
            return True
    notes.append(
        f"{quote(parted[0].left)} is read as one text. For several arguments, write f(a, b) = c."
    )
    return False
