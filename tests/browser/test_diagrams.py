"""A diagram is rearranged with no model, and goes to print."""

import re

import numpy as np
import pypdfium2
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driving import (
    download,
    editor,
    expect_said,
    expect_status,
    open_code,
    open_tab,
    press,
    start,
)
from tests.browser.figures import ICON, picture_of, place
from tests.endpoint import ACCEPT, program
from tests.toolchains.editing.diagrams import SYSTEM


def at(page, x, y):
    return place(page, "render", x / 480, y / 360)


def drag(page, start, end):
    page.mouse.move(*at(page, *start))
    page.mouse.down()
    page.mouse.move(*at(page, *end), steps=3)


def done(page, what):
    expect_said(page, what)
    expect(page.locator(".arranging i").first).to_be_attached()


def test_a_diagram_is_rearranged_and_exported(model, page):
    model.script(program(SYSTEM, "svg"), ACCEPT)
    start(page, "Our system", kind="Vector graphic")
    expect_status(page, "accepted")

    drag(page, (350, 245), (396, 300))  # by its label, to where it snaps under Worker
    expect(page.locator(".arranging .guide")).to_have_count(2)
    expect(page.locator(".arranging .band")).to_have_count(1)
    expect(page.locator(".arranging .carried")).to_have_attribute("style", re.compile("9.37"))
    expect(page.locator(".arranging .ahead")).to_be_visible()  # the pointer rests
    page.mouse.up()
    done(page, "Database moved")

    drag(page, (445, 326), (465, 340))
    page.keyboard.press("Escape")
    page.mouse.up()
    page.mouse.click(*at(page, 355, 285))
    expect(page.get_by_label("Element")).to_have_value("rectangle 'Database'")
    drag(page, (445, 301), (470, 301))
    page.mouse.up()
    done(page, "Database resized")

    page.get_by_label("Also select").select_option(label="Cache")
    press(page, "Align bottoms")
    done(page, "2 shapes aligned at the bottom")
    page.keyboard.press("Control+g")
    expect(page.get_by_role("button", name="Ungroup")).to_be_visible()
    page.keyboard.press("Escape")

    drag(page, (8, 150), (130, 50))  # a marquee, around Client alone
    page.mouse.up()
    expect(page.get_by_label("Element")).to_have_value(re.compile("Client"))
    page.keyboard.down("Shift")
    page.mouse.click(*at(page, 90, 315))
    page.keyboard.up("Shift")
    expect(page.locator(".about")).to_contain_text("Drag them")
    page.locator("[data-nudge]").focus()
    page.keyboard.press("Shift+ArrowUp")
    done(page, "2 shapes moved")
    page.keyboard.press("Control+z")

    source = download(page, "SVG")[1].decode()
    assert '<rect x="345" y="276" width="125" height="50"' in source
    assert '<text x="407.5" y="306" data-group="1">Database' in source
    assert '<polyline points="235,104 235,301 336,301"/>' in source
    assert 'cx="90" cy="300"' in source and '90 274" marker-end' in source
    assert '<rect x="20" y="60"' in source
    assert len(model.requests) == 2

    press(page, "Export")
    with page.expect_download() as printed:
        page.get_by_role("dialog").get_by_role("link", name="PDF").click()
    words = pypdfium2.PdfDocument(printed.value.path())[0].get_textpage()
    database, cache = (words.get_charbox(words.search(e).get_next()[0]) for e in ("Data", "Cache"))
    assert abs(database[1] - cache[1]) < 2


def test_a_photograph_in_the_target_is_kept_and_its_data_stays_out_of_sight(model, page, tmp_path):
    target = Image.open(picture_of(ICON, tmp_path / "target.png"))
    grain = np.random.default_rng(0).integers(0, 256, (80, 80, 3), np.uint8)
    target.paste(Image.fromarray(grain), (20, 20))
    target.save(tmp_path / "target.png")
    model.script(program(ICON, "svg"), ACCEPT)
    start(page, target=tmp_path / "target.png", kind="Vector graphic")
    expect_status(page, "accepted")

    open_tab(page, "Adjust")  # which hides the findings' numbers
    page.mouse.move(*place(page, "target", 0.35, 0.35))
    page.mouse.down()
    page.mouse.move(*place(page, "target", 0.01, 0.01), steps=2)
    page.mouse.up()
    page.locator(".spot").get_by_role("button", name="Keep as a picture").click()
    expect_said(page, "kept as a picture score 1.00")
    open_code(page)
    expect(page.locator(".lines .encoded")).to_be_visible()
    assert len(page.locator(".lines").inner_text()) < 1000

    press(page, "Drive")
    expect(editor(page)).to_have_value(re.compile("base64,⟦data 1⟧"))
    editor(page).fill(editor(page).input_value().replace("#ffac33", "#ffac34"))
    model.script(ACCEPT)
    press(page, "Submit")
    expect(page.locator(".lines")).to_contain_text("#ffac34")
    expect_status(page, "accepted")
    assert len(download(page, "SVG")[1]) > 10_000
    assert not re.search("[A-Za-z0-9+/]{500}", model.requests[-1].text)
