"""Tries a seat with one tiny request, before a session depends on it."""

import asyncio
from collections.abc import Callable

from PIL import Image

from paircoder.events import Prompt
from paircoder.log.store import MemoryStore
from paircoder.providers.failures import PictureRefused, PictureTrouble
from paircoder.providers.keys import Keyring, ProviderError
from paircoder.providers.provider import provider_for
from paircoder.records.seats import SeatSpec
from toolchains.rasters import as_png

_PATIENCE_SECONDS = 60
_SYSTEM = "You are the Navigator. This is a connection test."
_REQUEST = "Reply with the one word OK."


async def try_seat(
    spec: SeatSpec, keys: Keyring, progress: Callable[[str], None] = lambda _: None
) -> str:
    """What the seat can do, in a sentence. Raises `ProviderError` if it does not answer."""
    if spec.builtin:
        return "The built-in seat needs no connection."
    provider = await asyncio.to_thread(provider_for, spec, keys)
    await provider.prepare(progress)
    blobs, swatch = MemoryStore(), as_png(Image.new("RGB", (64, 64), "teal"))

    async def seconds_to_answer(*, with_picture: bool) -> float:
        pictures = [blobs.put(swatch)] if with_picture else []
        prompt = Prompt(system=_SYSTEM, parts=(_REQUEST, *pictures))
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                return (await provider.ask(prompt, blobs, lambda *_: None)).usage.seconds
        except TimeoutError:
            raise ProviderError(f"{spec.model} did not answer in {_PATIENCE_SECONDS} s.") from None

    sees = not provider.lacks_vision
    try:
        seconds = await seconds_to_answer(with_picture=sees)
    except (PictureRefused, PictureTrouble):
        if sees and provider.has_vision:
            raise
        seconds, sees = await seconds_to_answer(with_picture=False), False
    sight = "takes pictures" if sees else "takes no pictures, so it gets the evidence as text"
    return f"{spec.model} answered in {seconds:.1f} s and {sight}."
