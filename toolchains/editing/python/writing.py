"""Edits of Python source that leave the rest of it as it is."""

import ast
import re
from collections.abc import Mapping, Sequence

from toolchains.editing.control import Edits
from toolchains.editing.python.nodes import start
from toolchains.editing.python.source import PythonSource
from toolchains.editing.spans import Span

Arguments = Mapping[str, str]
"""Keywords, and the source of their values."""

_COMMENT = re.compile(r"#[^\r\n]*")
_REST_OF_LINE = re.compile(r"[ \t]*(#[^\r\n]*)?(?=[\r\n]|\Z)")


def string(source: PythonSource, value: str, like: ast.expr | None = None) -> str:
    """A literal with the quotes of the one that it replaces, or else of the program."""
    opening = re.match(r"(?i)f?(r?)f?(['\"])", source.text(like)) if like else None
    usual = "'" if source.program.count("'") > source.program.count('"') else '"'
    quote = opening[2] if opening else usual
    wants_raw = (opening and opening[1]) or "\\" in value
    if wants_raw and value.isprintable() and quote not in value and not value.endswith("\\"):
        return f"r{quote}{value}{quote}"
    letters = (f"\\{quote}" if each == quote else repr(each)[1:-1] for each in value)
    return quote + "".join(letters) + quote


def with_arguments(source: PythonSource, holder: ast.Call | ast.Dict, values: Arguments) -> Edits:
    """Appends to a call or a dict, one a line if the present ones are written so."""
    if isinstance(holder, ast.Dict):
        present: list[ast.expr | ast.keyword] = [*holder.values]
        added = [f"{string(source, name)}: {value}" for name, value in values.items()]
    else:
        present = [*holder.args, *holder.keywords]
        added = [f"{name}={value}" for name, value in values.items()]
    close = source.span(holder).end - 1
    if not present or not added:
        return {Span(close, close): ", ".join(added)} if added else {}
    last = max(present, key=start)
    after = source.span(last).end
    gap = _COMMENT.sub(lambda found: " " * len(found[0]), source.program[after:close])
    if "," in gap and (line_end := re.search(r"\r?\n[ \t]*\Z", gap)):
        lead = _newline(source) + _indent(source, source.span(last).start)
        at = after + line_end.start()
        return {Span(at, at): "".join(f"{lead}{each}," for each in added)}
    at = after + gap.rfind(")") + 1
    return {Span(at, at): "".join(f", {each}" for each in added)}


def without(source: PythonSource, call: ast.Call, unwanted: Sequence[ast.keyword]) -> Edits:
    """Takes keywords out of a call that keeps another argument."""
    present: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
    present.sort(key=start)
    spans, edits = [*map(source.span, present)], Edits()
    last_kept = max(i for i, each in enumerate(present) if each not in unwanted)
    for index in map(present.index, unwanted):
        if index < last_kept:
            edits[Span(spans[index].start, spans[index + 1].start)] = ""
        else:
            edits[Span(source.program.index(",", spans[index - 1].end), spans[index].end)] = ""
    return edits


def after(source: PythonSource, statement: ast.stmt, *added: str) -> Edits:
    span = source.span(statement)
    rest = _REST_OF_LINE.match(source.program, span.end)
    if isinstance(statement, ast.Return):
        return before(source, statement, *added)
    if not rest or not opens_line(source, source.block(statement)[0]):
        return {Span(span.end, span.end): "".join(f"; {each}" for each in added)}
    lead = _newline(source) + _indent(source, span.start)
    return {Span(rest.end(), rest.end()): "".join(lead + each for each in added)}


def before(source: PythonSource, statement: ast.stmt, *added: str) -> Edits:
    at = source.span(statement).start
    joint = _newline(source) + _indent(source, at) if opens_line(source, statement) else "; "
    return {Span(at, at): "".join(each + joint for each in added)}


def call_source(function: str, values: Arguments, *leading: str) -> str:
    return f"{function}({', '.join([*leading, *(f'{k}={v}' for k, v in values.items())])})"


def merged(*many: Edits) -> Edits:
    """Joins edits. Insertions at the same place are kept, in order."""
    edits = Edits()
    for span, text in (edit for each in many for edit in each.items()):
        edits[span] = edits.get(span, "") + text
    return edits


def opens_line(source: PythonSource, statement: ast.stmt) -> bool:
    at = source.span(statement).start
    return not source.program[source.program.rfind("\n", 0, at) + 1 : at].strip()


def _indent(source: PythonSource, at: int) -> str:
    line = source.program[source.program.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip())]


def _newline(source: PythonSource) -> str:
    return "\r\n" if "\r\n" in source.program else "\n"
