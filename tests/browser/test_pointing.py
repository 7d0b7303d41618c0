"""Findings on the pictures, and pointing at them."""

import base64
import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driving import expect_said, open_code, press, region, say, visit
from tests.browser.figures import (
    CHART,
    CHART_DRAFT,
    ICON,
    ICON_DRAFT,
    accept_draft,
    click,
    drag,
    expect_chosen,
    findings,
    line,
    place,
)
from tests.endpoint import ACCEPT, program


def test_findings_are_boxed_sent_mended_and_dismissed(model, page, tmp_path):
    accept_draft(model, page, tmp_path, CHART_DRAFT, CHART)
    expect(findings(page)).to_have_count(2)
    label, colour = (findings(page).filter(has_text=words) for words in ("of tree", "#3b88c3"))
    expect(label).to_contain_text("line 7")
    number = label.get_attribute("data-finding")
    for side in ("target", "render"):
        box = page.locator(f"[data-side={side}] .box[data-finding='{number}']").bounding_box()
        x, y = place(page, side, 0.51, 0.955)
        assert 0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"]
    review = model.requests[1]
    assert "the target has 'Species of tree' (line 7)" in review.text
    assert len(review.pictures) == 3

    label.get_by_role("button", name="Match target").click()
    expect(line(page, 7)).to_have_text('ax.set_xlabel("Species of tree")')
    expect(findings(page)).to_have_count(1)
    score = page.locator(".render .score")
    before = float(score.inner_text().split()[-1])
    colour.get_by_role("button", name="Dismiss").click()
    expect(region(page, "findings")).to_contain_text("No more findings. Small differences can")
    expect(page.locator(".box")).to_have_count(0)
    assert float(score.inner_text().split()[-1]) > before
    assert len(model.requests) == 2


@pytest.mark.parametrize("density", [1, 2.5])
def test_a_click_names_its_line_on_any_screen_and_after_a_resize(
    model, new_page, site, tmp_path, density
):
    page = new_page(device_scale_factor=density)
    visit(page, site)
    accept_draft(model, page, tmp_path, CHART, CHART)
    bar, curve, label = (0.51, 0.7), (0.3976, 0.3446), (0.51, 0.955)
    for width, height in [(1440, 900), (800, 1100), (1900, 700)]:
        page.set_viewport_size({"width": width, "height": height})
        for spot, number in [(bar, 4), (curve, 5), (label, 7)]:
            click(page, "render", *spot)
            expect_chosen(page, number)


def test_a_line_lights_up_what_it_draws(model, page, tmp_path):
    accept_draft(model, page, tmp_path, ICON, ICON)
    open_code(page)
    line(page, 3).hover()
    source = page.locator("img.veil").get_attribute("src")
    veil = Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2]))).convert("RGBA")
    assert veil.getpixel((200, 128))[3] == 0 < veil.getpixel((200, 290))[3]
    line(page, 2).click()
    expect(page.locator(".say .pointer")).to_contain_text("rectangle")


def test_the_agents_get_the_words_the_crop_and_the_line_and_keep_a_pinned_element(
    model, page, tmp_path
):
    accept_draft(model, page, tmp_path, ICON_DRAFT, ICON)
    click(page, "render", 0.5, 0.72)
    press(page, "Pin")
    expect(line(page, 2)).to_contain_class("pinned")

    model.script(program(ICON.replace("#3b88c3", "navy"), "svg"), program(ICON, "svg"), ACCEPT)
    drag(page, "target", (0.27, 0.1), (0.73, 0.55))
    expect_chosen(page, 3)
    say(page, "Like this.")
    expect_said(page, "It undid a person's pinned edit.")
    expect_said(page, "The Navigator accepted round 2.")
    asked = model.requests[2]
    assert "Like this.\n  They pointed at the target in round 1: x 108–29" in asked.text
    assert 'on line 3: <circle cx="50" cy="32" r="17"' in asked.text
    assert len(asked.pictures) == 3
    expect(page.get_by_alt_text("Where they pointed")).to_be_visible()
    expect(page.locator(".say .pointer")).to_be_hidden()
