"""How a report's numbers are written, on the page and in the terminal alike."""

from paircoder.benchmarks.grades import Metric
from paircoder.benchmarks.intervals import Interval


def format_metric(value: float, metric: Metric, *, signed: bool = False) -> str:
    """Formats a share as a percentage, and a change in a share as points."""
    sign = "+" * signed
    if metric.share:
        text = f"{100 * value:{sign}.1f}{'' if signed else '%'}"
    else:
        text = f"{value:{sign}.3f}" if abs(value) >= 0.01 or not value else f"{value:{sign}.2g}"
    return text.replace("-", "−", text.startswith("-"))


def bounds(interval: Interval, metric: Metric, *, signed: bool = False) -> str:
    ends = (interval.low, interval.high)
    return " to ".join(format_metric(end, metric, signed=signed) for end in ends if end is not None)
