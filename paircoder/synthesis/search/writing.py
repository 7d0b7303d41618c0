"""Turns terms into Python that a person would write."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from paircoder.synthesis.search.kinds import DATE, NUMBERS, TEXT, TEXTS
from paircoder.synthesis.search.terms import Term

SLOT = re.compile(r"\{(\d)\}")
_NOUNS = {DATE: "date", TEXTS: "parts", TEXT: "part", NUMBERS: "values"}
_SIMPLER = {
    r"(\b(?:max|min|sum|len|sorted|set|prod|zip|pairwise|Counter)\(\*?| in )list\((\w+)\)": r"\1\2",
    r"\blist\((\w+)\)(\[-?\d\])": r"\1\2",
    r"\b(max|min|sum|prod|sorted|set)\(\[([^\[\]]* for [^\[\]]*)\]\)": r"\1(\2)",
    r"for _ in range\(1, (\w+) \+ 1\)": r"for _ in range(\1)",
}
_IMPORTS = {
    r"\bcalendar\.": "import calendar",
    r"\bmath\.": "import math",
    r"\bre\.": "import re",
    r"\bstatistics\.": "import statistics",
    r"\bCounter\(": "from collections import Counter",
    r"\bdatetime\.": "from datetime import datetime",
    r"\baccumulate\(": "from itertools import accumulate",
    r"\bcombinations\(": "from itertools import combinations",
    r"\bgroupby\(": "from itertools import groupby",
    r"\bpairwise\(": "from itertools import pairwise",
}


class CodeBody:
    """The body of a function, or of a loop inside `outer`."""

    def __init__(self, outer: "CodeBody | None" = None, taken: Iterable[str] = ()) -> None:
        self.outer: CodeBody = outer or self
        self.taken: set[str] = outer.taken if outer else set(taken)
        self.swaps: dict[Term, Term] = outer.swaps if outer else {}
        self.terms: list[Term] = outer.terms if outer else []
        """All that were written, here or in any loop."""
        self.lines: list[str] = []
        self.before: list[str] = []
        """For a loop: what goes ahead of it."""
        self.unpacked: dict[str, dict[str, str]] = {}
        self._written: dict[Term, str] = {}
        self._uses: Counter[Term] = Counter()

    def write(self, term: Term) -> str:
        """The term's expression. Statements that must come first are added to `lines`."""
        self._count(term)
        return self.code(term)

    def code(self, term: Term) -> str:
        term = self.swaps.get(term, term)
        if term not in self._written:
            self.terms.append(term)
            if callable(term.form):
                code = term.form(self)
            else:
                code = fill(term.form, [self.code(part) for part in term.parts])
            if self._uses[term] > 1 and len(code) > 11 and not code.isidentifier():
                code = self.define(_NOUNS.get(term.kind, "value"), code)
            self._written[term] = code
        return self._written[term]

    def named(self, term: Term, noun: str) -> str:
        code = self.code(term)
        if not code.isidentifier():
            code = self._written[self.swaps.get(term, term)] = self.define(noun, code)
        return code

    def define(self, noun: str, code: str) -> str:
        name = self.fresh(noun)
        self.lines.append(f"{name} = {code}")
        return name

    def fresh(self, noun: str) -> str:
        name, number = noun, 1
        while name in self.taken:
            number += 1
            name = f"{noun}{number}"
        self.taken.add(name)
        return name

    def _count(self, term: Term) -> None:
        term = self.swaps.get(term, term)
        self._uses[term] += 1
        if self._uses[term] == 1:
            for place, part in enumerate(term.parts):
                times = 1 if callable(term.form) else term.form.count(f"{{{place}}}")
                for _ in range(times):
                    self._count(part)


def fill(template: str, codes: Sequence[str]) -> str:
    """Brackets a part only where leaving the brackets out would change the meaning."""
    if not codes:
        return template
    pieces = SLOT.split(template)
    slots = {at: codes[int(pieces[at])] for at in range(1, len(pieces), 2)}
    for at, code in slots.items():
        pieces[at] = code if code.isidentifier() else f"({code})"
    meaning = None
    for at, code in slots.items():
        if pieces[at] != code:
            meaning = meaning or _meaning("".join(pieces))
            if _meaning("".join([*pieces[:at], code, *pieces[at + 1 :]])) == meaning:
                pieces[at] = code
    return "".join(pieces)


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def mentions(name: str, lines: Iterable[str]) -> bool:
    return any(re.search(rf"(?<![\w.]){name}\b", line) for line in lines)


def program(
    names: Sequence[str], term: Term, swaps: dict[Term, Term], opening: Sequence[str] = ()
) -> tuple[str, list[Term]]:
    """The code, with some terms swapped for others, and the terms in it."""
    block = CodeBody(taken=names)
    block.swaps = swaps
    answer = block.write(term)
    body = [*opening, *block.lines, *_returning(answer)]
    code = "\n".join([f"def f({', '.join(names)}):", *indented(body)]) + "\n"
    for needless, simpler in _SIMPLER.items():
        code = re.sub(needless, simpler, code)
    imports = [line for use, line in _IMPORTS.items() if re.search(use, code)]
    heading = re.sub(r"(from (\w+) import .*)\nfrom \2 import", r"\1,", "\n".join(imports))
    return f"{heading}\n\n\n{code}" if imports else code, block.terms


def _returning(code: str) -> list[str]:
    """A long conditional, or a chain of them, reads better as statements."""
    node = ast.parse(code, mode="eval").body
    if not isinstance(node, ast.IfExp) or (
        len(code) < 60 and not isinstance(node.orelse, ast.IfExp)
    ):
        return [f"return {code}"]
    test, body, rest = (
        ast.get_source_segment(code, part) or "" for part in (node.test, node.body, node.orelse)
    )
    return [f"if {test}:", f"    return {body}", *_returning(rest)]


def _meaning(code: str) -> str:
    try:
        return ast.dump(ast.parse(code, mode="eval"))
    except SyntaxError:
        return code
