"""A person steps into a session that two models are playing."""

from playwright.sync_api import expect

from tests.browser.driving import (
    download,
    editor,
    expect_said,
    expect_status,
    from_more,
    open_code,
    open_options,
    press,
    region,
    say,
    visit,
)
from tests.browser.samples import accepted_in_two_rounds, begin, drawing, drawn
from tests.endpoint import ACCEPT, MODEL, Reply, revise


def test_pause_finishes_the_turn_then_step_resume_and_more_rounds(model, page):
    first = Reply(drawn(), hold_at=40)
    model.script(first, revise("Bluer."), drawn("blue"), revise("Bluer still."))
    open_options(page)
    page.get_by_label("Rounds, at most").fill("2")
    begin(page)
    expect(page.locator(".arriving")).to_contain_text("<svg")
    press(page, "Pause")
    expect_said(page, "Paused, once this turn is over.")
    expect(page.locator(".arriving")).to_contain_text("<svg")
    first.release.set()
    expect_said(page, "Next, B will review round 1.")
    press(page, "Step")
    expect_said(page, "Next, B will write round 2.")
    assert len(model.requests) == 2
    press(page, "Resume")
    expect_status(page, "unfinished")
    model.script(drawn("navy"), ACCEPT)
    press(page, "Add 2 rounds")
    expect_said(page, "The Navigator accepted round 3.")


def test_each_turn_can_wait_for_approval(model, page):
    model.script(drawn(), ACCEPT)
    open_options(page)
    page.get_by_label("Wait for my approval before each turn").check()
    begin(page)
    for calls, coming in enumerate(["A will write round 1", "B will review round 1"]):
        expect_said(page, coming)
        assert len(model.requests) == calls
        press(page, "Approve the turn")
    expect_status(page, "accepted")


def test_a_hand_edit_renders_live_and_its_pin_outlasts_a_model(model, page):
    accepted_in_two_rounds(model, page)
    press(page, "Drive")
    picture = page.get_by_alt_text("The render of your edit")
    expect(picture).to_be_visible()
    before = picture.get_attribute("src")
    editor(page).fill(drawing("green").replace("</svg>", "<oops></svg>"))
    expect(page.locator(".report")).to_contain_text("line 4")
    editor(page).fill(drawing("green"))
    expect(picture).not_to_have_attribute("src", before)

    model.script(revise("The dot is too small."), drawn("red", 4), drawn("green", 4), ACCEPT)
    press(page, "Submit")
    expect_said(page, "The Navigator accepted round 4.")
    expect_said(page, "It undid a person's pinned edit.")
    expect(page.locator(".line.pinned")).to_contain_text('fill="green"')
    assert download(page, "SVG")[1].decode() == drawing("green", 4)

    open_code(page)
    press(page, "Release line 2")
    expect(page.locator(".line.pinned")).to_have_count(0)
    model.script(drawn("red", 4), ACCEPT)
    say(page, "Red again")
    expect_said(page, "The Navigator accepted round 5.")


def test_a_person_interrupts_the_model_and_finishes_its_text(model, page):
    reply = Reply(drawn(), hold_at=drawn().index("<circle"))
    model.script(reply, ACCEPT)
    begin(page)
    expect(page.locator(".arriving")).to_contain_text("<rect")
    press(page, "Drive")
    expect(editor(page)).to_have_value(drawing().partition("<circle")[0])
    assert reply.hung_up.wait(30)
    page.get_by_label("Pin my changes").uncheck()
    editor(page).press("Control+End")
    page.keyboard.type("</svg>")
    page.reload()
    expect(editor(page)).to_have_value(drawing().partition("<circle")[0] + "</svg>")
    editor(page).press("Control+Enter")
    expect_status(page, "accepted")
    expect_said(page, "A person wrote round 1")
    expect(region(page, "wishes")).to_be_hidden()


def test_discarding_an_edit_lets_the_agents_go_on(model, page):
    model.script(Reply(drawn(), hold_at=40), drawn(), ACCEPT)
    begin(page)
    expect(page.locator(".arriving")).to_contain_text("<svg")
    press(page, "Drive")
    expect_status(page, "paused")
    press(page, "Discard")
    expect_status(page, "accepted")


def test_points_are_kept_edited_and_struck_before_the_driver_sees_them(model, page):
    overtaken = Reply(drawn("blue"), hold_at=40)
    model.script(drawn(), revise("Keep me.", "Edit me.", "Strike me."), overtaken, drawn(), ACCEPT)
    begin(page)
    assert overtaken.held.wait(60)
    press(page, "Review")
    points = page.locator(".reviewer li")
    points.nth(1).get_by_label("Point").fill("Edited.")
    points.nth(2).get_by_label("Strike").check()
    press(page, "Add a point")
    page.keyboard.type("Added.")
    page.locator(".lines .line").nth(2).click()
    press(page, "Ask for changes")
    expect_status(page, "accepted")
    prompt = model.requests[3].text
    assert "1. Keep me.\n2. Edited.\n3. Added.\n" in prompt
    assert "line 3: <circle" in prompt
    assert "Strike me" not in prompt


def test_a_verdict_is_overruled_either_way(model, page):
    accepted_in_two_rounds(model, page)
    press(page, "Review")
    page.get_by_label("Point", exact=True).fill("Make it blue.")
    model.script(drawn("blue"), revise("It should be red."), held := Reply(drawn(), hold_at=1))
    press(page, "Ask for changes")
    assert held.held.wait(60)
    expect_said(page, "It should be red.")
    press(page, "Review")
    press(page, "Accept it")
    expect_said(page, "A person accepted round 3.")
    assert download(page, "SVG")[1].decode() == drawing("blue")


def test_a_request_reopens_the_session_and_stands_until_removed(model, page):
    accepted_in_two_rounds(model, page)
    model.script(drawn(radius=2), ACCEPT)
    say(page, "Make the dot smaller")
    expect_said(page, "The Navigator accepted round 3.")
    expect(page.get_by_label("Say something")).to_have_value("")
    assert ["Make the dot smaller" in each.text for each in model.requests[4:]] == [True, True]
    press(page, "Remove")
    expect(region(page, "wishes")).to_be_hidden()


def test_roles_are_swapped_and_seats_changed_in_mid_reply(model, page):
    replies = [Reply(drawn(), hold_at=40) for _ in range(2)]
    model.script(*replies, drawn())
    begin(page)
    assert replies[0].held.wait(60)
    press(page, "Swap roles")
    assert replies[0].hung_up.wait(30) and replies[1].held.wait(30)
    expect(page.locator(".seat:has(.keyboard) .avatar")).to_have_text("B")

    from_more(page, "Seats and rules")
    page.locator("[name=seat_A]").select_option("A person")
    page.get_by_label("Name for seat A").fill("Student")
    page.locator("[name=seat_B]").select_option("Another model…")
    page.get_by_label("Name for seat B").fill("openai/second")
    press(page, "Apply")
    expect_said(page, "Waiting for Student to review round 1")
    assert model.requests[2].body["model"] == "second"
    press(page, "Accept it")
    expect_status(page, "accepted")


def test_any_round_can_be_the_result_or_the_place_to_go_on_from(model, page):
    accepted_in_two_rounds(model, page)
    page.get_by_role("link", name="Round 1: runs").click()
    press(page, "Accept round 1")
    expect_said(page, "A person chose round 1.")
    assert download(page, "SVG")[1].decode() == drawing(radius=1)
    model.script(drawn(radius=2), ACCEPT)
    press(page, "Go on from round 1")
    expect_said(page, "The Navigator accepted round 4.")
    assert 'r="1"' in model.requests[4].text


def test_of_two_tabs_the_first_wins_and_the_second_keeps_its_text(model, page, new_page):
    accepted_in_two_rounds(model, page)
    other = new_page()
    visit(other, page.url)
    for tab, colour in ((page, "green"), (other, "blue")):
        press(tab, "Drive")
        editor(tab).fill(drawing(colour))
    model.script(ACCEPT, ACCEPT)
    press(page, "Submit")
    expect_said(other, "The Navigator accepted round 3.")
    press(other, "Submit")
    expect(other.locator("#toasts")).to_contain_text("Round 3 arrived while you were editing.")
    expect(editor(other)).to_have_value(drawing("blue"))
    press(other, "Submit")
    expect_said(page, "The Navigator accepted round 4.")


def test_words_for_a_traced_picture_go_to_a_model_connected_since(endpoint, page):
    page.get_by_role("button", name="Fox").click()
    expect_status(page, "accepted")
    say(page, "Make it blue")
    expect(page.locator("#toasts")).to_contain_text("cannot read")
    page.locator("#seats-button button").click()
    page.get_by_label("Model for seat A").fill(MODEL)
    page.get_by_label("Endpoint for seat A").fill(endpoint.url)
    press(page, "Save")
    endpoint.script(drawn("blue"), ACCEPT)
    press(page, "Send")
    expect_said(page, "The Navigator accepted round 2.")


def test_an_edit_on_a_tablet_is_beside_its_render_and_hides_stale_downloads(model, new_page, site):
    page = new_page(viewport={"width": 820, "height": 1180})
    visit(page, site)
    accepted_in_two_rounds(model, page)
    open_code(page)
    page.locator(".lines .line").first.dblclick()
    expect(editor(page)).to_be_in_viewport()
    expect(page.get_by_alt_text("The render of your edit")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("link", name="SVG", exact=True)).to_be_hidden()
