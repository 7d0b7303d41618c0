"""What a person has selected: one element of a round's render, or else its whole program."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from pydantic import BaseModel, Field

from paircoder import Round, State
from paircoder.log.session import Session
from paircoder.pointing import trace_of
from paircoder.verify.verifier import Verifier
from toolchains import InputError
from toolchains.editing.arranging.held import Arranges, Held
from toolchains.editing.handle import Handle
from toolchains.trace import MOST_ELEMENTS, Element, Trace
from ui.page.site import Site

_MOST_LISTED = 400


class Reference(BaseModel):
    """Finds an element again after a change, which may rename it or add ticks before it."""

    name: str = ""
    index: int = 0
    among: int = 0

    @classmethod
    def named(cls, name: str, trace: Trace) -> Self:
        index = cls(name=name).within(trace)
        return cls(name=name, index=-1 if index is None else index, among=len(trace.elements))

    def within(self, trace: Trace) -> int | None:
        if self.among == len(trace.elements) and 0 <= self.index < self.among:
            return self.index
        return next((at for at, each in enumerate(trace.elements) if each.name == self.name), None)


class Others(BaseModel):
    """What is selected along with an element."""

    also: list[Reference] = Field([], max_length=MOST_ELEMENTS)
    alone: bool = False
    """Not even its label, its arrows or its group."""


@dataclass(frozen=True)
class Subject:
    state: State
    round: Round
    verifier: Verifier
    trace: Trace | None
    index: int | None = None
    also: tuple[int, ...] = ()
    alone: bool = False

    @classmethod
    def of(cls, site: Site, session: Session, number: int, may_run: bool) -> Self:
        state, toolchain = session.state, site.runner.toolchain(session)
        chosen = state.round(number)
        if state.planted and not state.ending:
            raise InputError("In “Spot the fault”, you find the line yourself.")
        shown = chosen.evidence and chosen.evidence.figure
        if shown and state.brief.figure not in (None, shown):
            raise InputError(f"Round {number} shows figure {shown}. Pick that figure to change it.")
        models = "glb" in toolchain.formats
        verifier = Verifier.of(state, toolchain, session.store)
        trace = trace_of(chosen.evidence, session.store)
        # Changes can outrun their checks, and an old trace does not say what holds together.
        is_old = trace and not trace.diagram and isinstance(toolchain, Arranges)
        if (chosen.evidence is None or is_old) and may_run and not models:
            trace = verifier.run(chosen.program, trace=True).trace
        return cls(state, chosen, verifier, trace)

    def on(self, index: int | None) -> Self:
        return replace(self, index=index, also=())

    def on_all(self, indices: Sequence[int]) -> Self:
        return replace(self, index=next(iter(indices), None), also=tuple(indices[1:]))

    def with_others(self, others: Others) -> Self:
        found = (self.referred_to(each).index for each in others.also)
        return replace(self, also=tuple(at for at in found if at is not None), alone=others.alone)

    def referred_to(self, reference: Reference | None) -> Self:
        return self.on(reference.within(self.trace) if reference and self.trace else None)

    @property
    def element(self) -> Element | None:
        return self.trace.elements[self.index] if self.trace and self.index is not None else None

    @property
    def reference(self) -> Reference | None:
        if not (self.trace and self.element) or self.index is None:
            return None
        return Reference(name=self.element.name, index=self.index, among=len(self.trace.elements))

    @property
    def listed(self) -> list[Element]:
        """The elements that can be chosen from a list. Any beyond the limit must be clicked."""
        elements = list(self.trace.elements[:_MOST_LISTED]) if self.trace else []
        return (
            [*elements, self.element] if self.element and self.element not in elements else elements
        )

    @functools.cached_property
    def handle(self) -> Handle:
        return Handle(
            self.round.program,
            self.verifier.toolchain,
            self.trace,
            self.index,
            self.state.brief.style,
        )

    @functools.cached_property
    def held(self) -> Held | None:
        """Where the toolchain can rearrange what it draws."""
        toolchain, element = self.verifier.toolchain, self.element
        if not (self.trace and element and isinstance(toolchain, Arranges)):
            return None
        if self.index is None or element.kind == "background" or element.role == "crowd":
            return None
        return Held(self.round.program, toolchain, self.trace, (self.index, *self.also), self.alone)

    @functools.cached_property
    def addable(self) -> dict[str, str]:
        """What else could be selected: for each element's name, the words to show."""
        if not (self.held and self.trace):
            return {}
        every, elements = self.held.all, self.trace.elements
        blocks = [each.body[0] for each in every.diagram.blocks]
        shapes = (
            at for at, each in enumerate(elements) if each.kind not in ("group", "background")
        )
        others = [at for at in blocks or shapes if at not in self.held.carried][:_MOST_LISTED]
        return {elements[at].name: every.by(at).name for at in others}

    @property
    def parent(self) -> Self | None:
        above = self.element.parent if self.element else None
        return None if above is None else self.on(above)

    @property
    def mover(self) -> Self | None:
        """What a drag that starts here moves: a legend is dragged by any part of it."""
        parent = self.parent
        if parent and parent.element and parent.element.kind == "legend":
            return parent.mover
        return self if self.element and self.handle.movable else None
