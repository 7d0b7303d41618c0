"""What any version has stored opens whole, and goes on. `docs/format.md` says how to add one."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest

from paircoder import Event, Limits, acts
from paircoder.records.blobs import Blob, blobs_in
from paircoder.records.seats import choose_seats
from sessions import batches, summaries
from sessions.batches.batch import newest
from sessions.batches.regrading import forks_of
from sessions.bundles import read_bundle
from sessions.runner import Runner
from tests.endpoint import ACCEPT, MODEL, program, scripted
from tests.paircoder.discovery.samples import SQUARE
from tests.paircoder.samples import FLAG
from tests.sessions.tasks import capable, is_driver
from ui.page.workspace.replay import replay_page

VERSIONS = [each.parent for each in Path(__file__).parent.glob("fixtures/*/paircoder.db")]


@pytest.fixture(params=VERSIONS, ids=lambda folder: folder.name)
def kept(request):
    return request.param


@pytest.fixture
def runner(kept, home):
    shutil.copy(kept / "paircoder.db", home)
    return Runner(home)


def stored(kept, query, *values):
    """As that version left it."""
    address = f"{(kept / 'paircoder.db').as_uri()}?immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as db:
        return db.execute(query, values).fetchall()


def narrowed(now, then):
    """Without the fields that have been added since."""
    if isinstance(then, dict):
        return {name: narrowed(now[name], value) for name, value in then.items()}
    if isinstance(then, list):
        return [narrowed(*both) for both in zip(now, then, strict=True)]
    return now


def assert_whole(session, log):
    events = tuple(entry.event for entry in session.log[: len(log)])
    assert narrowed([each.model_dump(mode="json") for each in events], log) == log
    assert all(Blob.of(session.store.get(blob)) == blob for blob in blobs_in(events))
    assert session.state.title in replay_page(session)


def resumed(runner, session):
    def answer(request):
        if session.state.discovery:
            return program(SQUARE)
        return program(FLAG, "svg") if is_driver(request) else ACCEPT

    with scripted() as endpoint:
        endpoint.script(*[answer] * 20)
        acts.resume(session, choose_seats(MODEL, api_base=endpoint.url), confirm=True)
        runner.play(session).result(120)
    return session.state.ending.status


def test_every_kind_of_event_and_every_table_is_kept(home):
    kinds = {kind for kept in VERSIONS for (kind,) in stored(kept, "select kind from events")}
    assert kinds == {event.model_fields["kind"].default for event in get_args(Event)}
    filled = {
        table
        for kept in VERSIONS
        for (table,) in stored(kept, "select name from sqlite_master where type = 'table'")
        if stored(kept, f"select 1 from {table}")
    }
    assert filled >= set(Runner(home).store.db.table_names())


def test_sessions_and_links_open_whole(kept, runner):
    facts = ("title", "status", "rounds", "calls", "score", "program", "parent")
    rows = stored(kept, f"select session, {', '.join(facts)} from summaries")
    assert {each.session for each in runner.newest()} == {row[0] for row in rows}
    for session_id, *then in rows:
        session = runner.open(session_id)
        log = stored(
            kept, "select data from events where session = ? order by position", session_id
        )
        assert_whole(session, [json.loads(data) for (data,) in log])
        assert [getattr(summaries.summarise(session), name) for name in facts] == then
    [(token, session_id)] = stored(kept, "select token, session from links")
    assert runner.links.find(token).session == session_id


def test_a_drawing_and_a_discovery_go_on(runner):
    forks = {each.toolchain: each for each in runner.newest() if each.parent}
    for kind, ending in (("svg", "accepted"), ("discovery", "solved")):
        assert forks[kind].status == "paused"
        assert resumed(runner, runner.open(forks[kind].session)) == ending


def test_a_batch_has_its_grades_and_another_is_played(runner, endpoint):
    ready, finished = newest(runner)
    assert finished.report().arms[0].passed == 2
    assert [grade.passed for grade in forks_of(runner, next(finished.cases())).values()] == [True]

    endpoint.script(capable, capable)
    plan = batches.plan("humaneval", models=[MODEL], api_base=endpoint.url, modes=["single"])
    ready.update(plan=plan)
    assert batches.play(batches.load(ready.id)).progress().passed == 2


def test_the_bundle_opens_whole_and_goes_on(kept, home):
    runner, path = Runner(home), kept / "bundle.zip"
    with path.open("rb") as file, zipfile.ZipFile(path) as bundle:
        session = read_bundle(file, runner.store, Limits())
        log = json.loads(bundle.read("session.json"))["events"]
    assert_whole(session, [each["event"] for each in log])
    assert resumed(runner, session) == "accepted"
