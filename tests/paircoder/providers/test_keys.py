"""Who sits where, and which key goes to which endpoint."""

import pytest

from paircoder import InputError, pair
from paircoder.providers.keys import NO_KEY, Keyring, ProviderError
from paircoder.records.seats import choose_seats, default_model, reseat, seat_at
from tests.endpoint import ACCEPT, MODEL, Reply, program, scripted
from tests.paircoder.samples import GREET, HELLO, run_at

KEY = "sk-test-0123456789"
HERE, THERE = "http://here.invalid/v1", "http://there.invalid/v1"


def stored(run):
    return "".join(entry.event.model_dump_json() for entry in run.session.log)


def test_the_default_seat_comes_from_the_environment(monkeypatch):
    assert default_model() == "builtin"
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    assert default_model().startswith("gemini/")
    monkeypatch.setenv("PAIRCODER_MODEL", "mine")
    assert default_model() == "mine"


def test_an_endpoint_without_a_model_is_not_silently_ignored():
    with pytest.raises(InputError, match="needs a model's name"):
        choose_seats(api_base=HERE)


@pytest.mark.parametrize("partner_key", ["sk-partner-0123456789", ""])
def test_each_seat_has_its_own_model_endpoint_and_key(endpoint, monkeypatch, partner_key):
    monkeypatch.setenv("PAIRCODER_API_KEY", KEY)
    monkeypatch.setenv("PAIRCODER_PARTNER_API_KEY", partner_key)
    with scripted() as second:
        endpoint.script(program(HELLO))
        second.script(ACCEPT)
        run = pair(
            GREET, model="one", partner="two", api_base=endpoint.url, partner_api_base=second.url
        )
        assert run.finish().ending.status == "accepted"
    seen = [(each.body["model"], each.key) for each in endpoint.requests + second.requests]
    assert seen == [("one", KEY), ("two", partner_key or NO_KEY)]
    assert "0123456789" not in stored(run)


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini", "openrouter", "hosted_vllm"])
def test_a_providers_key_does_not_go_to_another_endpoint(endpoint, monkeypatch, provider):
    for variable in ("OPENAI_API_KEY", f"{provider.upper()}_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(variable, KEY)
    pair(GREET, model=f"{provider}/scripted", api_base=endpoint.url).finish()
    (request,) = endpoint.requests
    assert NO_KEY in str(request.headers)
    assert KEY not in str(request)


def test_the_environments_key_goes_only_to_the_environments_endpoint(monkeypatch):
    monkeypatch.setenv("PAIRCODER_API_BASE", HERE + "/")
    monkeypatch.setenv("PAIRCODER_API_KEY", KEY)
    seat = choose_seats(MODEL)["B"]
    assert Keyring().key_for(seat) == KEY
    assert Keyring().key_for(seat_at(MODEL, THERE)) == NO_KEY
    monkeypatch.setenv("PAIRCODER_API_BASE", THERE)
    assert Keyring().key_for(seat) == NO_KEY


@pytest.mark.parametrize("key", [KEY, "e"])
@pytest.mark.parametrize("typed", [True, False])
def test_a_key_that_an_error_echoes_is_not_stored(endpoint, monkeypatch, typed, key):
    if not typed:
        monkeypatch.setenv("PAIRCODER_API_KEY", key)
    endpoint.script(lambda request: Reply(f"Incorrect key: {request.key}.", status=401))
    run = pair(GREET, model=MODEL, api_base=endpoint.url, api_key=key if typed else None)
    assert run.finish().ending.reason.endswith("It said: Incorrect key: [key].")
    assert endpoint.requests[0].key == key
    assert KEY not in stored(run)


def test_a_typed_key_serves_one_place_and_one_process():
    keys, here = Keyring(), seat_at(MODEL, HERE)
    keys.add(here, f" {KEY}\n")
    assert keys.key_for(keys.prefer_typed(seat_at("another", HERE))) == KEY
    assert keys.key_for(keys.prefer_typed(seat_at(MODEL, THERE))) == NO_KEY
    with pytest.raises(ProviderError, match="Enter it again"):
        Keyring().key_for(keys.prefer_typed(here))


def test_a_badly_copied_key_is_refused_before_any_request(endpoint, monkeypatch):
    with pytest.raises(InputError, match="Copy it again"):
        Keyring().add(seat_at(MODEL, HERE), "sk-…789")
    monkeypatch.setenv("PAIRCODER_API_KEY", "“sk-0123456789”")
    assert run_at(endpoint).finish().ending.reason.startswith("PAIRCODER_API_KEY has characters")
    assert not endpoint.requests


@pytest.mark.parametrize("typed", [HERE + "/", f" {HERE} ", HERE + "/chat/completions"])
def test_an_endpoint_is_tidied(typed):
    assert seat_at(MODEL, typed).api_base == HERE


@pytest.mark.parametrize(
    "typed", ["here.invalid:80", "http://", "http://a:pw@here.invalid", HERE + "?key=pw"]
)
def test_an_endpoint_that_is_no_address_or_holds_a_secret_is_refused(typed):
    with pytest.raises(InputError) as refusal:
        seat_at(MODEL, typed)
    assert "pw" not in str(refusal.value)


def test_reseating_changes_only_what_is_given():
    def models(seats):
        return [seat.model for seat in seats.values()]

    alike, unlike = choose_seats("one", api_base=HERE), choose_seats("one", "two", HERE)
    assert reseat(alike, None, None, None) == alike
    assert models(reseat(alike, "new", None, None)) == ["new", "new"]
    assert models(reseat(unlike, "new", None, None)) == ["new", "two"]
    assert reseat(unlike, None, None, THERE) == choose_seats("one", "two", THERE)
