"""Starts the page and a browser, and does what a user does. The benchmarks use it too."""

import contextlib
import queue
import shutil
import threading
from unittest import mock

from playwright.sync_api import expect, sync_playwright

from toolchains.installing import Software

expect.set_options(timeout=70_000)
FULL_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
HEADLESS_SHELL = "chromium-headless-shell"
ABSENT = Software(modules=("absent",))


@contextlib.contextmanager
def served(port=0):
    """The page's address."""
    from ui.page.server import PageServer  # loads pandas, so not before the extras are hidden

    started = queue.SimpleQueue()
    with mock.patch("paircoder.embeddings.SOFTWARE", ABSENT):  # or their models would be downloaded
        server = PageServer("127.0.0.1", port, on_start=started.put)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield started.get(timeout=60)
    finally:
        server.should_exit = True
        thread.join()


@contextlib.contextmanager
def chromium(programs=(*FULL_BROWSERS, HEADLESS_SHELL)):
    """The first of these that is installed."""
    program = next(filter(None, map(shutil.which, programs)), None)
    assert program, "Chromium is not installed. ./run test installs it."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def visit(page, url):
    page.goto(url)
    expect(page.locator("#seats-button button")).to_be_attached()
    expect(page.locator("#models")).to_have_role("dialog")  # its script has loaded


def start(page, prompt="", target=None, kind=None):
    if target:
        page.set_input_files("#drop input[type=file]", target)
        expect(page.get_by_alt_text("The target")).to_be_visible()
    page.get_by_label("What to make").fill(prompt)
    if kind:
        choose_kind(page, kind)
    press(page, "Start")


def open_options(page):
    page.get_by_role("button", name="Data, tests and options").click()
    for field in ("Rounds, at most", "Who works", "Also measure each round"):  # each loads late
        expect(page.get_by_label(field)).to_be_visible()


def choose_kind(page, kind):
    page.get_by_label("Kind").click()
    page.get_by_role("option", name=kind).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def region(page, name):
    return page.locator(f"#workspace [data-region={name}]")


def open_code(page):
    """It is folded away where the work is a figure."""
    expect(region(page, "code")).not_to_be_empty()
    if not page.get_by_role("region", name="Program").is_visible():
        press(page, "Code")


def open_tab(page, name):
    """Conversation, Adjust or Findings."""
    page.locator(".pair .tabs").get_by_role("radio", name=name).check()


def expect_status(page, status):
    expect(region(page, "title").locator(".pill")).to_have_text(status)


def download(page, label):
    with page.expect_download() as arriving:
        page.get_by_role("link", name=label, exact=True).click()
    return arriving.value.suggested_filename, arriving.value.path().read_bytes()


def from_more(page, name):
    press(page, "More")
    page.locator(".menu").get_by_text(name).click()


def say(page, text):
    page.get_by_label("Say something").fill(text)
    page.get_by_label("Say something").press("Enter")


def editor(page):
    return page.get_by_label("Your program")


def expect_said(page, text):
    expect(region(page, "conversation")).to_contain_text(text)
