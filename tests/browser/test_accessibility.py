"""The page for those who cannot see it well, or use no mouse. The whole walk is a benchmark."""

from playwright.sync_api import expect

from tests.browser.auditing import faults
from tests.browser.driving import expect_kind, expect_status, open_tab, press, region
from tests.browser.figures import ICON, ICON_DRAFT, accept_draft, findings, line, picture_of
from tests.endpoint import ACCEPT, program

TABLET = {"width": 768, "height": 1024}


def tab_to(page, goal, within, key="Tab"):
    """Fails if it takes more presses than `within`."""
    expect(goal).to_be_attached()
    for _ in range(within):
        if goal.evaluate("goal => goal === document.activeElement"):
            break
        page.keyboard.press(key)
    expect(goal).to_be_focused(timeout=1000)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_the_main_views_have_no_serious_fault_and_a_tablet_shows_a_whole_review(
    model, page, tmp_path
):
    assert faults(page) == []
    accept_draft(model, page, tmp_path, ICON_DRAFT, ICON)
    assert faults(page) == []

    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(TABLET)
    press(page, "Review")
    for part in (line(page, 3), findings(page).first, button(page, "Ask for changes")):
        expect(part).to_be_in_viewport(ratio=1)
    assert faults(page) == []

    for view, ready in {"Sessions": ".session", "Benchmarks": ".terms"}.items():
        page.get_by_role("link", name=view).click()
        expect(page.locator(ready)).to_be_visible()
        assert faults(page) == []


def test_a_picture_becomes_an_exported_file_by_keyboard_alone(model, page, tmp_path):
    keys, target = page.keyboard, picture_of(ICON, tmp_path / "sun.png")
    page.on("filechooser", lambda chooser: chooser.set_files(target))
    model.script(program(ICON.replace("#ffac33", "#dd2e44"), "svg"), ACCEPT)
    expect_kind(page, "Chart (matplotlib)")
    tab_to(page, button(page, "Choose files"), 9)
    keys.press("Enter")
    expect(page.get_by_alt_text("The target")).to_be_visible()
    expect_kind(page, "Vector graphic (SVG)")
    expect(button(page, "Start")).to_be_enabled()
    tab_to(page, button(page, "Start"), 3)
    keys.press("Enter")
    expect_status(page, "accepted")

    tab_to(page, button(page, "Skip to the controls"), 1)
    keys.press("Enter")
    tab_to(page, page.get_by_role("radio", name="Findings"), 3, "ArrowRight")
    tab_to(page, page.locator(".remarks .words"), 2)
    tab_to(page, button(page, "Match target"), 2, "ArrowRight")
    keys.press("Enter")
    expect(line(page, 3)).to_contain_text("#ffac33")
    expect(findings(page)).to_have_count(0)

    open_tab(page, "Conversation")
    tab_to(page, region(page, "conversation"), 7)
    tab_to(page, button(page, "Open turn 5"), 4, "ArrowUp")
    tab_to(page, page.get_by_label("Say something"), 3)

    tab_to(page, button(page, "Export"), 24, "Shift+Tab")
    keys.press("Enter")
    tab_to(page, page.get_by_role("dialog").get_by_role("link", name="PDF"), 5)
    with page.expect_download() as arriving:
        keys.press("Enter")
    assert arriving.value.path().read_bytes().startswith(b"%PDF")
    keys.press("Escape")
    expect(button(page, "Export")).to_be_focused()
