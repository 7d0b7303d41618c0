from playwright.sync_api import expect

from tests.browser.driving import expect_said, expect_status, from_more, press, region, start
from tests.endpoint import ACCEPT, Reply, program
from tests.paircoder.samples import svg

OFFER = "[TAKES]\n1. <b>Red</b>: warm\n2. Green: calm\n3. Blue: cool"


def square(colour):
    return program(svg(f'<rect width="60" height="60" fill="{colour}"/>'), "svg")


def test_takes_are_picked_from_and_the_design_is_critiqued(model, page):
    slow = Reply(square("blue"), hold_at=5)
    takes = {"take 1 ": square("red"), "take 2 ": square("green"), "take 3 ": slow}

    def a_take(request):
        return next(reply for words, reply in takes.items() if words in request.text)

    model.script(square("grey"), ACCEPT, OFFER, *[a_take] * 3)
    start(page, "A square", kind="Vector graphic")
    press(page, "Show me three takes")
    cards = page.get_by_role("region", name="Takes").locator("figure")
    expect(cards.get_by_role("button", name="Pick")).to_have_count(2)
    expect(cards.nth(0)).to_contain_text("<b>Red</b>")
    expect(cards.nth(2)).to_contain_text("Writing")
    slow.release.set()
    expect_status(page, "waiting")
    page.reload()
    expect(cards.locator("img")).to_have_count(4)

    page.get_by_label("Pick take 2").dblclick()
    expect_status(page, "accepted")
    expect(region(page, "code")).to_contain_text("green")
    press(page, "Pick another")
    press(page, "Pick take 3")
    expect(region(page, "code")).to_contain_text("blue")

    model.script("Plain.\n1. Make it navy.", square("navy"), ACCEPT)
    press(page, "Critique the design")
    expect_said(page, "Make it navy.")
    expect_status(page, "accepted")
    press(page, "Do this")
    expect_said(page, "accepted round 3")

    from_more(page, "Tree of forks")
    page.get_by_role("dialog").get_by_role("link", name="Green").click()
    expect(region(page, "code")).to_contain_text("green")
    expect_status(page, "ready")
