"""Looking back: the timeline, forks, the Sessions page, and what can be taken away."""

import pytest
from playwright.sync_api import expect

import toolchains
from tests.browser.driving import (
    download,
    expect_said,
    expect_status,
    from_more,
    press,
    region,
    visit,
)
from tests.browser.samples import accepted_in_two_rounds, drawn
from tests.endpoint import ACCEPT


@pytest.fixture
def played(model, page):
    accepted_in_two_rounds(model, page)
    return page


def test_the_timeline_shows_each_turn_with_no_call_and_no_render(played, model, monkeypatch):
    monkeypatch.setattr(type(toolchains.get("svg")), "run", None)
    page = played
    page.get_by_role("slider", name="Turn").fill("3")
    expect_status(page, "replay")
    expect(page.locator(".moment")).to_have_count(4)
    expect(region(page, "code")).to_contain_text('r="1"')
    expect(region(page, "usage")).to_contain_text("2 calls")
    page.reload()
    expect(page.get_by_text("Turn 4 of 9")).to_be_visible()
    press(page, "Next turn")
    expect_said(page, "B takes the keyboard")
    press(page, "Replay")
    expect_status(page, "accepted")
    assert "at=" not in page.url
    assert len(model.requests) == 4


def test_a_turn_opens_to_its_exact_prompt_and_takes_a_note(played, model):
    press(played, "Open turn 4")
    dialog = played.get_by_role("dialog", name="Turn 4 of 9")
    texts = dialog.get_by_label("The prompt").locator("pre")
    expect(texts).to_have_count(3)
    sent = model.requests[1]
    assert "\n".join(texts.all_text_contents()) == f"{sent.system}\n{sent.text}"
    expect(dialog.get_by_alt_text("A picture in the prompt")).to_be_visible()
    expect(dialog.get_by_label("The reply")).to_contain_text("1. The dot is too small.\n[REVISE]")
    dialog.get_by_label("Note").fill("A fair point")
    press(played, "Save the note")
    expect(played.locator(".moment").nth(3)).to_contain_text("A fair point")


def test_a_fork_takes_another_prompt_policy_and_review_and_is_compared(played, model):
    page, parent = played, played.url
    press(page, "Open turn 4")
    press(page, "Fork from here")
    page.locator("[name=policy]").select_option("Never")
    page.get_by_role("textbox", name="Task").fill("A bar and a moon")
    press(page, "Make the fork")
    expect_status(page, "paused")
    press(page, "Review")
    page.get_by_label("Point", exact=True).fill("Make it blue.")
    press(page, "Ask for changes")
    model.script(drawn("blue"), ACCEPT)
    press(page, "Resume")
    expect_status(page, "accepted")
    assert (
        "A bar and a moon" in model.requests[4].text and "Make it blue." in model.requests[4].text
    )
    expect(page.locator(".seat:has(.keyboard) .avatar")).to_have_text("A")

    from_more(page, "Tree of forks")
    expect(page.locator(".tree ul .branch")).to_contain_text("A bar and a moon")
    press(page, "Compare")
    expect(page.locator("dialog .removed")).to_contain_text('fill="blue"')
    page.get_by_label("Round on the right").select_option("Round 1")
    expect(page.locator("dialog .added").last).to_contain_text('r="1"')
    visit(page, parent)
    expect(page.get_by_text("Turn 9 of 9")).to_be_visible()


def test_sessions_are_renamed_tagged_found_filtered_and_deleted(played, site):
    page, tiles = played, played.locator(".session")
    press(page, "Fork")
    press(page, "Make the fork")
    expect_said(page, "Forked here")
    from_more(page, "Rename and tag")
    page.get_by_label("Name", exact=True).fill("Études")
    page.get_by_label("Tags").fill("week 1, <b>")
    press(page, "Save")
    expect(region(page, "title")).to_contain_text("Études")

    page.get_by_role("link", name="Sessions", exact=True).click()
    expect(tiles).to_have_count(2)
    page.get_by_label("Search").fill("éTUDES")
    expect(tiles.locator("strong")).to_have_text(["Études"])
    page.get_by_label("Search").fill("")
    page.get_by_label("Outcome").select_option("accepted")
    expect(tiles.locator("strong")).to_have_text(["A bar and a dot"])
    page.get_by_label("Select A bar and a dot").check()
    press(page, "Delete")
    press(page, "Delete for good")
    expect(tiles.locator("strong")).to_have_text(["Études"])
    expect(tiles.locator(".tag")).to_have_text(["week 1", "<b>"])
    tiles.get_by_role("link").click()
    expect(page.locator(".side").get_by_alt_text("Render")).to_have_js_property(
        "naturalWidth", 1024
    )


def test_an_imported_bundle_asks_before_it_uses_its_endpoint(played, model, site):
    page = played
    press(page, "Open turn 4")
    press(page, "Fork from here")
    press(page, "Make the fork")
    expect_status(page, "paused")
    press(page, "More")
    name, bundle = download(page, "Export a bundle")
    visit(page, f"{site}/?view=sessions")
    upload = {"name": name, "mimeType": "application/zip"}
    page.get_by_label("Import a bundle").set_input_files(upload | {"buffer": bundle[:200]})
    expect(page.locator("#toasts")).to_contain_text("not a PairCoder bundle")
    page.get_by_label("Import a bundle").set_input_files(upload | {"buffer": bundle})
    expect(region(page, "controls")).to_contain_text(f"sends its prompts to {model.url}")
    assert len(model.requests) == 4
    model.script(drawn(), ACCEPT)
    press(page, "Allow, and resume")
    expect_status(page, "accepted")


def test_the_replay_page_opens_offline_and_keeps_text_as_text(model, page, new_page, tmp_path):
    markup = "</script><img src=x onerror='window.ran = 1'> ${1+1} {{7*7}}"
    accepted_in_two_rounds(model, page, markup)
    press(page, "More")
    (tmp_path / "replay.html").write_bytes(download(page, "Export a replay page")[1])
    offline = new_page(offline=True)
    offline.goto((tmp_path / "replay.html").as_uri())
    expect_status(offline, "accepted")
    expect_said(offline, markup)
    offline.get_by_role("slider", name="Turn").fill("3")
    expect(offline.locator(".moment:visible")).to_have_count(4)
    expect(region(offline, "code")).to_contain_text('r="1"')
    expect(offline.get_by_alt_text("Render", exact=True)).to_have_js_property("naturalWidth", 1024)
    press(offline, "Open turn 4")
    expect(offline.get_by_label("The prompt")).to_contain_text("You are the Navigator")
    assert offline.evaluate("window.ran") is None
