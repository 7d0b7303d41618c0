"""The gallery: tasks of our own, listed in `examples.toml`."""

import functools
import tomllib
from pathlib import Path

import toolchains
from paircoder import Task
from toolchains.abilities import Abilities
from toolchains.record import Record

FOLDER = Path(__file__).parent


class GalleryTask(Record):
    title: str
    toolchain: str
    prompt: str = ""
    target: str | None = None
    data: str | None = None
    tests: str | None = None
    as_picture: bool = False
    """Its vector file is only a compact way to ship a picture."""
    teaser: str = ""
    """Stands in for the picture of an example that has none."""

    @property
    def thumbnail(self) -> str | None:
        """For a mesh, the PNG file beside it."""
        return self.target and self.target.replace(".glb", ".png")

    @property
    def install_command(self) -> str | None:
        toolchain = toolchains.get(self.toolchain)
        return None if toolchain.installed() else toolchain.install_command

    @property
    def needs_model(self) -> bool:
        can = Abilities.of(toolchains.get(self.toolchain))
        return not (self.target and (can.runs_svg or (can.rebuilds_charts and self._is_vector)))

    def is_ready(self, *, has_model: bool) -> bool:
        return not self.install_command and (has_model or not self.needs_model)

    @property
    def _is_vector(self) -> bool:
        return (self.target or "").endswith((".svg", ".pdf")) and not self.as_picture

    @property
    def task(self) -> Task:
        target, data, tests = (
            FOLDER / name if name else None for name in (self.target, self.data, self.tests)
        )
        return Task(
            **self.model_dump(include={"prompt", "toolchain", "as_picture"}),
            target=target,
            data=data,
            tests=tests,
        )


@functools.cache
def examples() -> dict[str, GalleryTask]:
    listed = tomllib.loads((FOLDER / "examples.toml").read_text("utf-8"))
    return {name: GalleryTask(**fields) for name, fields in listed.items()}


class Riddle(Record):
    """Examples from which to discover a function."""

    title: str
    examples: str


@functools.cache
def riddles() -> dict[str, Riddle]:
    listed = tomllib.loads((FOLDER / "riddles.toml").read_text("utf-8"))
    return {name: Riddle(**fields) for name, fields in listed.items()}
