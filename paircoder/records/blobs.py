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


class Staged:
    """Reads through to `base`, but keeps new blobs in memory, so abandoned work stores nothing."""

    def __init__(self, base: Blobs) -> None:
        self._base = base
        self._new: dict[Blob, bytes] = {}

    def put(self, content: bytes) -> Blob:
        self._new[blob := Blob.of(content)] = content
        return blob

    def get(self, blob: Blob) -> bytes:
        return self._new[blob] if blob in self._new else self._base.get(blob)


def copy_blobs(value: object, source: Blobs, destination: Blobs) -> None:
    for blob in set(blobs_in(value)):
        destination.put(source.get(blob))


def blobs_in(value: object) -> Iterator[Blob]:
    """Every blob that an event points at, however deeply."""
    match value:
        case Blob():
            yield value
        case Record():
            yield from blobs_in(vars(value))  # `dict` would call a field named `keys`
        case dict():
            yield from blobs_in(tuple(value.values()))
        case tuple():
            for item in value:
                yield from blobs_in(item)
