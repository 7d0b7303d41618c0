"""Where a script's settings go, and how parts of it are taken out."""

import ast
import re
from collections.abc import Callable, Container, Iterator

from toolchains.editing.control import Edits
from toolchains.editing.python import writing
from toolchains.editing.spans import Span, rewrite
from toolchains.matplotlib.controls.script import Script
from toolchains.syntax import called
from toolchains.trace import Trace

_THEME = re.compile(r"(.*\.)?(style\.use|rcdefaults|xkcd)")
_SEABORN_THEME = re.compile(r"set(_theme|_style|_context|_palette|_color_codes)?|reset_\w+")
_REST_OF_LINE = re.compile(r"[ \t]*(#.*)?(\n|\Z)")
_COMMA = re.compile(r"[\s)]*,[ \t]*")


def sets_theme(script: Script, call: ast.Call) -> bool:
    if script.is_seaborn(call):
        return bool(_SEABORN_THEME.fullmatch(called(call)))
    return bool(_THEME.fullmatch(ast.unparse(call.func)))


def pyplot_in(script: Script) -> str | None:
    """Its name, if it is imported at the top level before anything is drawn."""
    imports = (each for each in script.tree.body if isinstance(each, ast.Import | ast.ImportFrom))
    names = {alias.asname or alias.name for each in imports for alias in each.names}
    return script.pyplot if script.pyplot in names else None


def at_the_top(script: Script, trace: Trace, code: str, needs_pyplot: bool = True) -> Edits:
    """After the imports and the set-up that come before the first drawing."""
    first = min(
        (each.line for each in trace.elements if each.kind == "axes" and each.line), default=0
    )
    earlier = [
        each
        for each in script.tree.body
        if isinstance(each, ast.Import | ast.ImportFrom | ast.Expr)
        or "rcParams" in script.text(each)
        if (each.end_lineno or 0) < first or (not first and not isinstance(each, ast.Expr))
        if not (isinstance(each, ast.Expr) and called(each.value) in ("figure", "print"))
    ]
    if needs_pyplot and not pyplot_in(script):
        code = f"import matplotlib.pyplot as plt\n\n{code}"
    if not earlier:
        return {Span(0, 0): f"{code}\n\n"}
    end = f"{script.program}\n".index("\n", script.span(earlier[-1]).end)
    gap = "" if script.program.startswith("\n\n", end) else "\n"
    return {Span(end, end): f"\n\n{code}{gap}"}


def edited(program: str, *steps: Callable[[Script], Edits]) -> str:
    """Each step reads what the last has left. An edit within another is dropped."""
    script = Script(program)
    for step in steps:
        kept, end = Edits(), 0
        for span, text in sorted(step(script).items(), key=lambda it: (it[0].start, -it[0].end)):
            if span.start >= end or span.start == span.end == max(kept).start:
                kept[span], end = text, max(end, span.end)
        script = Script(rewrite(script.program, kept)) if kept else script
    return script.program


def without_statements(script: Script, unwanted: Callable[[ast.stmt], bool]) -> Edits:
    """A loop or a branch that is left with nothing to do goes too."""

    def goes(statement: ast.stmt) -> bool:
        if isinstance(statement, ast.For):
            reads = (it for name in ast.walk(statement.target) for it in script.names.reads(name))
            if any(statement not in script.ancestors(each) for each in reads):
                return False  # its variable is used after it
        if isinstance(statement, ast.For | ast.If):
            return all(map(goes, statement.body + statement.orelse))
        return unwanted(statement)

    edits = Edits()
    for statement in (each for each in script.parents if isinstance(each, ast.stmt) and goes(each)):
        span, block = script.span(statement), script.block(statement)
        rest = _REST_OF_LINE.match(script.program, span.end)
        if script.program.startswith("elif", span.start):
            continue
        is_needed = statement is block[0] and all(map(goes, block))
        if is_needed or not (rest and writing.opens_line(script, statement)):
            edits[span] = "pass"
        else:
            edits[Span(_with_its_comment(script, span.start, rest.end()), rest.end())] = ""
    return edits


def _with_its_comment(script: Script, start: int, end: int) -> int:
    """Where a statement's line begins, or its paragraph if that holds only it and a comment."""
    start = script.program.rfind("\n", 0, start) + 1
    paragraph = script.program.rfind("\n\n", 0, start) + 1
    is_alone = re.fullmatch(r"\n([ \t]*#(?! ?%%).*\n)?", script.program[paragraph:start])
    return paragraph if is_alone and script.program.startswith("\n", end) else start


def without_items(script: Script, holder: ast.Call | ast.Dict, names: Container[str]) -> Edits:
    """Takes the keywords or the keys with these names out of a call or a dict."""
    items = sorted(_items(script, holder), key=lambda each: each[1])
    edits, is_last = Edits(), True
    for index, (name, span) in reversed([*enumerate(items)]):
        is_last &= name in names
        if is_last and index:
            edits[Span(script.program.index(",", items[index - 1][1].end), span.end)] = ""
        elif is_last:
            comma = _COMMA.match(script.program, items[-1][1].end, script.span(holder).end - 1)
            return {Span(span.start, comma.end() if comma else items[-1][1].end): ""}
        elif name in names:
            edits[Span(span.start, items[index + 1][1].start)] = ""
    return edits


def _items(script: Script, holder: ast.Call | ast.Dict) -> Iterator[tuple[object, Span]]:
    if isinstance(holder, ast.Call):
        yield from ((None, script.span(each)) for each in holder.args)
        yield from ((each.arg, script.span(each)) for each in holder.keywords)
        return
    for key, value in zip(holder.keys, holder.values, strict=True):
        span = Span(script.span(key or value).start, script.span(value).end)
        yield getattr(key, "value", None), span
