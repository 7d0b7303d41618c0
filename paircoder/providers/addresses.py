"""Where a call goes when its seat names no endpoint. litellm must not choose a stranger's host."""

import os
import re

from paircoder.providers.catalogue import load_litellm
from paircoder.providers.keys import ProviderError
from paircoder.records.seats import SeatSpec

_OWN_ADDRESSES = {
    "anthropic": "https://api.anthropic.com",
    "openai": "https://api.openai.com/v1",
    "gemini": "https://generativelanguage.googleapis.com/v1beta",
    "openrouter": "https://openrouter.ai/api/v1",
}
_ADDRESS_VARIABLE = re.compile(r"(\w+?)_(API_BASE|BASE_URL|AUTH_URL|URL|ENDPOINT|HOST)")
_ALSO_KNOWN_AS = {"huggingface": "hf", "volcengine": "ark", "watsonx": "wml wx"}
_NAME_AN_ENDPOINT = "Give the address as its endpoint: under Models, or with --api-base."


def address_for(seat: SeatSpec, model: str) -> str | None:
    """`model` is its name for litellm. None leaves the address to litellm."""
    if seat.api_base:
        return seat.api_base
    service = model.partition("/")[0]
    # A key from the environment belongs with the address there. One that was typed does not.
    if seat.key_from == "typed" and (variable := _redirection(service)):
        if service not in _OWN_ADDRESSES:
            raise ProviderError(
                f"{variable} is set, and could send the key for {seat.model} to a host that you "
                f"did not name. {_NAME_AN_ENDPOINT}"
            )
        return _OWN_ADDRESSES[service]
    if _falls_back_to_openai(model):
        raise ProviderError(f"{seat.model} has no address of its own. {_NAME_AN_ENDPOINT}")
    return None


def _redirection(service: str) -> str | None:
    """A variable such as ANTHROPIC_BASE_URL. litellm reads some hundreds, and lists none."""
    names = f"{service} {_ALSO_KNOWN_AS.get(service, '')}".upper()
    for variable, value in os.environ.items():
        if value and (found := _ADDRESS_VARIABLE.fullmatch(variable)):
            words = set(found[1].split("_")) - {"", "AI", "API"}
            if any(word in names for word in words):
                return variable
    return None


def _falls_back_to_openai(model: str) -> bool:
    """Whether litellm would call OpenAI when it has no address, as it does for vLLM."""
    litellm = load_litellm()
    if model.partition("/")[0] not in litellm.openai_compatible_providers:
        return False
    _, _, _, address = litellm.get_llm_provider(model)
    return not address
