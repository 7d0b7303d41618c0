"""Who the server answers."""

import httpx
import pytest
from playwright.sync_api import expect

from paircoder import InputError, Task, pair
from sessions.runner import Runner
from tests.browser.driving import press
from ui.examples import FOLDER
from ui.page.server import PageServer


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.invalid"},
        {"Origin": "http://other.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
    ],
)
def test_other_sites_are_refused(site, headers):
    for path in ("/", "/api/sessions/view", "/gradio_api/info"):
        assert httpx.get(site + path, headers={"Origin": site}).status_code == 200
        assert httpx.get(site + path, headers=headers).status_code == 403


def test_an_address_that_others_can_reach_needs_a_password():
    with pytest.raises(InputError, match="PAIRCODER_PASSWORD"):
        PageServer("0.0.0.0", 0, on_start=print)


def test_a_password_guards_every_route(password, site, new_page):
    for path in ("/api/sessions/view", "/config", "/gradio_api/info", "/examples/fox.svg"):
        assert httpx.get(site + path).status_code == 401
    page = new_page()
    page.goto(f"{site}/?view=sessions")
    page.get_by_label("Password").fill("guess")
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_have_text("That is not the password.")
    page.get_by_label("Password").fill(password)
    press(page, "Sign in")
    expect(page.get_by_text("Nothing yet.")).to_be_visible()


def test_a_picture_comes_only_through_a_session_that_has_it(site, home):
    store = Runner(home).store
    own, other = (
        pair(Task(target=FOLDER / name), store=store) for name in ("tides.png", "rainfall.png")
    )
    digest = own.state.brief.target.picture.preview.digest
    answers = [
        httpx.get(f"{site}/api/sessions/{run.session.id}/pictures/{digest}") for run in (own, other)
    ]
    assert [answer.status_code for answer in answers] == [200, 404]
    assert answers[0].headers["content-type"] == "image/png"
    assert answers[0].headers["content-security-policy"].startswith("default-src 'self'")
