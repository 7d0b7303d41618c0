"""Names the arguments, and takes those of one shape apart into the first terms of a bank."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import Any

from paircoder.synthesis.examples import atoms
from paircoder.synthesis.search import kinds
from paircoder.synthesis.search.operators import Operator, applied, general
from paircoder.synthesis.search.terms import Column, Term, constant, cost_of, leaf, spell
from paircoder.synthesis.search.text_operators import dates_in, numbers_in, text_operators
from paircoder.synthesis.search.writing import CodeBody

_NOUNS = {kinds.NUMBER: "n", kinds.TRUTH: "flag", kinds.TEXT: "text", kinds.DICT: "record"}
_NOUNS |= {kinds.NUMBERS: "numbers", kinds.TEXTS: "words", kinds.ROWS: "rows", "items": "items"}
_CONSTANTS = (1, 2, 0, 3, 10, 4, 5, 100)


def names_for(columns: Sequence[Column], letters: str = "abcdegh") -> list[str]:
    nouns = [_NOUNS.get(kinds.kind_of(listed(column)), "value") for column in columns]
    if 1 < nouns.count("n") <= len(letters):
        unused = iter(letters)
        nouns = [next(unused) if noun == "n" else noun for noun in nouns]
    return [
        f"{noun}{nouns[: place + 1].count(noun)}" if nouns.count(noun) > 1 else noun
        for place, noun in enumerate(nouns)
    ]


def listed(column: Column) -> Column:
    return tuple(list(value) if isinstance(value, tuple) else value for value in column)


def leaves_of(name: str, column: Column, letters: str = "abcdegh") -> list[Term]:
    """The variable itself, and the parts of it that every row has."""
    whole = leaf(column, 1, name)
    if all(isinstance(value, tuple) for value in column):
        whole = leaf(listed(column), 1, f"list({name})")
    leaves = [whole, *_unpacked(name, column, letters), *_fields(whole)]
    for text in [term for term in leaves if term.kind == kinds.TEXT]:
        leaves += list(dates_in(text)) or numbers_in(text)
    return leaves


def joint_leaves(leaves: Sequence[Term]) -> list[Term]:
    """Several numbers may be meant as a list, and a single one is often tested for a divisor."""
    numbers = [term for term in leaves if term.kind == kinds.NUMBER and not term.parts]
    if len(numbers) == 1 and all(type(value) is int for value in numbers[0].values):
        tests = {f"{{0}} % {k} == 0": cost_of(k) for k in range(3, 16)}
        if all(1500 < value < 2500 for value in numbers[0].values):
            tests["calendar.isleap({0})"] = 3
        return [applied(template, cost, numbers[0]) for template, cost in tests.items()]
    if len(numbers) == len(leaves) and 2 < len(numbers) < 10:
        slots = ", ".join(f"{{{place}}}" for place in range(len(numbers)))
        return [applied(f"[{slots}]", 1 - len(numbers), *numbers)]
    return []


def constants(rows: int) -> list[Term]:
    return [constant(value, rows) for value in _CONSTANTS]


def operators_for(inputs: Sequence[Any], outputs: Sequence[Any]) -> list[Operator]:
    given, wanted = list(atoms(inputs)), list(atoms(outputs))
    texts = [[atom[:500] for atom in each if isinstance(atom, str)] for each in (given, wanted)]
    fractions = any(isinstance(atom, float) for atom in given + wanted) or any(texts[1])
    operators = list(general(fractions))
    return operators + text_operators(texts[0][:200], texts[1][:200]) if any(texts) else operators


def _width(column: Column) -> int:
    """How many items every value has, if that is few and hardly a coincidence."""
    if not all(isinstance(value, list | tuple) for value in column):
        return 0
    widths = set(map(len, column))
    evident = len(column) > 3 or isinstance(column[0], tuple)
    return widths.pop() if evident and len(widths) == 1 and 1 < len(column[0]) <= 4 else 0


def _unpacked(name: str, column: Column, letters: str) -> Iterator[Term]:
    if not _width(column):
        return
    parts = list(zip(*column, strict=True))
    inner = {_width(part) for part in parts}
    if len(inner) > 1 or not 1 < min(inner) <= 3 or len(parts[0]) < 4:
        names = names_for(parts, letters)
        for each, part in zip(names, parts, strict=True):
            yield leaf(part, 1, partial(_unpack, name, [names], each))
        return
    grid = [[f"{axis}{row + 1}" for axis in "xyz"[: min(inner)]] for row in range(len(parts))]
    vectors = [
        [
            leaf(values, 1, partial(_unpack, name, grid, each))
            for each, values in zip(names, zip(*part, strict=True), strict=True)
        ]
        for names, part in zip(grid, parts, strict=True)
    ]
    yield from (term for vector in vectors for term in vector)
    with suppress(*kinds.FAULTS):
        yield from _differences(vectors)


def _differences(vectors: list[list[Term]]) -> Iterator[Term]:
    """Rows of one shape are often compared part by part."""
    for start, end in combinations(vectors, 2):
        yield from map(partial(applied, "{0} - {1}", -(start is vectors[0])), end, start)


def _unpack(whole: str, grid: list[list[str]], wanted: str, block: CodeBody) -> str:
    """All the names are bound at once, the first time that any is needed."""
    if whole not in block.unpacked:
        names = block.unpacked[whole] = {each: block.fresh(each) for row in grid for each in row}
        rows = [", ".join(names[each] for each in row) for row in grid]
        pattern = rows[0] if len(rows) == 1 else ", ".join(f"({row})" for row in rows)
        block.lines.insert(0, f"{pattern} = {whole}")
    return block.unpacked[whole][wanted]


def _fields(record: Term) -> Iterator[Term]:
    if record.kind == kinds.DICT:
        for key in list(record.values[0])[:12]:
            if all(key in value for value in record.values):
                values = tuple(value[key] for value in record.values)
                field = Term(values, kinds.kind_of(values), 1, f"{{0}}[{spell(key)}]", (record,))
                yield field
                yield from _fields(field)
