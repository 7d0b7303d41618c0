"""Puts a discovered function into a program that has other things in it."""

import ast
import re
from collections.abc import Iterator

from paircoder.synthesis.naming import Place, renamed
from toolchains.syntax import tree_of

_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def merged(program: str, discovered: str, function: str) -> str:
    """The program, with the discovered `f` in place of its own function of that name.

    A helper whose name the program uses for something else is renamed.
    """
    own = tree_of(program).body
    present = {ast.dump(each) for each in own}
    taken = {name for each in own for name in _defined(each)} | {function}
    new = (each for each in tree_of(discovered).body if ast.dump(each) not in present)
    clashes = {name for each in new for name in _defined(each)} & taken
    names = {name: _unused(name, program + discovered) for name in clashes} | {"f": function}
    places = (place for each in tree_of(discovered).body for place in _places(each, set(names)))
    text = renamed(discovered, places, names)
    if not own:  # there is no program yet, or none that Python can read
        return text.strip("\n") + "\n"

    found, imports = text.split("\n"), list[str]()
    for each in reversed(tree_of(text).body):
        span = _span(each)
        spare = ast.dump(each) in present and function not in _defined(each)
        alone = not found[span.stop - 1].encode()[each.end_col_offset :].strip().startswith(b";")
        if (spare or isinstance(each, _IMPORTS)) and alone and not each.col_offset:
            imports[:0] = [] if spare else found[span]
            del found[span]
    body = "\n".join(found).strip("\n")

    lines = program.rstrip().split("\n")
    old = [each for each in own if function in _defined(each) and isinstance(each, _DEFINITIONS)]
    # A new function goes before the first statement that could call it.
    script = [each for each in own if function in _defined(each) or _uses(each, function)]
    if old:
        lines[_span(old[-1])] = [body]
    elif script and function not in _defined(script[0]):
        lines.insert(_span(script[0]).start, body + "\n\n")
    else:
        lines.append("\n\n" + body)
    if imports:
        top = max((each.end_lineno or 0 for each in own[:2] if _leads(each, own)), default=0)
        gap = [] if re.match("import |from |$", lines[top]) else ["", ""]
        lines[top:top] = [*imports, *gap]
    return "\n".join(lines) + "\n"


def _defined(statement: ast.stmt) -> set[str]:
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    return _bound(statement) if isinstance(statement, ast.Assign | ast.AnnAssign) else set()


def _bound(root: ast.AST) -> set[str]:
    names = (node for node in ast.walk(root) if isinstance(node, ast.Name))
    arguments = {node.arg for node in ast.walk(root) if isinstance(node, ast.arg)}
    return arguments | {node.id for node in names if isinstance(node.ctx, ast.Store)}


def _uses(statement: ast.stmt, name: str) -> bool:
    return any(isinstance(node, ast.Name) and node.id == name for node in ast.walk(statement))


def _leads(statement: ast.stmt, body: list[ast.stmt]) -> bool:
    """Whether it must stay at the top: the docstring, or an import from `__future__`."""
    match statement:
        case ast.Expr(value=ast.Constant(value=str())):
            return statement is body[0]
        case ast.ImportFrom(module="__future__"):
            return True
    return False


def _span(statement: ast.stmt) -> slice:
    first = min(each.lineno for each in [statement, *getattr(statement, "decorator_list", ())])
    return slice(first - 1, statement.end_lineno)


def _unused(name: str, text: str) -> str:
    return name if name not in text else _unused(name + "_", text)


def _places(statement: ast.stmt, names: set[str]) -> Iterator[Place]:
    """Where these top-level names are meant, and not a local variable or an attribute."""
    if isinstance(statement, _DEFINITIONS):
        if statement.name in names:
            yield statement.lineno, statement.col_offset, statement.name
        names = names - _bound(statement)
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and node.id in names:
            yield node.lineno, node.col_offset, node.id
