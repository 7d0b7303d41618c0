"""The user's data files, and the names under which a program finds them."""

import ast
import itertools
import re
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import PurePath

from paircoder import tables
from toolchains import InputError, Limits, Toolchain
from toolchains.record import Record
from toolchains.syntax import called, tree_of

NAME = re.compile(r'(?![. ])[^/\\:*?"<>|\x00-\x1f]{1,210}')
"""Of a file beside the program. It cannot lead out of the folder, or be hidden in it."""

_ROWS_SHOWN, _LAST_ROWS_SHOWN = 6, 2
_ROW_WIDTH_SHOWN = 400
_LONGEST_NAME = 200  # in bytes
# Names that toolchains read as their own settings, or that an export writes beside the data.
_OURS = {"conftest.py", "pytest.ini", "package.json", "index.html", "press", "press.py"}
_OURS |= {"readme.md", "requirements.txt"}
_READERS = {"read_csv", "read_table", "loadtxt", "genfromtxt", "reader", "DictReader"}
_LAYOUT_OPTIONS = {"sep", "delimiter", "decimal", "thousands", "comment", "header"}
_LAYOUT_OPTIONS |= {"skiprows", "skipfooter", "skip_header", "skip_footer", "encoding"}


class Data(Record):
    name: str
    """The name that the user gave it."""
    path: str
    """The name that the program reads. For a table, that of the tidy copy."""
    saved: str = ""
    """The name under which the program finds the original file."""
    rows: int | None = None
    head: str = ""
    tail: str = ""
    """A longer table's last rows."""
    tidied: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()
    """The columns of codes such as 007."""
    unread: str = ""
    """Why a table that the user's own script reads has no tidy copy."""

    @property
    def notes(self) -> tuple[str, ...]:
        tidied = f"{self.name} was tidied into {self.path}: {'; '.join(self.tidied)}."
        moved = f"The program finds {self.name} as {self.saved}, since it cannot have that name."
        is_moved = self.saved != self.name and self.path != self.name.lower()
        unread = (
            f"{self.name} has no tidy copy, and the chart is not checked against it. {self.unread}"
        )
        return (*[tidied] * bool(self.tidied), *[moved] * is_moved, *[unread] * bool(self.unread))


def lay_out(
    given: Sequence[tuple[str, bytes]], program: str, toolchain: Toolchain, limits: Limits
) -> tuple[list[Data], dict[str, bytes]]:
    """Each file under its own name, as it was saved, since its owner's script expects that.

    The first is also `data.<suffix>`, and each table has a tidy copy: the first's is `data.csv`.
    """
    folder = _FileNames(toolchain)
    given = list(dict.fromkeys((PurePath(name).name, content) for name, content in given))
    places = [folder.add(name, content) for name, content in given]
    described: list[Data] = []
    for (name, content), saved in zip(given, places, strict=True):
        suffix, is_first = PurePath(name).suffix.lower(), not described
        table, unread = _read(name, content, program, limits)
        path, alias = saved, "data.csv" if table else f"data{suffix}"
        if is_first and suffix != ".csv" and folder.is_free(f"data{suffix}"):
            folder.files[f"data{suffix}"] = content
        tidy = table.csv if table else content
        if is_first and suffix == ".csv" and tidy != content:
            original = saved if saved == "original.csv" else folder.add("original.csv", content)
            if saved.lower() == alias and not _describes_layout(program):
                del folder.files[saved]
                saved = original
        if is_first and (folder.is_free(alias) or folder.files.get(alias) == tidy):
            path, folder.files[alias] = alias, tidy
        elif tidy != content:
            path = folder.add(f"{PurePath(saved).stem}.tidy.csv", tidy)
        data = Data(name=name, path=path, saved=saved, head=_head(tidy), unread=unread)
        described.append(_with_table(data, table) if table else data)
    return described, folder.files


def _read(
    name: str, content: bytes, program: str, limits: Limits
) -> tuple[tables.Table | None, str]:
    """A file that we refuse is kept if the script names it: it may pass `header=None`, say."""
    try:
        is_table = name.lower().endswith(tables.SUFFIXES)
        return tables.read_table(name, content, limits) if is_table else None, ""
    except InputError as error:
        if name in program and (name.lower() != "data.csv" or _describes_layout(program)):
            return None, str(error)
        raise


class _FileNames:
    """Names that differ only in case are one name, as they are on macOS and Windows."""

    def __init__(self, toolchain: Toolchain) -> None:
        self.files: dict[str, bytes] = {}
        made = itertools.product(("render", "figure", "mesh"), (*toolchain.formats, "pdf", "eps"))
        self._ours = {f"program{toolchain.suffix}", *map(".".join, made)}
        self._ours |= _OURS | {each.path for each in toolchain.test_formats}

    def is_free(self, name: str) -> bool:
        taken = name.lower() in self._ours | set(map(str.lower, self.files))
        return not (taken or _hides_module(name))

    def add(self, wanted: str, content: bytes) -> str:
        safe = re.sub(r'^[. ]|[/\\:*?"<>|\x00-\x1f]', "_", wanted) or "data"
        path = PurePath(safe.encode()[-_LONGEST_NAME:].decode(errors="ignore").lstrip(". "))
        others = (f"{path.stem}-{number}{path.suffix}" for number in itertools.count(2))
        name = next(filter(self.is_free, itertools.chain([path.name], others)))
        self.files[name] = content
        return name


def _hides_module(name: str) -> bool:
    """A library that imports `random` must not get the user's random.py."""
    stem, _, suffix = name.partition(".")
    if suffix != "py" or not stem.isidentifier():
        return False
    found = None if stem in sys.modules else find_spec(stem)
    installed = found is not None and "-packages" in (found.origin or "")
    return installed or stem in sys.stdlib_module_names or stem in sys.modules


def _describes_layout(program: str) -> bool:
    """A script that says how to read data.csv, as with `sep=";"`, expects the original file."""
    options = (
        (each.arg, getattr(each.value, "value", None))
        for call in ast.walk(tree_of(program))
        if isinstance(call, ast.Call) and called(call) in _READERS
        for each in call.keywords
    )
    # The tidy copy has commas, decimal points and one line of headings.
    plain = {("sep", ","), ("delimiter", ","), ("decimal", "."), ("header", 0), ("skip_header", 1)}
    plain |= {("encoding", "utf-8"), ("encoding", "utf8"), ("encoding", "utf-8-sig")}
    return any(option[0] in _LAYOUT_OPTIONS and option not in plain for option in options)


def _head(content: bytes) -> str:
    return "" if b"\0" in content[:1000] else _lines(content[:100_000], slice(_ROWS_SHOWN))


def _with_table(data: Data, table: tables.Table) -> Data:
    is_long = table.rows >= _ROWS_SHOWN
    tail = _lines(table.csv[-100_000:], slice(-_LAST_ROWS_SHOWN, None)) if is_long else ""
    facts = {"rows": table.rows, "tail": tail, "tidied": table.notes, "codes": table.codes}
    return data.model_copy(update=facts)


def _lines(content: bytes, which: slice) -> str:
    lines = content.decode(errors="replace").splitlines()[which]
    return "\n".join(line[:_ROW_WIDTH_SHOWN] for line in lines)
