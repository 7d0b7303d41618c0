"""Text as it is stored, and as it is put into a message."""

import contextlib
import re
from collections.abc import Iterator

from toolchains.errors import InputError

_LONGEST_WORD = 24
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")


@contextlib.contextmanager
def must_be_utf8(name: str) -> Iterator[None]:
    """Around the reading of a user's file."""
    try:
        yield
    except UnicodeDecodeError:
        kind = '"CSV UTF-8"' if name.lower().endswith((".csv", ".tsv")) else "UTF-8"
        raise InputError(f"{name}: this is not UTF-8 text. Save it as {kind}.") from None


def valid(text: str) -> str:
    """JSON, a file's name or an exception can hold half of a surrogate pair. UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def one_line(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, most: int = 1000) -> str:
    """Valid, and cut between words. `textwrap.shorten` would drop all of a Chinese sentence."""
    if len(text) <= most:
        return valid(text)
    end = text.rfind(" ", max(most // 2, most - _LONGEST_WORD), most)
    return valid(text[: end if end > 0 else most - 1]) + "…"


def quoted(text: str, most: int = 40) -> str:
    """As part of a name, so it is always cut at the same place."""
    words = one_line(valid(text))
    return f"'{words}'" if len(words) <= most else f"'{words[:most]}…'"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def nth(index: int) -> str:
    """`first` for 0, `22nd` for 21."""
    if index < len(_ORDINALS):
        return _ORDINALS[index]
    number = index + 1
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def no_formula(cell: str) -> str:
    """As a cell that a spreadsheet shows, and does not compute."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
