"""What the Benchmarks page is given, and refused, without a browser."""

import re
import subprocess
import sys
from unittest import mock

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from markupsafe import escape

from paircoder import acts
from paircoder.benchmarks import NAMES, get
from paircoder.benchmarks.grades import Grade
from paircoder.benchmarks.outcomes import Outcome, Point
from paircoder.benchmarks.plans import Pace
from paircoder.records.blobs import Blob
from paircoder.records.seats import SeatSpec
from paircoder.records.usage import Usage
from sessions import batches
from sessions.batches import Batch, Selection
from tests.endpoint import MODEL, Reply
from tests.sessions.tasks import adding, batch_of, write_tasks
from ui.page.benchmarks.plots import plots_of
from ui.page.benchmarks.static_report import MOST_CASES, report_page
from ui.page.server import create_app
from ui.page.site import Site


@pytest.fixture
def site(home, endpoint):
    site = Site(home)
    site.seats = dict.fromkeys("AB", SeatSpec(model=MODEL, api_base=endpoint.url))
    return site


@pytest.fixture
def client(site):
    with mock.patch("ui.page.server.layout"), mock.patch("gradio.mount_gradio_app", _no_gradio):
        return TestClient(create_app(site), "http://localhost/api/")


def _no_gradio(app: FastAPI, *_, **__):
    return app


def graded(folder, count, outcome=lambda number: {}, **plan):
    """A batch with grades that are simply written down: task N has N thousandths of quality."""
    plan = batches.plan("humaneval", **plan or {"golden": True})
    batch = batches.bench(plan, write_tasks(folder / "tasks.jsonl", count))
    for number in range(1, count + 1):
        grade = Grade.of_tests(False, f"Miss {number}", share=number / 500)
        for session, _ in batch.tables.sessions(number).values():
            batch.tables.record(session, Outcome(**{"grade": grade} | outcome(number)))
    return batch


def part(client, batch, name, **address):
    return client.get(f"batches/{batch.id}/{name}", params=address).json()["regions"]


def tasks_in(html):
    return [int(number) for number in re.findall(r">Sum/(\d+)<", html)]


def make(client, folder, **fields):
    data = write_tasks(folder / "tasks.jsonl", 1)
    form = {"benchmark": "humaneval", "data": f'"{data}"', "modes": ["single"]}
    return client.post("batches", json=form | fields)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"modes": []}, "at least one mode"),
        ({"seated": False, "models": [" "]}, "at least one model"),
        ({"models": ["human"]}, "cannot wait for a person"),
        ({"limit": "1.5"}, "whole number"),
        ({"limit": "0"}, "at least 1 task"),
        ({"rounds": "many"}, "'many' will not do for rounds"),
        ({"at_once": "0"}, "will not do for at_once"),
        ({"dollars": "$5"}, "price is unknown"),
        ({"judge": "builtin"}, "A judge is a model"),
        ({"data": "~nobody-here/tasks"}, "There is no file or folder"),
        ({"benchmark": "folder", "data": ""}, "cannot be downloaded"),
    ],
)
def test_a_bad_form_is_refused_and_leaves_no_batch(client, tmp_path, fields, complaint):
    assert complaint in make(client, tmp_path, **fields).json()["detail"]
    assert "None yet" in client.get("batches/list").json()["regions"]["past"]


def test_every_benchmarks_metrics_have_a_row_whatever_their_names(client, tmp_path, monkeypatch):
    metrics = {each.name: each for name in NAMES for each in get(name).metrics}
    monkeypatch.setattr(get("humaneval"), "metrics", tuple(metrics.values()))
    grade = Grade.of_tests(True, "").model_copy(update={"metrics": dict.fromkeys(metrics, 0.5)})
    summary = part(client, graded(tmp_path, 2, lambda _: {"grade": grade}), "summary")["summary"]
    assert "f@0.05" in metrics
    assert [name for name, each in metrics.items() if escape(each.title) not in summary] == []


def test_the_form_offers_what_suits_the_benchmark(client):
    def names(benchmark):
        form = client.get("batches/form", params={"benchmark": benchmark}).json()["regions"]["new"]
        return set(re.findall(r'(?:name|value)="([^"]+)"', form))

    special = {"judge", "toolchain", "learned_metrics", "dio", "no-premise", "switches"}
    assert names("humaneval") & special == {"switches"}
    assert names("p3d") & special == {"switches", "judge", "toolchain"}
    assert names("starvector") & special == {"switches", "learned_metrics"}
    assert names("io2code") & special == {"dio", "no-premise"}


def test_a_key_that_is_typed_after_a_batch_was_made_is_used(client, site, endpoint, tmp_path):
    batch = batches.load(make(client, tmp_path).json()["go"].rpartition("=")[2])
    site.runner.keys.add(site.seats["A"], "typed-key")
    endpoint.script(reply := Reply(adding(1), hold_at=1))
    client.post(f"batches/{batch.id}/start", json={})
    assert reply.held.wait(60)
    assert "Stop it first" in client.post(f"batches/{batch.id}/delete").json()["detail"]
    client.post(f"batches/{batch.id}/stop")
    assert (endpoint.requests[0].key, batch.progress().status) == ("typed-key", "unfinished")


def test_a_batch_that_another_process_plays_is_left_to_it(client, tmp_path):
    batch = graded(tmp_path, 1)
    with batch.runner.leases.take(batch.id):
        card = part(client, batch, "progress")["progress"]
        refusal = client.post(f"batches/{batch.id}/stop").json()["detail"]
    assert "another process" in card and "<button" not in card
    assert "another process" in refusal


def test_cases_come_a_page_at_a_time_and_causes_count_within_the_filters(client, tmp_path):
    batch = graded(tmp_path, 30, lambda number: {"cause": "wrong" if number % 3 else "budget"})
    assert tasks_in(part(client, batch, "cases")["cases"]) == [*range(1, 25)]
    assert tasks_in(part(client, batch, "cases", page=9)["cases"]) == [*range(25, 31)]
    found = part(client, batch, "cases", text="sum/1", cause="budget")
    assert tasks_in(found["cases"]) == [12, 15, 18]
    assert re.findall(r"<b>(\d+)", found["causes"]) == ["8", "3"]
    assert tasks_in(part(client, batch, "cases", change="fixed", before="x")["cases"]) == []


def test_a_report_is_worked_out_once_for_each_change(client, tmp_path):
    batch = graded(tmp_path, 2)
    with mock.patch.object(Batch, "report", autospec=True, side_effect=Batch.report) as report:
        for name in ("progress", "cases"):
            part(client, batch, name)
        assert report.call_count == 0
        for status in ("passed", "failed"):
            assert "2 failed" in part(client, batch, "summary", status=status)["summary"]
        assert report.call_count == 1
        [(session, _)] = batch.tables.sessions(1).values()
        batch.tables.record(session, Outcome(grade=Grade.of_tests(True)))
        assert "1 passed" in part(client, batch, "summary")["summary"]


def test_a_picture_comes_only_through_a_batch_that_has_it(client, site, tmp_path):
    blob = site.runner.store.put(b"\x89PNG")
    own, other = graded(tmp_path, 1, lambda _: {"render": blob}), graded(tmp_path, 1)
    asked = [(own, blob), (other, blob), (own, Blob.of(b"unknown"))]
    answers = [client.get(f"batches/{each.id}/pictures/{it.digest}") for each, it in asked]
    assert [each.status_code for each in answers] == [200, 404, 404]


def test_a_case_is_regraded_only_once_its_result_has_changed(client, site, endpoint, tmp_path):
    batch = batch_of(endpoint, tmp_path, 1, lambda _: adding(0), modes=["single"])
    [case] = batches.play(batch).cases()
    url = f"sessions/{case.session}"
    assert not client.get(f"{url}/origin").json()["stale"]
    assert not re.search("Sum/1|== 11", client.get(f"{url}/view").text)  # a guest gets that too

    session = site.runner.open(case.session)
    acts.drive(session, "def add(x):\n    return x + 1\n")
    site.runner.play(session).result()
    assert client.get(f"{url}/origin").json()["stale"]
    client.post(f"{url}/regrade")
    assert "Regraded: passes (was: failed)" in client.get(f"{url}/origin").json()["html"]
    assert batch.progress().passed == 0


def test_a_static_report_shows_the_selected_cases_up_to_a_stated_cap(tmp_path):
    batch = graded(tmp_path, MOST_CASES + 1)
    assert tasks_in(report_page(batch, Selection(tasks=("Sum/9", "Sum/2")))) == [2, 9]
    page = report_page(batch, Selection())
    assert tasks_in(page) == [*range(1, MOST_CASES + 1)]
    assert f"The worst {MOST_CASES} of {MOST_CASES + 1} cases" in page


def test_a_static_report_names_no_address_and_no_path(endpoint, tmp_path):
    refused = Reply(f"Nothing at {tmp_path}.", status=404)
    models = [MODEL, f"openai/{endpoint.url}"]
    batch = batch_of(endpoint, tmp_path, 1, lambda _: refused, Pace(), models=models)
    assert endpoint.url in batches.play(batch).report().faults[0]
    page = report_page(batch, Selection())
    assert "1 provider" in page and "private model 1" in page
    assert not re.search(rf"://|127\.0\.0\.1|{tmp_path.name}", page)


def test_a_static_report_needs_no_gradio():
    check = "import sys, ui.page.benchmarks.static_report; sys.exit('gradio' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize(
    ("dollars", "ticks"),
    [(0.002, ["$0", "$0.001", "$0.002", "$0.003", "$0.004"]), (None, ["0", "1k", "2k", "3k"])],
)
def test_cost_is_plotted_in_dollars_where_they_are_known(tmp_path, dollars, ticks):
    course = [
        Point(quality=at / 4, tokens=1500 * at, dollars=dollars and dollars * at) for at in (1, 2)
    ]
    batch = graded(tmp_path, 1, lambda _: {"course": course, "usage": Usage(dollars=dollars)})
    by_round, by_cost = plots_of(batch.report().arms, "round")
    assert by_round.lines == [[(1, 0.25), (2, 0.5)]]
    assert [by_cost.across.spell(tick) for tick in by_cost.across.ticks] == ticks
