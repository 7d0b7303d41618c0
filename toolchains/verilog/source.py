"""Reads Verilog's source text, and adds the markers that make its output readable."""

import re
from functools import cached_property

from toolchains.editing.spans import Span, rewrite
from toolchains.text import valid

PROGRAM, TESTS = "program.v", "tests.v"

MARK = re.compile(r"\x1e(\d+|muted|finish)\x1f")
"""Printed before a testbench's text, with the time; before text that is not to be judged; and
when the testbench ends the simulation."""

_COMMENT_OR_STRING = re.compile(r'//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?')
_MODULE = re.compile(r"\bmodule\s+(?:automatic\s+)?(\w+)")
_MODULE_LABEL = re.compile(r"\bendmodule\s*:\s*\w+")
_CALL = re.compile(
    r"(?P<prints>\$(?P<task>display|write|strobe|monitor)[bho]?\s*\()(?!\s*\))"
    r"|(?P<dumps>\$dump\w+(?:\s*\([^;]*?\))?(?=\s*;))"
    r"|(?P<ends>\$(?:finish|stop)\b(?:\s*\(\s*\d*\s*\))?(?P<whole>\s*;)?)"
)


class HdlText:
    def __init__(self, text: str) -> None:
        self.text = valid(text.removeprefix("\ufeff"))

    @cached_property
    def code(self) -> str:
        """With comments and strings blanked out. Each character keeps its place."""
        return _COMMENT_OR_STRING.sub(_blank, self.text)

    @cached_property
    def strings(self) -> list[str]:
        """Its string literals, except those of a `$monitor`, which only label signals."""
        code = re.sub(r"\$monitor[^;]*", lambda found: " " * len(found[0]), self.code)
        return [self.text[each.start() + 1 : each.end() - 1] for each in re.finditer('"+', code)]

    @cached_property
    def modules(self) -> list[str]:
        return list(dict.fromkeys(_MODULE.findall(self.code)))

    @property
    def tops(self) -> list[str]:
        """The modules that no other one here instantiates."""
        code = _MODULE_LABEL.sub("", _MODULE.sub("", self.code))
        instances = set(re.findall(r"\b(\w+)(?=\s*#|\s+\w+\s*[(\[])", code))
        return [name for name in self.modules if name not in instances]

    @property
    def benches(self) -> list[str]:
        """A top module without ports can only be there to drive the others."""
        portless = r"\bmodule\s+{}\s*(#\s*\([^;]*?\)\s*)?(\(\s*\)\s*)?;"
        tops = self.tops if re.search(r"\binitial\b", self.code) else []
        return [name for name in tops if re.search(portless.format(name), self.code)]

    @property
    def timescale(self) -> str:
        found = re.search(r"`timescale.*", self.code)
        return found[0] if found else ""

    @property
    def never_finishes(self) -> bool:
        """It has a clock that runs freely, and nothing that could stop it."""
        clock = r"\b(always|forever)\s*(begin\s*)?(\w+\s*<?=[^;]*;\s*)?#"
        stop = r"\$(finish|stop|fatal)\b|\bdisable\b|\bwait\b"
        return bool(re.search(clock, self.code)) and not re.search(stop, self.code)

    def instrumented(self, *, judges: bool) -> str:
        """With `MARK`s, and without dumps of its own. Nothing moves to another line."""
        edits = {}
        for call in _CALL.finditer(self.code):
            new = _rewrite(call, judges)
            edits[Span(*call.span())] = new + "\n" * (call[0].count("\n") - new.count("\n"))
        return rewrite(self.text, edits) + "\n"


def _blank(found: re.Match[str]) -> str:
    return re.sub(".", '"' if found[0].startswith('"') else " ", found[0])


def _rewrite(call: re.Match[str], judges: bool) -> str:
    if call["prints"]:
        judged = judges and call["task"] != "monitor"
        return call[0] + (r'"\036%0d\037", $simtime, ' if judged else r'"\036muted\037", ')
    if call["dumps"]:
        return "$fflush"
    if not judges:  # or a design could pass by ending the test before its first check
        return '$fatal(1, "The design ended the simulation.")' + ";" * bool(call["whole"])
    # Without the 0, Icarus 12 says where it finished, even at the end of a verdict's line.
    return r'begin $write("\036finish\037"); $finish(0); end' if call["whole"] else "$finish(0)"
