"""Writes to the terminal, where a model's text must not act as control codes."""

import json
import re
import sys
from collections.abc import Mapping
from pathlib import Path

import click

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Refusal(click.ClickException):
    """Bad input, settings or provider."""

    exit_code = 2

    def format_message(self) -> str:
        return _CONTROL.sub("", self.message)


def say(text: str = "") -> None:
    click.echo(_CONTROL.sub("", text))


def report_progress(text: str) -> None:
    click.echo(_CONTROL.sub("", text), err=True)


def is_attended() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def ask(invitation: str) -> str:
    """Nothing goes to standard output, which may be JSON."""
    click.echo(f"{invitation} ", err=True, nl=False)
    return sys.stdin.readline().strip()


def say_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def check_folder(folder: Path | None) -> None:
    """Refuses a folder that cannot be created, before anything is spent."""
    if folder:
        write_files(folder, {})


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    from paircoder.runtime.files import write_whole

    path = folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            write_whole(path := folder / name, content)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from None
