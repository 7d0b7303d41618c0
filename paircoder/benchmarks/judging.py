"""A model that answers a grader's questions. It is in no session, so it may see the key."""

import asyncio
from collections.abc import Sequence
from contextlib import nullcontext

from paircoder.engine import Gate
from paircoder.events import Prompt
from paircoder.log.store import MemoryStore
from paircoder.providers.keys import Keyring
from paircoder.providers.provider import provider_for
from paircoder.records.seats import SeatSpec
from paircoder.records.usage import Usage
from paircoder.runtime import background
from paircoder.seats.model import patiently

_ROLE = "You are the judge of a benchmark. Answer exactly as you are asked to."


class ModelJudge:
    def __init__(self, spec: SeatSpec, keys: Keyring, calling: Gate = nullcontext) -> None:
        self._spec, self._keys, self._calling = spec, keys, calling
        self.usage = Usage()

    def __call__(self, question: str, pictures: Sequence[bytes]) -> str:
        return background.start(self._ask(question, pictures)).result()

    async def _ask(self, question: str, pictures: Sequence[bytes]) -> str:
        provider = await asyncio.to_thread(provider_for, self._spec, self._keys)
        blobs = MemoryStore()
        prompt = Prompt(system=_ROLE, parts=(question, *map(blobs.put, pictures)), temperature=0)
        async with self._calling():
            answer = await patiently(
                lambda: provider.ask(prompt, blobs, lambda *_: None, self._spend), lambda *_: None
            )
        self._spend(answer.usage)
        return answer.text

    def _spend(self, usage: Usage) -> None:
        self.usage += usage
