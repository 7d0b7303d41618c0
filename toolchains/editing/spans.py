"""A literal, and how it is rewritten."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Span:
    """Characters of a program. An empty one is a place to insert at."""

    start: int
    end: int

    def line_in(self, program: str) -> int:
        return program.count("\n", 0, self.start) + 1


def rewrite(program: str, edits: Mapping[Span, str]) -> str:
    pieces, position = [], 0
    for span in sorted(edits):
        pieces += [program[position : span.start], edits[span]]
        position = span.end
    return "".join([*pieces, program[position:]])
