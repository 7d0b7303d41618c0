"""What a Driver would look up if it could: the tables, the project, the fonts and the size."""

import ast
import contextlib
import csv
import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from paircoder import tables
from paircoder.log.state import Round, State
from paircoder.pairing.listing import closed_folds, folded
from paircoder.pointing import trace_of
from paircoder.records.blobs import Blob, Blobs
from paircoder.records.pictures import dpi_of
from paircoder.records.projects import Project
from paircoder.tables.summary import Summary, summarise
from toolchains import InputError
from toolchains.print_layout.sheet import MM_IN_AN_INCH
from toolchains.syntax import tree_of

# In characters.
_ALL_FILES, _ONE_FILE, _ROW = 16_000, 5000, 300
_ROWS, _MOST_TABLES, _MOST_FONTS, _MOST_SUMMARIES = 4, 8, 24, 64
_LARGEST_TABLE = 20_000_000
_DATA = (".csv", ".tsv", ".txt", ".dat", ".json", ".jsonl", ".geojson", ".xlsx")
# For mathematics, for one size or weight, or for one script among the hundreds that Noto covers.
_SPECIAL_FONT = re.compile(
    r"^(cm\w+10|STIX\w{8,}|Last Resort|\.)|(Display|Light|Condensed)$|Emoji|Symbol|Math"
    r"|^(LM|Latin Modern) (?!Roman( 10)?$)"
    r"|^Noto (?!(Sans|Serif|Sans Mono|Sans CJK SC)$)"
)
_summaries: dict[Blob, Summary | None] = {}


@dataclass(frozen=True)
class ShownFile:
    path: str
    text: str
    is_whole: bool
    summary: Summary | None = None


@dataclass(frozen=True)
class PrintSize:
    width_mm: float
    height_mm: float
    type_pt: tuple[float, float] | None
    """The smallest, and the most usual."""


def summary_of(name: str, blob: Blob, blobs: Blobs, is_tidy: bool = True) -> Summary | None:
    if blob not in _summaries:
        content, made = blobs.get(blob), None
        with contextlib.suppress(InputError, csv.Error, UnicodeDecodeError):
            if is_tidy or len(content) <= _LARGEST_TABLE:
                made = summarise(content if is_tidy else tables.read_table(name, content).csv)
        if len(_summaries) >= _MOST_SUMMARIES:
            _summaries.clear()
        _summaries[blob] = made
        return made
    return _summaries.get(blob)


def files_shown(project: Project, blobs: Blobs) -> Iterator[ShownFile]:
    """Of those that the script has read: helpers and styles first, then the start of its data."""
    data = [each for each in project.read if each.lower().endswith(_DATA)]
    room = _ALL_FILES
    for path in [*(each for each in project.read if each not in data), *data[:_MOST_TABLES]]:
        blob = project.files[path]
        is_table = path.lower().endswith(tables.SUFFIXES)
        summary = summary_of(path, blob, blobs, is_tidy=False) if is_table else None
        text, is_whole = _excerpt(path, blobs.get(blob), is_data=path in data)
        size = len(text) + sum(map(len, summary.columns if summary else ()))
        if 0 < size <= room:
            room -= size
            yield ShownFile(project.relative(path), text, is_whole, summary)


def _excerpt(path: str, content: bytes, is_data: bool) -> tuple[str, bool]:
    if b"\0" in content[:1000]:
        return "", False
    text = content[:200_000].decode(errors="replace").replace("\r\n", "\n").strip("\n")
    if is_data:
        rows = "\n".join(each[:_ROW] for each in text.split("\n")[:_ROWS])
        return rows, rows == text
    shown = folded(text, list(closed_folds(text)))
    if len(shown) > _ONE_FILE and PurePath(path).suffix == ".py":
        return (_outline(text) or shown)[:_ONE_FILE], False
    return shown[:_ONE_FILE], len(shown) <= _ONE_FILE


def _outline(module: str) -> str:
    """Its top level, with each function cut down to its signature."""
    lines = module.split("\n")
    kept = []
    for node in getattr(tree_of(module), "body", ()):
        if isinstance(node, ast.FunctionDef):
            kept.append(f"def {node.name}({ast.unparse(node.args)}): ...")
        elif not isinstance(node, ast.Expr) or isinstance(node.value, ast.Call):
            kept.append("\n".join(lines[node.lineno - 1 : node.end_lineno])[:_ROW])
    return "\n".join(kept)


def usual_fonts() -> list[str]:
    """The installed families that suit ordinary text."""
    from toolchains.print_layout import fonts  # loads matplotlib

    return sorted(each for each in fonts.files() if not _SPECIAL_FONT.search(each))


def fonts_for(state: State) -> list[str]:
    """Some of those, and any that the person has named or that the house style has."""
    from toolchains.print_layout import fonts  # loads matplotlib

    words = " ".join([state.brief.prompt, *(each.text for each in state.requests)]).lower()
    named = [each for each in fonts.files() if each.lower() in words]
    named += state.brief.style.families if state.brief.style else []
    likeliest = sorted(
        usual_fonts(), key=lambda each: not re.match("Arial|Helv|Times|Lib|Deja", each)
    )
    return sorted({*named, *likeliest[:_MOST_FONTS]})


def print_size(shown: Round, blobs: Blobs) -> PrintSize | None:
    """Of a figure that has a size of its own, as a chart does."""
    evidence = shown.evidence
    if not (evidence and evidence.render and (dpi := dpi_of(blobs, evidence.render))):
        return None
    trace = trace_of(evidence, blobs)
    sizes = [each.font_size * 72 / dpi for each in trace.elements if each.text] if trace else []
    return PrintSize(
        evidence.render.width / dpi * MM_IN_AN_INCH,
        evidence.render.height / dpi * MM_IN_AN_INCH,
        (min(sizes), statistics.median_low(sizes)) if sizes else None,
    )
