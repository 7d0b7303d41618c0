"""Tells a program that stores its examples from one that explains them."""

from collections.abc import Sequence

from paircoder.discovery.analysis import hard_coding
from paircoder.discovery.examples import Example


def memorising(program: str, examples: Sequence[Example]) -> str | None:
    if len(examples) > 3 and hard_coding(program, examples) == 1:
        return "Every constant in it is copied from the examples."
    return None
