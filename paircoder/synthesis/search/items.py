"""What a loop may run over, what it knows at each item, and how it is written."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate, chain, combinations, compress, pairwise
from typing import Any

from paircoder.synthesis.search import terms
from paircoder.synthesis.search.arguments import constants, leaves_of
from paircoder.synthesis.search.kinds import DICT, FAULTS, LISTS, NUMBER, ROWS, TEXT, kind_of
from paircoder.synthesis.search.operators import applied
from paircoder.synthesis.search.running import compiled
from paircoder.synthesis.search.terms import Column, Term
from paircoder.synthesis.search.writing import CodeBody, fill, indented, mentions

MOST_ITEMS = 1200
_LONGEST_WINDOW, _LONGEST_LAG = 10, 6
_RUNS = "[(key, len(list(run))) for key, run in groupby({0})]"
# Template, the name of an item (none to go by its kind), and cost.
_SOURCES = {
    "list": [
        (_RUNS, "pair", 3),
        ("{0}", "", 0),
        ("pairwise({0})", "pair", 1),
        ("combinations({0}, 2)", "pair", 2),
        ("sorted({0})", "", 2),
        ("dict.fromkeys({0})", "", 2),
        ("zip({0}, {0}[1:], {0}[2:])", "triple", 3),
    ],
    ROWS: [("zip(*{0})", "column", 1), ("[v for vs in {0} for v in vs]", "", 2)],
    TEXT: [
        ("{0}.split()", "word", 0),
        ("{0}", "char", 1),
        (_RUNS, "pair", 2),
        ("dict.fromkeys({0})", "char", 3),
    ],
    NUMBER: [
        ("range(1, {0} + 1)", "i", 1),
        ("range(1, {0})", "i", 2),
        ("range({0})", "i", 1),
        ("[int(digit) for digit in str({0})]", "x", 1),
    ],
    DICT: [("{0}.items()", "entry", 0)],
}


class Nearby(Term):
    """An item other than the current one, or a slice of the items."""

    __slots__ = ()


@dataclass
class Items:
    """One row for each item of each example."""

    source: Term
    name: str
    cost: int
    groups: Sequence[Sequence[Any]]
    outer: Sequence[Term]
    keep: Term | None = None
    """A condition that the items have passed."""

    @cached_property
    def column(self) -> Column:
        return tuple(chain.from_iterable(self.groups))

    @cached_property
    def slices(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise([0, *accumulate(map(len, self.groups))])]

    @cached_property
    def own(self) -> list[Term]:
        leaves = leaves_of(self.name, self.column, "xyzu")
        if len(leaves) == 1 and leaves[0].kind in LISTS:
            shortest = min(3, *map(len, self.column))
            leaves += [applied(f"{{0}}[{place}]", 0, leaves[0]) for place in range(shortest)]
        return leaves

    @cached_property
    def leaves(self) -> list[Term]:
        leaves = [*self.own, *constants(len(self.column)), *self._common()]
        for term in self.outer:
            if term.values != self.source.values:
                values = [
                    v for v, group in zip(term.values, self.groups, strict=True) for _ in group
                ]
                leaves.append(terms.leaf(values, term.cost, partial(_from_outside, term)))
        if self.keep is None and self.name != "i":
            leaves.append(terms.leaf([i for _, i in self._places()], 2, "i"))
            if self.source.form == "{0}" or str(self.source.form).startswith(("sorted", "[")):
                leaves += [*self._neighbours(), *self._spans()]
        return leaves

    def where(self, condition: Term) -> "Items":
        groups = [list(compress(self.column[at], condition.values[at])) for at in self.slices]
        return replace(self, cost=self.cost + condition.cost, groups=groups, keep=condition)

    def backwards(self) -> "Items":
        groups = [group[::-1] for group in self.groups]
        template = "{0}[::-1]" if self.source.form == "{0}" else "list({0})[::-1]"
        return replace(self, source=terms.built(template, 0, groups, self.source), groups=groups)

    def collect(self, value: Term, around: str, outer: CodeBody, key: Term | None = None) -> str:
        """The values, passed to `around`: by a comprehension, unless statements are needed."""
        body = CodeBody(outer)
        test = body.write(self.keep) if self.keep else ""
        code = body.write(value)
        label = body.write(key) if key else ""
        header = self.header(body, [code, test, label])
        if not body.lines:
            inside = f"{code} {header}"
            if test:
                inside += fill("[_ for _ in _ if {0}]", [test])[13:-1]
            if key:
                return f"{{{label}: {inside}}}"
            if around.endswith("({0})") and around.count("{0}") == 1:
                return around.replace("{0}", inside)
            return around.replace("{0}", f"({inside})" if "next(" in around else f"[{inside}]")
        if around == "sum({0})":
            name, start, step = outer.fresh("total"), "0", "{} += {}"
        elif key:
            name, start, step = outer.fresh("result"), "{}", f"{{}}[{label}] = {{}}"
        else:
            name, start, step = outer.fresh("result"), "[]", "{}.append({})"
        action = step.format(name, code)
        body.before.insert(0, f"{name} = {start}")
        body.lines += [f"if {test}:", f"    {action}"] if test else [action]
        self.emit(body, header)
        if around == "sum({0})":
            return name
        return around.replace("{0}", f"iter({name})" if "next(" in around else name)

    def header(self, body: CodeBody, codes: Sequence[str]) -> str:
        """Binds only what the body uses, and unpacks the item there if it can."""
        target, source = self.name, body.outer.code(self.source)
        body.taken.difference_update(body.unpacked.get(self.name, {}).values())
        if self.name in body.unpacked and not mentions(self.name, [*body.lines[1:], *codes]):
            target = body.lines.pop(0).rpartition(" = ")[0]
        elif not mentions(self.name, [*body.lines, *codes]):
            target = "_"
        if self.name == "i" or not mentions("i", [*body.lines, *codes]):
            return f"for {target} in {source}"
        if target == "_" and source.isidentifier():
            return f"for i in range(len({source}))"
        return f"for i, {f'({target})' if ',' in target else target} in enumerate({source})"

    def emit(self, body: CodeBody, header: str) -> None:
        body.outer.lines += [*body.before, f"{header}:", *indented(body.lines)]

    def _places(self) -> list[tuple[Any, int]]:
        return [(group, i) for group in self.groups for i in range(len(group))]

    def _common(self) -> Iterator[Term]:
        """Tests against constants that the items suggest."""
        for term in self.own[:5]:
            if term.kind == TEXT:
                for value, times in Counter(term.values).most_common(4):
                    if times > 2:
                        truths = [each == value for each in term.values]
                        yield terms.built(
                            f"{{0}} == {terms.spell(value)}", terms.cost_of(value) - 1, truths, term
                        )
            for bound in (6, 7, 8, 9, 18, 20, 50, 1000) if term is self.own[0] else ():
                if term.kind == NUMBER and max(term.values) > bound:
                    yield terms.constant(bound, len(self.column))

    def _neighbours(self) -> Iterator[Term]:
        blank = {NUMBER: 0, TEXT: ""}.get(kind_of(self.column))
        if blank is None:
            return
        places, pad = self._places(), terms.spell(blank)
        for lag in range(1, _LONGEST_LAG + 1):
            values = [group[i - lag] if i >= lag else blank for group, i in places]
            code = f"{{0}}[i - {lag}] if i >= {lag} else {pad}"
            yield self._local(values, min(lag, 3), "previous" if lag == 1 else "earlier", code)
        values = [group[max(i - 1, 0)] for group, i in places]
        yield self._local(values, 3, "previous", "{0}[max(i - 1, 0)]")
        values = [group[i + 1] if i + 1 < len(group) else blank for group, i in places]
        yield self._local(values, 2, "following", f"{{0}}[i + 1] if i + 1 < len({{0}}) else {pad}")
        yield terms.leaf([i > 0 for _, i in places], 2, "i > 0")

    def _spans(self) -> Iterator[Term]:
        places = self._places()
        if max(map(len, self.groups)) > 60:
            return
        yield self._local([group[: i + 1] for group, i in places], 2, "", "{0}[: i + 1]")
        yield self._local([group for group, _ in places], 2, "", "{0}")
        if kind_of(self.column) == NUMBER:
            means = [sum(group) / len(group) for group, _ in places]
            yield self._local(means, 3, "", "sum({0}) / len({0})")
            yield self._local([sorted(group) for group, _ in places], 3, "", "sorted({0})")
        yield self._local([group[:i] for group, i in places], 3, "", "{0}[:i]")
        yield self._local([group[i:] for group, i in places], 3, "", "{0}[i:]")
        others = [group[:i] + group[i + 1 :] for group, i in places]
        yield self._local(others, 4, "others", "{0}[:i] + {0}[i + 1 :]")
        for back in range(1, _LONGEST_WINDOW):
            values = [group[max(0, i - back) : i + 1] for group, i in places]
            code = f"{{0}}[max(0, i - {back}) : i + 1]"
            yield self._local(values, 3 if back < 4 else 4, "window", code)

    def _local(self, values: Sequence[Any], cost: int, noun: str, template: str) -> Term:
        def write(body: CodeBody) -> str:
            code = template.replace("{0}", body.outer.named(self.source, "items"))
            return body.define(noun, code) if noun else code

        return Nearby(tuple(values), kind_of(values), cost, write)


def sources(leaves: Sequence[Term], separators: Sequence[str]) -> Iterator[Items]:
    """The cheapest first, and no two alike."""
    seen = []
    for template, name, cost, parts in sorted(_choices(leaves, separators), key=lambda c: c[2]):
        with suppress(*FAULTS):
            if "combinations" in template and max(map(len, parts[0].values)) > 30:
                continue
            made = map(compiled(template, len(parts)), *(part.values for part in parts))
            groups = [each if isinstance(each, str) else list(each) for each in made]
            count = sum(map(len, groups))
            if groups not in seen and max(map(len, groups)) > 1 and count <= MOST_ITEMS:
                seen.append(groups)
                kind = kind_of(list(chain.from_iterable(groups)))
                noun = {NUMBER: "x", TEXT: "word"}.get(kind, "row" if kind in LISTS else "item")
                source = terms.built(template, 0, groups, *parts)
                outer = [term for term in leaves if terms.size_of(term.values) < 30 * len(groups)]
                yield Items(source, name or noun, cost, groups, outer)


def _choices(
    leaves: Sequence[Term], separators: Sequence[str]
) -> Iterator[tuple[str, str, int, tuple[Term, ...]]]:
    for term in leaves:
        options = _SOURCES.get(term.kind, []) + (_SOURCES["list"] if term.kind in LISTS else [])
        if term.kind == TEXT:
            options += [(f"{{0}}.split({terms.spell(mark)})", "word", 1) for mark in separators]
        # A part of an argument is less often looped over than an argument is.
        extra = 0 if isinstance(term.form, str) and not term.parts else 1 + term.cost // 2
        if term.kind != NUMBER or not (extra and len(leaves) > 3):
            yield from ((form, name, cost + extra, (term,)) for form, name, cost in options)
    for pair in combinations(leaves[:4], 2):
        if all(term.kind in (*LISTS, TEXT) for term in pair):
            yield "zip({0}, {1})", "pair", int(pair[0].kind == TEXT), pair
        elif all(term.kind == NUMBER for term in pair):
            yield "range({0}, {1} + 1)", "i", 2, pair


def _from_outside(term: Term, body: CodeBody) -> str:
    return body.outer.code(term)
