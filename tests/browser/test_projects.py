"""A person's own project: opened where it lives or uploaded, changed, and written back."""

import contextlib
import functools
import queue
import threading
from unittest import mock

import httpx
import pytest
from playwright.sync_api import expect

from sessions.runner import Runner
from tests.browser.driving import ABSENT, download, expect_said, expect_status, press, region, visit
from tests.browser.figures import click, control, line
from tests.projects import CANARY, CHART, PAPER, TABLE, contents, made
from ui.cli import main
from ui.page.server import PageServer

WINDOWS_CHART = CHART.replace("\n", "\r\n").encode()


@contextlib.contextmanager
def opened(path):
    """The address at which `paircoder open` would start a browser."""
    shown, servers = queue.SimpleQueue(), []

    def remember(*given, **named):
        servers.append(PageServer(*given, **named))
        return servers[0]

    run = functools.partial(main, ["open", str(path), "--port", "0"], standalone_mode=False)
    command = threading.Thread(target=run, daemon=True)
    with (
        mock.patch("paircoder.embeddings.SOFTWARE", ABSENT),
        mock.patch("ui.page.server.PageServer", remember),
        mock.patch("webbrowser.open", shown.put),
    ):
        command.start()
        address = shown.get(timeout=60)
    try:
        yield address
    finally:
        servers[0].should_exit = True
        command.join()


@pytest.fixture
def paper(tmp_path):
    return made(tmp_path / "paper", PAPER | {"fig/plot.py": WINDOWS_CHART})


@pytest.fixture
def address(paper, request):
    with opened(paper / request.param) as address:
        yield address


@pytest.fixture
def site(address):
    return address.partition("/?")[0]


def attach(page, button, name, text):
    with page.expect_file_chooser() as choosing:
        press(page, button)
    choosing.value.set_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


@pytest.mark.parametrize("address", ["fig/plot.py"], indirect=True)
def test_a_script_is_adjusted_written_back_saved_in_an_editor_and_given_new_data(
    paper, address, new_page
):
    page, script, before = new_page(), paper / "fig/plot.py", contents(paper)
    dialog = page.locator("#dialog")
    visit(page, address)
    expect_said(page, "Round 1 runs")
    expect_status(page, "ready")
    click(page, "render", 0.51, 0.09)
    control(page, "Text").fill("Picked in May")
    control(page, "Text").press("Enter")
    press(page, "Write back")
    expect(dialog).to_contain_text("1 line added, 1 removed")
    assert b'+ax.set_title("Picked in May")\r\n' in download(page, "Download the patch")[1]
    assert contents(paper) == before
    written = WINDOWS_CHART.replace(b"Crates by town", b"Picked in May")
    for button, content in [("Write plot.py", written), ("Undo the last write", WINDOWS_CHART)]:
        press(page, button)
        expect(dialog.get_by_role("button", name=button)).to_have_count(0)
        assert contents(paper) == before | {"fig/plot.py": content}

    script.write_bytes(saved := written.replace(b"GREEN)", b'"navy")'))
    press(page, "Write plot.py")  # the dialog is still that of before the save
    expect(page.locator("#toasts")).to_contain_text("fig/plot.py")
    assert script.read_bytes() == saved
    press(page, "Close")
    expect_said(page, "fig/plot.py was saved in an editor.")
    expect(line(page, 10)).to_contain_text("navy")
    expect_said(page, "Round 3 runs")

    attach(page, "Attach a file", "june.csv", "town,crates,kg\nAyr,3,1\nEly,30,2\n")
    press(page, "Replace data/harvest.csv")
    expect_said(page, "harvest.csv has changed: 2 rows, where it had 3. New columns: 'kg'.")
    expect_said(page, "Round 4 runs")
    pictures = [page.get_by_alt_text(name, exact=True) for name in ("Before", "Render")]
    assert len({each.get_attribute("src") for each in pictures}) == 2
    expect(region(page, "wishes")).to_contain_text("Picked in May")
    expect(region(page, "usage")).to_contain_text("no model calls")
    assert contents(paper) == before | {"fig/plot.py": saved}


@pytest.mark.parametrize("address", ["."], indirect=True)
def test_a_folder_is_named_or_uploaded_and_its_script_is_picked(paper, address, home, new_page):
    made(paper, {"fig/second.py": "print(open('../data/harvest.csv').read())\n"})
    page = new_page()
    visit(page, address)
    expect(page.get_by_label("Script")).to_have_value("fig/plot.py")
    press(page, "Remove paper")
    expect(page.get_by_label("Script")).to_have_count(0)
    with page.expect_file_chooser() as choosing:
        press(page, "choose a folder")
    choosing.value.set_files(paper)
    page.get_by_label("Script").select_option("fig/second.py")
    page.get_by_text("Not visible: 2").click()
    expect(page.get_by_role("list", name="Not visible")).to_contain_text(".env")
    page.reload()
    expect(page.get_by_label("Script")).to_have_value("fig/second.py")
    press(page, "Start")
    expect_said(page, "Round 1 runs")
    press(page, "6 visible files")
    expect(page.locator("#dialog .in-use")).to_contain_text("data/harvest.csv")
    attach(page, "Replace data/harvest.csv", "any.csv", TABLE.replace("crates", "boxes"))
    expect_said(page, "Renamed: 'crates' to 'boxes'.")
    expect_said(page, "Round 2 runs")
    assert not any(CANARY.encode() in each for each in contents(home).values())


@pytest.mark.parametrize("address", ["shades.py"], indirect=True)
def test_a_guest_can_name_no_path_and_write_nothing(password, paper, address, site, home):
    runner, before = Runner(home), contents(paper)
    session = runner.open(address.rpartition("=")[2])
    link = f"{site}/join/{runner.links.create(session, 'drive').token}/api"
    own = f"{link}/sessions/{session.id}"
    for route in ("write-back?round=1", "undo-write-back", "reload"):
        assert httpx.post(f"{own}/{route}").status_code == 403
    assert httpx.post(f"{link}/uploads?role=project&name=x").status_code == 403
    for act in ("attach", "write_back", "reload"):
        assert httpx.post(f"{own}/acts/{act}", json={}).status_code == 404
    for name in (".env", str(paper / ".env"), "../paper/.env"):
        asked = {"name": "a.env.txt", "replaces": name}
        assert "no file named" in httpx.post(f"{own}/attach", params=asked, content="x").text
    shown = "".join(httpx.get(f"{own}/{each}").text for each in ("view", "dialogs/files"))
    assert "data/harvest.csv" in shown
    assert str(paper) not in shown
    assert ".env" not in shown
    assert contents(paper) == before
