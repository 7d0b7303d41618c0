"""Sliders, the eyedropper, dragging and Fit: the last steps, with no code typed and no model."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    download,
    expect_said,
    expect_status,
    open_tab,
    press,
    region,
    start,
)
from tests.browser.figures import (
    CHART,
    ICON,
    ICON_DRAFT,
    accept_draft,
    click,
    control,
    drag,
    expect_chosen,
    findings,
    line,
    place,
)
from tests.endpoint import ACCEPT, program


def test_an_icon_is_mended_by_its_controls_and_each_step_can_be_undone(model, page, tmp_path):
    accept_draft(model, page, tmp_path, ICON_DRAFT, ICON)
    click(page, "render", 0.5, 0.32)
    slider = control(page, "Radius slider")
    slider.hover()
    page.mouse.down()
    page.mouse.move(slider.bounding_box()["x"] + 10, slider.bounding_box()["y"] + 5)
    expect(page.locator("img.live")).to_be_visible()
    expect(line(page, 3)).to_contain_text('r="17"')
    page.mouse.up()
    expect(line(page, 3)).not_to_contain_text('r="17"')

    control(page, "Radius").fill("20")
    control(page, "Radius").press("Enter")
    page.get_by_label("Pick fill from the target").click()
    click(page, "target", 0.5, 0.3)
    expect_said(page, "#ffac33 score 1.00")
    expect(findings(page)).to_have_count(0)
    assert download(page, "SVG")[1].decode() == ICON

    drag(page, "render", (0.5, 0.72), (0.55, 0.62))
    expect(line(page, 2)).to_contain_text(re.compile(r'x="1[45][.\d]*" y="(49|50)[.\d]*" width'))
    page.keyboard.press("Control+z")
    expect(line(page, 2)).to_contain_text('x="10" y="60"')
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    expect(line(page, 2)).to_contain_text('x="12" y="60"')
    page.keyboard.press("Control+z")
    expect(line(page, 2)).to_contain_text('x="10" y="60"')
    for left in ('r="20" fill="#dd2e44"', 'fill="#dd2e44"', 'r="17"'):
        undone = region(page, "conversation").get_by_text("Undone").count()
        press(page, "Undo")
        expect(region(page, "conversation").get_by_text("Undone")).to_have_count(undone + 1)
        expect(line(page, 3)).to_contain_text(left)
    expect(region(page, "strip").locator("a")).to_have_count(1)

    press(page, "Redo")
    expect(line(page, 3)).not_to_contain_text('r="17"')
    page.keyboard.press("Control+Shift+Z")
    expect(line(page, 3)).to_contain_text('r="20" fill="#dd2e44"')
    expect(page.get_by_role("button", name="Redo")).to_be_enabled()
    drag(page, "render", (0.5, 0.72), (0.5, 0.82))
    expect(page.get_by_role("button", name="Redo")).to_be_disabled()
    assert len(model.requests) == 2


def test_a_legend_is_dragged_and_a_label_retyped(model, page, tmp_path):
    accept_draft(model, page, tmp_path, CHART, CHART)
    drag(page, "render", (0.83, 0.16), (0.33, 0.19))
    expect_said(page, "Legend moved score")
    click(page, "render", 0.33, 0.19)
    expect(page.locator(".say .pointer")).to_contain_text("legend")
    outline, (x, y) = page.locator(".outline").bounding_box(), place(page, "render", 0.33, 0.19)
    assert 0 < x - outline["x"] < outline["width"] and 0 < y - outline["y"] < outline["height"]

    click(page, "render", 0.51, 0.955)
    expect_chosen(page, 7)
    control(page, "Text").fill('Trees "<b>"')
    control(page, "Text").press("Enter")
    expect_said(page, 'Text of x label: Trees "<b>" score')
    edited = download(page, "Python")[1].decode().splitlines()
    assert [at for at, was in enumerate(CHART.splitlines(), 1) if edited[at - 1] != was] == [7, 8]


@pytest.mark.extra
def test_a_models_named_dimensions_are_controls(model, page):
    model.script(program("side = 10;\nheight = 40;\ncube([side, side, height]);", "scad"), ACCEPT)
    start(page, "A tower", kind="openscad")
    expect_status(page, "accepted")
    open_tab(page, "Adjust")
    control(page, "Height").fill("25")
    control(page, "Height").press("Enter")
    expect(line(page, 2)).to_have_text("height = 25;")
    expect(region(page, "diagnostics")).to_contain_text(re.compile(r"10 × 10 × 25"))


def test_fit_can_be_cancelled_and_applies_only_what_is_approved(model, page, tmp_path):
    draft = ICON.replace('r="20"', 'r="18"').replace('y="60"', 'y="62"')
    accept_draft(model, page, tmp_path, draft, ICON)
    press(page, "Fit to target")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()

    press(page, "Fit to target")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"18 → 20"))
    expect(line(page, 3)).to_contain_text('r="18"')
    page.get_by_role("checkbox", name="Line 2").uncheck()
    press(page, "Apply")
    expect(line(page, 3)).to_contain_text('r="20"')
    expect(line(page, 2)).to_contain_text('y="62"')
    expect(region(page, "wishes")).to_be_empty()
    press(page, "Undo")
    expect(line(page, 3)).to_contain_text('r="18"')
