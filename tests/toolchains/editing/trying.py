"""Uses a control as the page does: on a real render, which it then draws again."""

import difflib
import functools
import io
from dataclasses import dataclass

import numpy as np
from PIL import Image

import toolchains
from toolchains import Options
from toolchains.editing.control import Control
from toolchains.editing.handle import Handle
from toolchains.trace import Element, Trace

AWKWARD = '5 "µm" isn\'t <b> & {x} \\ $3'


@dataclass(frozen=True)
class Drawn:
    program: str
    toolchain: str
    trace: Trace
    png: bytes

    def index(self, name: str) -> int:
        return [each.name for each in self.trace.elements].index(name)

    def element(self, name: str) -> Element:
        return self.trace.elements[self.index(name)]

    def handle(self, name: str) -> Handle:
        return Handle(self.program, toolchains.get(self.toolchain), self.trace, self.index(name))

    def control(self, name: str, key: str) -> Control:
        return {each.key: each for each in self.handle(name).controls}[key]

    def set(self, name: str, key: str, value: float | str) -> "Drawn":
        return draw(self.handle(name).set(key, value), self.toolchain)

    def move(self, name: str, dx: float, dy: float) -> "Drawn":
        return draw(self.handle(name).move(dx, dy), self.toolchain)

    def written(self, name: str, key: str, value: float | str) -> list[str]:
        return new_lines(self.program, self.handle(name).set(key, value))

    def looks_like(self, other: "Drawn") -> bool:
        return np.array_equal(*(Image.open(io.BytesIO(each.png)) for each in (self, other)))


@functools.cache
def draw(program: str, toolchain: str) -> Drawn:
    result = toolchains.get(toolchain).run(program, {}, Options(size=(480, 360), trace=True))
    assert not result.diagnostics, (result.diagnostics, program)
    return Drawn(program, toolchain, result.trace, result.artifacts["png"])


def new_lines(before: str, after: str) -> list[str]:
    changes = difflib.ndiff(before.splitlines(), after.splitlines())
    return [each[2:].strip() for each in changes if each.startswith("+ ")]


def another_value(control: Control) -> float | str:
    if control.kind == "number":
        is_upwards = control.high - control.value >= control.value - control.low
        room = (control.high if is_upwards else control.low) - control.value
        steps = round(room / control.step / 5) or (1 if is_upwards else -1)
        return round(control.value + steps * control.step, 6)
    others = [each for each in control.choices if each not in (control.value, "none", "hidden")]
    return {"colour": "#d01c8b", "text": AWKWARD}.get(control.kind) or (others or ["hidden"])[-1]


def miss(before: Drawn, after: Drawn, name: str, dx: float, dy: float) -> float:
    """How far from where it was dropped an element lands, in pixels."""
    start, end = np.array(before.element(name).box), np.array(after.element(name).box)
    return float(np.abs(end - start - (dx, dy, dx, dy)).max())
