"""Reads a reply's search-and-replace blocks, in the forms that models really write."""

import re
import textwrap
from dataclasses import dataclass

from paircoder.pairing.listing import split_number, unfolded, without_line_numbers
from paircoder.pairing.programs import Unusable

_SEARCH = re.compile(r"([ \t]*)(?:```\w*[ \t]*)?[<-]{4,9} ?SEARCH>?\b.{0,40}")
_DIVIDER = re.compile(r"[ \t]*={5,9}[ \t]*")
_REPLACE = re.compile(r"[ \t]*(?:[>+]{4,9} ?REPLACE\b.{0,40}|>{7}[ \t]*)")
_FENCE = re.compile(r"[ \t]*```+[\w+-]*[ \t]*")
_FILE_NAME = re.compile(
    r"[\s#*`]*(?:(?:File|In|Edit|Updated?|Modify):? )?[*`]*([\w./\\-]+\.\w{1,5})[\s*`:]*"
)
_LONGEST_NAME = 200
_START_LINE = re.compile(r":start_line: ?(\d{1,9})\s*")
_FORM = "Write each as <<<<<<< SEARCH, the old lines, =======, the new lines, >>>>>>> REPLACE."


@dataclass(frozen=True)
class Edit:
    old: str
    new: str
    line: int | None = None
    """Where the model said that it begins. It only chooses among several matches."""
    file: str = ""
    """The name that stood above it."""


def has_edits(text: str) -> bool:
    return any(_SEARCH.fullmatch(line) for line in text.split("\n"))


def read_edits(text: str, program: str) -> tuple[list[Edit], str]:
    """The edits, with their folds opened, and the prose around them."""
    edits, prose = list[Edit](), list[str]()
    lines, file = iter(text.split("\n")), ""
    for line in lines:
        if opening := _SEARCH.fullmatch(line):
            body = []
            for each in lines:
                if _REPLACE.fullmatch(each):
                    break
                body.append(each.removeprefix(opening[1]))
            else:
                raise Unusable(f"The reply ended inside edit {len(edits) + 1}. {_FORM}")
            edits.append(_edit(body, program, file, len(edits) + 1))
        elif len(line) < _LONGEST_NAME and (name := _FILE_NAME.fullmatch(line)):
            file = name[1]
        elif _REPLACE.fullmatch(line) and "REPLACE" in line and any("=====" in it for it in prose):
            raise Unusable(f"An edit has no <<<<<<< SEARCH line. {_FORM}")
        elif not (_FENCE.fullmatch(line) or _REPLACE.fullmatch(line)):
            prose.append(line)
    return edits, "\n".join(prose)


def with_folds_opened(text: str, program: str) -> str:
    try:
        return unfolded(text, program)
    except KeyError as unknown:
        raise Unusable(f"The program has no fold {unknown}. Copy its marks exactly.") from None


def _edit(body: list[str], program: str, file: str, number: int) -> Edit:
    line = None
    if body and (start := _START_LINE.fullmatch(body[0])):
        line, body = int(start[1]), body[1 + (set("".join(body[1:2])) == {"-"}) :]
    if any(map(_SEARCH.fullmatch, body)):
        raise Unusable(f"Edit {number} has no >>>>>>> REPLACE line. {_FORM}")
    old, new = _halves(body, program, number)
    old_text, new_text = "\n".join(old), "\n".join(new)
    numbers = [split_number(each)[0] for each in old if each.strip()]
    if any(numbers) and old_text not in program:
        line = numbers[0] or line
        old_text, new_text = (
            "\n".join(split_number(row)[1] for row in rows) for rows in (old, new)
        )
    elif not any(numbers):
        new_text = without_line_numbers(new_text)
    old_text, new_text = (with_folds_opened(each, program) for each in (old_text, new_text))
    return Edit(old_text, new_text, line, file)


def _halves(body: list[str], program: str, number: int) -> tuple[list[str], list[str]]:
    """A docstring's underline looks like the divider, so the program says which is which."""
    dividers = [at for at, each in enumerate(body) if _DIVIDER.fullmatch(each)]
    if not dividers:
        raise Unusable(f"Edit {number} has no ======= line. {_FORM}")
    quoting = [at for at in dividers if "\n".join(body[:at]).strip() in program]
    at = max(quoting or dividers[:1])
    old, new = _unfenced(body[:at], program), _unfenced(body[at + 1 :], program)
    if not any(map(_DIVIDER.fullmatch, old)):
        new = new[:-1] if new and new[-1].strip() == "=======" else new
        if "=======" in new:
            raise Unusable(f"Edit {number} has more than one ======= line. {_FORM}")
    return old, new


def _unfenced(lines: list[str], program: str) -> list[str]:
    is_fenced = len(lines) > 1 and _FENCE.fullmatch(lines[0]) and _FENCE.fullmatch(lines[-1])
    if is_fenced and "```" not in program:
        return textwrap.dedent("\n".join(lines)).split("\n")[1:-1]
    return lines
