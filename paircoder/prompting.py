"""What every prompt is built with: strict templates, and parts of text and pictures."""

import re

import jinja2

from paircoder.records.blobs import Blob
from paircoder.records.evidence import two_places
from toolchains.text import one_line, shorten


def templates_in(package: str) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(package, "."),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"fenced": _fenced, "source_line": _source_line, "score": two_places}
    templates.filters["shorten"] = lambda text, most: shorten(one_line(text), most)
    return templates


def joined(parts: list[str | Blob | None]) -> tuple[str | Blob, ...]:
    merged: list[str | Blob] = []
    for part in filter(None, parts):
        if isinstance(part, str) and merged and isinstance(merged[-1], str):
            merged[-1] += "\n\n" + part
        else:
            merged.append(part)
    return tuple(merged)


def _fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"


def _source_line(program: str, number: int | None) -> str:
    lines = program.split("\n")
    return lines[number - 1].strip()[:200] if number and 0 < number <= len(lines) else ""
