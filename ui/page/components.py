"""Where our own markup and scripts meet Gradio."""

import json
from typing import Any

import gradio as gr

QUIETLY: dict[str, Any] = {"show_progress": "hidden", "api_visibility": "private"}
"""Options that hide Gradio's progress display, since the page has its own."""


def script(module: str, function: str, *first: object) -> str:
    """For Gradio's `js=`: calls a function of one of the page's modules, with `first` first."""
    call = f"m.{function}(...{json.dumps(first)}, ...given)"
    return f"(...given) => import('/page/js/{module}.js').then(m => {call})"


def panel(html: str = "", module: str | None = None, **options: Any) -> gr.HTML:
    """Wraps our own markup as a component. Its module's `mount` function adds the behaviour."""
    mount = f"({script(module, 'mount')})(element, trigger)" if module else None
    return gr.HTML(html, js_on_load=mount, apply_default_css=False, **options)
