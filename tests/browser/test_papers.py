"""From a whole paper to a figure for print, with no key."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.browser.driving import download, expect_said, expect_status, open_code, press, region
from tests.browser.figures import CHART, accept_draft, control
from tests.papers import HOURS, RISE, paper
from toolchains import Limits
from toolchains.reading import read_chart

PAPER = {"name": "bread.pdf", "mimeType": "application/pdf"}


def drop_paper(page):
    page.set_input_files("#drop input[type=file]", PAPER | {"buffer": paper()})
    expect(page.get_by_role("dialog").locator(".figures li")).to_have_count(2)


def select_line(page, text):
    open_code(page)
    region(page, "code").locator(".line", has_text=text).click()


def test_a_papers_chart_is_picked_checked_changed_and_exported_with_the_same_data(page):
    drop_paper(page)
    page.reload()
    page.get_by_role("button", name="Figure 2 page 2").dblclick()
    expect(page.locator("#drop")).to_contain_text("Figure 2 · 3 series read")
    press(page, "Start")
    expect_status(page, "accepted")
    expect(region(page, "code")).to_contain_text('pd.read_csv("target.csv")')

    page.get_by_text("3 series read").last.click()
    values = page.get_by_role("region", name="The chart's values")
    expect(values).to_contain_text("Exact")
    values.get_by_role("cell", name="112.5").hover()
    expect(page.locator("chart-values g.lit")).to_have_count(1)
    expect(page.locator("chart-values g")).to_have_count(len(HOURS) * len(RISE))
    rows = list(csv.DictReader(io.StringIO(download(page, "Download target.csv")[1].decode())))
    assert {name: [float(row[name]) for row in rows] for name in RISE} == RISE

    page.get_by_text("Side by side").click()
    select_line(page, 'data["Spelt"]')
    control(page, "Colour").fill("#cc0066")
    control(page, "Colour").press("Enter")
    expect(region(page, "code")).to_contain_text("#cc0066")
    select_line(page, "set_ylabel")
    control(page, "Text").fill("Growth (%)")
    control(page, "Text").press("Enter")
    expect(region(page, "code")).to_contain_text("Growth (%)")

    press(page, "Export")
    expect(page.locator(".proof figcaption")).to_contain_text("89 ×")
    expect(page.get_by_role("dialog")).not_to_contain_text("estimates")
    name, pdf = download(page, "PDF")
    chart = read_chart(name, pdf, Limits())
    assert name.startswith("bread-figure-2")
    assert chart.millimetres[0] == pytest.approx(89, abs=0.1)
    assert chart.panels[0].axis(horizontal=False).label == "Growth (%)"
    series = {each.name: each for each in chart.series}
    assert series["Spelt"].style.colour == "#cc0066"
    for flour, rise in RISE.items():
        assert series[flour].y == pytest.approx(rise, abs=0.05)


def test_a_part_of_a_page_is_cropped_and_opens_with_its_own_shapes_and_text(page):
    drop_paper(page)
    page.keyboard.press("Escape")
    expect(page.locator("#drop .chip")).to_have_count(0)

    drop_paper(page)
    page.get_by_text("3 pages").click()
    press(page, "Page 1")
    leaf = page.locator(".leaf").bounding_box()
    scale = leaf["width"] / 612
    page.mouse.move(leaf["x"] + 180 * scale, leaf["y"] + 292 * scale)
    page.mouse.down()
    page.mouse.move(leaf["x"] + 280 * scale, leaf["y"] + 368 * scale, steps=3)
    page.mouse.up()
    press(page, "Use this part")
    expect(page.locator("#drop")).to_contain_text("page 1")
    press(page, "Start")
    expect_said(page, "Opened with its own shapes and text.")
    expect_status(page, "accepted")
    expect(region(page, "code")).to_contain_text(">Feed</text>")
    expect(region(page, "code")).not_to_contain_text("Bake")


def test_values_that_a_model_read_by_eye_are_called_estimates(model, page, tmp_path):
    accept_draft(model, page, tmp_path, CHART, CHART)
    page.get_by_text("values estimated").click()
    expect(page.get_by_role("region", name="The chart's values")).to_contain_text("Estimated")
    assert b"oak,8,4" in download(page, "Download estimates.csv")[1]
    press(page, "Export")
    expect(page.get_by_role("dialog")).to_contain_text("values are estimates")

    page.keyboard.press("Escape")
    page.get_by_role("link", name="Sessions").click()
    expect(region(page, "code")).to_be_empty()
    page.go_back()
    expect(region(page, "code")).not_to_be_empty()
    expect(page.get_by_label("Side by side")).to_be_checked()
