"""The seat `local`: its name, its download, and the life of its process."""

import io
import subprocess
import sys

import pytest

from paircoder import InputError, Limits, MemoryStore, Run, Settings, Token, acts, pair
from paircoder.log.session import Session
from paircoder.providers import local
from paircoder.providers.local import servers
from paircoder.records.local_models import DEFAULT_WEIGHTS
from paircoder.records.seats import SeatSpec, choose_seats, reseat, seat_at
from paircoder.records.usage import Budget
from sessions.bundles import read_bundle, write_bundle
from tests.endpoint import ACCEPT, Reply, program
from tests.paircoder.children import children, until
from tests.paircoder.providers.hub import STALLING, in_place_of_the_hub
from tests.paircoder.samples import GREET, HELLO
from toolchains.installing import Software

STAND_IN = "tests.paircoder.providers.stand_in"
HERE = "http://here.invalid/v1"


@pytest.fixture(autouse=True)
def own_servers(monkeypatch):
    monkeypatch.setattr(servers, "_servers", {})
    monkeypatch.setattr(local, "SOFTWARE", Software())  # the stand-in needs none
    yield
    for process in children(servers.WORKER):
        process.kill()


@pytest.fixture
def stand_in(endpoint, monkeypatch):
    monkeypatch.setattr(servers, "WORKER", STAND_IN)
    monkeypatch.setenv("STAND_IN", endpoint.url)
    return endpoint


@pytest.fixture
def cache(monkeypatch, tmp_path):
    with in_place_of_the_hub(monkeypatch, tmp_path / "cache"):
        yield tmp_path / "cache"


def greet(endpoint, **settings):
    endpoint.script(program(HELLO), ACCEPT)
    run = pair(GREET, model="local", settings=Settings(**settings))
    assert run.finish().ending.status == "accepted"
    return run


def imported(seat):
    started, *rest = (entry.event for entry in pair(GREET, model="local").session.log)
    started = started.model_copy(update={"seats": {"A": seat, "B": seat}})
    bundle = write_bundle(Session.create(MemoryStore(), started, *rest))
    return read_bundle(io.BytesIO(bundle), MemoryStore(), Limits())


def test_a_seat_names_its_model_in_full_and_has_no_endpoint(monkeypatch, tmp_path):
    assert seat_at("local", HERE) == SeatSpec(model=f"local/{DEFAULT_WEIGHTS}")
    monkeypatch.setenv("PAIRCODER_LOCAL_MODEL", "my/default")
    assert seat_at("local", None).model == "local/my/default"
    monkeypatch.chdir(tmp_path)
    assert seat_at("local/home", None).weights == str(tmp_path / "home")
    assert seat_at("localish", HERE).weights is None
    mixed = choose_seats("local", "big", HERE)
    assert (mixed["A"].api_base, mixed["B"].api_base) == (None, HERE)


@pytest.mark.parametrize("weights", ["gemma", "/no/such/folder", "a/b/c", "~nobody-at-all", "a\0"])
def test_what_is_neither_a_name_nor_a_folder_is_refused(weights):
    with pytest.raises(InputError, match="neither a folder nor"):
        seat_at(f"local/{weights}", None)


def test_sessions_share_one_process_that_gets_no_key_and_costs_nothing(stand_in, monkeypatch):
    for variable in ("OPENAI_API_KEY", "PAIRCODER_API_KEY"):
        monkeypatch.setenv(variable, "sk-private")
    monkeypatch.setenv("PAIRCODER_LOCAL_TOKENS", "77")
    greet(stand_in)
    run = greet(stand_in, budget=Budget(dollars=1))

    [process] = children(STAND_IN)
    assert "sk-private" not in f"{process.environ()} {stand_in.requests}"
    [(key, tokens)] = {(each.key, each.body["max_tokens"]) for each in stand_in.requests}
    assert (tokens, run.state.usage.dollars) == (77, 0)
    stored = "".join(entry.event.model_dump_json() for entry in run.session.log)
    assert not any(each in stored for each in (key, "127.0.0.1", "Ready."))


def test_a_process_that_dies_in_a_reply_is_started_again(stand_in):
    def die(_):
        [process] = children(STAND_IN)
        process.kill()
        until(lambda: not process.is_running())
        return Reply(program(HELLO), break_at=5)

    stand_in.script(die)
    greet(stand_in)
    assert stand_in.requests[0].key != stand_in.requests[-1].key


def test_an_idle_process_goes_away_and_comes_back(stand_in, monkeypatch):
    monkeypatch.setattr(servers, "IDLE_SECONDS", 0.5)
    for _ in range(2):
        greet(stand_in)
        until(lambda: not children(STAND_IN))


@pytest.mark.extra
def test_a_download_shows_its_progress_and_stop_ends_it(cache, monkeypatch):
    monkeypatch.setattr(servers, "GRACE_SECONDS", 0)
    run, shown = pair(GREET, model=f"local/{STALLING}"), ""
    for news in run:
        if isinstance(news, Token):
            shown += news.text
            if news.text == "50% ":
                assert list(cache.rglob("*.incomplete"))
                acts.stop(run.session)
    assert "Downloading 42 MB" in shown
    assert run.state.ending.status == "stopped"
    until(lambda: not children(servers.WORKER))
    assert not list(cache.rglob("*.incomplete"))


@pytest.mark.extra
def test_a_failed_download_is_one_message_and_status_2(cache):
    line = "run --toolchain python --prompt Greet. --model local/no/model"
    command = [sys.executable, "-c", "from ui.cli import main; main()", *line.split()]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    *_, progress, message = result.stderr.splitlines()
    assert progress == "Starting no/model on this machine…"
    assert message.startswith("Error: no/model could not be downloaded. Check the name")


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(local, "SOFTWARE", Software(modules=("absent_module",)))
    ending = pair(GREET, model="local").finish().ending
    assert ending.fault == "setup"
    assert ending.reason.endswith("install local")


@pytest.mark.parametrize("model", ["local/their/model", "local", "local/."])
def test_an_imported_session_starts_no_model_until_that_is_confirmed(stand_in, model):
    session = imported(SeatSpec(model=model))
    run = Run(session, pair(GREET, model="local").crew)
    with pytest.raises(InputError, match="this machine would fetch and run"):
        acts.resume(session, reseat(session.state.seats, None, None, None))
    with pytest.raises(InputError, match="Name that, or another"):
        reseat(session.state.seats, None, None, HERE)
    acts.step(session)
    run.finish()
    assert not children(STAND_IN)

    stand_in.script(program(HELLO), ACCEPT)
    acts.resume(session, confirm=True)
    assert run.finish().ending.status == "accepted"


@pytest.mark.parametrize("model", [None, "another"])
def test_an_imported_endpoint_is_not_confirmed_by_tidying_its_address(model):
    session = imported(SeatSpec(model="theirs", api_base=f"{HERE}/"))
    with pytest.raises(InputError, match="was imported"):
        acts.resume(session, reseat(session.state.seats, model, None, None))
