"""One difference between a render and its target. Cheap to import: no numerical libraries."""

from toolchains.record import Record


class Finding(Record):
    """What differs, in plain words, and where."""

    kind: str
    text: str
    box: tuple[int, int, int, int]  # x0, y0, x1, y1 in the target's pixels; x1 and y1 exclusive
    line: int | None = None  # the line of the program that drew it, when known
