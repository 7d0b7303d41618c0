"""From a draft to files for a journal's column, in the Export dialog."""

import io
import zipfile

import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driving import expect_status, press, start
from tests.endpoint import ACCEPT, program

CHART = """import matplotlib.pyplot as plt
plt.plot([1, 3, 2], color="tab:red", label="<b>wet</b>")
plt.plot([2, 1, 3], color="tab:green", label="dry")
plt.legend(loc="lower right")
plt.show()
"""


def save(page, label):
    with page.expect_download(timeout=120_000) as arriving:  # a zip draws and compares each format
        page.get_by_role("dialog").get_by_role("link", name=label, exact=True).click()
    return arriving.value.suggested_filename, arriving.value.path().read_bytes()


def test_a_chart_is_previewed_checked_and_saved_at_a_size(model, page):
    model.script(program(CHART), ACCEPT)
    start(page, "Two seasons")
    expect_status(page, "accepted")
    press(page, "Export")
    dialog = page.get_by_role("dialog")
    checks = dialog.get_by_role("listitem")

    expect(dialog).to_contain_text("89 × 66.")
    expect(checks).to_have_count(1)
    expect(checks).to_contain_text("'<b>wet</b>' (#d62728)")
    picture, spot = dialog.get_by_role("img").bounding_box(), dialog.locator(".spot").bounding_box()
    assert 0.6 < (spot["x"] - picture["x"]) / picture["width"] < 0.9
    assert 0.7 < (spot["y"] - picture["y"]) / picture["height"] < 0.9
    name, pdf = save(page, "PDF")
    assert name == "two-seasons-89mm.pdf"
    assert pypdfium2.PdfDocument(pdf)[0].get_width() == pytest.approx(89 / 25.4 * 72, abs=0.01)

    dialog.get_by_label("Type size").fill("4")
    expect(checks.first).to_contain_text("4.0 pt on paper")
    dialog.get_by_label("Width").fill("2")
    expect(dialog.get_by_role("alert")).to_have_text("The width must be from 5 to 1500 mm.")
    expect(dialog.get_by_role("link")).to_have_count(0)

    dialog.get_by_role("combobox").select_option("slide")
    expect(dialog).to_contain_text("1920 × 1080 pixels")
    expect(dialog.get_by_role("alert")).to_be_hidden()
    assert Image.open(io.BytesIO(save(page, "PNG")[1])).size == (1920, 1080)
    assert "program.py" in zipfile.ZipFile(io.BytesIO(save(page, "Zip with source")[1])).namelist()


def test_the_heading_counts_warnings_too(model, page):
    model.script(
        program("import matplotlib.pyplot as plt\nplt.rc('font', family='Nope')\nplt.plot([1, 2])"),
        ACCEPT,
    )
    start(page, "A line")
    expect_status(page, "accepted")
    press(page, "Export")
    checks = page.get_by_label("Checks at that size")
    expect(checks).to_contain_text("'Nope' is not installed")
    expect(checks.get_by_role("heading")).to_have_text("1 to look at")
    expect(checks).not_to_contain_text("None was found")
