"""A file, or an act on the round, has every change that is on the screen."""

import io

from PIL import Image
from playwright.sync_api import expect

from tests.browser.driving import download, editor, expect_said, expect_status, press, region
from tests.browser.figures import ICON, ICON_DRAFT, accept_draft, click, control, drag, line
from tests.endpoint import ACCEPT, Reply, program

SLOW_ANSWERS = """() => {
  const ask = fetch;
  window.fetch = async (url, options) => {
    if (options?.method === "POST") await new Promise((resolve) => setTimeout(resolve, 150));
    return ask(url, options);
  };
}"""
NO_ANSWERS = """() => {
  const ask = fetch;
  window.fetch = (url, options) => {
    const answer = ask(url, options);
    return url.endsWith("/adjust") ? new Promise(() => {}) : answer;
  };
}"""


def with_the_dot_selected(model, page, folder, draft=ICON_DRAFT):
    accept_draft(model, page, folder, draft, ICON)
    click(page, "render", 0.5, 0.32)
    expect(control(page, "Fill")).to_have_value("#dd2e44")
    page.evaluate(SLOW_ANSWERS)


def svg(page):
    return download(page, "SVG")[1].decode()


def dot_colour(png):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    return picture.getpixel((picture.width // 2, picture.height // 3))


def test_a_file_has_the_change_that_was_not_yet_entered(model, page, tmp_path):
    with_the_dot_selected(model, page, tmp_path)
    control(page, "Fill").fill("#0000ff")
    expect(page.locator("img.live")).to_be_visible()
    assert svg(page) == ICON_DRAFT.replace("#dd2e44", "#0000ff")

    control(page, "Fill").fill("#00ff00")
    with page.expect_download() as arriving:  # as slowly as a hand clicks
        page.get_by_role("link", name="PNG", exact=True).click(delay=600)
    assert dot_colour(arriving.value.path().read_bytes()) == (0, 255, 0)

    control(page, "Fill").fill("#ff00ff")
    press(page, "Export")
    with page.expect_download() as arriving:
        page.get_by_role("dialog").get_by_role("link", name="PNG").click()
    assert dot_colour(arriving.value.path().read_bytes()) == (255, 0, 255)
    page.keyboard.press("Escape")

    control(page, "Radius").fill("12")
    page.keyboard.press("Escape")
    assert 'r="12"' in svg(page)


def test_a_reload_keeps_the_changes_that_are_under_way_waiting_or_not_yet_entered(
    model, page, tmp_path
):
    with_the_dot_selected(model, page, tmp_path)
    page.evaluate(NO_ANSWERS)
    with page.expect_response("**/adjust"):
        control(page, "Radius").fill("12")
        control(page, "Radius").press("Enter")
    control(page, "Centre x").fill("40")
    control(page, "Fill").fill("#0000ff")
    page.reload()
    expect(line(page, 3)).to_have_text('<circle cx="40" cy="32" r="12" fill="#0000ff"/>')
    expect_said(page, "#0000ff score")
    expect(region(page, "conversation").get_by_text("Radius of circle")).to_have_count(1)
    expect(region(page, "strip").locator("a")).to_have_count(2)


def test_a_white_logo_is_proofed_on_its_ground(model, page, tmp_path):
    white = ICON.replace("#ffac33", "#ffffff")
    accept_draft(model, page, tmp_path, white, white)
    press(page, "Export")
    expect(page.locator(".print")).to_have_css("background-color", "rgb(48, 48, 48)")
    expect(page.get_by_role("dialog")).to_contain_text("The dark grey is not in the files")


def test_a_file_waits_for_a_mend_a_drag_a_nudge_and_an_undo(model, page, tmp_path):
    red = ICON.replace("#ffac33", "#dd2e44")
    with_the_dot_selected(model, page, tmp_path, red)
    page.locator("[data-mend]").first.dispatch_event("click")
    page.keyboard.press("Control+z")
    assert svg(page) == red
    page.keyboard.press("Control+Shift+Z")
    assert svg(page) == ICON

    page.get_by_label("Pick fill from the target").click()
    click(page, "target", 0.5, 0.72)
    assert svg(page).count("#3b88c3") == 2
    drag(page, "render", (0.5, 0.72), (0.5, 0.82))
    dragged = svg(page)
    assert 'y="60"' not in dragged
    page.locator("[data-nudge]").focus()
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    assert svg(page) == dragged.replace('x="10"', 'x="12"')
    for _ in range(2):
        page.keyboard.press("Control+z")
    assert 'x="10" y="60"' in svg(page)


def test_fit_a_request_drive_and_accept_act_on_the_changed_round(model, page, tmp_path):
    with_the_dot_selected(model, page, tmp_path)
    control(page, "Fill").fill("#0000ff")
    press(page, "Fit to target")
    expect(page.get_by_role("dialog")).to_contain_text("Your own changes are pinned")
    page.keyboard.press("Escape")

    control(page, "Fill").fill("#00ff00")
    press(page, "Drive")
    expect(editor(page)).to_have_value(ICON_DRAFT.replace("#dd2e44", "#00ff00"))
    press(page, "More")
    expect(page.get_by_text("PDF at its original size")).to_be_hidden()
    page.keyboard.press("Escape")
    model.script(Reply(ACCEPT, hold_at=1))
    editor(page).fill(ICON)
    press(page, "Submit")
    assert dot_colour(download(page, "PNG")[1]) == (0xFF, 0xAC, 0x33)

    click(page, "render", 0.5, 0.32)
    expect(control(page, "Fill")).to_have_value("#ffac33")
    control(page, "Fill").fill("#123456")
    press(page, "Accept")
    expect_status(page, "accepted")
    assert "#123456" in svg(page)
    expect(region(page, "conversation").get_by_text("Fill of circle: #123456")).to_have_count(1)

    page.get_by_label("Say something").fill("Leave it so")
    control(page, "Fill").fill("#654321")
    model.script(program(ICON.replace("#ffac33", "#654321"), "svg"), ACCEPT)
    press(page, "Send")
    expect_said(page, "The Navigator accepted round 6.")
    assert "#654321" in model.requests[-2].text


def test_a_refused_change_gives_one_message_and_no_file(model, page, tmp_path):
    with_the_dot_selected(model, page, tmp_path)
    files = []
    page.on("download", lambda file: files.append(file))
    control(page, "Fill").fill("#12")
    page.get_by_role("link", name="SVG", exact=True).click()
    expect(page.locator("#toasts .notice")).to_have_count(1)
    expect(control(page, "Fill")).to_have_value("#dd2e44")
    assert svg(page) == ICON_DRAFT
    assert len(files) == 1


def test_a_change_stays_with_its_session_and_keys_with_their_field(model, page, tmp_path):
    with_the_dot_selected(model, page, tmp_path)
    control(page, "Fill").fill("#0000ff")
    page.get_by_role("link", name="Sessions").click()
    expect(page.locator("#workspace [data-region=code]")).to_be_empty()
    page.keyboard.press("Control+z")
    assert page.url.endswith("view=sessions")
    page.go_back()
    expect(line(page, 3)).to_contain_text("#0000ff")

    click(page, "render", 0.5, 0.32)
    page.locator("#seats-button button").click()
    page.keyboard.press("Control+z")
    page.get_by_label("Key for seat A").press("x")  # one undo may take back only part of a word
    page.keyboard.press("Control+z")
    expect(page.get_by_label("Key for seat A")).to_have_value("")
    page.keyboard.press("Escape")
    expect(control(page, "Fill")).to_be_visible()
    assert "#0000ff" in svg(page)
    expect(region(page, "conversation")).not_to_contain_text("Undone")
