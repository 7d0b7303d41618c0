"""What a person has typed or chosen outlasts a reload, a closed tab and a restart."""

import re
import time
from urllib.parse import urlsplit

from playwright.sync_api import expect

from paircoder import Task, pair
from sessions.runner import Runner
from tests.browser.driving import (
    choose_kind,
    editor,
    expect_kind,
    expect_said,
    expect_status,
    file,
    from_more,
    give,
    open_options,
    press,
    region,
    say,
    served,
    start,
    visit,
)
from tests.browser.samples import accepted_in_two_rounds, drawing, drawn
from tests.endpoint import ACCEPT, MODEL, Reply, revise

SCRIPT = """import matplotlib.pyplot as plt
import pandas as pd

plt.plot(pd.read_csv("sales (1).csv").n, pd.read_csv("costs.csv").n)
"""
TABLE = "n,m\n1,2\n3,4\n"


def chips(page, view="start"):
    return page.locator(f"#{view} .tray strong")


def reopened(page):
    """In a new tab of the same browser."""
    url, other = page.url, page.context.new_page()
    page.close()
    other.goto(url)
    return other


def test_drive_offers_the_fragment_and_the_round_and_pins_only_the_change(model, page):
    accepted_in_two_rounds(model, page)
    model.script(Reply(drawn("blue"), hold_at=drawn("blue").index("<circle")))
    say(page, "Bluer")
    expect(page.locator(".arriving")).to_contain_text("<rect")
    press(page, "Drive")
    expect(editor(page)).to_have_value(drawing("blue").partition("<circle")[0])
    editor(page).fill(drawing(radius=2))
    press(page, "Edit round 2 instead")
    expect(editor(page)).to_have_value(drawing())
    press(page, "Finish the model's text instead")
    expect(editor(page)).to_have_value(drawing(radius=2))
    model.script(revise("Bluer."), drawn("blue", 2), ACCEPT)
    press(page, "Submit")
    expect_said(page, "The Navigator accepted round 4.")
    expect(page.locator(".line.pinned")).to_have_text(['<circle cx="5" cy="6" r="2"/>'])


def test_what_a_job_will_use_is_in_view_survives_a_reload_and_is_not_given_to_the_next(model, page):
    model.script(ACCEPT)
    give(page, file("plot.py", SCRIPT), file("sales (1).csv", TABLE), file("costs.csv", TABLE))
    open_options(page)
    page.get_by_label("Rounds, at most").fill("7")
    page.get_by_label("Who works").select_option("An agent drives, I review")
    page.reload()
    expect(chips(page)).to_have_text(["plot.py", "sales (1).csv", "costs.csv"])
    expect(page.get_by_label("Use plot.py as")).to_have_value("code")
    summary = "Who works: An agent drives, I review · Rounds, at most: 7"
    expect(page.get_by_text(summary)).to_be_visible()
    page.get_by_role("button", name="Start", exact=True).dblclick()
    expect_status(page, "waiting")
    expect(page.get_by_role("link", name="Round 1: runs")).to_be_visible()

    page.go_back()
    expect(page.get_by_text(summary)).to_be_visible()
    expect(chips(page)).to_have_count(0)
    model.script(drawn())
    start(page, target=file("logo.svg", drawing()))
    expect(region(page, "title")).to_contain_text("logo.svg")
    second, first = (Runner().open(each.session).state for each in Runner().newest())
    assert (first.brief.toolchain, first.settings.switch) == ("matplotlib", "none")
    assert (second.brief.toolchain, second.brief.code, second.brief.data) == ("svg", None, None)


def test_start_waits_for_a_file_and_never_runs_without_it(model, page):
    model.script(ACCEPT)
    page.route(re.compile(r"api/uploads.*csv$"), lambda route: route.abort())
    give(page, file("plot.py", SCRIPT), file("sales (1).csv", TABLE), file("costs.csv", TABLE))
    press(page, "Start")
    expect(page.get_by_role("alert")).to_contain_text("sales (1).csv did not arrive")
    expect(page.locator("#begin")).not_to_have_attribute("aria-busy", "true")
    page.unroute_all()
    press(page, "Start")
    expect_status(page, "accepted")
    assert len(Runner().newest()) == 1


def test_kind_follows_the_program_and_a_choice_stays(endpoint, page):
    def save_models():
        page.locator("#seats-button button").click()
        page.get_by_label("Model for seat A").fill(MODEL)
        page.get_by_label("Endpoint for seat A").fill(endpoint.url)
        press(page, "Save")
        expect(page.locator("#seats-button")).to_contain_text("scripted")

    choose_kind(page, "tikz")
    save_models()
    expect(give(page, file("square.svg", drawing()))).to_have_value("target")
    expect_kind(page, "TikZ")
    give(page, file("part.scad", "cube(1);"))
    expect_kind(page, "OpenSCAD")
    give(page, file("plot.py", SCRIPT))
    expect_kind(page, "Chart")
    expect(page.get_by_label("Use part.scad as")).to_have_value("unused")
    for name in ("part.scad", "square.svg"):
        press(page, f"Remove {name}")
    expect(chips(page)).to_have_text(["plot.py"])
    choose_kind(page, "Python code")
    page.reload()
    expect(chips(page)).to_have_text(["plot.py"])
    expect_kind(page, "Python code")


def test_a_closed_tab_keeps_a_program_a_review_and_a_request(model, page):
    accepted_in_two_rounds(model, page)
    page.get_by_label("Say something").fill("Half a thought")
    press(page, "Drive")
    editor(page).fill(drawing("green"))
    press(page, "Review")
    page.get_by_label("Point", exact=True).fill("Too red.")
    page = reopened(page)
    expect(editor(page)).to_have_value(drawing("green"))
    expect(page.get_by_label("Point", exact=True)).to_have_value("Too red.")
    expect(page.get_by_label("Say something")).to_have_value("Half a thought")
    model.script(ACCEPT)
    press(page, "Submit")
    expect_said(page, "The Navigator accepted round 3.")
    page = reopened(page)
    expect_status(page, "accepted")
    expect(editor(page)).to_be_hidden()


def test_a_guests_text_is_kept_for_their_link_alone_and_briefly(password, site, new_page):
    runner = Runner()
    task = Task(prompt="Draw", toolchain="svg")
    session = pair(task, model="human", store=runner.store).session
    own, other = (runner.links.create(session, "drive").token for _ in range(2))
    page = new_page()
    # The server hands what it has previewed to any Driver. This is about what the browser keeps.
    page.context.route("**/preview", lambda route: route.fulfill(body="null"))
    page.goto(f"{site}/join/{own}/")
    editor(page).fill(drawing())
    page = reopened(page)
    expect(editor(page)).to_have_value(drawing())
    assert own not in page.evaluate("JSON.stringify(localStorage)")
    page.goto(f"{site}/join/{other}/")
    expect(editor(page)).to_have_value("")
    page.clock.set_fixed_time(time.time() + 25 * 3600)
    page.reload()
    expect(editor(page)).to_be_visible()
    assert page.evaluate("localStorage.length") == 0


def at_rest(page):
    """Returns what waits until Gradio has no call open. It reloads a page that loses one."""
    calls = set()
    page.on("request", lambda request: "gradio_api/queue" in request.url and calls.add(request))
    page.on("requestfinished", lambda request: calls.discard(request))
    page.on("requestfailed", lambda request: calls.discard(request))

    def wait():
        # Now and then Gradio opens a stream for a call that has been answered, and never ends it.
        quiet, deadline = 0, time.monotonic() + 20
        while quiet < 10 and time.monotonic() < deadline:  # one call leads to the next
            page.wait_for_timeout(100)
            quiet = 0 if calls else quiet + 1
        if calls:
            calls.clear()
            visit(page, page.url)
            wait()

    return wait


def test_after_a_restart_an_open_tab_asks_for_the_key_and_has_its_files(endpoint, browser):
    with browser.new_context() as context:
        page = context.new_page()
        key, rest = page.get_by_label("Key for seat A"), at_rest(page)
        with served() as url:
            visit(page, url)
            give(page, file("logo.svg", drawing()), role="target")
            rest()
            page.locator("#seats-button button").click()
            page.get_by_label("Model for seat A").fill(MODEL)
            page.get_by_label("Endpoint for seat A").fill(endpoint.url)
            key.fill("secret")
            press(page, "Save")
            expect(key).to_have_attribute("placeholder", re.compile("Entered"))
            rest()
        press(page, "Start")
        expect(page.get_by_role("alert")).to_contain_text("PairCoder does not answer.")
        with served(urlsplit(url).port):
            page.locator("#seats-button button").click()
            expect(key).to_have_attribute("placeholder", re.compile("Enter it again"))
            key.fill("secret")
            press(page, "Save")
            endpoint.script(drawn(), ACCEPT)
            press(page, "Start")
            expect_status(page, "accepted")
            expect(region(page, "title")).to_contain_text("logo.svg")


def test_the_other_forms_keep_what_was_entered(page):
    page.get_by_role("link", name="Discover").click()
    typed = page.get_by_role("textbox", name="Examples")
    typed.fill("1 -> 2\n2 -> 4")
    page.get_by_role("button", name="A hint, a black box and options").click()
    page.set_input_files("#black-box input", file("box.py", "def f(n):\n    return 2 * n"))
    page.get_by_label("What you know about it").fill("It doubles")
    page.once("dialog", lambda question: question.dismiss())
    page.locator("#riddles .tile").first.click()

    page.get_by_role("link", name="Teach").click()
    page.get_by_label("Your name").first.fill("Ada")
    page.get_by_role("link", name="Benchmarks").click()
    page.locator("#benchmarks").get_by_text("Options", exact=True).click()
    page.get_by_label("Budget in dollars").last.fill("5")
    page.locator("#benchmarks select[name=benchmark]").select_option("io2code")
    expect(page.get_by_text("Ablations of DIO-Agent")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Ablations of DIO-Agent")).to_be_visible()
    expect(page.locator("#benchmarks [name=dollars]:visible")).to_have_value("5")
    page.get_by_role("link", name="Teach").click()
    expect(page.get_by_label("Your name").first).to_have_value("Ada")
    page.get_by_role("link", name="Discover").click()
    expect(chips(page, "discover")).to_have_text(["box.py"])
    expect(page.get_by_text("What you know about it: It doubles")).to_be_visible()
    expect(page.locator("#understood tbody tr")).to_have_count(2)
    expect(reopened(page).get_by_role("textbox", name="Examples")).to_have_value("1 -> 2\n2 -> 4")


def test_a_dialog_asks_before_it_drops_what_was_written(model, page):
    accepted_in_two_rounds(model, page)
    from_more(page, "Seats and rules")
    page.get_by_label("Task").fill("A long and careful brief")
    page.once("dialog", lambda question: question.dismiss())
    page.keyboard.press("Escape")
    expect(page.get_by_label("Task")).to_be_visible()
    page.once("dialog", lambda question: question.accept())
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
