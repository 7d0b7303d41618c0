"""`paircoder open`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ui.cli import options, serve
from ui.cli.terminal import Refusal, report_progress

if TYPE_CHECKING:
    from ui.page.attachments import Role
    from ui.page.site import Site


@click.command("open")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@options.project
@options.python
@options.figure
@options.toolchain
@options.target
@serve.address
def open_path(path: Path, host: str, port: int | None, no_browser: bool, **task: Any) -> None:
    """Open a script where it lives, a folder or a figure, on the page."""
    role = _role_of(path, task["toolchain"])
    if role != "code" and (given := [name for name, value in task.items() if value]):
        raise Refusal(f"--{given[0]} goes with a script, and {path.name} is not one.")

    def first_view(site: "Site") -> str:
        from ui.page.projects import offer

        return _open_script(site, path, task) if role == "code" else offer(site, role, path)

    serve.serve_page(host, port, no_browser, first_view)


def _role_of(path: Path, toolchain: str | None) -> "Role":
    from paircoder import tables
    from paircoder.inputs import targets
    from paircoder.inputs.projects.folders import is_general
    from paircoder.records.meshes import is_mesh
    from toolchains.guessing import suffixes

    suffix = path.suffix.lower()
    if path.is_dir() and is_general(path.resolve()):
        raise Refusal(f"{path.resolve()} holds more than one project. Name a script in it.")
    if path.is_dir() or suffix == ".zip":
        return "project"
    if (suffix in targets.SUFFIXES and suffix not in suffixes()) or is_mesh(path.name):
        return "target"
    if suffix in tables.SUFFIXES:
        return "data"
    if toolchain or suffix in suffixes():
        return "code"
    raise Refusal(
        f"{path.name} is not a script, a folder or a figure. For a script, give --toolchain."
    )


def _open_script(site: "Site", path: Path, task: dict[str, Any]) -> str:
    from paircoder import Settings, Task
    from paircoder.inputs.files import load, text_of
    from paircoder.inputs.projects.folders import Folder

    task["project"] = task["project"] or Folder.around(
        path, text_of(load(path, site.limits, "data"))
    )
    opened = Task(code=path.resolve(), **task)
    session = site.session(site.start(opened, Settings(), waits=True))
    for note in session.state.brief.notes:
        report_progress(note)
    return f"?session={session.id}"
