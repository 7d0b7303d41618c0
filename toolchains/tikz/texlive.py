"""This machine's TeX installation, and a worker that may read it."""

import functools
import subprocess
from pathlib import Path

import platformdirs

from toolchains.installing import Software
from toolchains.sandbox import Worker

SOFTWARE = Software(
    programs=("pdflatex", "kpsewhich"),
    debian=(
        "texlive-latex-base",
        "texlive-latex-recommended",
        "texlive-latex-extra",
        "texlive-pictures",
        "texlive-fonts-recommended",
        "lmodern",
        "cm-super",  # without it, T1 text and signs such as ° are bitmaps, made anew in each run
    ),
)
_PACKAGES = ("standalone.cls", "tikz.sty", "pgfplots.sty")
_TREES = ("TEXMFROOT", "TEXMFDIST", "TEXMFLOCAL", "TEXMFSYSVAR", "TEXMFSYSCONFIG")


def has_packages() -> bool:
    """A small TeX installation has pdflatex without them."""
    found = len(_kpsewhich(*_PACKAGES)) == len(_PACKAGES)
    if not found:
        _kpsewhich.cache_clear()  # they may be installed while this process lives
    return found


def edition() -> list[tuple[str, float]]:
    """It changes whenever TeX or one of its packages is installed or updated."""
    files = _kpsewhich("-engine=pdftex", "-all", "pdflatex.fmt", "ls-R", *_PACKAGES)
    return [(file, Path(file).stat().st_mtime) for file in files if Path(file).exists()]


@functools.cache
def formats_folder() -> Path:
    folder = platformdirs.user_cache_path("paircoder") / "tex-formats"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@functools.cache
def worker() -> Worker:
    trees = _kpsewhich("-expand-var", "\n".join(f"${tree}" for tree in _TREES))
    needs = SOFTWARE.needs(
        formats_folder(),
        *(tree for tree in trees if tree.startswith("/") and tree != "/"),
        # Settings of TeX's own: keep each message of the log on one line, and write only here.
        max_print_line="10000",
        error_line="254",
        half_error_line="160",
        openout_any="p",
    )
    return Worker("toolchains.tikz.render", needs)


@functools.cache
def _kpsewhich(*arguments: str) -> list[str]:
    command = ["kpsewhich", *arguments]
    return subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
