"""A chart's last steps, one knob at a time: its author typed round values."""

import math
from collections.abc import Iterator

import numpy as np

from paircoder.fit import pixels
from paircoder.fit.pixels import Pixels
from paircoder.fit.renderer import Studio
from toolchains.editing.parameters import Dial, Knob, Setting

_NEAR = 3
"""Pixels within which a rounder value is tried."""
_EARNED = 0.8
"""A change must leave no more than this share of the error around it."""
_ROUNDER = 1.01
"""A rounder value may cost this much."""
_BLUR = 0.8


def polished(studio: Studio, setting: Setting, dial: Dial) -> Setting:
    knob, change = studio.panel.knobs[dial.knob], setting.changes[dial.knob]
    was = dial.number.value
    values = [
        each for each in _rounder(was + change, knob, dial) if knob.low <= each - was <= knob.high
    ]
    trials = [setting.turned(dial.knob, each - was - change) for each in values]
    best = studio.render(setting)
    least = _miss(best, studio.target).sum()
    for trial, render in zip(trials, studio.render_all(trials), strict=True):
        if render is not None and (miss := _miss(render, studio.target).sum()) <= _ROUNDER * least:
            setting, best, least = trial, render, miss
    studio.keep(setting, best)
    return setting


def earned(studio: Studio, setting: Setting, knobs: list[int]) -> Iterator[bool]:
    """Whether each change mends its place. One that only thins or hides a misfit does not."""
    render = studio.render(setting)
    miss = _miss(render, studio.target)
    for without in studio.render_all(
        setting.turned(each, -setting.changes[each]) for each in knobs
    ):
        if without is None:
            yield True
            continue
        near = pixels.grown(pixels.strength(without - render) > 2, 2)
        yield bool(miss[near].sum() < _EARNED * _miss(without, studio.target)[near].sum())


def _miss(render: Pixels, target: Pixels) -> Pixels:
    return pixels.strength(pixels.blurred(render - target, _BLUR))


def _rounder(value: float, knob: Knob, dial: Dial) -> list[float]:
    """The two closest round values on different scales, the roundest last."""
    finest = math.floor(math.log10(knob.unit / 2))
    steps = [each * 10.0**power for power in range(finest, finest + 3) for each in (1, 5)]
    whole = [step for step in steps if step >= 1 or not dial.is_whole]
    near = dict.fromkeys(round(round(value / step) * step, 1 - finest) for step in reversed(whole))
    close = [each for each in near if abs(each - value) <= _NEAR * knob.unit][:2]
    return [each for each in reversed(close) if not np.isclose(each, value, 0, 1e-6 * knob.unit)]
