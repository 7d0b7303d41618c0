"""Rounds a variant to values that a person might have typed."""

import math

import numpy as np

from toolchains.editing.parameters import FIXED, SearchSpace, Variant


def tidy(space: SearchSpace, variant: Variant, slack: float, idle: float) -> Variant:
    """Each number is the shortest within `slack` pixels.

    Within `idle` pixels it stays as it was, or else equal to one that it was equal to.
    """
    changes = np.append(variant.changes, 0)
    done, twins = {FIXED}, dict[tuple[float, float, str], float]()
    for binding in space.bindings:
        if binding.parameter in done or binding.number.role == "structure":
            continue
        done.add(binding.parameter)
        unit, was = space.parameters[binding.parameter].unit, binding.number.value
        value = was + changes[binding.parameter] - changes[binding.origin]
        kind = was, unit, binding.number.role
        near = (each for each in (was, twins.get(kind, was)) if abs(each - value) <= idle * unit)
        twins[kind] = value = next(
            near, round(value) if binding.is_whole else shortest(value, slack * unit)
        )
        changes[binding.parameter] = value - was + changes[binding.origin]
    return Variant(changes[:-1], variant.colours)


def shortest(value: float, slack: float) -> float:
    most = most_places(slack)
    near = (round(value, places) for places in range(most - 2, most))
    return float(next((each for each in near if abs(each - value) <= slack), round(value, most)))


def most_places(slack: float) -> int:
    """Enough to come within twice the slack. A further place is not worth its clutter."""
    return math.ceil(-math.log10(4 * slack))
