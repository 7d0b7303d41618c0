"""A person's own script is edited, asked about and revised, from the page."""

from playwright.sync_api import expect

from tests.browser.driving import (
    expect_said,
    expect_status,
    file,
    give,
    open_tab,
    press,
    region,
    say,
    start,
)
from tests.endpoint import ACCEPT, Reply, edit, program, revise
from tests.paircoder.samples import FLAG, encoded, flag

SCRIPT = """import matplotlib.pyplot as plt
import pandas as pd

table = pd.read_csv("crates.csv")
plt.bar(table.town, table.crates, color="#1f77b4")
plt.ylabel("Crates")
plt.title("Harvest")
"""


def test_a_script_is_asked_about_edited_and_checked_against_what_it_was(model, page):
    bends = edit("table.crates,", "table.crates.round(-1),") + edit("#1f77b4", "#009e73")
    streamed = Reply(f"Green now.\n{bends}", hold_at=33)
    mends = edit(".round(-1)", "") + edit("Harvest", "Fruit")
    questions = "Please attach `crates.csv`.", "[QUESTION] Which green: <b>dark</b> or light?"
    model.script(*questions, edit("plt.plot()", ""), streamed, revise("The data."), mends, ACCEPT)
    give(page, file("harvest.py", SCRIPT))
    start(page, "Make the bars green")

    expect_said(page, "Please attach crates.csv.")
    expect_status(page, "waiting")
    with page.expect_file_chooser() as choosing:
        press(page, "Attach a file")
    choosing.value.set_files(file("crates.csv", b"town,crates\nLeeds,12\nYork,27\nHull,19\n"))
    expect_said(page, "Which green: <b>dark</b> or light?")
    page.reload()
    expect(page.get_by_placeholder("Answer the question")).to_be_visible()
    say(page, "Dark")

    expect_said(page, "Edit 1 searches for plt.plot(), which is not in the program.")
    expect(page.locator(".arriving")).to_have_text("<<<<<<< SEARCH\ntable.c")
    expect(region(page, "conversation").locator(".live .verbatim")).to_have_text("Green now.")
    streamed.release.set()
    expect_status(page, "accepted")
    assert all(each.system.startswith("You are the Driver") for each in model.requests[:4])
    expect_said(page, "12 is now 10")

    findings = region(page, "findings")
    expect(findings).to_contain_text("The plotted data is unchanged. Compared with round 2.")
    expect(findings.locator("[data-choose]")).to_contain_text(["'Fruit', which was not asked for"])
    expect(findings.locator("details")).to_contain_text("The colour of 3 bars changed")
    page.get_by_role("link", name="Round 3: fails").click()
    expect(findings).to_contain_text("The plotted data has changed.")
    expect(page.get_by_alt_text("Render", exact=True)).to_be_visible()


def test_what_the_task_asks_for_is_no_finding_and_a_question_can_be_skipped(model, page):
    model.script("Which green?", program(FLAG.replace("#c82020", "#20a040"), "svg"), ACCEPT)
    start(page, "As this, but a green square", file("flag.png", encoded(flag())), "Vector graphic")
    press(page, "Go on without one")
    expect_status(page, "accepted")
    findings = region(page, "findings")
    expect(findings).to_contain_text("1 intended difference from the target")
    open_tab(page, "Findings")
    expect(findings.get_by_role("button")).to_have_count(0)
    expect(region(page, "strip")).to_contain_text("0.99")
