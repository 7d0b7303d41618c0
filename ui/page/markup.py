"""HTML comes only from the templates, which escape whatever they are given."""

import re
from typing import Any

import gradio as gr
import jinja2
from markupsafe import Markup, escape

from paircoder.blobs import Blob

QUIETLY: dict[str, Any] = {"show_progress": "hidden", "api_visibility": "private"}
"""Options for a listener: the page says itself what it waits for."""

_CODE = re.compile(r"```\w*\n(.*?)```|`([^`\n]+)`", re.DOTALL)
_BOLD = re.compile(r"(?<![\w*])\*\*(?=\w)([^*\n]+)(?<=\S)\*\*(?![\w*])")
_COLOUR = re.compile(r"(?<![&\w])#[0-9a-fA-F]{6}\b")


def prose(text: str) -> Markup:
    """Anyone's words. Code and bold are set as such, and colours get a swatch. Nothing loads."""
    pieces = _CODE.split(text)
    html = _BOLD.sub(r"<strong>\1</strong>", escape(pieces[0]))
    for block, span, words in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        html += f"<code>{escape(span or block)}</code>"
        html += _BOLD.sub(r"<strong>\1</strong>", escape(words))
    return Markup(_COLOUR.sub(r'<i class="swatch" style="background:\g<0>"></i>\g<0>', html))


def picture_url(session: str, blob: Blob | str) -> str:
    return f"/api/sessions/{session}/pictures/{blob.digest if isinstance(blob, Blob) else blob}"


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["prose"] = prose
_templates.globals["picture_url"] = picture_url


def render(template: str, **context: Any) -> str:
    return _templates.get_template(f"{template}.html").render(context)


def notice(text: str, tone: str = "bad") -> str:
    return render("notice", text=text, tone=tone)


def script(module: str, function: str) -> str:
    """For Gradio's `js=`: calls a function of one of the page's modules."""
    return f"(...given) => import('/page/js/{module}.js').then(m => m.{function}(...given))"


def panel(html: str = "", module: str | None = None, **options: Any) -> gr.HTML:
    """Our own markup as a component. The `mount` of its module brings it to life."""
    mount = f"({script(module, 'mount')})(element, trigger)" if module else None
    return gr.HTML(html, js_on_load=mount, apply_default_css=False, **options)
