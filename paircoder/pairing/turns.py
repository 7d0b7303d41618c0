"""A turn: what a seat is asked, and what its reply means."""

from dataclasses import dataclass
from typing import ClassVar

from paircoder.events import Duty, Event, Prompt, Rejected, Replied, Reviewed, Wrote, WroteTests
from paircoder.log.state import State
from paircoder.pairing import prompts
from paircoder.pairing.programs import Program, Unusable, read_program
from paircoder.pairing.reviews import grounded, read_review
from paircoder.records.pins import complaints
from paircoder.records.seats import SeatId
from paircoder.teaching import coach
from toolchains import InputError, TestFormat, Toolchain
from toolchains.limits import MB

MOST_ATTEMPTS = 3


@dataclass(frozen=True)
class Turn:
    duty: Duty
    seat: SeatId
    round: int
    revision: int = 0
    """When a person changes what a turn is about, it is another turn, and is begun again."""
    call: ClassVar[int] = 0

    def prompt(self, state: State, toolchain: Toolchain) -> Prompt:
        return prompts.build(self.duty, self.seat, state, toolchain)

    def read(self, reply: Replied, state: State, toolchain: Toolchain) -> Event:
        try:
            check_finished(reply)
            if self.duty == "review":
                return self._review(reply.text, state)
            if self.duty == "test":
                return self._tests(reply.text, toolchain.test_formats[0])
            return self._program(reply.text, state, toolchain.language)
        except Unusable as unusable:
            return Rejected(seat=self.seat, reason=str(unusable))

    def _tests(self, text: str, kind: TestFormat) -> WroteTests:
        tests = read_program(text, kind.language, tests=True).code
        try:
            kind.check(tests)
        except InputError as error:
            raise Unusable(str(error)) from None
        return WroteTests(seat=self.seat, tests=tests)

    def _program(self, text: str, state: State, language: str) -> Wrote:
        program = program_in(text, language, state)
        if undone := complaints(state.pins, program.code):
            raise Unusable(f"It undid a person's pinned edit. {' '.join(undone[:3])}")
        return Wrote(seat=self.seat, program=program.code, remark=program.remark)

    def _review(self, text: str, state: State) -> Reviewed:
        evidence = state.rounds[-1].evidence
        assert evidence, "a round is verified before it is reviewed"
        # A failed run needs no points, and a vague review is sent back only once.
        insist = evidence.ok and not state.rejections
        review = read_review(text, insist)
        if state.settings.coach and coach.gives_away(review, state):
            if len(state.rejections) + 1 < MOST_ATTEMPTS:
                raise Unusable(coach.HELD_BACK)
            review = coach.hint(evidence, len(state.hints), stand_in=True)
        return Reviewed(seat=self.seat, review=grounded(review, evidence))


def check_finished(reply: Replied) -> None:
    if reply.finish == "length":
        raise Unusable("The reply was cut off at the token limit. Make it shorter.")
    if reply.finish == "content_filter":
        raise Unusable("The provider's content filter stopped the reply.")


def program_in(text: str, language: str, state: State) -> Program:
    program = read_program(text, language, previous=state.latest.program if state.latest else "")
    if len(program.code.encode()) > (limit := state.settings.limits.program_mb) * MB:
        raise Unusable(f"The program is over the limit of {limit:g} MB.")
    return program
