"""A diagram is rearranged with no model, and goes to print."""

import re

import pypdfium2
from playwright.sync_api import expect

from tests.browser.driving import download, expect_said, expect_status, press, start
from tests.browser.figures import place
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
        page.locator("#dialog").get_by_text("PDF", exact=True).click()
    words = pypdfium2.PdfDocument(printed.value.path())[0].get_textpage()
    database, cache = (words.get_charbox(words.search(e).get_next()[0]) for e in ("Data", "Cache"))
    assert abs(database[1] - cache[1]) < 2
