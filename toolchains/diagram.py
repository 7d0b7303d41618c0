"""What holds together in a picture: blocks with their labels, and the connectors between them.

It is part of a trace. Elements are given by their indices there, and places in its pixels.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, Self

from pydantic import Field, model_validator

from toolchains.boxes import Box, around
from toolchains.record import Record
from toolchains.text import quoted

MOST_PIECES = 2000
MOST_CORNERS = 200

_Index = Annotated[int, Field(ge=0, le=10_000)]
_Members = Annotated[tuple[_Index, ...], Field(max_length=10_000)]
_Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
_Points = Annotated[tuple[tuple[_Coordinate, _Coordinate], ...], Field(max_length=MOST_CORNERS)]


class Block(Record):
    """A box of any shape, an icon, or bare words that an arrow points at."""

    body: _Members = Field(min_length=1)
    """What draws it. The first stands for it."""
    labels: _Members = ()
    contents: _Members = ()
    """What else lies on it, apart from blocks and connectors."""
    outline: _Points = Field(min_length=3)
    """Convex, and along the middle of its border."""
    parent: _Index | None = None
    """The block that it lies in, which comes before it."""
    label: str = Field("", max_length=60)
    is_frame: bool = False
    """Its labels are written inside it."""

    @property
    def members(self) -> tuple[int, ...]:
        return self.body + self.labels + self.contents

    @property
    def box(self) -> Box:
        return around(self.outline)


class End(Record):
    block: _Index | None = None
    """What it is attached to. If it is loose, what it lies in."""
    connector: _Index | None = None
    """Another one that it runs into."""
    is_loose: bool = False
    gap: _Coordinate = 0
    """Between its tip and what it is attached to, or else whatever is nearest."""
    is_pointed: bool = False
    head: _Members = ()
    """Where that is drawn apart from the line."""
    reach: _Coordinate = 0
    """Of such a head, beyond the line."""


class Connector(Record):
    strokes: _Members = Field(min_length=1)
    route: _Points = Field(min_length=2)
    """From tip to tip."""
    ends: tuple[End, End]
    marks: _Members = ()
    """Heads along the way."""
    labels: tuple[_Members, ...] = Field((), max_length=MOST_PIECES)
    is_plain: bool = True
    """It is one stroked line, so that any other route could be written in its place."""

    @property
    def members(self) -> tuple[int, ...]:
        heads = self.ends[0].head + self.ends[1].head
        return self.strokes + heads + self.marks + sum(self.labels, ())

    @property
    def box(self) -> Box:
        return around(self.route)

    @property
    def points_back(self) -> bool:
        return self.ends[0].is_pointed and not self.ends[1].is_pointed


class Diagram(Record):
    blocks: tuple[Block, ...] = Field((), max_length=MOST_PIECES)
    connectors: tuple[Connector, ...] = Field((), max_length=MOST_PIECES)
    groups: tuple[_Members, ...] = Field((), max_length=MOST_PIECES)
    """What a person has grouped."""
    em: float = Field(16, gt=0, le=1e6)
    """The usual size of its type, by which near is told from far."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        ends = [end for each in self.connectors for end in each.ends]
        if (
            any(
                each.parent is not None and each.parent >= at for at, each in enumerate(self.blocks)
            )
            or any(end.block is not None and end.block >= len(self.blocks) for end in ends)
            or any((end.connector or 0) >= len(self.connectors) for end in ends)
        ):
            raise ValueError("A diagram refers to a part that it lacks.")
        return self

    def members(self) -> Iterator[int]:
        for each in self.blocks + self.connectors:
            yield from each.members
        for group in self.groups:
            yield from group

    def within(self, blocks: Iterable[int], themselves: bool = True) -> set[int]:
        """All the blocks that lie in these."""
        given, found = set(blocks), set[int]()
        for at, each in enumerate(self.blocks):
            if each.parent in given or each.parent in found:
                found.add(at)
        return found | given if themselves else found

    def name_of(self, connector: Connector) -> str:
        """`arrow from 'Client' to 'Server'`"""
        ends = connector.ends[::-1] if connector.points_back else connector.ends
        blocks = (None if e.is_loose or e.block is None else self.blocks[e.block] for e in ends)
        labels = zip(("from", "to"), (each.label if each else "" for each in blocks), strict=True)
        noun = "arrow" if connector.marks or any(each.is_pointed for each in ends) else "line"
        return " ".join([noun, *(f"{word} {quoted(label)}" for word, label in labels if label)])
