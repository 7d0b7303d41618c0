"""95% confidence intervals, chosen to hold for the few tasks that a budget often allows."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev

from toolchains.record import Record

_Z = NormalDist().inv_cdf(0.975)


class Interval(Record):
    value: float
    low: float | None
    high: float | None
    tasks: int


def of_share(values: Sequence[float]) -> Interval:
    """Wilson's interval, for values that are 0 or 1."""
    count, share = len(values), fmean(values)
    centre = (share * count + _Z**2 / 2) / (count + _Z**2)
    reach = _Z * math.sqrt(count * share * (1 - share) + _Z**2 / 4) / (count + _Z**2)
    return Interval(
        value=share, low=max(0, centre - reach), high=min(1, centre + reach), tasks=count
    )


def of_change_in_share(differences: Sequence[float]) -> Interval:
    """Bonett and Price's interval, for paired differences that are −1, 0 or 1."""
    count = len(differences)
    up, down = ((differences.count(way) + 1) / (count + 2) for way in (1, -1))
    reach = _Z * math.sqrt((up + down - (up - down) ** 2) / (count + 2))
    low, high = max(-1, up - down - reach), min(1, up - down + reach)
    return Interval(value=fmean(differences), low=low, high=high, tasks=count)


def of_mean(values: Sequence[float], least: float = -math.inf, most: float = math.inf) -> Interval:
    """Student's t interval. Identical values get none, since their spread is unknown."""
    from scipy.special import stdtrit

    count, mean = len(values), fmean(values)
    if min(values) == max(values):
        return Interval(value=mean, low=None, high=None, tasks=count)
    reach = float(stdtrit(count - 1, 0.975)) * stdev(values) / math.sqrt(count)
    return Interval(
        value=mean, low=max(least, mean - reach), high=min(most, mean + reach), tasks=count
    )
