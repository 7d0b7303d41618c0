"""Names a function's arguments after the columns that its examples came from."""

import ast
import builtins
import keyword
import re
from collections.abc import Sequence

_LONGEST = 24


def named_after(headings: Sequence[str], program: str) -> str:
    """An argument keeps its name if its heading would make a poor name, or one that is taken."""
    tree = ast.parse(program)
    nodes = [
        (node, node.id if isinstance(node, ast.Name) else node.arg)
        for node in ast.walk(tree)
        if isinstance(node, ast.Name | ast.arg)
    ]
    function = next(each for each in tree.body if isinstance(each, ast.FunctionDef))
    taken = {function.name, *(name for _, name in nodes), *dir(builtins), *keyword.kwlist}
    renames: dict[str, str] = {}
    for argument, heading in zip(function.args.args, headings, strict=False):
        name = "_".join(re.findall(r"[^\W_]+", heading.lower()))
        if name.isidentifier() and len(name) <= _LONGEST and name not in taken:
            renames[argument.arg] = name
            taken.add(name)
    # The tree counts columns in bytes.
    lines = [bytearray(line) for line in program.encode().splitlines(keepends=True)]
    for node, name in sorted(nodes, key=lambda each: -each[0].col_offset):
        if name in renames:
            lines[node.lineno - 1][node.col_offset : node.end_col_offset] = renames[name].encode()
    return b"".join(lines).decode()
