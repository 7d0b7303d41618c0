"""The grammar of numbers, truths, lists and dicts. One template both runs and is written out."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from paircoder.synthesis.search.kinds import LISTS
from paircoder.synthesis.search.running import ON_NUMBERS, Function, compiled
from paircoder.synthesis.search.terms import Term, built

Grammar = Mapping[str, Mapping[str, int]]
"""The cost of each template, by signature. `list` is any list; `?` is inferred from the values."""


class Operator(NamedTuple):
    template: str
    takes: tuple[str, ...]
    gives: str
    cost: int
    run: Function
    commutes: bool


ARITHMETIC: Grammar = {
    "number & number -> number": {
        "{0} + {1}": 1,
        "{0} * {1}": 1,
        "max({0}, {1})": 2,
        "min({0}, {1})": 2,
        "abs({0} - {1})": 2,
        "{0} ^ {1}": 3,
    },
    "number number -> number": {"{0} - {1}": 1, "{0} // {1}": 2, "{0} % {1}": 2},
    "number -> number": {"abs({0})": 1, "-{0}": 2},
}
SCALARS: Grammar = {
    "number -> number": {
        "{0} ** 2": 1,
        "{0} % 2": 2,
        "{0} ** 3": 3,
        "2 ** {0}": 3,
        "({0} > 0) - ({0} < 0)": 3,
        "math.factorial({0})": 2,
        "math.isqrt({0})": 3,
        "{0}.bit_count()": 3,
        "{0}.bit_length()": 3,
        "int(str({0})[::-1])": 3,
        "len(str({0}))": 3,
    },
    "number & number -> number": {
        "math.gcd({0}, {1})": 2,
        "math.lcm({0}, {1})": 3,
        "{0} & {1}": 3,
        "{0} | {1}": 3,
    },
    "number number -> number": {"{0} ** {1}": 3, "math.comb({0}, {1})": 4},
    "number -> truth": {
        "{0} % 2 == 0": 1,
        "{0} % 2 == 1": 1,
        "{0} > 0": 1,
        "{0} < 0": 1,
        "{0} == 0": 1,
        "{0} > 1 and all({0} % k for k in range(2, math.isqrt({0}) + 1))": 2,
        "{0} >= 0 and math.isqrt({0}) ** 2 == {0}": 2,
        "{0}.bit_count() == 1": 3,
        "str({0}) == str({0})[::-1]": 3,
    },
    "number & number -> truth": {"{0} == {1}": 1, "{0} != {1}": 2},
    "number number -> truth": {"{0} < {1}": 1, "{0} <= {1}": 2, "{0} % {1} == 0": 2},
    "truth -> number": {"int({0})": 1},
    "truth -> truth": {"not {0}": 1},
    "truth & truth -> truth": {"{0} and {1}": 2, "{0} or {1}": 2, "{0} != {1}": 3},
}
FRACTIONS: Grammar = {
    "number number -> number": {"{0} / {1}": 1},
    "number -> number": {
        "math.sqrt({0})": 2,
        "round({0})": 2,
        "int({0})": 2,
        "math.floor({0})": 2,
        "math.ceil({0})": 2,
        "math.pi * {0}": 3,
        "math.log({0})": 4,
        "math.exp({0})": 4,
        "math.sin({0})": 4,
        "math.cos({0})": 4,
    },
    "number & number -> number": {"math.hypot({0}, {1})": 3},
    "numbers -> number": {"sum({0}) / len({0})": 1, "statistics.median({0})": 2},
}
COLLECTIONS: Grammar = {
    "numbers -> number": {
        "sum({0})": 1,
        "max({0})": 1,
        "min({0})": 1,
        "math.prod({0})": 2,
        "max({0}) - min({0})": 2,
        "sorted({0})[len({0}) // 2]": 3,
        'int("".join(map(str, {0})))': 3,
        'int("".join(map(str, {0})), 2)': 3,
        "{0}.index(max({0}))": 3,
        "{0}.index(min({0}))": 3,
    },
    "list -> number": {
        "len({0})": 1,
        "len(set({0}))": 2,
        "sum(p != q for p, q in pairwise({0}))": 3,
        "max(map({0}.count, {0}))": 3,
    },
    "list -> ?": {
        "{0}[0]": 1,
        "{0}[-1]": 1,
        "{0}[1]": 2,
        "{0}[-2]": 2,
        "{0}[2]": 2,
        "{0}[3]": 3,
        "{0}[len({0}) // 2]": 3,
        "max(sorted({0}), key={0}.count)": 3,
        "max({0}, key={0}.count)": 3,
    },
    "list -> truth": {
        "{0} == sorted({0})": 1,
        "{0} == {0}[::-1]": 1,
        "len(set({0})) == len({0})": 1,
        "len(set({0})) < len({0})": 1,
        "{0} == sorted({0}, reverse=True)": 2,
        "len(set({0})) == 1": 2,
    },
    "list -> list": {
        "sorted({0})": 1,
        "{0}[::-1]": 1,
        "sorted({0}, reverse=True)": 2,
        "sorted(set({0}))": 2,
        "list(dict.fromkeys({0}))": 2,
        "{0}[1:]": 2,
        "{0}[:-1]": 2,
        "{0}[::2]": 3,
        "{0}[1::2]": 3,
        "{0}[1:] + {0}[:1]": 3,
        "{0}[-1:] + {0}[:-1]": 3,
        "[key for key, _ in groupby({0})]": 3,
        "[v for v in {0} if v]": 3,
    },
    "list -> rows": {"[[key, len(list(run))] for key, run in groupby({0})]": 4},
    "list -> dict": {"dict(Counter({0}))": 2},
    "list list -> list": {
        "{0} + {1}": 2,
        "[v for v in {0} if v in {1}]": 3,
        "[v for v in {0} if v not in {1}]": 3,
    },
    "list list -> ?": {"dict(zip({0}, {1}))": 3, "[v for vs in zip({0}, {1}) for v in vs]": 4},
    "list & list -> truth": {"{0} == {1}": 2},
    "list number -> ?": {"{0}[{1}]": 2, "[{0}[k : k + {1}] for k in range(0, len({0}), {1})]": 4},
    "list number -> list": {
        "{0}[:{1}]": 2,
        "{0}[{1}:]": 2,
        "{0}[-{1}:]": 3,
        "{0} * {1}": 3,
        "{0}[{1} % len({0}) :] + {0}[: {1} % len({0})]": 4,
        "{0}[-{1} % len({0}) :] + {0}[: -{1} % len({0})]": 4,
    },
    "numbers number -> number": {"{0}.count({1})": 1, "{0}.index({1})": 3},
    "numbers number -> truth": {"{1} in {0}": 2},
    "numbers -> numbers": {"list(accumulate({0}))": 3},
    "number -> numbers": {
        "[int(digit) for digit in str(abs({0}))]": 1,
        "[k for k in range(1, {0} + 1) if {0} % k == 0]": 2,
        '[int(digit) for digit in f"{{0}:b}"]': 3,
        "list(range({0}))": 3,
        "[{0}]": 3,
    },
    "number number -> numbers": {"list(range({0}, {1}))": 4},
    "rows -> ?": {
        "[v for vs in {0} for v in vs]": 2,
        "[list(column) for column in zip(*{0})]": 2,
        "[vs[0] for vs in {0}]": 2,
        "[vs[1] for vs in {0}]": 2,
        "[sum(vs) for vs in {0}]": 2,
        "[vs[k] for k, vs in enumerate({0})]": 3,
        "max({0}, key=len)": 3,
        "dict({0})": 2,
    },
    "items -> ?": {"sum({0})": 1, "all({0})": 1, "any({0})": 1},
    "items -> list": {"[v for v in {0} if v is not None]": 2},
    "dict -> ?": {
        "list({0})": 1,
        "list({0}.values())": 1,
        "len({0})": 1,
        "max({0}, key={0}.get)": 2,
        "min({0}, key={0}.get)": 2,
        "{v: key for key, v in {0}.items()}": 2,
    },
    "dict text -> ?": {"{0}[{1}]": 1},
    "dict dict -> dict": {"{0} | {1}": 2},
    "other -> ?": {"len({0})": 1, "sorted({0})": 1, "str({0})": 1, "{0} is None": 1, "{0} or 0": 2},
}
PLAIN = {
    *("{0} + {1}", "{0} - {1}", "{0} * {1}", "{0} / {1}", "{0} // {1}", "{0} % {1}", "{0} ** 2"),
    *("abs({0})", "max({0}, {1})", "min({0}, {1})", "math.sqrt({0})", "{0} == {1}", "{0} < {1}"),
    "({0} > 0) - ({0} < 0)",
}
"""The templates of school arithmetic."""


def operators_of(grammar: Grammar) -> list[Operator]:
    return [
        each
        for signature, templates in grammar.items()
        for template, cost in templates.items()
        for each in _expanded(signature, template, cost)
    ]


@cache
def general(fractions: bool) -> tuple[Operator, ...]:
    grammars = [ARITHMETIC, SCALARS, COLLECTIONS, FRACTIONS if fractions else {}]
    return tuple(each for grammar in grammars for each in operators_of(grammar))


def applied(template: str, cost: int, *parts: Term) -> Term:
    """Raises one of `FAULTS` where the template does not suit the parts."""
    values = tuple(map(compiled(template, len(parts)), *(part.values for part in parts)))
    return built(template, cost, values, *parts)


def _expanded(signature: str, template: str, cost: int) -> Iterator[Operator]:
    *takes, _, gives = signature.replace("&", "").split()
    run = compiled(template, len(takes))
    if takes == ["number", "number"]:
        run = ON_NUMBERS.get(template, run)
    for kind in LISTS if "list" in takes else ["list"]:
        kinds = tuple(kind if each == "list" else each for each in takes)
        yield Operator(template, kinds, gives, cost, run, "&" in signature)
