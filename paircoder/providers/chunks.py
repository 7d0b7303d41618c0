"""Keeps litellm's record of a stream short.

litellm holds on to every chunk. At the end it takes about a millisecond over each, to estimate the
usage if the provider sent none. That delays each review, and every other stream.
"""

from typing import Any

_TEXTS = ("content", "reasoning_content")


def join_older(kept: list[Any]) -> None:
    """After each chunk. The last is still being read, so it is left alone."""
    if len(kept) > 2 and (field := _only_text(kept[-2])) and field == _only_text(kept[-3]):
        earlier, later = kept[-3].choices[0].delta, kept.pop(-2).choices[0].delta
        setattr(earlier, field, getattr(earlier, field) + getattr(later, field))


def _only_text(chunk: Any) -> str | None:
    """The field that holds its text, unless it says more than that."""
    if len(chunk.choices) != 1 or chunk.choices[0].finish_reason or getattr(chunk, "usage", None):
        return None
    filled = [name for name in _TEXTS if getattr(chunk.choices[0].delta, name, None)]
    return filled[0] if len(filled) == 1 else None
