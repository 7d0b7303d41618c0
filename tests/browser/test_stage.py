"""The figure comes first: large, sharp, zoomed with its target, and retyped where it stands."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import expect_said, open_code, region, visit
from tests.browser.figures import CHART, CHART_DRAFT, accept_draft, click, control, line, place

LABEL, BAR = (0.51, 0.955), (0.51, 0.7)
IS_SHARP = """() => {
  const picture = document.querySelector("[data-side=render] .frame > img");
  return picture.naturalWidth >= Math.floor(picture.width * devicePixelRatio);
}"""


def test_a_chart_is_zoomed_with_its_target_retyped_and_stepped(model, new_page, site, tmp_path):
    page = new_page(device_scale_factor=2)
    visit(page, site)
    accept_draft(model, page, tmp_path, CHART_DRAFT, CHART)
    expect(region(page, "code")).to_be_hidden()
    page.wait_for_function(IS_SHARP)

    under_pointer = place(page, "render", *LABEL)
    page.mouse.move(*under_pointer)
    page.keyboard.down("Control")
    for _ in range(2):
        page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    expect(page.get_by_role("group", name="Zoom")).to_contain_text("182%")
    target, render = (each.bounding_box() for each in page.locator("[data-side] .frame").all())
    assert (target["y"], target["width"]) == pytest.approx((render["y"], render["width"]), abs=1)
    assert place(page, "render", *LABEL) == pytest.approx(under_pointer, abs=2)
    page.wait_for_function(IS_SHARP)

    page.mouse.dblclick(*under_pointer)
    field = page.get_by_label("The text, in its place")
    expect(field).to_have_value("Species")
    page.keyboard.type("Trees\n")
    expect_said(page, "Text of x label: Trees score")
    page.keyboard.press("0")
    expect(page.get_by_role("group", name="Zoom")).to_contain_text("100%")

    click(page, "render", *BAR)
    opacity = control(page, "Opacity")
    for key, value in [("ArrowUp", "1"), ("Shift+ArrowDown", "0.9"), ("ArrowDown", "0.89")]:
        opacity.press(key)
        expect(opacity).to_have_value(value)
    expect(line(page, 4)).to_contain_text("alpha=0.89")
    pins = region(page, "wishes").locator(".wish")
    opacity_set = "Opacity of second bar of 'planted' and others: 0.89"
    expect(pins).to_contain_text(["Text of x label: Trees", opacity_set])
    pins.first.get_by_role("button", name="Release").click()
    expect_said(page, "Released: Text of x label: Trees")
    open_code(page)
    expect(page.locator(".line.pinned")).to_have_count(1)
