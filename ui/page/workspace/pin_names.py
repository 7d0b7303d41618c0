"""Pins as a person knows them: by the changes that made them, and not by their lines of code."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from paircoder import events as e
from paircoder.records.pins import Pin
from toolchains.text import one_line
from toolchains.trace import Trace
from ui.page.workspace.moments import Moment

Names = dict[str, dict[str, str]]
"""By a pin's key: what each control, or each change that has none, last did to its line."""


@dataclass(frozen=True)
class NamedPins:
    name: str
    """Empty for a line that was typed, and draws nothing."""
    pins: list[Pin]


def names_in(history: Iterable[Moment]) -> Names:
    """A line that is changed again keeps the names of its earlier changes."""
    names: Names = {}
    for moment in history:
        if not isinstance(event := moment.event, e.Adjusted | e.Pinned) or not event.what:
            continue
        earlier = {pin.kept: names.get(pin.key, {}) for pin in moment.before.pins if pin.kept}
        control = event.control if isinstance(event, e.Adjusted) else ""
        for pin in event.pins:
            names[pin.key] = earlier.get(pin.removed, {}) | {control or event.what: event.what}
    return names


def names_of_typed(pins: Iterable[Pin], program: str, trace: Trace) -> Names:
    """An edited line is named after what it draws."""
    numbers = {one_line(line): number for number, line in enumerate(program.split("\n"), 1)}
    names: Names = {}
    for pin in pins:
        if pin.kept and pin.kept in numbers and (drawn := trace.drawn_by(numbers[pin.kept])):
            more = f" and {len(drawn) - 1} more" * (len(drawn) > 1)
            names[pin.key] = {"": f"{trace.elements[drawn[0]].name}{more} edited"}
    return names


def grouped(pins: Sequence[Pin], names: Names) -> list[NamedPins]:
    """Changes that share a line are one entry, since they can only be released together."""
    groups: list[tuple[dict[str, None], list[Pin]]] = []
    for pin in pins:
        own = dict.fromkeys(names.get(pin.key, {}).values())
        joined = [each for each in groups if each[0].keys() & own]
        groups = [each for each in groups if not each[0].keys() & own]
        changes = dict.fromkeys(name for each, _ in joined for name in each) | own
        groups.append((changes, [*(it for _, held in joined for it in held), pin]))
    return [NamedPins(" · ".join(changes), held) for changes, held in groups]
