"""The shapes that a program may take, each a piece of work with its share of the time."""

from collections.abc import Iterator, Sequence

from paircoder.discovery.search.arguments import constants, leaves_of, operators_for
from paircoder.discovery.search.bank import Bank, Budget, Work
from paircoder.discovery.search.goals import goals_for, pursue
from paircoder.discovery.search.terms import Case, Found


def schemas(
    sample: Sequence[Case], names: Sequence[str], budget: Budget, found: Found
) -> Iterator[tuple[float, Work]]:
    inputs, target = zip(*sample, strict=True)
    columns = zip(*inputs, strict=True)
    leaves = [term for each in zip(names, columns, strict=True) for term in leaves_of(*each)]
    bank = Bank(leaves + constants(len(sample)), operators_for(inputs, target), budget)
    yield 1, pursue(bank, goals_for(target, bank, found))
