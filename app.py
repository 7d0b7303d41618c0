"""Starts the page."""

from ui.cli.serve import serve

if __name__ == "__main__":
    serve()
