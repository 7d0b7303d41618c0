"""A seat that a language model fills."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from paircoder.discovery.turns import Mutate, Query
from paircoder.events import Abandoned, Asked, Blinded, Delayed, Event, Prompt, Replied, Token
from paircoder.log.session import Halted, StepContext
from paircoder.log.state import State
from paircoder.pairing.turns import Turn
from paircoder.providers.failures import PictureRefused, PictureTrouble, RateLimited, Transient
from paircoder.providers.keys import Keyring, ProviderError
from paircoder.providers.provider import Answer, Provider, provider_for
from paircoder.records.seats import SeatSpec
from paircoder.records.usage import Usage
from toolchains import PairCoderError, Toolchain

AnyTurn = Turn | Mutate | Query

RETRY_SECONDS = (1.0, 3.0, 8.0)
# Rate limits are by the minute, so the waits for one add up to that.
_RATE_LIMIT_FACTOR = 5
_LONGEST_WAIT = 120


class ModelSeat:
    def __init__(self, spec: SeatSpec, keys: Keyring, toolchain: Toolchain) -> None:
        self._spec, self._keys, self._toolchain = spec, keys, toolchain

    async def answer(self, turn: AnyTurn, context: StepContext) -> None:
        provider = await asyncio.to_thread(provider_for, self._spec, self._keys)
        priced = provider.priced and context.state.usage.dollars is not None
        if context.state.settings.budget.dollars and not priced:
            what = "an earlier call" if provider.priced else self._spec.model
            raise ProviderError(
                f"The price of {what} is unknown, so a budget in dollars cannot be kept. "
                "Set one in tokens instead."
            )
        if (
            turn.duty == "write"
            and turn.seat in context.state.blind
            and _only_a_picture(context.state)
        ):
            raise ProviderError(
                f"{self._spec.model} takes no pictures, so it cannot copy this one. Choose a "
                "model that does, or describe the picture in words."
            )
        store = context.session.store
        prompt = await asyncio.to_thread(turn.prompt, context.state, self._toolchain, store)
        try:
            if prompt.pictures and provider.lacks_vision:
                raise PictureRefused(f"{self._spec.model} is known to take no pictures.")
            await _Call(provider, prompt, turn, context).make(self._toolchain)
        except PictureRefused as refusal:
            if provider.has_vision and not provider.lacks_vision:
                raise
            context.record(Blinded(seat=turn.seat, reason=str(refusal)))


def _only_a_picture(state: State) -> bool:
    brief = state.brief
    more = brief.prompt or brief.data or brief.tests or state.requests or state.rounds
    return bool(brief.target) and not more


class _Call:
    """One turn's tries. Whatever becomes of them, their cost reaches the log."""

    def __init__(
        self, provider: Provider, prompt: Prompt, turn: AnyTurn, context: StepContext
    ) -> None:
        self._provider, self._prompt, self._turn, self._context = provider, prompt, turn, context
        self._unrecorded = Usage()

    async def make(self, toolchain: Toolchain) -> None:
        turn, context = self._turn, self._context
        if turn.call in context.state.calling:  # the process died during this call
            context.record(self._abandoned(self._provider.estimate(self._prompt)))
        context.record(Asked(seat=turn.seat, duty=turn.duty, prompt=self._prompt, call=turn.call))
        try:
            with contextlib.suppress(_OutOfTime):  # the rules end the session
                answer = await patiently(self._try, self._delay)
                self._spend(answer.usage)
                reply = Replied(seat=turn.seat, call=turn.call, **vars(answer))
                # One append, so that a crash cannot fall between a reply and what it means.
                self._record(reply, turn.read(reply, context.state, toolchain))
        finally:
            if self._unrecorded != Usage():
                with contextlib.suppress(PairCoderError, Halted):  # there may be no log any more
                    context.session.update(lambda _: [self._abandoned(self._unrecorded)])

    async def _try(self) -> Answer:
        await self._provider.prepare(lambda note: self._tell(f"{note} ", reasoning=True))
        state, store = self._context.state, self._context.session.store
        may_be_held_back = self._turn.duty == "review" and state.settings.coach
        stream = (lambda *_: None) if may_be_held_back else self._tell
        left = state.settings.budget.seconds_left(state.usage)
        try:
            async with asyncio.timeout(left):
                return await self._provider.ask(self._prompt, store, stream, self._spend)
        except TimeoutError:
            # A little more, so that no rounding leaves time for another call.
            self._spend(Usage(seconds=max(0, (left or 0) - self._unrecorded.seconds) + 0.001))
            raise _OutOfTime from None

    def _delay(self, failure: Transient, wait: float) -> None:
        seat, call, usage = self._turn.seat, self._turn.call, self._unrecorded
        self._record(Delayed(seat=seat, reason=str(failure), seconds=wait, call=call, usage=usage))

    def _tell(self, text: str, reasoning: bool) -> None:
        self._context.session.tell(Token(self._turn.seat, text, reasoning, self._turn.call))

    def _spend(self, usage: Usage) -> None:
        self._unrecorded += usage

    def _record(self, *events: Event) -> None:
        self._context.record(*events)
        self._unrecorded = Usage()

    def _abandoned(self, usage: Usage) -> Abandoned:
        return Abandoned(seat=self._turn.seat, usage=usage, call=self._turn.call)


class _OutOfTime(Exception):
    pass


async def patiently(
    ask: Callable[[], Awaitable[Answer]], on_delay: Callable[[Transient, float], None]
) -> Answer:
    """Asks again after a failure that may pass. `on_delay` hears of each wait, in seconds."""
    for usual in RETRY_SECONDS:
        try:
            return await ask()
        except Transient as failure:
            if (wait := failure.retry_after) is None:
                wait = usual * (_RATE_LIMIT_FACTOR if isinstance(failure, RateLimited) else 1)
            if wait > _LONGEST_WAIT:
                raise ProviderError(f"{failure} Resume in {wait / 60:.0f} minutes.") from None
            on_delay(failure, wait)
        await asyncio.sleep(wait)
    try:
        return await ask()
    except Transient as failure:
        lasting = PictureRefused if isinstance(failure, PictureTrouble) else ProviderError
        raise lasting(f"{failure} Tried {len(RETRY_SECONDS) + 1} times.") from None
