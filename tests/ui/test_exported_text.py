"""What people and models wrote stays text in the files that leave the app."""

import csv
import io
import json

import lxml.html
import pytest
from click.testing import CliRunner

from paircoder.tables.writing import spreadsheet
from tests.endpoint import ACCEPT, MODEL, program, revise
from tests.paircoder.samples import FLAG
from ui.cli import main

MARKUP = "</script><script id=ran></script><img id=ran> ${1+1} {{7*7}} ![a](ran.png)"


def test_markup_stays_text_in_a_replay_page(endpoint, tmp_path):
    drawing = program(f"{FLAG}<!-- {MARKUP} -->", "svg", remark=MARKUP)
    endpoint.script(drawing, revise(MARKUP), program(FLAG, "svg"), ACCEPT)
    seat = ["--model", MODEL, "--api-base", endpoint.url]
    ran = CliRunner().invoke(main, ["run", "--toolchain=svg", "--prompt", MARKUP, "--json", *seat])
    session, file = json.loads(ran.stdout)["session"], tmp_path / "replay.html"
    CliRunner().invoke(main, ["sessions", "export", session, "--out", str(file)])
    page = lxml.html.parse(file).getroot()
    lines = json.loads(page.get_element_by_id("recording").text)["lines"]
    shown = lxml.html.fromstring("\n".join(lines))
    assert shown.text_content().count(MARKUP) >= 3
    assert not any(each.xpath("//*[@id='ran' or @src='ran.png']") for each in (page, shown))


@pytest.mark.parametrize(
    ("cell", "written"),
    [("=CMD()", "'=CMD()"), (" @x", "' @x"), ("-1+A1", "'-1+A1"), ("-1,5", "-1,5"), (-2, "-2")],
)
def test_a_cell_is_never_a_formula_and_a_number_stays_one(cell, written):
    text = spreadsheet([[cell]]).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text))) == [[written]]
