"""Kills, full disks and two processes, as a user meets them. `benchmarks.kills` has many more."""

import errno
import json
import os
import shutil
import sys
import tempfile
import threading
from pathlib import Path
from unittest import mock

import psutil
import pytest
from fastapi.testclient import TestClient

from paircoder import acts, pair
from sessions import database
from sessions.runner import Runner
from tests.endpoint import ACCEPT, MODEL, Reply, program
from tests.paircoder.samples import GREET, HELLO
from tests.toolchains.test_workers import sleepers, wait_until
from tests.ui.test_cli import ROOT, cli, greeting
from ui.page.server import create_app
from ui.page.site import Site

SLEEP = "import os; os.execv('/bin/sleep', ['sleep', '600'])\n"


def with_pragma(pragma):
    return mock.patch.object(database, "_PRAGMAS", (*database._PRAGMAS, pragma))


def page_of(site):
    with mock.patch("ui.page.server.layout"), mock.patch("gradio.mount_gradio_app") as mount:
        create_app(site)
    return TestClient(mount.call_args.args[0], "http://localhost/api/")


def resumed(home, endpoint, *replies):
    """The status and the calls of the newest session, once it has gone on."""
    endpoint.script(*replies)
    printed = json.loads(cli(f"sessions resume {Runner(home).newest()[0].session} --json").stdout)
    return printed["status"], printed["calls"]


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("level", ["full", "landlock"])
def test_a_kill_leaves_no_process_or_file_and_the_session_goes_on(level, home, endpoint, tmp_path):
    (code := tmp_path / "sleep.py").write_text(SLEEP)
    (temporary := tmp_path / "temporary").mkdir()
    command = [sys.executable, "-c", "import ui.cli; ui.cli.main()", *greeting(endpoint).split()]
    environment = os.environ | {"TMPDIR": str(temporary), "PAIRCODER_SANDBOX": level}
    with psutil.Popen([*command, "--code", code], cwd=ROOT, env=environment) as host:
        wait_until(lambda: sleepers() or host.poll() is not None)
        family = host.children(recursive=True)
        host.kill()
    wait_until(lambda: not any(map(alive, family)))
    assert list(temporary.iterdir()) == []

    runner = Runner(home)
    [listed] = runner.newest()
    assert (listed.status, list((home / "leases").iterdir())) == ("paused", [])
    acts.drive(runner.open(listed.session), HELLO)
    assert resumed(home, endpoint, ACCEPT) == ("accepted", 1)


def test_a_full_database_is_named_and_the_run_goes_on_once_there_is_room(home, endpoint):
    [(pages,)] = Runner(home).store.rows("pragma page_count")
    endpoint.script(Reply(program(HELLO + "#" * 200_000), piece=50_000))
    with with_pragma(f"max_page_count = {pages + 20}"):
        result = cli(greeting(endpoint))
    assert result.exit_code == 2
    assert "its disk is full. Make room there" in result.stderr
    # The reply that found no room was paid for too.
    assert resumed(home, endpoint, program(HELLO), ACCEPT) == ("accepted", 3)


def test_where_nothing_can_be_stored_the_page_says_why_and_still_lists(home, endpoint):
    store = Runner(home).store
    session = pair(GREET, model=MODEL, api_base=endpoint.url, store=store).session
    acts.drive(session, HELLO)
    with with_pragma("query_only = on"):
        page = page_of(site := Site(home))
        site.runner.play(site.runner.open(session.id)).result(120)
        regions = page.get(f"sessions/{session.id}/view").json()["regions"]
        assert "it is read-only" in regions["conversation"]
        assert "it is read-only" in page.post(f"sessions/{session.id}/acts/stop", json={}).text
        assert session.id in page.get("sessions/view").json()["tiles"]
        assert f"resume {session.id}" in cli(f"sessions resume {session.id}").stderr
    assert resumed(home, endpoint, ACCEPT) == ("accepted", 1)


def always_full(*_, **__):
    return Path("/dev/full").open("r+b")


def nearly_full(_):
    return mock.Mock(free=0)


@pytest.mark.parametrize(
    "fault", [(tempfile, "TemporaryFile", always_full), (shutil, "disk_usage", nearly_full)]
)
def test_a_full_temporary_folder_costs_no_round(fault, home, endpoint):
    endpoint.script(program(HELLO))
    with mock.patch.object(*fault):
        result = cli(greeting(endpoint))
    assert result.exit_code == 2
    assert "The disk for temporary files is full" in result.stderr
    assert resumed(home, endpoint, ACCEPT) == ("accepted", 2)


def test_an_upload_to_a_full_disk_is_refused_clearly(home):
    page = page_of(Site(home))
    with mock.patch.object(tempfile, "TemporaryFile", always_full):
        assert "disk is full" in page.post("sessions/import", content=bytes(100_000)).text


def test_an_export_to_a_full_disk_spares_the_one_before(home, tmp_path):
    session = pair(GREET, model="human", store=Runner(home).store).session
    (out := tmp_path / "out" / "kept.zip").parent.mkdir()
    out.write_text("The last export.")
    with mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device")):
        result = cli(f"sessions export {session.id} --out {out}")
    assert result.stderr == f"Error: {out} cannot be written: No space left on device.\n"
    assert [file.read_text() for file in out.parent.iterdir()] == ["The last export."]


def test_the_page_and_the_command_line_share_a_session(home, endpoint):
    page = page_of(site := Site(home))
    endpoint.script(held := Reply(program(HELLO), hold_at=5))
    session = pair(GREET, model=MODEL, api_base=endpoint.url, store=site.runner.store).session
    terminal = threading.Thread(target=cli, args=[f"sessions resume {session.id}"])
    terminal.start()
    assert held.held.wait(120)
    page.post(f"sessions/{session.id}/resume")
    assert "pill running" in page.get(f"sessions/{session.id}/view").json()["regions"]["title"]
    page.post(f"sessions/{session.id}/acts/stop", json={})
    terminal.join()
    assert (session.catch_up().ending.status, len(endpoint.requests)) == ("stopped", 1)
