"""A user's file, given by its path or by its content."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from toolchains import InputError, Limits, notebooks
from toolchains.text import must_be_utf8, valid


@dataclass(frozen=True)
class File:
    name: str
    content: bytes


Source = File | str | os.PathLike[str]


def name_of(source: Source) -> str:
    return source.name if isinstance(source, File) else os.fspath(source)


def load(
    source: Source, limits: Limits, kind: Literal["picture", "program", "data", "project"]
) -> File:
    if isinstance(source, File):
        limits.check_size(source.name, len(source.content), kind)
        return source
    path = Path(source)
    try:
        limits.check_size(path.name, path.stat().st_size, kind)
        return File(valid(path.name), path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def text_of(file: File) -> str:
    """Of a notebook, its code as one script."""
    with must_be_utf8(file.name):
        text = file.content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    return valid(notebooks.script_of(file.name, text)) if notebooks.is_named(file.name) else text
