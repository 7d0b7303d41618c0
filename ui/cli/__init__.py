"""The `paircoder` command. Each command imports what it needs, so that `--help` is instant."""

import errno
from typing import Any

import click

from ui.cli.batches import batches
from ui.cli.bench import bench
from ui.cli.check import check
from ui.cli.discover import discover
from ui.cli.doctor import doctor
from ui.cli.fit import fit
from ui.cli.install import install
from ui.cli.open import open_path
from ui.cli.read import read
from ui.cli.run import run
from ui.cli.serve import serve
from ui.cli.sessions import sessions
from ui.cli.terminal import Refusal


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            from toolchains import PairCoderError

            if isinstance(error, PairCoderError):
                raise Refusal(str(error)) from None
            if isinstance(error, OSError) and error.errno == errno.ENOSPC:
                raise Refusal("The disk is full. Make room, and try again.") from None
            raise


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    commands=[
        serve,
        open_path,
        run,
        check,
        fit,
        read,
        discover,
        sessions,
        bench,
        batches,
        install,
        doctor,
    ],
)
@click.version_option(package_name="paircoder")
@click.pass_context
def main(context: click.Context) -> None:
    """Two agents pair-program a figure or a program. With no command, serves the page."""
    if context.invoked_subcommand is None:
        context.invoke(serve)
