"""One streamed call to a model, through litellm."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from typing import Any

from paircoder.events import Prompt
from paircoder.providers import local, request
from paircoder.providers.addresses import address_for
from paircoder.providers.catalogue import LONGEST_REPLY, known_of, load_litellm, qualified_name
from paircoder.providers.chunks import join_older
from paircoder.providers.failures import BrokeOff, PictureRefused, empty, explain, refuses
from paircoder.providers.keys import Keyring, ProviderError
from paircoder.providers.local.servers import serving
from paircoder.records.blobs import Blobs
from paircoder.records.local_models import LOCAL, settled
from paircoder.records.seats import SeatSpec
from paircoder.records.usage import CHARACTERS_A_TOKEN, Usage
from toolchains.text import valid

SILENCE_SECONDS = 600
# A local model answers one call at a time, and on a CPU the ones before may take long.
_LOCAL_PATIENCE_SECONDS = 4 * 3600
# Bedrock ends Claude's reply at 4,096 tokens by default, and reserves quota for any limit set.
_BEDROCK_TOKENS = 32_000
# For estimates. Both are near the middle of what the large providers do.
_TOKENS_A_PICTURE = 1000
_HIDDEN_TOKENS_A_SECOND = 50

Stream = Callable[[str, bool], None]
"""Gets each piece of text, and whether it is reasoning."""
OnWaste = Callable[[Usage], None]
"""Gets the cost of a call that is billed, but fails or is cancelled."""


@dataclass(frozen=True)
class Answer:
    text: str
    reasoning: str
    finish: str
    usage: Usage


@dataclass
class _Streamed:
    text: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    length: int = 0
    finish: str = "stop"
    counted: Any = None
    """The provider's own count of tokens, which comes last."""
    started: float = field(default_factory=time.monotonic)
    first_heard: float | None = None

    def add(self, chunk: Any, stream: Stream) -> bool:
        """Whether it held any text."""
        before = self.length
        self.counted = getattr(chunk, "usage", None) or self.counted
        for choice in chunk.choices[:1]:
            self.finish = choice.finish_reason or self.finish
            thought = getattr(choice.delta, "reasoning_content", None)
            for text, reasoning in ((thought, True), (choice.delta.content, False)):
                if text:
                    (self.reasoning if reasoning else self.text).append(text := valid(text))
                    stream(text, reasoning)
                    self.length += len(text)
                    self.first_heard = self.first_heard or time.monotonic()
        return self.length > before


class Provider:
    """Creating one may import litellm, so do it off the event loop."""

    def __init__(self, spec: SeatSpec, keys: Keyring) -> None:
        self._litellm = load_litellm()
        self._spec, self._key = spec, keys.key_for(spec)
        self._model = qualified_name(spec)
        self._service = self._model.partition("/")[0]
        self._known = known_of(self._model)
        if self._service in ("ollama", "ollama_chat"):
            # Or litellm asks Ollama about the model around each call, and blocks every session.
            listed = {"litellm_provider": self._service, "mode": "chat"}
            self._litellm.model_cost.setdefault(self._model, listed)
        self._address = address_for(spec, self._model)
        if self._key is None:
            self._require_provider_key()

    @property
    def priced(self) -> bool:
        """OpenRouter sends the price with each reply."""
        return self._service == "openrouter" or bool(self._known.get("input_cost_per_token"))

    @property
    def lacks_vision(self) -> bool:
        """litellm's table omits many vision models, so unknown ones get pictures, and may refuse.

        For a few providers, litellm would silently remove the pictures.
        """
        if self._service in ("sambanova", "heroku", "docker_model_runner"):
            return True
        return not self._known.get("supports_vision", self._service != "deepseek")

    @property
    def has_vision(self) -> bool:
        """True only if that is known for certain."""
        return bool(self._known.get("supports_vision"))

    async def prepare(self, progress: Callable[[str], None]) -> None:
        """Waits until the model is ready, and reports to `progress` meanwhile."""

    async def ask(
        self, prompt: Prompt, blobs: Blobs, stream: Stream, waste: OnWaste = lambda _: None
    ) -> Answer:
        async with self._route(prompt) as route:
            reply = _Streamed()
            try:
                await self._receive(reply, route, prompt, blobs, stream)
            except asyncio.CancelledError:
                waste(self._wasted(prompt, reply))
                raise
            except Exception as error:
                failure = explain(error, self._spec, route["api_key"], bool(prompt.pictures))
                if reply.length or isinstance(failure, BrokeOff):
                    waste(self._wasted(prompt, reply))
                raise failure from None
        if not reply.length and reply.finish == "stop":
            waste(self._wasted(prompt, reply))
            raise BrokeOff(empty(self._spec))
        spent = Usage(calls=1, seconds=time.monotonic() - reply.started)
        text, reasoning = "".join(reply.text), "".join(reply.reasoning)
        return Answer(text, reasoning, reply.finish, self._usage(reply.counted) + spent)

    def estimate(self, prompt: Prompt, written: int = 0, silent_seconds: float = 0) -> Usage:
        """The usage of a call that ended with no token count. A silent model may be thinking."""
        thinks = self._known.get("supports_reasoning", False)
        hidden = round(silent_seconds * _HIDDEN_TOKENS_A_SECOND) if thinks else 0
        pictures = len(prompt.pictures) * _TOKENS_A_PICTURE
        counted = self._litellm.Usage(
            prompt_tokens=prompt.characters // CHARACTERS_A_TOKEN + pictures,
            completion_tokens=written // CHARACTERS_A_TOKEN + hidden,
        )
        return self._unfinished(counted)

    @contextlib.asynccontextmanager
    async def _route(self, prompt: Prompt) -> AsyncIterator[dict[str, Any]]:
        route: dict[str, Any] = {
            "model": self._model,
            "api_base": self._address,
            "api_key": self._key,
            "timeout": SILENCE_SECONDS,
        }
        if self._service == "bedrock" and "anthropic." in self._model:
            most = self._known.get("max_output_tokens", _BEDROCK_TOKENS)
            route["max_tokens"] = min(most, _BEDROCK_TOKENS)
        yield route

    async def _receive(
        self, reply: _Streamed, route: dict[str, Any], prompt: Prompt, blobs: Blobs, stream: Stream
    ) -> None:
        # litellm's own timeout begins again with every keep-alive.
        async with (
            asyncio.timeout(route["timeout"]) as silence,
            contextlib.aclosing(await self._open(route, prompt, blobs)) as chunks,
        ):
            async for chunk in chunks:
                join_older(chunks.chunks)
                if reply.add(chunk, stream):
                    silence.reschedule(asyncio.get_running_loop().time() + route["timeout"])
                if reply.length > LONGEST_REPLY:
                    reply.finish = "length"
                    break

    async def _open(self, route: dict[str, Any], prompt: Prompt, blobs: Blobs) -> Any:
        """litellm drops unsupported parameters only for models that it knows, not deployments."""
        # For Ollama, litellm joins the texts around the pictures with nothing between.
        gap = "\n\n" if self._service == "ollama_chat" else ""
        messages = request.messages(prompt, blobs, gap)
        optional = request.optional_parameters(prompt, route["model"])
        while True:
            try:
                return await self._litellm.acompletion(
                    **route,
                    **optional,
                    messages=messages,
                    stream=True,
                    drop_params=True,
                    max_retries=0,  # ours are visible
                )
            except Exception as error:
                kept = {name: wish for name, wish in optional.items() if not refuses(error, name)}
                if kept == optional:
                    raise
                optional = kept

    def _dollars(self, counted: Any) -> float | None:
        if self._service == "openrouter" and (billed := getattr(counted, "cost", None)) is not None:
            return float(billed)
        if counted and self._known.get("input_cost_per_token"):
            with contextlib.suppress(Exception):  # a reply is worth more than its price
                costs = self._litellm.cost_per_token(model=self._model, usage_object=counted)
                return float(sum(costs))
        return None

    def _usage(self, counted: Any) -> Usage:
        return Usage(
            input_tokens=counted.prompt_tokens if counted else 0,
            output_tokens=counted.completion_tokens if counted else 0,
            dollars=self._dollars(counted),
        )

    def _unfinished(self, counted: Any) -> Usage:
        """OpenRouter's price comes only with a whole reply. The total stays known without it."""
        usage = self._usage(counted)
        dollars = (usage.dollars or 0) if self.priced else None
        return usage.model_copy(update={"unfinished": 1, "dollars": dollars})

    def _wasted(self, prompt: Prompt, reply: _Streamed) -> Usage:
        now = time.monotonic()
        estimate = self.estimate(prompt, reply.length, (reply.first_heard or now) - reply.started)
        usage = max(estimate, self._unfinished(reply.counted), key=lambda each: each.tokens)
        return usage + Usage(seconds=now - reply.started)

    def _require_provider_key(self) -> None:
        missing = self._litellm.validate_environment(self._model)["missing_keys"]
        if keys := [name for name in missing if name.endswith("_API_KEY")]:
            raise ProviderError(
                f"{self._spec.model} needs a key. Set {' or '.join(keys)}, or enter one under "
                "Models."
            )


class LocalProvider(Provider):
    """Its server's address and key exist only while that runs, and are never stored."""

    def __init__(self, spec: SeatSpec, weights: str) -> None:
        local.require_software()
        self._weights, self._longest_reply = settled(weights), local.longest_reply()
        self._litellm, self._spec = load_litellm(), spec
        self._service, self._known = LOCAL, {}

    @property
    def priced(self) -> bool:
        return True

    async def prepare(self, progress: Callable[[str], None]) -> None:
        async with serving(self._weights, progress):
            pass

    @contextlib.asynccontextmanager
    async def _route(self, prompt: Prompt) -> AsyncIterator[dict[str, Any]]:
        async with serving(self._weights, lambda _: None) as server:
            if prompt.pictures and not server.sees:
                raise PictureRefused(f"{self._spec.model} takes no pictures.")
            yield {
                "model": f"openai/{server.model}",
                "api_base": server.url,
                "api_key": server.key,
                "max_tokens": self._longest_reply,
                "timeout": _LOCAL_PATIENCE_SECONDS,
            }

    def _dollars(self, counted: Any) -> float | None:
        return 0


def provider_for(spec: SeatSpec, keys: Keyring) -> Provider:
    return LocalProvider(spec, spec.weights) if spec.weights else Provider(spec, keys)
