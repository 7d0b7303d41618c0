"""Which of a project's files are programs that a person may want to work on."""

import re
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from toolchains import InputError
from toolchains.guessing import suffixes

_LONGEST = 20_000_000
_MOST_READ = 500
_MAKES_A_FIGURE = re.compile(
    rb"^(?: {0,8}|[ \t]*\".*)[\w.]*\b(savefig|show)\(|\\begin\{tikzpicture", re.M
)
_RUNS = re.compile(
    rb"^(?!def |class |import |from )[\w.]+\(|^if __name__|^for |\"cell_type\"", re.M
)


def ranked(sizes: Mapping[str, int], read: Callable[[str], bytes]) -> list[str]:
    """Scripts that draw come first, then other programs, and last what programs mostly make."""
    kinds = set(suffixes()) - {".json"}
    names = [
        name
        for name, size in sizes.items()
        if PurePosixPath(name).suffix.lower() in kinds and 0 < size <= _LONGEST
    ]
    code = [name for name in names if not name.lower().endswith((".svg", ".html"))]

    def draws(name: str) -> bool:
        try:
            content = read(name)
        except InputError:
            return False
        runs = not name.endswith(".py") or _RUNS.search(content)
        return bool(runs and _MAKES_A_FIGURE.search(content))

    return list(dict.fromkeys([*filter(draws, code[:_MOST_READ]), *code, *names]))
