"""The empty page, with no model."""

import base64
import threading

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    download,
    expect_status,
    file,
    give,
    open_options,
    press,
    region,
    start,
    visit,
)
from tests.endpoint import Reply
from ui.examples import FOLDER, examples

DRAWING = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle cx="4" cy="4" r="3"/></svg>'
)
HAND_OVER = """([how, name, content]) => {
  const data = new DataTransfer();
  if (name) data.items.add(new File([Uint8Array.from(atob(content), c => c.charCodeAt(0))], name));
  else data.setData("text/plain", content);
  document.body.dispatchEvent(how === "drop"
    ? new DragEvent(how, {dataTransfer: data, bubbles: true})
    : new ClipboardEvent(how, {clipboardData: data, bubbles: true}));
}"""
CORNERS_OPACITY = """async picture => {
  await picture.decode();
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.drawImage(picture, 0, 0);
  return pen.getImageData(0, 0, 1, 1).data[3];
}"""


def test_one_click_traces_an_example_with_no_key(page):
    expect(page.get_by_text("The built-in seats are not a model.")).to_be_visible()
    expect(page.locator("#gallery .tile")).to_have_count(len(examples()))
    ready, locked = page.locator("#gallery .examples").all()
    expect(ready.locator("[data-example]")).to_have_count(4)
    expect(locked.locator("[data-example]")).to_have_count(0)
    page.get_by_role("button", name="Fox").click()
    expect_status(page, "accepted")
    expect(region(page, "seats")).to_contain_text("built-in, not a model")
    name, svg = download(page, "SVG")
    assert name == "fox.svg"
    assert b"<path" in svg and b"<image" not in svg


@pytest.mark.parametrize("how", ["drop", "paste"])
def test_a_picture_can_be_dropped_or_pasted_and_removed(page, how):
    content = base64.b64encode((FOLDER / "tides.png").read_bytes()).decode()
    page.evaluate(HAND_OVER, [how, "image.png", content])
    expect(page.get_by_alt_text("The target")).to_have_js_property("naturalWidth", 800)
    press(page, "Remove image.png")
    expect(page.get_by_alt_text("The target")).to_be_hidden()
    page.reload()
    press(page, "Start")
    expect(page.get_by_role("alert")).to_contain_text("Give a picture")


def test_a_pasted_drawing_survives_a_reload_and_is_opened_for_editing_or_else_matched(page):
    page.evaluate(HAND_OVER, ["paste", None, DRAWING])
    role = page.get_by_label("Use pasted.svg as")
    expect(role).to_have_value("code")
    page.reload()
    expect(role).to_have_value("code")
    press(page, "Start")
    expect_status(page, "ready")
    expect(region(page, "conversation")).to_contain_text("Work on pasted.svg.")
    expect(region(page, "code")).to_have_text(DRAWING)

    page.go_back()
    press(page, "Use the last job's files and words again")
    role.select_option("target")
    press(page, "Start")
    expect(region(page, "title")).to_contain_text("pasted.svg")
    assert page.get_by_alt_text("Target", exact=True).first.evaluate(CORNERS_OPACITY) == 0


def test_bad_input_is_explained_and_loses_nothing(page):
    start(page, "A red circle")
    expect(page.get_by_role("alert")).to_contain_text("not a model: it needs a picture")
    damaged = {"name": "cut.png", "mimeType": "image/png", "buffer": b"\x89PNG and no more"}
    page.set_input_files("#drop input[type=file]", damaged)
    expect(page.get_by_role("alert")).to_contain_text("cut.png cannot be read")
    expect(page.get_by_label("What to make")).to_have_value("A red circle")
    page.reload()
    expect(page.get_by_label("What to make")).to_have_value("A red circle")


def test_options_and_a_data_file_reach_the_session(model, page):
    model.script("```python\nimport pandas as pd\npd.read_csv('data.csv').plot()\n```")
    open_options(page)
    give(page, file("sales.csv", "a;b\n1,5;2\n3,5;4\n"))
    page.get_by_label("Budget in tokens").fill("a lot")
    start(page, "Plot it")
    expect(page.get_by_role("alert")).to_contain_text("budget tokens")
    page.get_by_label("Budget in tokens").fill("10")
    press(page, "Start")
    expect_status(page, "unfinished")
    expect(region(page, "conversation")).to_contain_text("The budget of 10 tokens is spent.")
    expect(region(page, "conversation")).to_contain_text("sales.csv was tidied")
    press(page, "More")
    assert download(page, "data.csv")[1] == b"a,b\n1.5,2\n3.5,4\n"


def test_a_link_to_no_session_says_so(page, site):
    visit(page, f"{site}/?session=nothing")
    expect(page.get_by_text("There is no session 'nothing'.")).to_be_visible()


def test_without_a_sandbox_nothing_runs_until_the_user_agrees(page, site, monkeypatch):
    monkeypatch.setenv("PAIRCODER_SANDBOX", "none")
    monkeypatch.setattr("toolchains.sandbox.levels._consent", threading.Event())
    visit(page, site)
    expect(page.locator("#banner")).to_contain_text("This machine has no sandbox.")
    start(page, target={"name": "dot.svg", "mimeType": "image/svg+xml", "buffer": DRAWING.encode()})
    expect_status(page, "failed")
    press(page, "Run programs with my own rights")
    expect(page.locator("#banner")).to_contain_text("Programs run with your own rights.")
    press(page, "Resume")
    expect_status(page, "accepted")


def test_a_white_logo_is_shown_on_a_dark_ground(model, page):
    model.script(Reply("Soon", hold_at=1))
    logo = DRAWING.replace("<circle", '<circle fill="white"').encode()
    start(page, target={"name": "logo.svg", "mimeType": "image/svg+xml", "buffer": logo})
    target = page.get_by_alt_text("Target", exact=True).first
    expect(target).to_have_css("background-color", "rgb(48, 48, 48)")
