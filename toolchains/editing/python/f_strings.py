"""Rewords an f-string, so that what it computes stays computed."""

import ast
import itertools
import re

Field = tuple[str, list[ast.expr]]
"""What some adjacent fields show, and the fields."""


def reworded(node: ast.JoinedStr, present: str, new: str) -> str | None:
    """The source for `new`, with each field whose text is still in it. None if there is none."""
    parts: list[str | list[ast.expr]] = [new]
    for shown, fields in sorted(_fields(node, present), key=lambda each: -len(each[0])):
        whole = re.compile(_not_after(shown[0]) + re.escape(shown) + _not_before(shown[-1]))
        for at, part in enumerate(parts):
            if isinstance(part, str) and (found := whole.search(part)):
                parts[at : at + 1] = [part[: found.start()], fields, part[found.end() :]]
                break
    if len(parts) == 1:
        return None
    runs = ([ast.Constant(each)] if isinstance(each, str) else each for each in parts if each)
    return ast.unparse(ast.JoinedStr([value for run in runs for value in run]))


def _fields(node: ast.JoinedStr, present: str) -> list[Field]:
    """Each shows what lies between the written words around it. None does, if those are missing."""
    runs = [
        [*run] for _, run in itertools.groupby(node.values, lambda it: isinstance(it, ast.Constant))
    ]
    found: list[Field] = []
    waiting: list[ast.expr] = []
    for run in runs:
        words = "".join(str(each.value) for each in run if isinstance(each, ast.Constant))
        if not words:
            waiting = run
            continue
        split = present.rpartition if waiting and run is runs[-1] else present.partition
        shown, is_there, present = split(words)
        if not is_there:
            return []
        found, waiting = [*found, (shown, waiting)], []
    return [each for each in (*found, (present, waiting)) if all(each)]


def _not_after(first: str) -> str:
    """So that 12 is not found in 2012 or 0.12, nor Ayr in Ayrshire."""
    return r"(?<!\d)(?<!\d[.,])" if first.isdigit() else r"(?<![^\W\d])" * first.isalpha()


def _not_before(last: str) -> str:
    return r"(?![.,]?\d)" if last.isdigit() else r"(?![^\W\d])" * last.isalpha()
