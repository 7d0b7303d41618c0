"""Compares a program's length with the information in the outputs, to reject chance fits."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any

from paircoder.synthesis.examples import atoms
from paircoder.synthesis.search.terms import Case

BITS_PER_COST = 3
BENEFIT_OF_DOUBT = 9
"""In bits. People's rules are short far more often than randomly chosen programs are."""
_MOST_CASES, _MOST_ATOMS, _PLENTY = 2000, 100, 400


def affordable(cases: Sequence[Case]) -> int:
    """The most that a program may cost and still be more likely a rule than a coincidence."""
    return int((information(cases) + BENEFIT_OF_DOUBT) / BITS_PER_COST)


def information(cases: Sequence[Case]) -> float:
    """The bits needed to write the outputs down without a rule, in the best of a few ways."""
    cases = cases[:: len(cases) // _MOST_CASES + 1]
    return min(_with_repeats(cases), _within_range(cases), _among_inputs(cases))


def _within_range(cases: Sequence[Case]) -> float:
    outputs = [output for _, output in cases]
    if not all(type(output) is int for output in outputs):
        return math.inf
    low, high = min(outputs), max(outputs)
    return len(cases) * math.log2(high - low + 1) + math.log2(abs(high) + 2)


def _among_inputs(cases: Sequence[Case]) -> float:
    bits = 2.0
    for arguments, output in cases[:_MOST_ATOMS]:
        given = list(islice(atoms(arguments), _MOST_ATOMS))
        if len(given) == 1 and isinstance(given[0], str):
            given = given[0].split()
        if isinstance(output, bool) or output not in given:
            return math.inf
        bits += math.log2(len(given) / given.count(output))
    return bits


def _with_repeats(cases: Sequence[Case]) -> float:
    seen: Counter[Any] = Counter()
    bits, total = 0.0, 0
    for arguments, output in cases:
        given = [_identity(atom) for atom in islice(atoms(arguments), _MOST_ATOMS)]
        if bits > _PLENTY:
            break
        if isinstance(output, list | tuple | set | dict):
            bits += 0.5
        for atom in islice(atoms(output), _MOST_ATOMS):
            key = _identity(atom)
            afresh = 2 ** -min(_bits(atom, given), 900)
            if key in given and not isinstance(atom, str):
                afresh = max(afresh, given.count(key) / len(given) / 4)
            bits -= math.log2((seen[key] + 2 * afresh) / (total + 2))
            seen[key] += 1
            total += 1
    return bits


def _identity(atom: Any) -> Any:
    return atom if isinstance(atom, int | float | str) else type(atom)


def _text_bits(text: str, given: str) -> float:
    """Text that is copied from the input counts only for its start and end positions."""
    bits, at = 2, 0
    while at < len(text):
        end = at + 1
        while end < len(text) and text[at : end + 1] in given:
            end += 1
        bits, at = bits + (6 if end == at + 1 else 11), end
    return bits


def _bits(atom: Any, given: Sequence[Any]) -> float:
    if isinstance(atom, str):
        texts = [each[:500] for each in given if isinstance(each, str)]
        return _text_bits(atom[:200], "\n".join(texts))
    if isinstance(atom, float):
        return 2 + 3.3 * min(len(repr(atom).strip("-0.").replace(".", "")), 8)
    if isinstance(atom, int) and not isinstance(atom, bool):
        return 2 + atom.bit_length()
    return 1
