"""`paircoder serve`"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from ui.cli.options import together

if TYPE_CHECKING:
    from ui.page.site import Site

address = together(
    click.option(
        "--host", default="127.0.0.1", show_default=True, help="Other addresses need a password."
    ),
    click.option("--port", type=click.IntRange(0, 65535), help="[default: 7860, or any free one]"),
    click.option("--no-browser", is_flag=True, help="Do not open a browser."),
)


@click.command()
@address
def serve(host: str, port: int | None, no_browser: bool) -> None:
    """Serve the page."""
    serve_page(host, port, no_browser)


def serve_page(
    host: str, port: int | None, no_browser: bool, first_view: "Callable[[Site], str] | None" = None
) -> None:
    """`first_view` gets something ready, and returns the query of the address that shows it."""
    import webbrowser

    from ui.page.server import PageServer

    def announce(url: str) -> None:
        click.echo(f"PairCoder is at {url}{path} (Ctrl-C ends it)")
        if not no_browser:
            webbrowser.open(url + path)

    server = PageServer(host, port, on_start=announce)
    path = f"/{first_view(server.site)}" if first_view else ""
    server.run()
