"""Tests that tell one kind of row from another."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from paircoder.synthesis.cells.cuts import marks_in
from paircoder.synthesis.cells.expressions import FAILED, Expression, literal
from paircoder.synthesis.search.deciding import roundest

_OF_ANY_TEXT = {
    "not {0}": 0.5,
    "{0}.isdigit()": 1.5,
    "{0}.isalpha()": 1.8,
    "{0}.isupper()": 2.0,
    "{0}.islower()": 2.2,
    "{0}[:1].isdigit()": 2.0,
    "{0}[-1:].isdigit()": 2.3,
    r'bool(re.search(r"\d", {0}))': 1.7,
}
_MOST_WORDS = 12


def on_text(cell: Expression) -> Iterator[Expression]:
    texts = [each for each in cell.values if each is not FAILED]
    tests = dict(_OF_ANY_TEXT)
    for mark in marks_in(texts):
        tests[f"{literal(mark)} in {{0}}"] = 1.2 + 0.3 * len(mark)
        for times in {text.count(mark) for text in texts} - {0}:
            tests[f"{{0}}.count({literal(mark)}) == {times}"] = 2.8
            tests[f"{{0}}.count({literal(mark)}) > {times}"] = 2.7
    # A word or a value that only one row has would make a lookup table.
    words = Counter(
        w for text in cell.everywhere for w in dict.fromkeys(re.findall(r"[^\W\d]+", text))
    )
    for word, times in words.most_common(_MOST_WORDS):
        if times > 1:
            tests[f"{literal(word)} in {{0}}"] = 2.4 + 2 / times
    for text in texts:
        if (times := cell.everywhere.count(text)) > 1:
            tests[f"{{0}} == {literal(text)}"] = 2.2 + 2 / times
        tests[f"len({{0}}) == {len(text)}"] = 3.6
        tests[f"len({{0}}) > {len(text)}"] = 3.7
        for size in (1, 2):
            tests[f"{{0}}.startswith({literal(text[:size])})"] = 3.4 + 0.5 * size
    return (cell.then(template, cost) for template, cost in tests.items())


def on_numbers(numbers: Sequence[Expression]) -> Iterator[Expression]:
    for number in numbers:
        yield number.then("{0} < 0", 1.2)
        yield number.then("{0} == 0", 1.6)
        yield number.then("{0} == 1", 2.2)
        known = sorted({float(e) for e in number.values if e is not FAILED})
        for low, high in pairwise(known):
            # The examples only say that the boundary is somewhere between two of them.
            bound = roundest(low, high)
            cost = 2.5 + len(f"{bound:f}".replace(".", "").strip("-0"))
            yield number.then(f"{{0}} {'<=' if bound == low else '<'} {bound}", cost)
            yield number.then(f"{{0}} <= {low:.15g}", cost + 0.8)
            yield number.then(f"{{0}} < {high:.15g}", cost + 0.8)
    for one, other in combinations(numbers[:4], 2):
        yield one.then("{0} < {1}", 1.5, other)
        yield one.then("{0} > {1}", 1.5, other)
