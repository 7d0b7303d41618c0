"""The goal for outputs that are the items reordered, or one of them: it finds the sort key."""

from collections.abc import Iterator
from functools import partial
from operator import eq

from paircoder.synthesis.search.bank import Bank
from paircoder.synthesis.search.items import Items
from paircoder.synthesis.search.kinds import NUMBER, TEXT, TRUTH
from paircoder.synthesis.search.matching import Goal
from paircoder.synthesis.search.terms import Column, Found, Term
from paircoder.synthesis.search.writing import CodeBody, indented, mentions

_SORTS = (
    ("sorted({0}, key={1})", sorted),
    ("sorted({0}, key={1}, reverse=True)", partial(sorted, reverse=True)),
)
_PICKS = (("max({0}, key={1})", max), ("min({0}, key={1})", min))


def suits(items: Items, target: Column) -> bool:
    pairs = list(zip(items.groups, target, strict=True))
    if items.source.form != "{0}" and items.name != "word":
        return False
    return all(output in list(group) for group, output in pairs) or all(
        isinstance(output, list) and sorted(map(repr, output)) == sorted(map(repr, group))
        for group, output in pairs
    )


class Ordering(Goal):
    effort = 40

    def __init__(self, items: Items, target: Column, found: Found, bank: Bank) -> None:
        super().__init__(target, bank, found)
        self.items = items
        self.picks = target[0] in list(items.groups[0])

    def inspect(self, terms: list[Term]) -> None:
        for term in terms:
            if term.kind in (NUMBER, TRUTH, TEXT) and term.parts:
                for template in self._fitting(term):
                    write = partial(self._write, template, term)
                    self.found(Term(self.target, self.kind, self.items.cost + 2 + term.cost, write))

    def _fitting(self, term: Term) -> Iterator[str]:
        column, key = self.items.column, term.values.__getitem__
        spans = [range(at.start, at.stop) for at in self.items.slices]
        for template, pick in _PICKS if self.picks else ():
            if all(map(eq, (column[pick(span, key=key)] for span in spans), self.target)):
                yield template
        for template, sort in () if self.picks else _SORTS:
            ordered = ([column[row] for row in sort(span, key=key)] for span in spans)
            if all(map(eq, ordered, self.target)):
                yield template

    def _write(self, template: str, term: Term, outer: CodeBody) -> str:
        body, name = CodeBody(outer), self.items.name
        code = body.write(term)
        key = f"lambda {name}: {code}"
        if body.lines or not mentions(name, [code]):
            key = outer.fresh("key")
            outer.lines += [f"def {key}({name}):", *indented([*body.lines, f"return {code}"])]
        return template.format(outer.code(self.items.source), key)
