"""Files and pictures are stored once, under their hash, and events only point at them."""

import hashlib
from collections.abc import Iterator
from typing import Protocol

from pydantic import Field

from toolchains.record import Record


class Blob(Record):
    digest: str = Field(pattern="^[0-9a-f]{64}$")

    @classmethod
    def of(cls, content: bytes) -> "Blob":
        return cls(digest=hashlib.sha256(content).hexdigest())


class Blobs(Protocol):
    def put(self, content: bytes) -> Blob: ...

    def get(self, blob: Blob) -> bytes: ...


def blobs_in(value: object) -> Iterator[Blob]:
    """Every blob that an event points at, however deeply."""
    match value:
        case Blob():
            yield value
        case Record():
            yield from blobs_in(dict(value))
        case dict():
            yield from blobs_in(tuple(value.values()))
        case tuple():
            for item in value:
                yield from blobs_in(item)
