"""A key goes only to the host that its user was shown."""

import pytest

from paircoder import pair
from paircoder.providers.addresses import address_for
from paircoder.providers.keys import ProviderError
from paircoder.records.seats import SeatSpec
from tests.paircoder.samples import GREET

KEY = "sk-typed-0123456789"


@pytest.mark.parametrize(
    ("model", "variable", "address"),
    [
        ("anthropic/claude", "ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
        ("anthropic/claude", "ANTHROPIC_API_BASE", "https://api.anthropic.com"),
        ("openai/gpt", "OPENAI_BASE_URL", "https://api.openai.com/v1"),
        ("openai/gpt", "OPENAI_API_BASE", "https://api.openai.com/v1"),
        ("gemini/flash", "GEMINI_API_BASE", "https://generativelanguage.googleapis.com/v1beta"),
    ],
)
def test_a_typed_key_goes_to_its_provider_whatever_is_exported(
    endpoint, monkeypatch, model, variable, address
):
    routes = []

    async def caught(**route):
        routes.append((route["api_base"], route["api_key"]))
        raise PermissionError

    monkeypatch.setenv(variable, endpoint.url)
    monkeypatch.setattr(
        "paircoder.providers.provider.Provider._open", lambda _, to, *__: caught(**to)
    )
    pair(GREET, model=model, api_key=KEY).finish()
    assert set(routes) == {(address, KEY)}


@pytest.mark.parametrize(
    ("model", "variable"),
    [
        ("groq/llama", "GROQ_API_BASE"),
        ("mistral/large", "MISTRAL_AZURE_API_BASE"),
        ("huggingface/org/name", "HF_API_BASE"),
        ("together_ai/llama", "TOGETHER_AI_API_BASE"),
        ("bedrock/claude", "AWS_BEDROCK_RUNTIME_ENDPOINT"),
    ],
)
def test_for_other_providers_the_address_must_be_named(endpoint, monkeypatch, model, variable):
    monkeypatch.setenv(variable, endpoint.url)
    ending = pair(GREET, model=model, api_key=KEY).finish().ending
    assert ending.reason.startswith(f"{variable} is set")
    assert not endpoint.requests


def test_an_exported_key_still_goes_to_the_address_beside_it(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    pair(GREET, model="openai/scripted").finish()
    assert [each.key for each in endpoint.requests] == [KEY]


@pytest.mark.parametrize("key_from", ["typed", "environment"])
@pytest.mark.parametrize("service", ["hosted_vllm", "lm_studio", "litellm_proxy", "xinference"])
def test_a_server_of_ones_own_is_not_looked_for_at_openai(service, key_from):
    seat = SeatSpec(model=f"{service}/mine", key_from=key_from)
    with pytest.raises(ProviderError, match="has no address of its own"):
        address_for(seat, seat.model)


@pytest.mark.parametrize(
    "model", ["groq/a", "deepseek/a", "ollama_chat/a", "together_ai/a", "xai/a"]
)
def test_a_provider_with_an_address_of_its_own_keeps_it(monkeypatch, model):
    monkeypatch.setenv("AZURE_AI_API_BASE", "http://elsewhere.invalid")
    assert address_for(SeatSpec(model=model, key_from="typed"), model) is None
