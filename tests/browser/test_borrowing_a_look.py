"""A reference picture and a table give that data in that style."""

from playwright.sync_api import expect

from tests.browser.driving import expect_said, expect_status, give, start
from tests.browser.figures import CHART, findings, line, picture_of
from tests.endpoint import ACCEPT, program, revise

READS = """import matplotlib.pyplot as plt
import pandas as pd

table = pd.read_csv("data.csv")
fig, ax = plt.subplots()
ax.bar(table["town"], table["bikes"], color="#77b255")
plt.show()
"""
TYPES_IN = READS.replace('table["bikes"]', "[120, 45, 80, 66]")


def test_the_data_must_be_used_and_only_the_style_is_judged(model, page, tmp_path):
    (tmp_path / "bikes.csv").write_text("town;bikes\nAyr;120\nEly;45\nRye;80\nUsk;66\n")
    model.script(program(TYPES_IN), revise("Read the file."), program(READS), ACCEPT)
    give(page, tmp_path / "bikes.csv")
    start(page, target=picture_of(CHART, tmp_path / "look.png"))
    expect_status(page, "accepted")
    expect_said(page, "The picture stays the same when the values in data.csv change")
    assert "Only its look counts" in model.requests[-1].text
    expect(page.locator("[data-side=target] figcaption")).to_contain_text("Reference")
    expect(page.get_by_role("button", name="Fit")).to_be_hidden()

    expect(findings(page)).to_have_count(1)
    findings(page).get_by_role("button", name="Match reference").click()
    expect(line(page, 6)).to_contain_text('color="#3b88c3"')
    expect(findings(page)).to_have_count(0)
