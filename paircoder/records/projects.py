"""A user's project and their own file, as a session keeps them."""

import posixpath
import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from paircoder.records.blobs import Blob
from toolchains.record import Record

_UNUSABLE = re.compile(r"(^|/).:|[\\\x00-\x1f\ud800-\udfff]")


def is_plain(path: str) -> bool:
    """It cannot lead out of its folder, on any system."""
    parts = path.removesuffix("/").split("/")
    if _UNUSABLE.search(path) or len(path.encode()) > 1000:
        return False
    return all(part.strip(". ") and len(part.encode()) <= 255 for part in parts)


def _plain(path: str) -> str:
    if not is_plain(path):
        raise ValueError("it names a file outside the project")
    return path


Place = Annotated[str, AfterValidator(_plain)]
"""A path from the project's top, with `/` between its parts."""


class Project(Record):
    name: Place
    script: Place
    from_top: bool = False
    """The script's paths start at the project's top, and not at its own folder."""
    folder: str | None = None
    """Where it is on this machine. No bundle carries it, in either direction."""
    is_narrow: bool = False
    """Outside the script's own folder, only what the script names is visible."""
    sizes: dict[Place, Annotated[int, Field(ge=0)]] = Field(default_factory=dict)
    """Of all that a program can see, apart from the script. An empty folder ends in `/`."""
    files: dict[Place, Blob] = Field(default_factory=dict)
    """Those that are stored: what runs have read, and all of a project that was uploaded."""
    read: tuple[Place, ...] = ()
    has_run: bool = False

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not set(self.read) <= self.files.keys() <= self.sizes.keys():
            raise ValueError("it has read a file that it does not have")
        return self

    @property
    def workdir(self) -> str:
        return "" if self.from_top else posixpath.dirname(self.script)

    @property
    def visible(self) -> list[str]:
        return [name for name in self.sizes if not name.endswith("/")]

    def relative(self, path: str) -> str:
        """As the script would write it."""
        return posixpath.relpath(f"/{path}", f"/{self.workdir}")

    def listing(self, most: int = 40) -> list[str]:
        """What the script has read, and then what is nearest to it."""
        others = sorted(set(self.visible) - set(self.read))
        nearest = sorted(map(self.relative, others), key=lambda path: path.count("/"))
        return [*map(self.relative, self.read), *nearest][:most]

    def unplaced(self) -> Self:
        return self.model_copy(update={"folder": None})

    def having_read(self, files: dict[str, Blob]) -> Self:
        known = {name: blob for name, blob in files.items() if name in self.sizes}
        read = tuple(sorted({*self.read, *known}))
        return self.model_copy(update={"files": self.files | known, "read": read, "has_run": True})


class Origin(Record):
    """The user's own file, which a patch is made against."""

    name: Place
    content: Blob
    """Byte for byte, as it was last seen or written."""
