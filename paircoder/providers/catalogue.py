"""Loads litellm, and reads what it knows of a model. None of it needs a key or the network."""

import functools
import gc
import os
import threading
import warnings
from typing import Any

from paircoder.providers.keys import ProviderError
from paircoder.records.seats import SeatSpec

LONGEST_REPLY = 4_000_000

_import_lock = threading.Lock()


@functools.cache
def load_litellm() -> Any:
    """Takes seconds. Left alone, litellm would read `.env` and download tables."""
    with _import_lock:
        os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
        os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
        os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
        os.environ.setdefault("LITELLM_LOG", "CRITICAL")
        # It creates a million long-lived objects. Garbage collection over them would slow its
        # import, every call and the program's exit, by seconds each.
        collecting = gc.isenabled()
        gc.disable()
        try:
            import litellm
        finally:
            gc.freeze()
            if collecting:
                gc.enable()

    # litellm's own types set this off in pydantic, in the middle of a user's transcript.
    warnings.filterwarnings("ignore", "Items? '.*' on TypedDict class", UserWarning)
    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    # Programs do repeat themselves: a row of zeros is not a stuck model.
    litellm.REPEATED_STREAMING_CHUNK_LIMIT = LONGEST_REPLY
    return litellm


def price_of(spec: SeatSpec) -> tuple[float, float] | None:
    """Dollars for a token in and a token out, if they are known."""
    if spec.weights:
        return 0, 0
    known = known_of(qualified_name(spec))
    price = known.get("input_cost_per_token"), known.get("output_cost_per_token", 0)
    return (price[0], price[1]) if price[0] else None


def qualified_name(spec: SeatSpec) -> str:
    litellm, name = load_litellm(), spec.model
    prefix, slash, _ = name.partition("/")
    if slash and prefix in litellm.provider_list:
        return name
    if spec.api_base:
        return f"openai/{name}"
    try:
        bare, provider, _, _ = litellm.get_llm_provider(name)
    except litellm.BadRequestError:
        raise ProviderError(
            f"'{name}' names no provider. Write it as provider/model, such as "
            "anthropic/claude-sonnet-5 or ollama_chat/gemma3, or give an endpoint."
        ) from None
    return f"{provider}/{bare}"


def known_of(model: str) -> dict[str, Any]:
    """Not `get_model_info`, which asks some providers over the network."""
    table = load_litellm().model_cost
    provider, _, bare = model.partition("/")
    known: dict[str, Any] = table.get(model) or table.get(bare) or {}
    return known if provider in known.get("litellm_provider", "") else {}
