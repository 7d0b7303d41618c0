"""A figure's axes, and what each is to the others."""

from collections.abc import Iterable, Iterator
from typing import Any

from matplotlib.axes._secondary_axes import SecondaryAxis
from matplotlib.figure import Figure

from toolchains.trace import Role


def hosts_in(figure: Figure) -> dict[Any, Any]:
    """The visible axes in order, each with the axes that it lies in or is a twin of, or None."""
    hosts = dict(_with_children(figure.axes, None))
    for axes in figure.axes:
        twins = axes._twinned_axes.get_siblings(axes)  # type: ignore[attr-defined]
        if axes in hosts and (first := next(a for a in hosts if a in twins)) is not axes:
            hosts[axes] = first
    return hosts


def _with_children(many: Iterable[Any], host: Any) -> Iterator[tuple[Any, Any]]:
    for axes in many:
        if axes.get_visible():
            yield axes, host
            yield from _with_children([*axes.child_axes, *getattr(axes, "parasites", ())], axes)


def role_of(axes: Any, host: Any) -> Role:
    if hasattr(axes, "_colorbar"):
        return "colour bar"
    if isinstance(axes, SecondaryAxis):
        return "secondary axis"
    if host is None:
        return "panel"
    return "inset" if axes in host.child_axes else "twin axes"


def projection_of(axes: Any) -> str:
    """A script's own projection, such as a radar chart's, counts as flat and keeps its controls."""
    if axes.name in ("polar", "3d"):
        return str(axes.name)
    return "map" if "geo" in axes.spines else "flat"
