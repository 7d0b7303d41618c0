"""Avoids loading TikZ, which is most of a run, by keeping a preamble's start as a TeX format.

A format holds only a class and packages that are known to survive a dump, and is made in a job that
has no other file. So it depends on nothing but the text by which it is looked up. Only the host
writes to the folder of formats; a worker can only read it.
"""

import hashlib
import os
import re
import time
import uuid
from dataclasses import replace
from functools import partial
from pathlib import Path

from toolchains.base import Options
from toolchains.tikz import texlive
from toolchains.tikz.document import without_comments
from toolchains.tikz.pdflatex import PRELUDE, TexFormat, dump

MOST_KEPT = 12
"""Of about 20 MB each."""

_DUMPABLE = (
    "amsfonts|amsmath|amssymb|bm|circuitikz|fontenc|graphicx|helvet|inputenc|lmodern|mathtools"
    "|pgf|pgfplots|pgfplotstable|tikz|tikz-3dplot|tikz-cd|xcolor"
)
_WORDS = r"[\w\s,.=-]*"
_OPTIONS = rf"(?:\[{_WORDS}(?:\{{{_WORDS}\}}{_WORDS})?\])?"
_NO_DATE = r"(?!\s*\[)"
_CLASS = re.compile(rf"\s*\\documentclass{_OPTIONS}\{{(?:standalone|article)\}}{_NO_DATE}")
_LOADING = re.compile(
    rf"\s*(?:\\usepackage{_OPTIONS}\{{(?:\s*(?:{_DUMPABLE})\s*(?:,|(?=\}})))+\}}{_NO_DATE}"
    rf"|(?P<library>\\use(?:tikz|pgf|pgfplots)library)\{{{_WORDS}\}}"
    r"|\\pgfplotsset\{\s*compat\s*=[\w\s.]*\})"
)


def for_document(text: str, options: Options) -> TexFormat | None:
    code = without_comments(text)
    for length in _cuts(code):
        if file := _file(" ".join(code[:length].split()), options):
            return TexFormat(file, length)
    return None


def _cuts(code: str) -> list[int]:
    """After all the loading; or else before the libraries, some of which cannot be dumped."""
    statements = []
    statement = _CLASS.match(code)
    while statement:
        statements.append(statement)
        statement = _LOADING.match(code, statement.end())
    cuts = [each.end() for each in statements[-1:]]
    cuts += [each.start() for each in statements if each.groupdict().get("library")][:1]
    return [cut for cut in cuts if re.search(r"tikz(?!picture)|pgf", code[:cut])]


def _file(head: str, options: Options) -> Path | None:
    """An empty file records that this head cannot be dumped."""
    year = time.localtime().tm_year  # pgf seeds its random numbers with it as it loads
    key = hashlib.sha256(f"{texlive.edition()} {year} {PRELUDE.read_text()} {head}".encode())
    file = texlive.formats_folder() / f"{key.hexdigest()}.fmt"
    try:
        if not file.exists():
            result = texlive.worker().run(partial(dump, head), {}, replace(options, project=None))
            if result.errors:  # it was cut short, which says nothing about the next attempt
                return None
            _keep(file, result.artifacts.get("fmt", b""))
        os.utime(file)
        return file if file.stat().st_size else None
    except OSError:  # a full disk, say: the run is only slower without
        return None


def _keep(file: Path, content: bytes) -> None:
    """Other processes share the folder, so a file appears whole or not at all."""
    unfinished = file.with_name(uuid.uuid4().hex)
    unfinished.write_bytes(content)
    unfinished.replace(file)
    latest_first = sorted(file.parent.iterdir(), key=lambda each: -each.stat().st_mtime)
    for stale in latest_first[MOST_KEPT:]:
        stale.unlink(missing_ok=True)
