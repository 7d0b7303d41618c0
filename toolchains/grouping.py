"""Sorts things into groups, which keep the order in which their first members came."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T")


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups = defaultdict(list)
    for each in items:
        groups[key(each)].append(each)
    return list(groups.values())


def clustered(items: Iterable[T], belongs: Callable[[T, list[T]], bool]) -> list[list[T]]:
    """Each joins the first group that it belongs to, or else starts one."""
    groups: list[list[T]] = []
    for item in items:
        group = next((each for each in groups if belongs(item, each)), None)
        group.append(item) if group else groups.append([item])
    return groups
