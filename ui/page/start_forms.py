"""For the Discover form: its fields are kept, and its button waits for its files."""

from collections.abc import Callable, Sequence
from typing import Any

import gradio as gr

from ui.page.attachments import Role
from ui.page.components import QUIETLY, panel, script
from ui.page.markup import render

Form = dict[Any, Any]


def slot(role: Role, label: str, elem_id: str, many: bool = False) -> None:
    """A place to give files. They then show in the form's tray."""
    panel(render("slot", role=role, label=label, many=many), elem_id=elem_id)


def keep(page: gr.Blocks, name: str, fields: Sequence[Any], *, lasts: bool = False) -> None:
    """Keeps these fields through a reload, and with `lasts` after the tab is closed too.

    Those that differ from their defaults are listed in the element whose `data-summary` is `name`.
    """
    about = [
        {"label": each.label, "usual": each.value, "choices": getattr(each, "choices", [])}
        for each in fields
    ]
    group = {"name": name, "fields": about, "lasts": lasts}
    gr.on([each.change for each in fields], None, fields, js=script("briefs", "note", group))
    page.load(None, fields, fields, js=script("briefs", "restore", group))


def begin(
    button: gr.Button,
    module: str,
    awaited: list[Any],
    start: Callable[..., tuple[str, str]],
    fields: set[Any],
    message: gr.HTML,
) -> None:
    """The module's `ready` gives the `awaited` fields, once every file has arrived.

    `start` returns the new session's id, or else a message. The form's words are kept under the
    module's name.
    """
    opened = gr.Textbox(visible=False)
    ready = button.click(None, None, [opened, *awaited], js=script(module, "ready"))
    started = ready.then(start, fields, [opened, message], **QUIETLY)
    started.then(None, opened, js=script("briefs", "begun", module))
