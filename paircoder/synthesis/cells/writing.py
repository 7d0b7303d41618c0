"""Turns a rule's branches into Python that a person would write."""

import re
from collections import Counter
from collections.abc import Sequence

from paircoder.synthesis.cells.expressions import BRACE, Expression
from paircoder.synthesis.cells.joining import JOINED
from paircoder.synthesis.cells.preamble import completed
from paircoder.synthesis.search.terms import spell
from paircoder.synthesis.search.writing import fill, indented

Branch = tuple[Expression | None, Expression]
"""A condition, unless it is the last, and the result."""
_FORMAT = re.compile(r'format\(\{0\}, "(.*)"\)')
_LONGEST_FIELD, _LONGEST_PART = 28, 56


def program(names: Sequence[str], branches: Sequence[Branch]) -> str:
    body = _Body(names, branches)
    for condition, result in branches:
        if condition is None:
            body.lines.append(f"return {body.code(result)}")
            break
        body.lines.append(f"if {body.code(condition)}:")
        body.lines += indented(body.apart(result))
    code = "\n".join([f"def f({', '.join(names)}):", *indented(body.lines)]) + "\n"
    return completed(code.replace(BRACE, "{"))


class _Body:
    def __init__(self, names: Sequence[str], branches: Sequence[Branch]) -> None:
        self.lines: list[str] = []
        self._taken = set(names)
        self._written: dict[Expression, str] = {}
        nodes = {node for branch in branches for each in branch if each for node in each.nodes}
        self._tested = {condition.parts[0] for condition, _ in branches if condition}
        self._uses = Counter[Expression]()
        for node in nodes:
            for place, part in enumerate(node.parts):
                self._uses[part] += node.template.count(f"{{{place}}}") or 1

    def apart(self, result: Expression) -> list[str]:
        """The lines of a branch. What they define is not there for the lines after it."""
        outer = self.lines, dict(self._written), set(self._taken)
        self.lines = lines = []
        lines.append(f"return {self.code(result)}")
        self.lines, self._written, self._taken = outer
        return lines

    def code(self, node: Expression) -> str:
        if node not in self._written:
            code = self._joined(node.parts) if node.template == JOINED else self._plain(node)
            is_shared = self._uses[node] > 1 and len(code) > 11 and node.parts
            if node.noun or is_shared or (len(code) > _LONGEST_PART and self._uses[node]):
                code = self._named(node, code)
            self._written[node] = code
        return self._written[node]

    def _plain(self, node: Expression) -> str:
        template = node.template
        if node.noun == "date" and template.count(', "') == 1 and node not in self._tested:
            template = template.replace("read_date", "datetime.strptime")
        return fill(template, [self.code(each) for each in node.parts])

    def _named(self, node: Expression, code: str) -> str:
        if code.isidentifier():
            return code
        noun = node.noun or ("part" if str in map(type, node.values) else "value")
        name = next(
            n for k in range(1, 999) if (n := f"{noun}{k if k > 1 else ''}") not in self._taken
        )
        self._taken.add(name)
        self.lines.append(f"{name} = {code}")
        self._written[node] = name
        return name

    def _joined(self, pieces: Sequence[Expression]) -> str:
        if len(pieces) == 1:
            return self.code(pieces[0])
        text, last = "", None
        for piece in pieces:
            if not piece.parts and not piece.template.isidentifier():
                text += spell(piece.values[0])[1:-1].replace("{", "{{").replace("}", "}}")
                continue
            formatted = _FORMAT.fullmatch(piece.template)
            is_bare = formatted or piece.template == "str({0})"
            node, spec = piece.parts[0] if is_bare else piece, formatted[1] if formatted else ""
            # Neighbouring fields of one date share a format.
            if (
                node is last
                and spec[:1] == "%"
                and (gap := re.search(r"%\w(\})[\w ,./:-]*$", text))
            ):
                text = text[: gap.start(1)] + text[gap.end(1) :] + spec + "}"
            else:
                text += "{" + self._field(node) + f":{spec}" * bool(spec) + "}"
            last = node
        return f'f"{text}"'

    def _field(self, node: Expression) -> str:
        code = self.code(node)
        # Before Python 3.12 a field may hold neither a backslash nor the enclosing quote.
        if len(code) > _LONGEST_FIELD or re.search(rf"[\\'{{}}#{BRACE}]", code):
            code = self._named(node, code)
        return code.replace('"', "'")
