"""A discovery's two kinds of model call: what each is asked, and what its reply means."""

import ast
import contextlib
import re
from dataclasses import dataclass
from typing import ClassVar

from paircoder.discovery import prompts
from paircoder.events import Duty, Event, Prompt, Rejected, Replied
from paircoder.events.discovery import Mutation, Proposed, Question, Questioned
from paircoder.inputs.examples import read_call
from paircoder.log.state import State
from paircoder.pairing.programs import Unusable, read_program, without_thoughts
from paircoder.pairing.turns import check_finished, check_size
from paircoder.records.blobs import Blobs
from paircoder.records.seats import SeatId
from paircoder.synthesis.examples import Inputs, key_of
from toolchains import InputError, Toolchain
from toolchains.syntax import UNREADABLE

_CALL = re.compile(r"^[ \t\d.)*`>-]*(f\(.{0,4000}\))", re.MULTILINE)


@dataclass(frozen=True)
class Mutate:
    mutation: Mutation
    revision: int
    duty: ClassVar[Duty] = "mutate"
    seat: ClassVar[SeatId] = "A"

    @property
    def call(self) -> int:
        return self.mutation.call

    def prompt(self, state: State, toolchain: Toolchain, blobs: Blobs) -> Prompt:
        return prompts.mutation(self.mutation, state)

    def read(self, reply: Replied, state: State, toolchain: Toolchain) -> Event:
        try:
            check_finished(reply)
            program = read_program(reply.text, "python")
            check_size(program, state)
        except Unusable as unusable:
            return Rejected(seat=self.seat, reason=str(unusable), call=self.call)
        parent, remark = self.mutation.parent, program.remark
        return Proposed(
            program=program.code, origin="model", parent=parent, call=self.call, remark=remark
        )


@dataclass(frozen=True)
class Query:
    """Chooses the next batch of inputs to ask about."""

    batch: int
    revision: int
    duty: ClassVar[Duty] = "query"
    seat: ClassVar[SeatId] = "A"
    call: ClassVar[int] = 0

    @property
    def size(self) -> int:
        return 2 * self.batch

    def prompt(self, state: State, toolchain: Toolchain, blobs: Blobs) -> Prompt:
        return prompts.query(self.size, state)

    def read(self, reply: Replied, state: State, toolchain: Toolchain) -> Event:
        inputs: list[Inputs] = []
        for text in _CALL.findall(without_thoughts(reply.text)):
            # Where nothing says how many arguments there are, the first call does.
            count = len(inputs[0]) if inputs else arity(state)
            with contextlib.suppress(InputError):
                inputs.append(read_call(_first_call(text), count, state.settings.limits))
        if not inputs:
            return Rejected(seat=self.seat, reason="The reply held no call. Write one f(…) a line.")
        return self.asking(inputs, state)

    def asking(self, inputs: list[Inputs], state: State) -> Questioned:
        assert state.discovery
        known = {*state.examples, *state.discovery.declined}
        new = [each for each in dict.fromkeys(inputs) if key_of(each) not in known]
        return Questioned(
            questions=tuple(Question(args=each) for each in new[: self.size]), about="batch"
        )


def arity(state: State) -> int | None:
    """None until an example or the black box says."""
    box = state.discovery.black_box if state.discovery else None
    return next((len(each.args) for each in state.examples.values()), box.arity if box else None)


def _first_call(text: str) -> str:
    """A model may go on with a remark or a guess at the result."""
    for bracket in re.finditer(r"\)", text):
        with contextlib.suppress(*UNREADABLE):
            call = ast.parse(text[: bracket.end()], mode="eval").body
            # `read_call` would take f(n) or f(range(3)) for bare text.
            for argument in getattr(call, "args", ()):
                ast.literal_eval(argument)
            return text[: bracket.end()]
    raise InputError("That is not a call with plain values.")
