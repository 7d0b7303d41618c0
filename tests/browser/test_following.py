"""How open pages hear of their session: many at once, through a plain proxy, and in a silence."""

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from paircoder import Task, pair
from sessions.runner import Runner
from tests.browser.driving import expect_said, expect_status, press, visit
from tests.browser.samples import begin, drawn
from tests.endpoint import ACCEPT, Reply

NO_WEBSOCKETS = """window.WebSocket = class {
  constructor() { setTimeout(() => this.onclose?.()); }
  close() {}
}"""


def test_nine_windows_follow_a_session_and_stop_it(password, model, site, new_page):
    page = new_page()
    page.goto(site)
    page.get_by_label("Password").fill(password)
    press(page, "Sign in")
    expect(page.locator("#gallery .tile").first).to_be_visible()
    model.script(Reply(drawn(), hold_at=40))
    begin(page)
    expect(page.locator(".arriving")).to_contain_text("<svg")
    runner = Runner()
    link = runner.links.create(runner.open(page.url.rpartition("=")[2]), "watch")
    windows = [page]
    for url in [*[f"{site}/join/{link.token}/"] * 7, page.url]:
        windows.append(page.context.new_page())
        windows[-1].goto(url)
        expect(windows[-1].locator(".arriving")).to_contain_text("<svg")
    assert {each.evaluate("document.visibilityState") for each in windows} == {"visible"}
    press(windows[-1], "Stop")
    for each in windows:
        expect_status(each, "stopped")


def test_a_socket_is_guarded_as_any_request_is(password, site):
    runner = Runner()
    own, other = (pair(Task(prompt="Hi"), model="human", store=runner.store).session for _ in "12")
    link = runner.links.create(own, "watch")
    root = site.replace("http", "ws")

    def follow(session, beneath=f"/join/{link.token}", origin=site):
        address = f"{root}{beneath}/api/sessions/{session.id}/follow"
        return connect(address, origin=origin, proxy=None)

    for status, refused in [
        (401, lambda: follow(own, beneath="")),
        (403, lambda: follow(other)),
        (403, lambda: follow(own, beneath="/join/mistyped")),
        (403, lambda: follow(own, origin="http://other.invalid")),
    ]:
        with pytest.raises(InvalidStatus) as refusal:
            refused()
        assert refusal.value.response.status_code == status
    with follow(own) as news:
        assert news.recv(30) == '["moved",{}]'
        runner.links.revoke(own.id, link.token)
        news.recv(30)
        with pytest.raises(ConnectionClosed):
            news.recv(30)


def test_without_websockets_a_page_follows_and_says_how_long_a_model_is_silent(
    model, page, monkeypatch
):
    monkeypatch.setattr("ui.page.workspace.follow._SILENT_SECONDS", 1)
    page.add_init_script(NO_WEBSOCKETS)
    model.script(reply := Reply(drawn(), hold_at=40), ACCEPT)
    begin(page)
    expect_said(page, "Nothing from openai/scripted for ")
    visit(page, page.url)
    expect_said(page, "Nothing from openai/scripted for ")
    reply.release.set()
    expect_status(page, "accepted")
