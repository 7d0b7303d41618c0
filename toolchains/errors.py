"""Errors whose message is written for the user, and is shown without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class PairCoderError(Exception):
    """Something that the user can put right. The message says what, and how."""


class InputError(PairCoderError):
    """A file or a setting cannot be used as it is."""


class SetupError(PairCoderError):
    """This machine lacks something. It is never the fault of a program or its author."""


@contextmanager
def at(where: str) -> Iterator[None]:
    """Adds the location to any input error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
