"""A project that comes as a zip, or as files with their paths. Nothing is unpacked to disk."""

import io
import posixpath
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

from paircoder.inputs.projects import hiding
from paircoder.inputs.projects.hiding import Hidden
from toolchains import InputError, Limits
from toolchains.text import valid

# What `zipfile` raises for a truncated, encrypted or corrupt file.
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


@dataclass(frozen=True)
class Upload:
    name: str
    files: dict[str, bytes]
    """Those that are visible. An empty folder ends in `/`."""
    hidden: dict[str, Hidden]

    @classmethod
    def of(
        cls, files: Iterable[tuple[str, bytes]], limits: Limits, name: str = "project"
    ) -> "Upload":
        """A folder that holds all of them gives its name, and is taken off their paths."""
        given = dict(files)
        tops = {path.partition("/")[0] for path in given if not path.startswith("__MACOSX/")}
        top = f"{min(tops)}/" if len(tops) == 1 and min(tops) not in given else ""
        if top and not hiding.by_path(top):
            name = top[:-1]
            given = {path.removeprefix(top): it for path, it in given.items() if path != top}
        _check_amount(name, [len(each) for each in given.values()], limits)
        kept, hidden, tools = {}, {}, _tool_folders(given)
        folders = {parent for path in given for parent in _parents(path)}
        for path, content in given.items():
            why = hiding.by_path(path) or hiding.by_content(content)
            why = why or (Hidden.TOOLS if path.startswith(tools) else None)
            if why := why or (Hidden.ODD if f"{path}/" in folders else None):
                hidden[valid(path)] = why
            else:
                kept[path] = content
        return cls(name, dict(sorted(kept.items())), hidden)

    @classmethod
    def of_zip(cls, name: str, content: bytes, limits: Limits) -> "Upload":
        """What is hidden by its name is never unpacked, and does not count towards a limit."""
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                members = {_path_of(each): each for each in archive.infolist()}
                tools, hidden = _tool_folders(members), {}
                for path, member in members.items():
                    why = hiding.by_path(path) or (Hidden.TOOLS if path.startswith(tools) else None)
                    if why := why or (Hidden.ODD if _is_link(member) else None):
                        hidden[valid(path)] = why
                wanted = {path: it for path, it in members.items() if valid(path) not in hidden}
                _check_amount(name, [each.file_size for each in wanted.values()], limits)
                files = [(path, _unpacked(name, archive, each)) for path, each in wanted.items()]
        except ZIP_DAMAGE:
            raise InputError(f"{name} is damaged, has a password, or is not a zip.") from None
        stem = name[:-4] if name.lower().endswith(".zip") else name
        made = cls.of(files, limits, "project" if hiding.by_path(stem) else stem)
        hidden = {path.removeprefix(f"{made.name}/"): why for path, why in hidden.items()}
        return cls(made.name, made.files, dict(sorted((hidden | made.hidden).items())))


def _path_of(member: zipfile.ZipInfo) -> str:
    """Finder writes decomposed UTF-8 without saying so. Some tools on Windows write `\\`."""
    says_utf8 = member.flag_bits & 0x800
    name = (
        member.filename if says_utf8 else member.filename.encode("cp437").decode(errors="replace")
    )
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")


def _is_link(member: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)


def _unpacked(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """`zipfile` stops at a member's declared size, but only deflate is unpacked in chunks."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name} is packed in a way that PairCoder does not read. Use deflate.")
    with archive.open(member) as content:
        return content.read(member.file_size + 1)


def _check_amount(name: str, sizes: list[int], limits: Limits) -> None:
    limits.check_size(f"{name}, unpacked,", sum(sizes), "project")
    if len(sizes) > limits.project_files:
        raise InputError(
            f"{name} has {len(sizes):,} files, over the limit of {limits.project_files:,}. "
            "Use `paircoder open` on its script, or raise project_files in the settings."
        )


def _parents(path: str) -> list[str]:
    return [path[: at + 1] for at, letter in enumerate(path) if letter == "/"]


def _tool_folders(paths: Iterable[str]) -> tuple[str, ...]:
    """Such as a virtual environment, which is known by what it holds."""
    entries = (each.removesuffix("/") for path in paths for each in (path, *_parents(path)))
    split = map(posixpath.split, set(entries))
    return tuple(f"{folder}/" for folder, name in split if folder and hiding.by_entries([name]))
