"""A chart's last steps, one parameter at a time: its author typed round values."""

import math
from collections.abc import Iterator

import numpy as np

from paircoder.figures.pixels import grow
from paircoder.fit import pixels
from paircoder.fit.pixels import Pixels
from paircoder.fit.renderer import Renderer
from toolchains.editing.parameters import Binding, Variant

_NEAR = 3
"""Pixels within which a rounder value is tried."""
_MOST_ERROR_LEFT = 0.8
"""A change must leave no more than this share of the error around it."""
_ROUNDER = 1.01
"""A rounder value may cost this much."""
_BLUR = 0.8


def polished(renderer: Renderer, variant: Variant, binding: Binding) -> Variant:
    parameter, was = renderer.space.parameters[binding.parameter], binding.number.value
    change = variant.changes[binding.parameter]
    rounder = _rounder(was + change, parameter.unit, binding.is_whole)
    values = [each for each in rounder if parameter.low <= each - was <= parameter.high]
    trials = [variant.shifted(binding.parameter, each - was - change) for each in values]
    best, target = renderer.render(variant), renderer.target
    least = _miss(best, target).sum()
    for trial, render in zip(trials, renderer.render_all(trials), strict=True):
        if render is not None and (miss := _miss(render, target).sum()) <= _ROUNDER * least:
            variant, best, least = trial, render, miss
    renderer.keep(variant, best)
    return variant


def helps(renderer: Renderer, variant: Variant, parameters: list[int]) -> Iterator[bool]:
    """Whether each change mends its place. One that only thins or hides a misfit does not."""
    render = renderer.render(variant)
    miss = _miss(render, renderer.target)
    undone = (variant.shifted(each, -variant.changes[each]) for each in parameters)
    for without in renderer.render_all(undone):
        if without is None:
            yield True
            continue
        near = grow(pixels.strength(without - render) > 2, 2)
        before = _miss(without, renderer.target)[near].sum()
        yield bool(miss[near].sum() < _MOST_ERROR_LEFT * before)


def _miss(render: Pixels, target: Pixels) -> Pixels:
    return pixels.strength(pixels.blurred(render - target, _BLUR))


def _rounder(value: float, unit: float, is_whole: bool) -> list[float]:
    """The two closest round values on different scales, the roundest last."""
    finest = math.floor(math.log10(unit / 2))
    steps = [each * 10.0**power for power in range(finest, finest + 3) for each in (1, 5)]
    whole = [step for step in steps if step >= 1 or not is_whole]
    near = dict.fromkeys(round(round(value / step) * step, 1 - finest) for step in reversed(whole))
    close = [each for each in near if abs(each - value) <= _NEAR * unit][:2]
    return [each for each in reversed(close) if not np.isclose(each, value, 0, 1e-6 * unit)]
