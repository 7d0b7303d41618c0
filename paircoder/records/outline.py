"""A program as pins see it: the lines that take effect, their order and their blocks."""

import functools
import re
from collections import Counter

from toolchains.text import one_line

# Every triple-quoted string is matched, so that the end of one is not taken for a beginning.
_COMMENT_OR_STRING = re.compile(
    r"<!--.*?(?:-->|\Z)|(?P<alone>^[ \t]*)?(?P<quote>\"\"\"|''').*?(?P=quote)",
    re.DOTALL | re.MULTILINE,
)
# A line that sets something outright, so that a second one like it would cancel it.
_SETTER = re.compile(
    r"(\w+) ?=(?!=)(?!.*\b\1\b)"
    r"|(?P<owner>[\w.\[\], ]+)\.(set_\w+|legend|grid|title|suptitle|[xy](label|lim|scale|ticks))\("
)
_NEW_PANEL = re.compile(r"\.(subplots?|add_subplot|figure|axes|sca|twin[xy])\(")
_LONG_ROW = 400
_HEADER = re.compile(r"[a-z].*:( #.*)?")


class Outline:
    def __init__(self, program: str) -> None:
        text = _COMMENT_OR_STRING.sub(_unless_comment, program)
        rows = [row for row in text.expandtabs().split("\n") if row.strip()]
        # A minified SVG is one line, and a pin on all of it would forbid every edit.
        self._split = Counter(one_line(row) for row in rows if len(_tags(row)) > 1)
        rows = [tag for row in rows for tag in _tags(row)]
        self.lines = tuple(map(one_line, rows))
        self.places: dict[str, list[int]] = {}
        self._indents = [len(row) - len(row.lstrip()) for row in rows]
        self._blocks: list[tuple[int, ...]] = []
        headers: tuple[int, ...] = ()
        for at, line in enumerate(self.lines):
            if not line.startswith(("#", ")")):
                headers = tuple(each for each in headers if self._indents[each] < self._indents[at])
            self.places.setdefault(line, []).append(at)
            self._blocks.append(headers)
            headers += (at,) if _HEADER.fullmatch(line) else ()

    def count(self, line: str) -> int:
        return len(self.places.get(line, ())) or self._split[line]

    def precedes(self, first: str, second: str) -> bool:
        """False unless each line occurs once, since copies cannot be told apart."""
        once = all(len(self.places.get(each, ())) == 1 for each in (first, second))
        return once and self.places[first] < self.places[second]

    def block_of(self, line: str) -> str | None:
        """The header of the line's block, or "". None unless the line occurs once."""
        if len(self.places.get(line, ())) != 1:
            return None
        headers = self._blocks[self.places[line][0]]
        return self.lines[headers[-1]] if headers else ""

    def depth_of(self, line: str) -> int:
        return len(self._blocks[self.places[line][0]])

    def later_setters(self, line: str) -> int:
        """How many later lines of the same block set the same thing."""
        if line not in self.places or not (setter := _SETTER.match(line)):
            return 0
        at, owner, count = self.places[line][-1], setter["owner"], 0
        opening = setter[0].replace(" ", "")
        for later in range(at + 1, len(self.lines)):
            text, deeper = self.lines[later], self._indents[later] - self._indents[at]
            if text.startswith("#") or deeper > 0:
                continue
            if deeper < 0 or (owner and _takes_another_panel(text, owner)):
                break
            count += text.replace(" ", "").startswith(opening) and bool(_SETTER.match(text))
        return count


outline = functools.lru_cache(256)(Outline)


def lines_of(program: str) -> tuple[str, ...]:
    """The lines that take effect: none that is blank or inside a block comment."""
    return outline(program).lines


def _tags(row: str) -> list[str]:
    return re.split("(?<=>)(?=<)", row) if len(row) > _LONG_ROW else [row]


def _unless_comment(found: re.Match[str]) -> str:
    return found[0] if found["quote"] and found["alone"] is None else ""


def _takes_another_panel(line: str, owner: str) -> bool:
    if owner == "plt":
        return bool(_NEW_PANEL.search(line))
    names, equals, _ = line.partition("=")
    return bool(equals) and owner in map(str.strip, names.split(","))
