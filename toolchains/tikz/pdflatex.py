"""Inside a worker: runs pdflatex, with or without a format of our own."""

import gzip
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from toolchains.base import Result

PRELUDE = Path(__file__).with_name("prelude.tex")
PDF = "program.pdf"

_SOURCE, _FORMAT, _LOG, _AUX = "program.tex", "program.fmt", "program.log", "program.aux"
_ALWAYS = (
    *("-no-shell-escape", "-interaction=batchmode", "-file-line-error"),
    *("-jobname=program", "-progname=pdflatex"),
)
_GZIP = b"\x1f\x8b"
_LOG_KEPT = 2_000_000
_MOST_PASSES = 3
_UNSETTLED = re.compile(r"Rerun to get|^No file program\.(toc|lof|lot|nav)", re.M)


@dataclass(frozen=True)
class TexFormat:
    file: Path
    length: int
    """It stands for this many of a document's first characters."""


def dump(head: str) -> Result:
    """The format for a document's start, unless loading that does more than define things."""
    Path(_SOURCE).write_text(head + "\n")
    commands = rf"{_prelude()}\input{{{_SOURCE}}}\paircoderdump"
    worked, _ = _run("-ini", "-halt-on-error", "&pdflatex", commands)
    # What went into a PDF or another open file would be missing when the format is used.
    made = {each.name for each in Path().iterdir()}
    if not worked or made != {_SOURCE, PRELUDE.name, _LOG, _FORMAT}:
        return Result()
    # TeX reads it either way, and inflating it would be half of each run.
    content = Path(_FORMAT).read_bytes()
    return Result(artifacts={"fmt": gzip.decompress(content) if content[:2] == _GZIP else content})


def typeset(text: str, preloaded: TexFormat | None) -> tuple[bool, str]:
    """Whether it worked, and the log."""
    skipped = preloaded.length if preloaded else 0
    Path(_SOURCE).write_text("%\n" * text.count("\n", 0, skipped) + text[skipped:])
    Path(_AUX).unlink(missing_ok=True)
    marks: list[bytes] = []
    for _ in range(_MOST_PASSES):
        worked, log = _run("-halt-on-error", *_start(preloaded))
        before, marks = marks, _position_marks()
        if not worked or (marks == before and not _UNSETTLED.search(log)):
            break
    return worked, log


def trace_lost_characters(preloaded: TexFormat | None) -> str:
    """The log of one more run, in which each dropped character is an error, and so has a line."""
    # pgf lowers this setting inside a picture, so it is given a dummy to lower instead.
    settings = r"\tracinglostchars=3 \newcount\tracinglostchars "
    return _run("-draftmode", *_start(preloaded, settings))[1]


def _start(preloaded: TexFormat | None, settings: str = "") -> list[str]:
    commands = rf"\pdfsetrandomseed 1 {settings}\input{{{_SOURCE}}}"
    return [f"-fmt={preloaded.file}", commands] if preloaded else [_prelude() + commands]


def _prelude() -> str:
    shutil.copyfile(PRELUDE, PRELUDE.name)
    return rf"\input{{{PRELUDE.name}}}"


def _position_marks() -> list[bytes]:
    """`remember picture` needs another pass, and does not ask for it."""
    aux = Path(_AUX)
    return re.findall(rb"\\pgfsyspdfmark.*", aux.read_bytes()) if aux.exists() else []


def _run(*arguments: str) -> tuple[bool, str]:
    command = ["pdflatex", *_ALWAYS, *arguments]
    ended = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if not Path(_LOG).exists():
        return False, ""
    with Path(_LOG).open("rb") as log:
        log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_KEPT))
        return ended.returncode == 0, log.read().decode(errors="replace")
