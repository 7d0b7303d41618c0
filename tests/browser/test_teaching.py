"""Lessons, recordings, and several browsers in one session."""

import csv
import io
from collections import defaultdict

import httpx
import pytest
from fastapi.routing import APIRoute
from playwright.sync_api import expect

from sessions.runner import Runner
from tests.browser.driving import (
    download,
    editor,
    expect_said,
    expect_status,
    from_more,
    press,
    region,
)
from tests.browser.samples import drawing
from tests.endpoint import ACCEPT, revise
from ui.lessons import syllabus
from ui.page.server import VIEWS

MEDIAN = """def median(values):
    if not values:
        raise ValueError("no values")
    ranked, middle = sorted(values), len(values) // 2
    return (ranked[middle] + ranked[~middle]) / 2
"""


def begin_lesson(page, title, *names):
    page.get_by_role("link", name="Teach").click()
    lesson = page.get_by_role("form", name=title)
    for number, name in enumerate(names):
        lesson.get_by_role("textbox").nth(number).fill(name)
    lesson.get_by_role("button", name="Begin").click()
    expect_status(page, "waiting")
    return page.url.rpartition("=")[2]


def test_a_student_drives_and_the_coach_is_held_to_hints(model, page):
    giveaway = "Write `return sorted(values)[middle]`."
    model.script(
        revise(giveaway), revise("Is the list in order?"), revise("Look at line 3."), ACCEPT
    )
    begin_lesson(page, "Drive with a coach", "=Student")
    expect_said(page, "Is the list in order?")
    expect_said(page, "It was held back")
    expect(page.locator("#workspace")).not_to_contain_text("sorted(values)")
    editor(page).fill(MEDIAN)
    press(page, "Another hint")
    expect_said(page, "Look at line 3.")
    expect(page.locator(".report")).to_contain_text("passes 5 of 5 tests")
    press(page, "Submit")
    expect_status(page, "accepted")

    from_more(page, "Debrief")
    table = download(page, "Save as CSV")[1].decode("utf-8-sig")
    student = next(csv.DictReader(io.StringIO(table)))
    assert (student["who"], student["programs"], student["hints_used"]) == ("'=Student", "1", "2")


def test_spot_the_fault_with_no_model(page, home):
    planted = Runner(home).open(begin_lesson(page, "Spot the fault", "Student")).state.planted
    for line in (1, planted.line):
        expect(page.get_by_label("Line", exact=True)).to_be_visible()
        expect(page.get_by_label("Line", exact=True)).to_have_value("")
        page.locator(f".lines .line[data-number='{line}']").click()
        press(page, "Ask for changes")
        expect_said(page, "Line 1 is as it should be.")
    expect_status(page, "caught")
    press(page, "Another fault")
    expect_status(page, "waiting")
    expect(region(page, "seats")).to_contain_text("Student")
    expect(region(page, "title")).to_contain_text("lesson")


@pytest.mark.parametrize("name", syllabus().recordings)
def test_a_recording_replays_with_no_key(page, name):
    page.get_by_role("link", name="Teach").click()
    page.get_by_role("button", name=syllabus().recordings[name].title).click()
    expect_status(page, "replay")
    expect(page.locator(".moment").nth(1)).to_be_visible()
    page.get_by_role("link", name="Back to now").click()
    expect_status(page, "accepted")
    expect_said(page, "model-written")


def test_a_link_needs_a_password(page):
    begin_lesson(page, "Swap on the timer")
    press(page, "Share")
    expect(page.get_by_role("dialog")).to_contain_text("PAIRCODER_PASSWORD")


@pytest.fixture
def teacher(password, site, new_page):
    page = new_page()
    page.goto(site)
    page.get_by_label("Password").fill(password)
    press(page, "Sign in")
    return page


def share(teacher, *roles):
    press(teacher, "Share")
    for role in roles:
        press(teacher, f"New link to {role}")
        expect(teacher.get_by_role("textbox", name=f"Link to {role}")).to_be_visible()
    links = [teacher.get_by_role("textbox", name=f"Link to {role}").input_value() for role in roles]
    teacher.keyboard.press("Escape")
    return links


def test_two_people_pair_through_links_while_a_third_watches(teacher, new_page):
    begin_lesson(teacher, "Swap on the timer", "First", "Second")
    first, second, watcher = pages = [new_page() for _ in range(3)]
    for page, link in zip(pages, share(teacher, "drive", "review", "watch"), strict=True):
        page.goto(link)
    expect(region(first, "seats")).to_contain_text("First (you)")
    press(teacher, "Start the timer")
    expect(first.get_by_role("timer")).to_contain_text(":")
    second.get_by_label("Point", exact=True).fill("Add the sea.")
    press(second, "Ask for changes")

    editor(first).fill(drawing("teal"))
    expect(watcher.locator(".arriving")).to_contain_text('fill="teal"')
    expect(second.get_by_role("button", name="Drive")).to_have_count(0)
    from_more(teacher, "Seats and rules")
    teacher.get_by_role("dialog").get_by_label("Minutes").fill("0.02")
    press(teacher, "Apply")
    expect_said(watcher, "Time is up.")
    press(first, "Submit")
    second.get_by_label("Point", exact=True).fill("Add the sails.")
    press(second, "Ask for changes")

    expect_said(watcher, "B takes the keyboard")
    editor(second).fill(drawing("navy"))
    press(second, "Submit")
    press(first, "Accept it")
    expect_status(watcher, "accepted")
    expect(region(watcher, "controls")).to_have_text("You are watching.")
    expect(watcher.get_by_label("Say something")).to_be_hidden()

    press(teacher, "Share")
    teacher.get_by_role("button", name="Revoke").last.click()
    expect(watcher.get_by_text("This link has been revoked")).to_be_visible()


def test_a_watcher_can_neither_act_nor_open_another_session(teacher, site, home):
    other = begin_lesson(teacher, "Spot the fault")
    own = begin_lesson(teacher, "Swap on the timer")
    watch, drive = share(teacher, "watch", "drive")
    log = Runner(home).store.read(own)

    def reachable(link, session):
        """Every route that does not refuse this guest, given all that any route asks for."""
        values = {"name": "say", "role": "review", "digest": "0" * 64}
        values |= {"session_id": session, "token": "x", "suffix": "zip", "batch_id": "b"}
        values |= {"key": "0" * 32, "shelf": "pages", "index": 0}
        query = dict.fromkeys(["session", "left", "right"], session)
        query |= {"position": 1, "round": 1, "role": "watch", "number": 1, "name": "x"}
        query |= {"width_mm": 89, "side": 9}
        body = dict.fromkeys(["every", "rounds", "dollars", "tokens", "seconds", "prompt"], "1")
        body |= {"policy": "none", "approval": False, "coach": False, "program": "x"}
        body |= {"changes": [], "version": 1}
        spot = {"round": 1, "box": [0, 0, 0, 0]}
        routes = [
            each for view in VIEWS for each in view.router.routes if isinstance(each, APIRoute)
        ]
        assert len(routes) > 25
        for route in routes:
            url = f"{link}api{route.path.format_map(defaultdict(lambda: 1, values))}"
            sent = spot if url.endswith("/colour") else body
            asked = query | {"role": "data"} if url.endswith("/uploads") else query
            with httpx.stream(*route.methods, url, params=asked, json=sent) as answer:
                if answer.status_code != 403:
                    yield route.path.removeprefix("/sessions/{session_id}")

    looking = {"/view", "/follow", "/compare", "/dialogs/turn", "/dialogs/debrief"}
    files = {"/pictures/{digest}", "/rounds/{number}/{name}", "/candidates/{number}/{name}"}
    files |= {"/dialogs/files", "/dialogs/write-back", "/changes.patch", "/values"}
    files |= {"/sheet/column", "/values/{name}", "/rounds/{number}/sharp/{digest}"}
    pointing = {"/rounds/{number}/select", "/rounds/{number}/colour"}
    exporting = {
        f"/rounds/{{number}}/print/{each}" for each in ("dialog", "proof", "figure.{suffix}")
    }
    assert set(reachable(watch, own)) == looking | files | pointing | exporting
    assert set(reachable(watch, other)) == set(reachable(drive, other)) == set()
    for act in ("drive", "review", "stop", "choose", "release", "pin", "undo", "dismiss"):
        assert httpx.post(f"{watch}api/sessions/{own}/acts/{act}", json={}).status_code == 403
    assert httpx.post(f"{drive}api/sessions/{own}/acts/review", json={}).status_code == 403
    assert httpx.get(f"{site}/api/sessions/{own}/view").status_code == 401
    assert httpx.get(f"{watch}config").is_redirect
    assert Runner(home).store.read(own) == log
