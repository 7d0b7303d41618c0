"""Names a function's arguments after the columns that its examples came from."""

import ast
import builtins
import keyword
import re
from collections.abc import Iterable, Sequence

Place = tuple[int, int, str]  # a line, a column, and the name that is at or after it
_LONGEST = 24


def named_after(headings: Sequence[str], program: str) -> str:
    """An argument keeps its name if its heading would make a poor name, or one that is taken."""
    tree = ast.parse(program)
    places = [
        (node.lineno, node.col_offset, node.id if isinstance(node, ast.Name) else node.arg)
        for node in ast.walk(tree)
        if isinstance(node, ast.Name | ast.arg)
    ]
    function = next(each for each in tree.body if isinstance(each, ast.FunctionDef))
    taken = {function.name, *(name for *_, name in places), *dir(builtins), *keyword.kwlist}
    renames: dict[str, str] = {}
    for argument, heading in zip(function.args.args, headings, strict=False):
        name = "_".join(re.findall(r"[^\W_]+", heading.lower()))
        if name.isidentifier() and len(name) <= _LONGEST and name not in taken:
            renames[argument.arg] = name
            taken.add(name)
    return renamed(program, (each for each in places if each[2] in renames), renames)


def renamed(program: str, places: Iterable[Place], names: dict[str, str]) -> str:
    lines = [line.encode() for line in program.split("\n")]  # columns count bytes
    for row, column, name in sorted(places, reverse=True):
        before, after = lines[row - 1][:column], lines[row - 1][column:]
        word = rb"\b" + name.encode() + rb"\b"
        lines[row - 1] = before + re.sub(word, names[name].encode(), after, count=1)
    return b"\n".join(lines).decode()
