"""Options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ui.cli.terminal import report_progress

if TYPE_CHECKING:
    from paircoder import Limits
    from paircoder.records.styles import HouseStyle
    from paircoder.verify.verifier import Verifier

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
Option = Callable[[Callable[..., Any]], Callable[..., Any]]

toolchain = click.option("--toolchain", metavar="NAME", help="`paircoder doctor` lists them.")
target = click.option("--target", type=FILE, help="A picture, or an STL, OBJ, GLB or STEP file.")
page = click.option(
    "--page", type=int, metavar="N", help="Of a PDF. A page with a captioned figure stands for it."
)
crop = click.option(
    "--crop",
    metavar="L,T,R,B",
    callback=lambda _context, _option, typed: typed and _edges(typed),
    help="A region of that page, in points from its top left.",
)
data = click.option(
    "--data", type=FILE, multiple=True, help="A file for the program to read. May be repeated."
)
project = click.option(
    "--project",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder that the program belongs to. It runs in a copy of it.",
)
python = click.option(
    "--python", metavar="PATH", help="Run the program with this Python, and its packages."
)
figure = click.option(
    "--figure", type=click.IntRange(1), metavar="N", help="Which of a script's figures, from 1."
)
style = click.option(
    "--style",
    metavar="NAME",
    callback=lambda _context, _option, typed: typed and _style(typed),
    help="A saved house style, an .mplstyle, or a picture of a chart.",
)
tests = click.option(
    "--tests", type=FILE, help="A test file or a testbench, or JSON Lines of cases."
)
timeout = click.option(
    "--timeout", type=float, metavar="SECONDS", help="Time limit for each program."
)
model = click.option("--model", metavar="NAME", help="Drives first: a litellm name, or builtin.")
partner = click.option("--partner", metavar="NAME", help="The other seat. [default: the same]")
api_base = click.option(
    "--api-base", metavar="URL", help="An OpenAI-compatible endpoint; gets PAIRCODER_API_KEY."
)
out = click.option("--out", type=FOLDER, help="A folder for the program and its render.")
learned_metrics = click.option(
    "--learned-metrics", is_flag=True, help="Also measure with CLIP, SigLIP-2 and DINOv2."
)
max_cost = click.option("--max-cost", type=float, metavar="DOLLARS", help="Stop at this cost.")
max_tokens = click.option("--max-tokens", type=int, help="Stop at this many tokens in all.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


def _edges(typed: str) -> tuple[float, ...]:
    try:
        left, top, right, bottom = map(float, typed.replace(",", " ").split())
    except ValueError:
        raise click.BadParameter("Give four numbers, as in 72,90,520,400.") from None
    return left, top, right, bottom


def _style(typed: str) -> "HouseStyle | Path":
    from sessions.library import Library
    from sessions.runner import Runner

    if Path(typed).is_file():
        return Path(typed)
    saved = {each.name.casefold(): each for each in Library(Runner().store).styles.all()}
    if typed.casefold() not in saved:
        names = ", ".join(each.name for each in saved.values()) or "none"
        raise click.BadParameter(f"That is no file, and no saved style. Saved styles: {names}.")
    return saved[typed.casefold()]


def together(*options: Option) -> Option:
    return lambda command: functools.reduce(lambda made, add: add(made), options[::-1], command)


def verifier_for(timeout: float | None = None, **task: Any) -> "Verifier":
    """Reads the files of a task that has a program, and says what it made of them."""
    from paircoder import MemoryStore, Task
    from paircoder.api import bench_for
    from paircoder.records.blobs import copy_blobs
    from sessions.runner import Runner
    from ui.cli.transcript import notes_on

    store = MemoryStore()
    if fonts := getattr(task.get("style"), "fonts", None):
        copy_blobs(fonts, Runner().store, store)
    verifier = bench_for(Task(**task), limits_with(timeout), store)
    for note in notes_on(verifier.brief):
        report_progress(note)
    return verifier


def limits_with(timeout: float | None) -> "Limits":
    """The user's own limits, with `--timeout` in place of their time limit."""
    from paircoder import Limits
    from paircoder.records.settings import checked
    from sessions.home import home
    from sessions.preferences import Preferences

    limits = Preferences.load(home()).limits
    if timeout is None:
        return limits
    return checked(Limits, **dict(limits) | {"seconds": timeout, "blender_seconds": timeout})
