"""Chooses the goals for a column of outputs, and pursues them as a bank grows."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from paircoder.synthesis.search.bank import Bank, Work
from paircoder.synthesis.search.deciding import Bands, Conditions
from paircoder.synthesis.search.fitting import Halves, Linear, Scaled
from paircoder.synthesis.search.joining import Joining
from paircoder.synthesis.search.kinds import NUMBER, TEXT, TRUTH, kind_of
from paircoder.synthesis.search.matching import Branches, Exact, Goal
from paircoder.synthesis.search.terms import Column, Found, Term, built, constant, cost_of, spell


def goals_for(target: Column, bank: Bank, found: Found) -> list[Goal]:
    kind = kind_of(target)
    goals: list[Goal] = [Exact(target, bank, found)]
    if kind == TRUTH:
        return [*goals, Conditions(target, bank, found)]
    goals.append(Branches(target, bank, found))
    if kind == NUMBER:
        goals += [each(target, bank, found) for each in (Halves, Scaled, Linear)]
    if kind == TEXT:
        goals += _text_goals(target, bank, found)
    if kind in (NUMBER, TEXT):
        return [*goals, *_label_goals(target, bank, found)]
    return [*goals, *_part_goals(target, bank, found)]


def pursue(bank: Bank, goals: Sequence[Goal], overhead: int = 0, deepest: int = 14) -> Work:
    """`overhead` is what the code around an answer costs."""
    while bank.level < deepest and bank.level + overhead < bank.budget.ceiling:
        for work in bank.grow():
            yield work + show(bank.drain(), goals)
        for goal in goals:
            yield from goal.review()


def show(terms: list[Term], goals: Sequence[Goal]) -> int:
    for goal in goals:
        goal.inspect(terms)
    return len(terms) * sum(goal.effort for goal in goals)


def wrapping(found: Found, template: str, extra: int, target: Column) -> Found:
    return lambda term: found(built(template, extra, target, term))


def _label_goals(target: Column, bank: Bank, found: Found) -> list[Goal]:
    labels = sorted(set(target), reverse=True)
    if 2 < len(labels) <= min(6, len(target) // 2):
        return [Bands(target, bank, found)]
    if len(labels) != 2 or len(target) < 4:
        return []
    template, extra = f"{spell(labels[0])} if {{0}} else {spell(labels[1])}", 1
    if labels == [1, 0]:
        template = "int({0})"
    else:
        extra += sum(map(cost_of, labels))
    truths = tuple(value == labels[0] for value in target)
    return goals_for(truths, bank, wrapping(found, template, extra, target))


def _text_goals(target: Column, bank: Bank, found: Found) -> Iterator[Goal]:
    """A number inside the outputs is a goal of its own. Once found, it is a piece of the text."""
    yield (joining := Joining(target, bank, found))
    if set(map(len, target)) == {1} and len(set(target)) > 3:
        yield Scaled(tuple(map(ord, target)), bank, wrapping(found, "chr({0})", 1, target))
    for mark in joining.marks:
        runs = tuple(mark * text.count(mark) for text in target)
        repeat = wrapping(joining.offer, f"{spell(mark)} * {{0}}", 1, runs)
        yield Scaled(tuple(map(len, runs)), bank, repeat)
    numbers = [re.findall(r"\d{1,15}(?:,\d\d\d)*(?:\.\d+)?", text) for text in target]
    if len(set(map(len, numbers))) == 1 and len(numbers[0]) <= 3 and len(target) > 2:
        for written in zip(*numbers, strict=True):
            parse = float if any("." in each for each in written) else int
            with suppress(ValueError):
                column = tuple(parse(each.replace(",", "")) for each in written)
                if len(set(column)) > 1:
                    yield from (each(column, bank, joining.offer) for each in (Scaled, Linear))


def _part_goals(target: Column, bank: Bank, found: Found) -> Iterator[Goal]:
    """Outputs that all have one shape are found part by part."""
    first = target[0]
    if any(type(value) is not type(first) for value in target):
        return
    if isinstance(first, tuple | set):
        with suppress(TypeError):
            as_lists = tuple(map(list if isinstance(first, tuple) else sorted, target))
            yield Exact(
                as_lists, bank, wrapping(found, f"{type(first).__name__}({{0}})", 1, target)
            )
    if not isinstance(first, list | tuple | dict) or not 0 < len(first) <= 6:
        return
    keys = list(first) if isinstance(first, dict) else list(range(len(first)))
    if all(len(v) == len(first) and (not isinstance(v, dict) or list(v) == keys) for v in target):
        slots = [f"{{{place}}}" for place in range(len(keys))]
        if isinstance(first, dict):
            slots = [f"{spell(key)}: {slot}" for key, slot in zip(keys, slots, strict=True)]
        opening, closing = {tuple: ("(", ")"), dict: ("{", "}")}.get(type(first), ("[", "]"))
        comma = "," if opening == "(" and len(keys) == 1 else ""
        template = opening + ", ".join(slots) + comma + closing
        parts: list[Term | None] = [None] * len(keys)
        for place, key in enumerate(keys):
            column = tuple(value[key] for value in target)
            reached = partial(_assemble, parts, place, template, target, found)
            if column.count(column[0]) == len(column) > 1:
                reached(constant(column[0], len(column)))
            else:
                yield from goals_for(column, bank, reached)


def _assemble(
    parts: list[Term | None], place: int, template: str, target: Column, found: Found, term: Term
) -> None:
    earlier = parts[place]
    if earlier is None or term.cost < earlier.cost:
        parts[place] = term
        if all(parts):
            found(built(template, 1, target, *filter(None, parts)))
