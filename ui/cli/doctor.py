"""`paircoder doctor`"""

import click

from ui.cli import options
from ui.cli.terminal import say, say_json


@click.command()
@options.as_json
def doctor(as_json: bool) -> None:
    """Say which toolchains, models and guarantees are here, and how to get the rest."""
    from dataclasses import asdict

    from ui.checkup import checkup

    sections = checkup()
    if as_json:
        return say_json({name: list(map(asdict, items)) for name, items in sections.items()})
    for name, items in sections.items():
        say(name)
        for item in items:
            say(
                f"  {'yes' if item.present else 'no ':3}  {item.name}"
                + f": {item.detail}" * bool(item.detail)
            )
    return None
