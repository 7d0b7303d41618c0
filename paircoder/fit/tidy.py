"""Rounds a setting to values that a person might have typed."""

import math

import numpy as np

from toolchains.editing.parameters import FIXED, Panel, Setting


def tidy(panel: Panel, setting: Setting, slack: float, idle: float) -> Setting:
    """Each number is the shortest within `slack` pixels.

    Within `idle` pixels it stays as it was, or else equal to one that it was equal to.
    """
    changes = np.append(setting.changes, 0)
    done, twins = {FIXED}, dict[tuple[float, float, str], float]()
    for dial in panel.dials:
        if dial.knob in done or dial.number.role == "structure":
            continue
        done.add(dial.knob)
        unit, was = panel.knobs[dial.knob].unit, dial.number.value
        value = was + changes[dial.knob] - changes[dial.origin]
        kind = was, unit, dial.number.role
        near = (each for each in (was, twins.get(kind, was)) if abs(each - value) <= idle * unit)
        twins[kind] = value = next(
            near, round(value) if dial.is_whole else shortest(value, slack * unit)
        )
        changes[dial.knob] = value - was + changes[dial.origin]
    return Setting(changes[:-1], setting.colours)


def shortest(value: float, slack: float) -> float:
    most = most_places(slack)
    near = (round(value, places) for places in range(most - 2, most))
    return float(next((each for each in near if abs(each - value) <= slack), round(value, most)))


def most_places(slack: float) -> int:
    """Enough to come within twice the slack. A further place is not worth its clutter."""
    return math.ceil(-math.log10(4 * slack))
