"""Starts the page and a browser, and does what a user does. The benchmarks use it too."""

import contextlib
import queue
import shutil
import threading
from pathlib import Path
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
    expect(page.locator("#begin")).to_be_enabled()


def file(name, content):
    buffer = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": "application/octet-stream", "buffer": buffer}


def give(page, *files, role=None):
    """Drops files on the empty page: paths, or what `file` makes. `role` is the last one's."""
    page.set_input_files("#drop input[type=file]", list(files))
    name = files[-1]["name"] if isinstance(files[-1], dict) else Path(files[-1]).name
    expect(chosen := page.get_by_label(f"Use {name} as")).to_be_visible()
    if role and chosen.input_value() != role:
        chosen.select_option(role)
        expect(chosen.locator("[selected]")).to_have_attribute("value", role)
    return chosen


def start(page, prompt="", target=None, kind=None):
    if target and (role := give(page, target)).input_value() == "code":
        role.select_option("target")
    page.get_by_label("What to make").fill(prompt)
    if kind:
        choose_kind(page, kind)
    press(page, "Start")


def open_options(page):
    page.locator("#options summary").click()


def choose_kind(page, kind):
    """By any part of its title."""
    kinds = page.get_by_label("Kind")
    option = kinds.locator("optgroup option", has_text=kind).first
    kinds.select_option(option.get_attribute("value"))


def expect_kind(page, title):
    expect(page.get_by_label("Kind").locator(":checked")).to_contain_text(title)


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
