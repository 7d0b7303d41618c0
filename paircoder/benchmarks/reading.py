"""Reads a benchmark's files a row at a time, and says which row is wrong."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from paircoder.inputs.files import File
from toolchains import InputError, SetupError
from toolchains.installing import Software, install_command
from toolchains.limits import MB
from toolchains.text import must_be_utf8

SOFTWARE = Software(modules=("pyarrow",), extras=("parquet",))
TABLES = ("*.jsonl", "*.jsonl.gz", "*.parquet")
_ROWS_AT_ONCE = 16
_LARGEST_FILE_MB = 200  # a task is kept whole in one row of the database


class Row(BaseModel, coerce_numbers_to_str=True):
    """The columns that an adapter reads. Any others are ignored."""


R = TypeVar("R", bound=Row)


def files_in(data: Path, *patterns: str) -> list[Path]:
    """The file itself, or the files in a folder that match the first pattern to match any."""
    if not data.is_dir():
        return [data]
    for pattern in patterns:
        if found := sorted(each for each in data.rglob(pattern) if not _hidden(each, data)):
            return found
    raise InputError(f"{data} holds no {' or '.join(patterns)}.")


def rows(data: Path, kind: type[R], *patterns: str) -> Iterator[R]:
    """Of JSON Lines, gzipped or not, or Parquet. `patterns` are tried before any such file."""
    for file in files_in(data, *patterns, *TABLES):
        for place, values in _rows(file):
            try:
                yield kind.model_validate(values)
            except ValidationError as invalid:
                raise InputError(f"{file.name}, {place}: {_fault(invalid)}") from None


def beside(folder: Path, name: str) -> File:
    """A file that a row names. It goes to a provider, so it must be the benchmark's own."""
    if Path(name).is_absolute() or ".." in Path(name).parts:
        raise InputError(f"The data names {name}, which is outside {folder}.")
    try:
        if (folder / name).stat().st_size > _LARGEST_FILE_MB * MB:
            raise InputError(
                f"{name} is over the limit of {_LARGEST_FILE_MB} MB for a task's file."
            )
        return File(Path(name).name, (folder / name).read_bytes())
    except OSError as error:
        raise InputError(f"{folder / name} cannot be read: {error.strerror}.") from None


def _hidden(path: Path, root: Path) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.relative_to(root).parts)


def _rows(file: Path) -> Iterator[tuple[str, Any]]:
    try:
        with must_be_utf8(file.name):
            yield from _parquet_rows(file) if file.suffix == ".parquet" else _json_rows(file)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise InputError(f"{file} cannot be read: {cause}.") from None


def _json_rows(file: Path) -> Iterator[tuple[str, Any]]:
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield f"line {number}", json.loads(line)
            except (json.JSONDecodeError, RecursionError):
                raise InputError(
                    f"{file.name}, line {number}, is not one whole JSON object. "
                    "The file must be JSON Lines, or Parquet."
                ) from None


def _parquet_rows(file: Path) -> Iterator[tuple[str, Any]]:
    if not SOFTWARE.present():
        raise SetupError(f"Reading {file.name} needs pyarrow. Run: {install_command('parquet')}")
    from pyarrow import parquet

    batches = parquet.ParquetFile(file).iter_batches(_ROWS_AT_ONCE)
    for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
        yield f"row {number}", row


def _fault(invalid: ValidationError) -> str:
    error = invalid.errors()[0]
    column = ".".join(map(str, error["loc"])) or "the row"
    if error["type"] == "missing":
        return f"there is no {column}. Is this the right benchmark's file?"
    return f"{column} will not do: {error['msg'].removeprefix('Value error, ')}."
