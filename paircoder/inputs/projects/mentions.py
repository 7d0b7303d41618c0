"""The files that a script names, in any language, found without running it."""

import fnmatch
import posixpath
import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from paircoder.inputs.projects import hiding

_QUOTED = re.compile(r"""(?=(?:"([^"\n]{1,300})"|'([^'\n]{1,300})'))""")
_BRACKETED = re.compile(
    r"\b(?:use|include|input|include\w+|table)\s*(?:\[[^]\n]*\])?\s*[<{]([^>}\n]+)"
)
_IMPORT = re.compile(r"^[ \t]*(?:from\s+([\w.]+)\s+import|import\s+([\w., ]+))", re.M)
_FIELD = re.compile(r"\{[^{}]*\}|%\d*[sd]")
_PATTERN = re.compile(r"\w{2}.*\*|\*\.\w+$")
SOURCE_SUFFIXES = (".py", ".tex", ".sty", ".scad", ".v", ".js")


@dataclass(frozen=True)
class Mentions:
    paths: frozenset[str] = frozenset()
    """Every text in it that could be a path."""
    modules: frozenset[str] = frozenset()

    @classmethod
    def of(cls, text: str) -> "Mentions":
        quoted = (double or single for double, single in _QUOTED.findall(text))
        lists = (",".join(found).split(",") for found in _IMPORT.findall(text))
        modules = {re.split(r"[. ]", name.strip())[0] for names in lists for name in names}
        return cls(frozenset({*quoted, *_BRACKETED.findall(text)}), frozenset(modules - {""}))

    def __or__(self, other: "Mentions") -> "Mentions":
        return Mentions(self.paths | other.paths, self.modules | other.modules)

    def among(self, names: list[str]) -> set[str]:
        """Which of one folder's entries it names: in full, as a module, or by a pattern."""
        parts = {part for path in self.paths for part in path.split("/")} | self.modules
        sources = (name for name in names if name.endswith(SOURCE_SUFFIXES))
        named = {name for name in sources if PurePosixPath(name).stem in parts}
        # A field alone, as in f"{name}.png", says too little.
        patterns = (_FIELD.sub("*", part) for part in parts if not _FIELD.match(part))
        for pattern in filter(_PATTERN.match, patterns):
            named.update(fnmatch.filter(names, pattern))
        return named | parts.intersection(names)

    def place_for(self, name: str, workdir: str) -> str:
        """Where in a project the script looks for a file of this name, or else beside itself."""
        named = sorted(each for each in self.paths if each.endswith(f"/{name}"))
        paths = (posixpath.normpath(posixpath.join(workdir, each)) for each in (*named, name))
        return next((each for each in paths if not hiding.by_path(each)), name)

    @property
    def levels_up(self) -> int:
        """How far above its own folder it reaches with `..`."""
        leads = (re.match(r"(\./)?(\.\.(/|$))*", path) for path in self.paths)
        return max((lead[0].count("..") for lead in leads if lead), default=0)
