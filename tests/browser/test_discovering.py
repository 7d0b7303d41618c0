"""The Discover page, and examples in a pairing session."""

import io
import subprocess
import zipfile
from itertools import zip_longest

import pytest
from openpyxl import Workbook, load_workbook
from playwright.sync_api import expect

from tests.browser.driving import (
    download,
    editor,
    expect_said,
    expect_status,
    press,
    region,
    say,
    start,
)
from tests.endpoint import ACCEPT, Reply, program

DOUBLE, SQUARE = "def f(n):\n    return n + n\n", "def f(n):\n    return n * n\n"


def discover(page, examples):
    page.get_by_role("link", name="Discover").click()
    page.locator("#typed textarea").fill(examples)
    expect(page.locator("#understood table")).to_be_visible()
    press(page, "Discover")


def add_example(page, text):
    page.get_by_label("New example").fill(text)
    page.get_by_label("New example").press("Enter")


def leading_program(page):
    return region(page, "code").locator(".lines")


def test_an_example_injected_in_mid_search_overturns_the_leader(model, page):
    nearly = "def f(n):\n    return abs(n) + abs(n) if n < 5 else 0\n"
    held = Reply(program("def f(n):\n    return 0"), hold_at=35)
    model.script(program(SQUARE), program(nearly), held, *[Reply("…", hold_at=1)] * 2)
    page.get_by_role("link", name="Discover").click()
    page.get_by_role("button", name="A hint, a black box and options").click()
    page.get_by_label("Show the examples in stages").uncheck()
    discover(page, "0 -> 0\n2 -> 4\n3 -> 6\n10 -> 100\n11 -> 121\n12 -> 145")
    expect(page.locator(".streaming", has_text="def f(n)").first).to_be_visible()
    expect(leading_program(page)).to_contain_text("n * n")
    expect(page.locator(".grid td.bad").first).to_have_text("9")

    add_example(page, "1 -> 2\n4 -> 8\n-3 -> 6")
    expect(leading_program(page)).to_contain_text("abs(n)")
    expect_status(page, "running")
    expect(page.get_by_role("link", name="Candidate 2: 6/9")).to_be_visible()


def test_a_question_about_rivals_becomes_an_example(model, page):
    model.script(program(DOUBLE))
    discover(page, "f(0) = 0\nf(2) = 4")
    expect_status(page, "solved")
    expect_said(page, "It got 1 of 1 right before the model saw them.")
    press(page, "Edit")
    editor(page).fill(SQUARE)
    expect(page.locator(".report")).to_contain_text("passes 2 of 2")
    press(page, "Submit")
    expect(leading_program(page)).to_contain_text("n * n")
    question = page.locator(".question")
    expect(question).to_contain_text("disagree")
    asked = int(question.locator("strong code").inner_text()[2:-1])
    question.get_by_role("button", name=str(2 * asked), exact=True).click()
    expect(leading_program(page)).to_contain_text("n + n")
    expect(page.locator("#workspace .grid tbody tr")).to_have_count(3)
    assert len(model.requests) == 1

    model.script(program("def f(n):\n    return 2 * n"))
    say(page, "Use a product")
    expect(leading_program(page)).to_contain_text("2 * n")
    page.get_by_role("radio", name="Lineage").check()
    expect(region(page, "diagnostics").locator(".added").last).to_contain_text("2 * n")


def test_a_table_is_solved_with_no_model_and_the_function_put_to_use(page):
    page.get_by_role("link", name="Discover").click()
    table = "\ufeffshort;name\r\nAL;Ada Lovelace\r\nAT;Alan Turing\r\nGH;Grace Hopper\r\n"
    upload = {"name": "people.csv", "mimeType": "text/csv"}
    page.set_input_files("#example-files input[type=file]", upload | {"buffer": table.encode()})
    page.get_by_label("The result is").click()
    page.get_by_role("option", name="short").click()
    expect(page.locator("#understood tbody tr").first.locator("td")).to_have_text(
        ["'Ada Lovelace'", "'AL'"]
    )
    press(page, "Discover")
    expect_status(page, "solved")

    with zipfile.ZipFile(io.BytesIO(download(page, "With tests")[1])) as archive:
        assert archive.namelist() == ["program.py", "test_program.py"]
    add_example(page, "Barbara Liskov")
    expect(page.locator("td.filled input")).to_have_value("BL")
    rows = b"id,person\n1,Donald Knuth\n+2,Tony Hoare\n"
    page.get_by_label("Fill another file").set_input_files(upload | {"buffer": rows})
    expect(page.get_by_role("dialog").get_by_label("name, such as")).to_have_value("person")
    press(page, "Fill")
    expect(page.get_by_label("short of row 3")).to_have_value("TH")
    assert download(page, "Filled file") == (
        "people-filled.csv",
        b"id,person,short\n1,Donald Knuth,DK\n+2,Tony Hoare,TH\n",
    )


def price_list():
    """Row 5 has a slip, row 10 has no price, and the rows from 9 on are to be filled."""
    book = Workbook()
    sheet, nets = book.active, [19.99, 5.49, 120, 74.25, 0.99, 249.95, 8, 2.5, "n/a", 1.5, 1250]
    sheet.append(["Code", "Net", "Gross"])
    for row in zip_longest(range(450, 461), nets, [23.79, 6.53, 142.8, 88.63, 1.18, 297.44, 9.52]):
        sheet.append(row)
        for cell, code in zip(sheet[sheet.max_row], ["00000", "0.00", "#,##0.00"], strict=True):
            cell.number_format = code
    book.create_sheet("Notes").append(["Total", "=SUM(Sheet!C2:C12)", 0.19])
    book["Notes"]["C1"].number_format = "0%"
    book.save(content := io.BytesIO())
    return content.getvalue()


def as_libreoffice_shows(workbook, folder):
    (folder / "book.xlsx").write_bytes(workbook)
    every_sheet = "csv:Text - txt - csv (StarCalc):59,34,76,1,,0,false,true,true,false,false,-1"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", every_sheet, "book.xlsx"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return [(folder / f"book-{name}.csv").read_text().splitlines() for name in ("Sheet", "Notes")]


@pytest.mark.extra
def test_a_workbook_with_prices_gaps_and_a_slip_comes_back_whole(page, tmp_path):
    page.get_by_role("link", name="Discover").click()
    file = {"name": "prices.xlsx", "mimeType": "application/zip", "buffer": price_list()}
    page.set_input_files("#example-files input[type=file]", file)
    expect(page.locator("#understood")).to_contain_text("7 examples and 4 to fill")
    press(page, "Discover")
    expect_said(page, "Fits 6 of 7: check row 5.")
    expect(page.get_by_label("Gross of row 9")).to_have_value("2.98")
    page.locator(".question").get_by_role("button", name="88.36").click()
    expect_status(page, "fits, with doubts")
    expect(page.locator(".question")).to_contain_text("row 10")
    page.get_by_label("Gross of row 12").fill("1,487.50")  # and no Enter
    name, content = download(page, "Filled file")

    prices, notes = as_libreoffice_shows(content, tmp_path)
    assert (name, prices[4]) == ("prices-filled.xlsx", "00453;74.25;88.36")
    assert prices[8:] == [
        "00457;2.50;2.98",
        "00458;n/a;",
        "00459;1.50;1.79",
        "00460;1250.00;1,487.50",
    ]
    assert notes == ["Total;2061.89;19%"]
    marked = [
        cell.row for cell in load_workbook(io.BytesIO(content)).active["C"] if cell.fill.fill_type
    ]
    assert marked == [10]


def test_contradictions_are_named_and_examples_corrected(model, page, tmp_path):
    page.get_by_role("link", name="Discover").click()
    page.locator("#typed textarea").fill("f(2) = 4\n2 -> 5")
    expect(page.locator("#understood")).to_contain_text("f(2) = 4 and f(2) = 5 contradict")
    model.script(program(DOUBLE), program(SQUARE))
    discover(page, "f(2) = 4\nf(3) = 6")
    expect_status(page, "solved")
    add_example(page, "3 -> 9")
    expect(page.locator("#toasts")).to_contain_text("f(3) = 6 and f(3) = 9 contradict")
    page.get_by_label("Output of row 2").fill("9")
    page.keyboard.press("Enter")
    expect(leading_program(page)).to_contain_text("n * n")
    press(page, "More")
    (replay := tmp_path / "replay.html").write_bytes(download(page, "Export a replay page")[1])
    page.goto(replay.as_uri())
    page.get_by_role("slider", name="Turn").fill("2")
    expect(leading_program(page)).to_contain_text("n + n")


def test_a_pairs_examples_are_tests_and_go_to_discovery_and_back(model, page):
    wrong = "def grow(n):\n    return n + n\n"
    review = Reply("…", hold_at=1)
    model.script(program(wrong), ACCEPT, review, program(SQUARE), ACCEPT)
    start(page, "Make a number grow", kind="Python code")
    expect_status(page, "accepted")
    add_example(page, "grow(3) = 9\ngrow(5) = 25")
    expect_said(page, "A person's example says grow(3) = 9, but it gives 6")
    assert review.held.wait(60)
    assert "grow(5) = 25" in model.requests[2].text
    press(page, "Discover from these")
    expect_said(page, "The Navigator accepted round 3.")
    assert download(page, "Python")[1] == b"def grow(n):\n    return n * n\n"
