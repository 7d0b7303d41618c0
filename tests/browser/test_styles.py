"""Figures in one style, with a font of one's own, get new data and go to print."""

import zipfile

import pypdfium2
import pytest
from playwright.sync_api import expect

from paircoder import File, Settings, Task
from paircoder.pairing.opening import open_session
from paircoder.records.seats import choose_seats
from sessions.runner import Runner
from tests.browser.auditing import faults
from tests.browser.driving import press, visit
from tests.fonts import FAMILY, web_font

RAIN = b"Month,North,South\nMay,3,5\nJune,4,2\n"
READ = "import pandas as pd\n\nrain = pd.read_csv('rain.csv', index_col=0)\n"
FIGURES = {
    "lines.py": READ + "rain.plot(color=['red', 'green'], fontsize=14)\n",
    "box.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 20">'
    '<rect x="2" y="2" width="9" height="9" fill="red"/>'
    '<text x="15" y="9" font-size="4">Gauge</text></svg>',
}


def opened(runner, name):
    data = File("rain.csv", RAIN) if name.endswith(".py") else None
    task = Task(code=File(name, FIGURES[name].encode()), data=data)
    session, _ = open_session(task, choose_seats("builtin"), Settings(), runner.store, waits=True)
    runner.play(session).result()
    return session


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_a_set_in_a_house_style_goes_to_print_with_new_data(home, site, new_page):
    runner, page = Runner(home), new_page()
    sessions = [opened(runner, name) for name in FIGURES]
    visit(page, f"{site}/?session={sessions[0].id}")
    dialog, north = page.get_by_role("dialog"), page.get_by_label("Colour of North")
    page.get_by_label("Style", exact=True).click()
    expect(north).to_have_value("#ff0000")
    press(page, "Okabe–Ito")
    expect(north).to_have_value("#0072b2")
    north.fill("navy")
    north.press("Enter")
    expect(north).to_have_value("#000080")
    page.locator("#workspace").get_by_label("See it as").select_option(label="Green-blind")
    expect(page.locator("[data-side=render] img").first).not_to_have_css("filter", "none")
    assert faults(page) == []

    press(page, "Save as a style")
    dialog.get_by_label("Name", exact=True).fill("Report")
    uploads, colours = [], dialog.locator("[name=colour]")
    page.route("**/styles/read?*", lambda route: uploads.append(route))
    count = colours.count()
    dialog.get_by_label("Upload fonts").set_input_files(upload("quarry.woff2", web_font()))
    while not uploads:
        page.wait_for_timeout(20)
    press(page, "Add a colour")  # while the font is on its way
    uploads.pop().continue_()
    expect(colours).to_have_count(count + 1)
    expect(dialog).to_contain_text(f"{FAMILY}: Regular")
    assert faults(page) == []
    press(page, "Save")
    expect(page.get_by_label("Width in print")).to_have_value("89.0")

    press(page, "Start a set")
    dialog.get_by_label("Name").fill("Rain")
    dialog.get_by_label("box.svg").check()
    press(page, "Create")
    proofs = page.locator(".member [data-dialog]")
    expect(proofs).to_have_count(2)
    width = page.get_by_alt_text("lines.py").bounding_box()["width"]
    assert width == pytest.approx(89 / 25.4 * 96, abs=1)
    assert 'fill="#000080"' in sessions[1].catch_up().latest.program
    assert faults(page) == []

    with page.expect_response("**/data?*"):
        page.get_by_label("New data").set_input_files(upload("rain.csv", RAIN + b"July,9,9\n"))
    with page.expect_download(timeout=200_000) as arriving:  # each file is drawn and compared
        page.get_by_role("link", name="Export all").click()
    name, files = arriving.value.suggested_filename, zipfile.ZipFile(arriving.value.path())
    pdfs = {each: files.read(each) for each in files.namelist() if each.endswith(".pdf")}
    assert (name, len(pdfs)) == ("rain.zip", 2) and FAMILY in files.read("report.mplstyle").decode()
    for path, pdf in pdfs.items():
        words = pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range()
        assert b"QuarrySerif" in pdf and ("Gauge" if "box" in path else "July") in words

    page.get_by_role("button", name="New figure like this").first.click()
    press(page, "Make it")
    expect(page.get_by_role("heading", level=1)).to_have_text("lines.py (copy)")
    page.get_by_label("Style", exact=True).click()
    expect(page.get_by_role("link", name="Rain")).to_be_visible()
