"""A notebook with seaborn, several figures and a package that only its project has."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import expect_said, expect_status, press, region, visit
from tests.browser.figures import click, control, line
from tests.browser.test_projects import opened
from tests.environments import MATPLOTLIB, environment, notebook
from tests.projects import made

CELLS = (
    "# Harvest",
    "%matplotlib inline\nimport seaborn as sns\nimport orchard",
    "sns.barplot(x=['Ayr'], y=orchard.CRATES[:1]).set_title('Crates');",
    "sns.lineplot(x=[1, 2], y=orchard.CRATES).set_title('Trend');",
)


@pytest.fixture
def paper(tmp_path):
    folder = made(tmp_path / "paper", {"harvest.ipynb": notebook(*CELLS)})
    packages = (*MATPLOTLIB, "pandas", "seaborn")
    environment(folder / ".venv", packages, **{"orchard.py": "CRATES = [12, 19]"})
    return folder


@pytest.fixture
def address(paper):
    with opened(paper / "harvest.ipynb") as address:
        yield address


@pytest.fixture
def site(address):
    return address.partition("/?")[0]


def test_a_notebook_runs_in_its_own_environment_and_one_of_its_figures_is_recoloured(
    paper, address, new_page
):
    page = new_page()
    visit(page, address)
    expect_said(page, "The program imports orchard, which is not installed here.")
    press(page, "Use the project's environment")
    expect_said(page, "It runs with your own Python")
    expect_said(page, "The script makes 2 figures.")
    press(page, "Figure 1, Crates")
    expect_said(page, "Round 2 runs")
    expect_status(page, "ready")
    press(page, "Figure 1 of 2")
    choice = page.locator("#dialog").get_by_role("button", name="Figure 1, Crates")
    expect(choice).to_have_attribute("aria-pressed", "true")
    press(page, "Close")

    click(page, "render", 0.5, 0.5)
    control(page, "Colour").fill("#d01c8b")
    control(page, "Colour").press("Enter")
    expect(line(page, 7)).to_contain_text("#d01c8b")
    press(page, "Write back")
    press(page, "Write harvest.ipynb")
    expect_said(page, "Wrote round 3 into harvest.ipynb.")
    cell = CELLS[2].replace("[:1])", "[:1], color='#d01c8b', saturation=1)")
    assert (paper / "harvest.ipynb").read_text() == notebook(*CELLS[:2], cell, CELLS[3])
    expect(region(page, "usage")).to_contain_text("no model calls")
