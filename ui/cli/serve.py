"""`paircoder serve`"""

import click


@click.command()
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Other addresses need a password."
)
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 7860, or any free one]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(host: str, port: int | None, no_browser: bool) -> None:
    """Serve the page."""
    import webbrowser

    from ui.page.server import PageServer

    def announce(url: str) -> None:
        click.echo(f"PairCoder is at {url} (Ctrl-C ends it)")
        if not no_browser:
            webbrowser.open(url)

    PageServer(host, port, on_start=announce).run()
