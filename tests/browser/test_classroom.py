"""Several students on one server."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect

from paircoder.pairing.opening import open_session
from paircoder.records.seats import choose_seats
from paircoder.records.settings import Settings
from paircoder.runtime.queues import FairQueue, render_queues
from sessions.runner import Runner
from tests.browser.driving import editor, expect_said, expect_status, press, region, start
from tests.endpoint import ACCEPT, Reply, program
from tests.paircoder.queueing import FOR_EVER, Job, until
from tests.paircoder.samples import GREET, HELLO

WAITING = "Waiting for a turn to render: "


@pytest.fixture
def queues(monkeypatch):
    """With one place each. Ask for it before `page` or `site`."""
    queues = {kind: FairQueue(1, FOR_EVER) for kind in render_queues()}
    monkeypatch.setattr("sessions.runner.render_queues", lambda: queues)
    return queues


def new_session(home):
    return open_session(GREET, choose_seats(), Settings(), Runner(home).store)[0].id


def streamed(api, length):
    text = ""
    with httpx.stream("GET", f"{api}/follow", timeout=120) as news:
        for line in news.iter_lines():
            if line.startswith("data:"):
                text += json.loads(line.removeprefix("data:")).get("text", "")
            if len(text) >= length:
                break
    return text


def test_the_page_counts_down_to_a_rounds_turn_and_an_edits(model, queues, page):
    first, second = (Job(queues["round"], name) for name in ("one", "two"))
    model.script(program(HELLO), ACCEPT)
    start(page, "Greet", kind="Python code")
    expect_said(page, f"{WAITING}1 ahead")
    expect(region(page, "conversation").get_by_text("is running round 1")).to_be_hidden()
    second.leave()
    expect_said(page, f"{WAITING}next")
    first.leave()
    expect_status(page, "accepted")

    other = Job(queues["live"], "one")
    press(page, "Drive")
    editor(page).fill("print(6 * 7)")
    expect(page.get_by_text(f"{WAITING}next")).to_be_visible()
    other.leave()
    expect(page.locator(".report")).to_contain_text("42")
    expect(page.get_by_text(WAITING)).to_be_hidden()


def test_replies_that_arrive_together_reach_only_their_own_sessions(model, site, home):
    texts = {f"{site}/api/sessions/{new_session(home)}": name * 30 for name in ("Ada", "Ben", "Cy")}
    for api, text in texts.items():
        model.script(reply := Reply(text, hold_at=len(text)))
        httpx.post(f"{api}/resume", timeout=120).raise_for_status()
        assert reply.held.wait(120)
    for api, text in texts.items():
        assert streamed(api, len(text)) == text
        httpx.post(f"{api}/acts/stop", json={}, timeout=120).raise_for_status()


def test_a_preview_that_is_overtaken_in_the_queue_frees_its_connection(model, queues, site, home):
    session, other = new_session(home), Job(queues["live"], "other")

    def preview(text):
        url = f"{site}/api/sessions/{session}/preview"
        return httpx.post(url, json={"program": text}, timeout=120).json()

    with ThreadPoolExecutor() as tab:
        earlier = tab.submit(preview, "first")
        until(lambda: queues["live"].ahead_of(session) == 0)
        later = tab.submit(preview, "second")
        assert earlier.result(120) is None
        assert not later.done()
        other.leave()
        assert "second" in later.result(120)["lines"][0]
