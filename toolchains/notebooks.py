"""Jupyter notebooks as scripts, and scripts with IPython's magics as plain Python.

A notebook's code cells become one script, with a comment before each. That script is what people
and models see and edit, and its changes go back into the cells that they came from.
"""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any

from toolchains.errors import InputError

SUFFIX = ".ipynb"

_END = "# %% end of notebook"
_MARKER = re.compile(rf"^(?:# %% cell (\d+)|{_END})[ \t]*$", re.MULTILINE)
_EXPORTED_MAGIC = re.compile(
    r"^([ \t]*)get_ipython\(\)\.(run_line_magic|magic|system)\(.*\)$", re.M
)
# IPython takes these without their `%` when they are all that a cell has.
_BARE_MAGIC = re.compile(r"(# %% cell \d+\n)(pwd|ls|whos?|(?:pip|conda|cd|ls) [^=\n]+)(?=\n+#)")
_MAGIC = re.compile(r"([ \t]*)(%time(?=\s)[ \t]*|[%!?].|[\w.]+\?{1,2}[ \t]*$)")
_CELL_MAGIC = re.compile(r"\s*%%(?!(time|timeit|capture|prun)\b)")
# They set the notebook itself up, or measure, so that nothing is lost without them.
_IDLE = re.compile(
    r"\s*%%?(matplotlib|config|(re)?load_ext|autoreload|time|capture|prun|precision|whos?|pwd|ls"
    r"|watermark|autosave)\b"
)
_MATTERS = re.compile(r"\s*[%!]|(pip|conda|cd) ")
_DISPLAY = re.compile(r"^[ \t]*display\(", re.MULTILINE)
_ESCAPED_LETTER = re.compile(r"\\u(?!00[0-7])")
_MOST_MAGICS = 200


def is_named(name: str) -> bool:
    return name.lower().endswith(SUFFIX)


def script_of(name: str, notebook: str) -> str:
    """Cells in other languages, such as `%%bash`, are left out, as text cells are."""
    cells = _code_cells(_parsed(name, notebook))
    parts = [f"# %% cell {number}\n{code}\n\n" for number, _, code in cells if code.strip()]
    if not parts:
        raise InputError(f"{name} has no code in it.")
    return "".join(parts) + f"{_END}\n"


def with_script(name: str, notebook: str, script: str) -> str:
    """The notebook with the script's code in its cells. All else stays, outputs included."""
    parsed = _parsed(name, notebook)
    cells = {number: (cell, code) for number, cell, code in _code_cells(parsed) if code.strip()}
    written, present = dict.fromkeys(cells, ""), min(cells)
    before, *rest = _MARKER.split(script)
    for number, code in [(None, "\n" + before), *zip(rest[::2], rest[1::2], strict=True)]:
        present = int(number) if number and int(number) in cells else present
        written[present] += code[1:] if code.strip() else ""
    news = {number: code.rstrip("\n") for number, code in written.items()}
    changed = [
        (cell, news[at]) for at, (cell, old) in cells.items() if news[at] != old.rstrip("\n")
    ]
    if not changed:
        return notebook
    for cell, new in changed:
        cell["source"] = re.findall(r".*\n|.+", new) if isinstance(cell["source"], list) else new
    indent = re.match(r"\{\r?\n([ \t]*)", notebook)
    is_escaped = notebook.isascii() and bool(_ESCAPED_LETTER.search(notebook))
    text = json.dumps(parsed, indent=indent and indent[1], ensure_ascii=is_escaped)
    return text + notebook[len(notebook.rstrip()) :]


def is_notebook(program: str) -> bool:
    """Or cells that were copied from one."""
    return as_python(program) != program or bool(_DISPLAY.search(program))


def as_python(program: str) -> str:
    """Valid Python, in which every character of the code has the place that it had.

    `_nb.show()` stands where a cell ends.
    """
    program = _BARE_MAGIC.sub(lambda found: found[1] + _skipped(found[2], ""), program)
    program = _MARKER.sub(lambda found: "_nb.show()".ljust(len(found[0])), program)
    program = _EXPORTED_MAGIC.sub(lambda found: _skipped(found[0], found[1]), program)
    if not re.search(r"^[ \t]*[%!?]|\?[ \t]*$", program, re.MULTILINE):
        return program
    # Only the parser can tell a magic from a line of a string, or from a remainder.
    lines = program.split("\n")
    for _ in range(_MOST_MAGICS):
        at = _bad_line("\n".join(lines))
        if at is None or at >= len(lines) or not (magic := _MAGIC.match(lines[at])):
            break
        is_timed = magic[2].rstrip() == "%time"
        timed = f"{magic[1]}0;".ljust(magic.end()) + lines[at][magic.end() :]
        lines[at] = timed if is_timed else _skipped(lines[at], magic[1])
    return "\n".join(lines)


def as_script(program: str) -> str:
    """Plain Python for a person to read and run."""
    lines: list[str] = []
    for line, plain in zip(program.split("\n"), as_python(program).split("\n"), strict=True):
        indent = line[: len(line) - len(line.lstrip())]
        if _MARKER.match(line):
            lines += ["show()"] * bool(lines) + [line]
        elif plain == line:
            lines.append(line)
        elif plain.lstrip().startswith("0;"):
            lines.append(indent + plain.lstrip()[2:].lstrip())
        else:
            lines.append(f"{indent}{'pass  ' * bool(indent)}# {line.strip()}")
    if _DISPLAY.search(program):
        lines.insert(0, "display = print")
    if "show()" in lines:
        lines.insert(0, "from matplotlib.pyplot import show\n")
    return "\n".join(lines)


def skipped_lines(program: str) -> Iterator[tuple[int, str]]:
    """The magics that do not run here, and that the code may have relied on."""
    pairs = zip(program.split("\n"), as_python(program).split("\n"), strict=True)
    for number, (line, plain) in enumerate(pairs, 1):
        if plain != line and _MATTERS.match(line) and not _IDLE.match(line):
            yield number, line.strip()


def _skipped(line: str, indent: str) -> str:
    """A statement, since it may be all that a block has, and then a comment."""
    return f"{indent}0#{line[len(indent) + 2 :]}"


def _bad_line(program: str) -> int | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(program)
    except SyntaxError as error:
        return (error.lineno or 1) - 1
    except (ValueError, RecursionError, MemoryError):
        pass
    return None


def _parsed(name: str, notebook: str) -> dict[str, Any]:
    try:
        parsed: dict[str, Any] = json.loads(notebook)
        language = parsed.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        list(_code_cells(parsed))
    except (ValueError, RecursionError, AttributeError, LookupError, TypeError):
        raise InputError(
            f"{name} cannot be read as a notebook. Open it in Jupyter, and save it again."
        ) from None
    if not str(language).lower().startswith("python"):
        raise InputError(f"{name} is a notebook in {str(language)[:20]}, not in Python.")
    return parsed


def _code_cells(notebook: dict[str, Any]) -> Iterator[tuple[int, dict[str, Any], str]]:
    for number, cell in enumerate(notebook["cells"], 1):
        if cell["cell_type"] == "code":
            code = "".join(cell["source"]).replace("\r\n", "\n")
            if not _CELL_MAGIC.match(code):
                yield number, cell, code
