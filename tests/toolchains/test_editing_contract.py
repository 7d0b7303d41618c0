"""What the controls of every editable toolchain must do. Each one is tried on a real render."""

import functools
import io
from dataclasses import dataclass

import numpy as np
import pytest
from PIL import Image

import toolchains
from tests.tiers import using
from tests.toolchains.editing.trying import another_value
from tests.toolchains.samples import samples
from toolchains import NAMES, Options, Result
from toolchains.editing.base import Editable
from toolchains.editing.handle import Handle
from toolchains.editing.spans import rewrite

EDITABLE = [name for name in NAMES if isinstance(toolchains.get(name), Editable)]
SAMPLES = [
    using(name, name, program, id=f"{name}-{title}")
    for name in EDITABLE
    for title, program in samples(name).editable.items()
]
FAINT = 100
"""Levels of grey. A shown value is rounded, which may move an edge by part of a pixel."""


@dataclass(frozen=True)
class Made:
    name: str
    program: str
    result: Result

    @property
    def elements(self):
        return self.result.trace.elements if self.result.trace else ()

    def settings(self, index):
        offer = toolchains.get(self.name).controls(self.program, self.result.trace, index)
        return {each.control.key: each for each in reversed([*offer.settings])}

    def differs_from(self, other, beyond=0):
        if "glb" in self.result.artifacts:
            return self.result.artifacts["glb"] != other.result.artifacts["glb"]
        ours, theirs = (
            np.asarray(Image.open(io.BytesIO(each.result.artifacts["png"])).convert("RGBA"), int)
            for each in (self, other)
        )
        return ours.shape != theirs.shape or np.abs(ours - theirs).max() > beyond


@functools.lru_cache(maxsize=256)  # many elements offer the same change
def make(name, program, trace=True):
    toolchain = toolchains.get(name)
    format = "glb" if "glb" in toolchain.formats else "png"
    options = Options((400, 300), format, trace=trace and toolchain.traces)
    return Made(name, program, toolchain.run(program, {}, options))


def selectable(made):
    """One element of each sort that a line draws. With no trace, the whole program."""
    sorts = {}
    for index, each in enumerate(made.elements):
        sorts.setdefault((each.kind, each.role, each.shape, each.line), index)
    return sorts.values() or [None]


def faults_of(before, index, setting):
    control, value = setting.control, another_value(setting.control)
    # A choice such as "dashed" stands for many spellings, so only its default is written out.
    if control.kind != "choice" or control.line is None:
        spelt_out = rewrite(before.program, setting.place.write(control.value))
        same = make(before.name, spelt_out, trace=False)
        if same.result.errors or same.differs_from(before, FAINT):
            yield f"shows {control.value!r}, but writing that changes the render"

    handle = Handle(before.program, toolchains.get(before.name), before.result.trace, index)
    after = make(before.name, handle.set(control.key, value))
    if after.result.errors:
        yield f"fails at {value!r}: {after.result.errors[0]}"
        return
    if not after.differs_from(before):
        yield f"changes nothing at {value!r}"
    if [each.kind for each in after.elements] == [each.kind for each in before.elements]:
        again = after.settings(index).get(control.key)
        if again and again.control.value != value:
            yield f"shows {again.control.value!r} after it was set to {value!r}"
        if index is not None:
            yield from mismatches(control, value, before.elements[index], after.elements[index])


def mismatches(control, value, old, new):
    """A traced field that follows the control must have had the value that the control showed."""
    for field in ("fill", "stroke", "text", "opacity", "angle"):
        was, now = getattr(old, field), getattr(new, field)
        if was != now == pytest.approx(value, abs=0.01) and was != pytest.approx(
            control.value, abs=0.01
        ):
            yield f"shows {control.value!r}, but the traced {field} is {was!r}"


@pytest.mark.parametrize("name", EDITABLE)
def test_has_samples(name):
    assert samples(name).editable


@pytest.mark.parametrize(("name", "program"), SAMPLES)
def test_every_control_shows_the_drawn_value_and_changes_the_render(name, program):
    made = make(name, program)
    assert not made.result.errors
    offered = [
        (index, each) for index in selectable(made) for each in made.settings(index).values()
    ]
    assert len(offered) >= 3
    faults = [
        f"{'program' if index is None else made.elements[index].name}: {each.control.label} {fault}"
        for index, each in offered
        for fault in faults_of(made, index, each)
    ]
    assert not faults, "\n".join(faults)
