"""HTML comes only from the templates, which escape whatever they are given."""

import base64
import re
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from paircoder.export.rounds import exportable
from paircoder.records.blobs import Blob
from paircoder.records.evidence import Evidence, two_places
from paircoder.records.pictures import media_type
from toolchains.text import counted

STATIC = Path(__file__).with_name("static")
STYLES = (
    *("base", "forms", "dialogs", "export", "start", "history", "teach", "discovery"),
    *("workspace", "pictures", "code", "conversation", "controls", "inspector", "takes"),
    *(
        "benchmarks",
        "batch-forms",
        "cases",
        "origin",
        "projects",
        "picker",
        "values",
        "styles",
        "arranging",
    ),
)

_CODE = re.compile(r"```\w*\n(.*?)```|`([^`\n]+)`", re.DOTALL)
_BOLD = re.compile(r"(?s:<code>.*?</code>)|(?<![\w*])\*\*(?=\w)([^*<\n]+)(?<=\S)\*\*(?![\w*])")
_COLOUR = re.compile(r"(?<![&\w])#[0-9a-fA-F]{6}\b")
_SWATCH = r'<span class="hex"><i class="swatch" style="background:\g<0>"></i>\g<0></span>'


def prose(text: str) -> Markup:
    """Renders untrusted text with code, bold and colour swatches. It never loads a resource."""
    html = _CODE.sub(lambda code: f"<code>{code[1] or code[2] or ''}</code>", str(escape(text)))
    html = _BOLD.sub(lambda found: f"<strong>{found[1]}</strong>" if found[1] else found[0], html)
    return Markup(_COLOUR.sub(_SWATCH, html))


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return " ".join([f"{minutes} min"] * bool(minutes) + [f"{rest} s"] * bool(rest or not minutes))


def verdict(evidence: Evidence) -> str:
    """Says "passes" only if there were tests, and otherwise that the program runs."""
    return evidence.summary if evidence.tests else evidence.summary.replace("passes", "runs")


def picture_url(session: str, blob: Blob | str) -> str:
    """Relative, so that a guest's request goes through their link."""
    return f"api/sessions/{session}/pictures/{blob.digest if isinstance(blob, Blob) else blob}"


def data_url(picture: bytes) -> str:
    return f"data:{media_type(picture)};base64,{base64.b64encode(picture).decode()}"


def source(kind: str, names: tuple[str, ...]) -> Markup:
    """Style sheets or scripts, for a page that is one file."""
    return Markup(
        "\n".join((STATIC / kind / f"{name}.{kind}").read_text("utf-8") for name in names)
    )


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "prose": prose,
    "score": two_places,
    "duration": duration,
    "verdict": verdict,
    "sentence": lambda text: text if text[1:2] == " " else text[:1].upper() + text[1:],
    "thousands": "{:,}".format,
    "many": counted,
    "share": lambda share: round(min(max(share, 0), 1), 4),
    "outcome": lambda status: "unfinished" if status == "exhausted" else status,
}
_templates.tests |= {"folder": lambda path: path.endswith("/")}
_templates.globals |= {"picture_url": picture_url, "exportable": exportable, "STYLES": STYLES}


def render(template: str, **context: Any) -> str:
    return _templates.get_template(f"{template}.html").render(context)


def notice(text: str, tone: str = "bad") -> str:
    return render("notice", text=text, tone=tone)
