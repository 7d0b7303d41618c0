"""A person's own script and workbook, with no key."""

import pypdfium2
from playwright.sync_api import expect

from tests.browser.driving import expect_said, expect_status, file, give, press
from tests.browser.figures import click, control, findings, line
from tests.paircoder.tables.test_shown_tables import workbook

SCRIPT = """import pandas as pd

table = pd.read_excel("Harvest 2024.xlsx", skiprows=2)
ax = table.plot.bar(x="town", y="crates", rot=0, legend=False)
ax.set_title("Crates by town")
ax.figure.savefig("harvest.png")
"""
ROWS = [["Harvest"], [], ["town", "crates"], ["Ayr", 14], ["Ely", 9], ["Rye", 22]]


def begin(page, script):
    give(page, file("plot.py", script), file("Harvest 2024.xlsx", workbook(ROWS)))
    press(page, "Start")


def test_a_script_reads_its_own_workbook_and_a_typed_change_reaches_the_pdf(page):
    begin(page, SCRIPT)
    expect_status(page, "accepted")
    expect_said(page, 'row 1 ("Harvest") set aside as a title')
    click(page, "render", 0.51, 0.09)
    control(page, "Text").fill("Picked in May")
    control(page, "Text").press("Enter")
    expect(line(page, 5)).to_contain_text("Picked in May")
    press(page, "Export")
    link = page.get_by_role("dialog").get_by_role("link", name="PDF", exact=True)
    expect(link).to_be_visible(timeout=90_000)  # the chart is first laid out for print
    with page.expect_download(timeout=90_000) as arriving:
        link.click()
    text = pypdfium2.PdfDocument(arriving.value.path())[0].get_textpage().get_text_range()
    assert "Picked in May" in text
    assert "Rye" in text


def test_a_series_that_is_not_from_the_workbook_is_named_with_its_line(page):
    begin(page, SCRIPT.replace("ax.figure", 'ax.plot([12, 20, 16], "r", label="plan")\nax.figure'))
    expect(findings(page)).to_contain_text(["line 'plan' do not follow the table"])
    expect(findings(page).get_by_role("button", name="line 6")).to_be_visible()
