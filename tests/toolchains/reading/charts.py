"""Charts of our own, as matplotlib saves them and as browsers' libraries write them."""

import io

import matplotlib as mpl
from matplotlib.figure import Figure

from toolchains import Limits
from toolchains.reading import read_chart


def saved(draw, kind="pdf", settings=None, **grid):
    with mpl.rc_context(mpl.rcParamsDefault | {"backend": "agg"} | (settings or {})):
        figure, file = Figure(figsize=(5, 3.5), layout="constrained"), io.BytesIO()
        draw(figure.subplots(**grid))
        figure.savefig(file, format=kind)
    return file.getvalue()


def read(draw, kind="pdf", settings=None, **grid):
    return read_chart(f"chart.{kind}", saved(draw, kind, settings, **grid), Limits())


def read_svg(body):
    source = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 420 300" font-size="11" '
        f'font-family="sans-serif">{body}</svg>'
    )
    return read_chart("chart.svg", source.encode(), Limits())


def left_axis(labels, marks=True, shift=0):
    """Its ticks go up from y = 250 in steps of 50."""
    return "".join(
        f'<text x="50" y="{254 - 50 * n}" text-anchor="end">{label}</text>'
        + f'<path d="M54 {250 + shift - 50 * n}h6" stroke="black"/>' * marks
        for n, label in enumerate(labels)
    )


def bottom_axis(labels, places=None):
    """Its ticks go right from x = 100 in steps of 80."""
    places = places or [100 + 80 * n for n in range(len(labels))]
    return "".join(
        f'<text x="{x}" y="270" text-anchor="middle">{label}</text>'
        f'<path d="M{x} 250v6" stroke="black"/>'
        for x, label in zip(places, labels, strict=True)
    )


def bars(heights):
    return "".join(
        f'<rect x="{80 + 80 * n}" y="{250 - height}" width="40" height="{height}" fill="teal"/>'
        for n, height in enumerate(heights)
    )
