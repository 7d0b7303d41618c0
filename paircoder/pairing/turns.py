"""A turn: what a seat is asked, and what its reply means."""

from dataclasses import dataclass
from pathlib import PurePath

from paircoder import events as e
from paircoder.events import takes as t
from paircoder.inputs.task import Brief
from paircoder.log.state import State
from paircoder.pairing import prompts, questions, takes
from paircoder.pairing.edits import has_edits
from paircoder.pairing.listing import OPENED_BY_ASKING
from paircoder.pairing.programs import Program, Unusable, read_program, without_thoughts
from paircoder.pairing.reviews import grounded, is_question, points_in, read_review
from paircoder.pairing.rewriting import data_asked, next_program
from paircoder.records.blobs import Blobs
from paircoder.records.pins import complaints
from paircoder.records.seats import SeatId
from paircoder.teaching import coach
from toolchains import InputError, TestFormat, Toolchain
from toolchains.limits import MB
from toolchains.text import shorten

MOST_ATTEMPTS = 3
_MOST_UNFOLDINGS = 4


@dataclass(frozen=True)
class Turn:
    duty: e.Duty
    seat: SeatId
    round: int
    revision: int = 0
    """When a person changes what a turn is about, it is another turn, and is begun again."""
    call: int = 0
    """The take that it writes, if any."""

    def prompt(self, state: State, toolchain: Toolchain, blobs: Blobs) -> e.Prompt:
        return prompts.build(self.duty, self.seat, state.in_take(self.call), toolchain, blobs)

    def read(self, reply: e.Replied, state: State, toolchain: Toolchain) -> e.Event:
        try:
            check_finished(reply)
            if self.duty == "review":
                return self._asking(reply.text, state) or self._review(reply.text, state)
            if self.duty == "critique":
                return self._critique(reply.text)
            state = state.in_take(self.call)
            instead = self.duty == "write" and self._instead(reply.text, state, toolchain)
            return instead or self._writing(reply.text, state, toolchain)
        except Unusable as unusable:
            return e.Rejected(seat=self.seat, reason=str(unusable), call=self.call)

    def _instead(self, text: str, state: State, toolchain: Toolchain) -> t.TakeEvent | None:
        """What a Driver may answer a person with, other than a program."""
        if not takes.may_offer_takes(state, toolchain):
            return None
        if directions := takes.directions_in(text):
            return t.Offered(seat=self.seat, directions=directions)
        if state.takes_wanted and not questions.is_marked(text):
            raise Unusable("It offered no takes. Reply only with [TAKES] and their list.")
        if takes.wants_critique(text) and takes.may_be_critiqued(state):
            return t.AskedForCritique(round=len(state.rounds), passed_on=True)
        return None

    def _critique(self, text: str) -> t.Critiqued:
        remark, points = points_in(without_thoughts(text).strip())
        if not (remark or points):
            raise Unusable("The reply held no critique.")
        return t.Critiqued(seat=self.seat, remark=remark, points=points)

    def _writing(self, text: str, state: State, toolchain: Toolchain) -> e.Event:
        """What can be used is used, and a question beside it is only a remark."""
        if questions.is_only_a_question(text) and (asking := self._asking(text, state)):
            return asking
        try:
            if self.duty == "test":
                return self._tests(text, toolchain.test_formats[0])
            return self._program(text, state, toolchain.language)
        except Unusable:
            if not has_edits(text) and (asking := self._asking(text, state)):
                return asking
            raise

    def _asking(self, text: str, state: State) -> e.Unfolded | e.Inquired | None:
        """A coach's questions are its review."""
        if self.duty == "review" and (state.settings.coach or not is_question(text)):
            return None
        if keys := questions.folds_asked_for(text):
            return self._unfolding(keys, state)
        if not (question := questions.question_in(text)):
            return None
        if not state.may_ask:
            raise Unusable("Nobody will answer a question. Go on with your best guess.")
        return e.Inquired(seat=self.seat, duty=self.duty, text=question)

    def _unfolding(self, keys: tuple[str, ...], state: State) -> e.Unfolded:
        closed = {each.key: each for each in prompts.closed_in(state.latest, state)}
        if len(state.unfolded) >= _MOST_UNFOLDINGS or not all(key in closed for key in keys):
            raise Unusable("No more can be shown. Go on with what you see.")
        if sum(len(closed[key].text) for key in keys) > OPENED_BY_ASKING:
            raise Unusable(f"At most {OPENED_BY_ASKING:,} characters can be shown at a time.")
        return e.Unfolded(seat=self.seat, keys=keys)

    def _tests(self, text: str, kind: TestFormat) -> e.WroteTests:
        tests = read_program(text, kind.language, tests=True).code
        try:
            kind.check(tests)
        except InputError as error:
            raise Unusable(str(error)) from None
        return e.WroteTests(seat=self.seat, tests=tests)

    def _program(self, text: str, state: State, language: str) -> e.Wrote | t.WroteTake:
        previous = state.latest.program if state.latest else ""
        # A tracing's outlines are nobody's data, and a model may well draw the picture afresh.
        is_redrawn = state.latest and state.latest.traced and not has_edits(text)
        hidden = [] if is_redrawn else prompts.closed_in(state.latest, state)
        program = next_program(text, language, previous, hidden, _other_files(state.brief))
        check_size(program, state)
        if undone := complaints(state.pins, program.code):
            named = " ".join(shorten(each, 400) for each in undone[:3])
            raise Unusable(f"It undid a person's pinned edit. {named}")
        seat, code, remark = self.seat, program.code, program.remark
        if self.call:
            return t.WroteTake(seat=seat, take=self.call, program=code, remark=remark)
        return e.Wrote(seat=seat, program=code, remark=remark, data_asked=data_asked(text))

    def _review(self, text: str, state: State) -> e.Reviewed:
        evidence = state.rounds[-1].evidence
        assert evidence, "a round is verified before it is reviewed"
        # A failed run needs no points, and a vague review is sent back only once.
        insist = evidence.ok and not state.rejections
        review = read_review(text, insist)
        if state.settings.coach and coach.gives_away(review, state):
            if len(state.rejections) + 1 < MOST_ATTEMPTS:
                raise Unusable(coach.HELD_BACK)
            review = coach.hint(evidence, len(state.hints), stand_in=True)
        if not (state.brief.prompt or state.requests):  # then nothing can have been asked for
            review = review.model_copy(update={"intended": ()})
        return e.Reviewed(seat=self.seat, review=grounded(review, evidence))


def _other_files(brief: Brief) -> list[str]:
    """A file that shares the program's name is taken for the program."""
    project = brief.project
    own = PurePath(project.script).name if project else None
    paths = [*brief.inputs, *(project.visible if project else ())]
    return [each for each in paths if PurePath(each).name != own]


def check_finished(reply: e.Replied) -> None:
    if reply.finish == "length":
        raise Unusable("The reply was cut off at the token limit. Make it shorter.")
    if reply.finish == "content_filter":
        raise Unusable("The provider's content filter stopped the reply.")


def check_size(program: Program, state: State) -> None:
    if len(program.code.encode()) > (limit := state.settings.limits.program_mb) * MB:
        raise Unusable(f"The program is over the limit of {limit:g} MB.")
