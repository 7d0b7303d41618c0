"""A format string such as `"r--o"`: a colour, a line style and a marker in one."""

import re
from dataclasses import dataclass

from toolchains.editing.control import Edits, Place
from toolchains.editing.python import writing
from toolchains.editing.python.nodes import is_written
from toolchains.matplotlib.controls.call_site import CallSite, Resolved
from toolchains.matplotlib.controls.script import pandas_kind
from toolchains.syntax import called
from toolchains.trace import Element

_PARTS = {
    "line": r"--|-\.|-|:",
    "colour": r"C\d+|[bgrcmykw]",
    "marker": r"[.,ov^<>12348spP*hH+xXDd|_]",
}
_PART = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PARTS.items()))
_TAKES_FORMAT = ("plot", "semilogx", "semilogy", "loglog", "step", "errorbar", "fill")


@dataclass(frozen=True)
class FormatString:
    site: CallSite
    found: Resolved | None
    parts: dict[str, str]
    is_alone: bool = True
    """The call has no other format string, which a keyword would also affect."""

    @classmethod
    def of(cls, site: CallSite, element: Element) -> "FormatString":
        call = site.calls[0]
        given = site.find("fmt style", element.ordinal if pandas_kind(call) else None)
        arguments = (
            call.args[1:] if called(call) in _TAKES_FORMAT and not site.argument("data") else []
        )
        formats = [e for e in (given, *map(site.follow, arguments)) if e and e.string is not None]
        if not formats:
            return cls(site, None, {})
        found = formats[min(element.ordinal or 0, len(formats) - 1)]
        text = found.string or ""
        parts = {each.lastgroup or "": each[0] for each in _PART.finditer(text)}
        if "".join(parts.values()) != text:  # then all of it names a colour
            parts = {"colour": text} if text != "none" else {}
        return cls(site, found if is_written(found.value) else None, parts, len(formats) == 1)

    def editing(self, part: str) -> Place | None:
        """Where to write new letters for one part."""
        is_its_place = part in self.parts or not self.is_alone
        if not (self.found and is_its_place):
            return None
        place = self.site.rewording(self.found.node, self.found.shared)
        return place.through(lambda new: _joined(self.parts | {part: new}))

    def overriding(self, part: str, name: str) -> Place | None:
        """Moves the part into a keyword, since matplotlib warns of having both."""
        site, found, add = self.site, self.found, self.site.add
        if not found:
            return None
        if [*self.parts] == ["colour"]:
            return site.rewording(found.node, found.shared)
        if not add or not self.is_alone or (found.value is not found.argument and site.repeats):
            return None
        rest = _joined({key: each for key, each in self.parts.items() if key != part})

        def write(new: str) -> Edits:
            own = {site.script.span(found.argument): site.source(rest, found.node)}
            return writing.merged(own, add({name: site.source(new)}))

        return Place(write, found.argument.lineno, site.repeats or site.many)


def _joined(parts: dict[str, str]) -> str:
    # A dot after a dash would read as a line style.
    order = sorted(parts, key=lambda part: part != "marker") if "." in parts.values() else parts
    return "".join(parts[part] for part in order)
