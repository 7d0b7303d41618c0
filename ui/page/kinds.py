"""The choice of toolchain on the empty page, and what a user's files say about it."""

from dataclasses import dataclass
from pathlib import PurePath

import toolchains
from paircoder import PairCoderError, Task
from paircoder.inputs.files import File, text_of
from paircoder.inputs.storing import Target
from paircoder.inputs.task import FOR_CHARTS, guess_toolchain
from toolchains import Toolchain
from toolchains.installing import require

_SQUARE = 0.1


def grouped() -> dict[str, list[Toolchain]]:
    groups: dict[str, list[Toolchain]] = {"Figures": [], "3D models": [], "Code": []}
    for each in toolchains.every():
        made = "3D models" if "glb" in each.formats else "Figures" if each.formats else "Code"
        groups[made].append(each)
    return groups


def notes_on(name: str) -> list[str]:
    try:
        if name:
            require(toolchains.get(name))
    except PairCoderError as error:
        return [str(error)]
    return []


@dataclass(frozen=True)
class Clues:
    target: Target | None = None
    code: File | None = None
    tests: str | None = None
    """The file's name."""
    has_data: bool = False

    def possible(self) -> list[str]:
        """The toolchains that can work with these files."""
        return [each.name for each in toolchains.every() if self._suit(each)]

    def suggested(self, usual: str) -> str:
        if guessed := self._guess():
            return guessed
        if self.target and self.target.series:
            return FOR_CHARTS
        if self.target and not self.has_data and _is_an_icon(self.target):
            return "svg"
        return usual if self._suit(toolchains.get(usual)) else "matplotlib"

    def _guess(self) -> str | None:
        task = Task(target=self.target.name if self.target else None, tests=self.tests)
        try:
            return guess_toolchain(task, self.code)
        except PairCoderError:
            return None  # the person chooses, or Start says what is wrong with the program

    def _suit(self, toolchain: Toolchain) -> bool:
        tested_by = (suffix for each in toolchain.test_formats for suffix in each.suffixes)
        return (
            (not self.target or ("glb" if self.target.mesh else "png") in toolchain.formats)
            and (not self.has_data or toolchain.takes_data)
            and (not self.tests or PurePath(self.tests).suffix.lower() in tested_by)
            and self._runs_on(toolchain)
        )

    def _runs_on(self, toolchain: Toolchain) -> bool:
        if not self.code or self._guess() in (None, toolchain.name):
            return True
        by_itself = toolchains.guess(self.code.name, text_of(self.code))
        # One that shows no sign of a library may still use it, through a module of its own.
        is_plain = by_itself == toolchains.guess(self.code.name, "")
        return is_plain and toolchains.get(by_itself).suffix == toolchain.suffix


def _is_an_icon(target: Target) -> bool:
    ratio = target.picture.width / target.picture.height
    return target.name.lower().endswith(".svg") or abs(ratio - 1) < _SQUARE
