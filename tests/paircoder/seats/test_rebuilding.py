"""What the Drivers make of a vector target, and what is said of its values."""

import io
import zipfile

import pytest

from paircoder import File, InputError, Limits, MemoryStore, Task, pair
from paircoder.export import values
from paircoder.export.archive import figure_or_zip
from paircoder.inputs.task import prepare
from paircoder.verify.verifier import Verifier
from tests.endpoint import ACCEPT, MODEL, program
from tests.papers import document, loaves, paper, rise
from toolchains.paper import paper_for

PAPER = File("bread.pdf", paper())
ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 60">
<!-- the oven -->
<rect x="5" y="5" width="80" height="50" fill="#f6e3b4"/>
</svg>
"""
TYPED = "import matplotlib.pyplot as plt\nplt.plot([0, 6, 12], [0, 60, 90])\n"


def brief_of(**task):
    return prepare(Task(target=PAPER, page=2, **task), MemoryStore(), Limits(), "matplotlib")[0]


def test_with_no_key_a_papers_chart_becomes_a_script_that_reads_its_values():
    run = pair(Task(target=PAPER, page=2))
    state = run.finish()
    assert (state.ending.status, state.brief.toolchain) == ("accepted", "matplotlib")
    assert state.brief.title == "bread.pdf, Figure 2"
    (only,) = state.rounds
    assert only.rebuilt and not only.fitted and only.evidence.score >= 0.9
    assert "112.5" not in only.program
    assert b"\n12,88,112.5,57\n" in run.session.store.get(state.brief.inputs["target.csv"])
    assert values.caveat(state.brief, only, run.session.store) == ""


def test_another_figure_of_a_pdf_opens_as_shapes_and_live_text():
    state = pair(Task(target=PAPER, page=1)).finish()
    assert (state.ending.status, state.brief.toolchain) == ("accepted", "svg")
    assert all(each in state.result.program for each in ("<circle", 'fill="#f6e3b4"', ">Bake<"))
    assert state.result.evidence.score >= 0.9


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_svg_opens_as_it_was_written(encoding):
    state = pair(Task(target=File("oven.svg", ICON.encode(encoding)))).finish()
    assert state.result.program.strip() == ICON.strip()


def test_a_vector_file_that_is_given_as_a_picture_is_traced():
    state = pair(Task(target=File("oven.svg", ICON.encode()), as_picture=True)).finish()
    assert state.rounds[0].traced and not state.brief.target.drawing


def test_a_chart_is_a_drawing_for_whoever_asks_for_an_svg():
    brief = brief_of(toolchain="svg")
    assert brief.target.drawing and not brief.inputs


def test_a_bitmap_of_a_chart_needs_a_model():
    with pytest.raises(InputError, match="but from a chart in a PDF or an SVG"):
        pair(Task(target=PAPER, page=2, as_picture=True, toolchain="matplotlib"))


def test_the_values_lie_beside_a_persons_own_program_only_if_it_names_them():
    assert not brief_of(code=File("mine.py", TYPED.encode())).inputs
    assert "target.csv" in brief_of(code=File("mine.py", b"open('target.csv')")).inputs


def test_a_table_makes_the_target_a_style_unless_it_is_the_targets_own():
    borrowing = brief_of(data=File("mine.csv", b"a,b\n1,2\n"))
    assert borrowing.borrows_look and "target.csv" not in borrowing.inputs
    assert not brief_of(data=File("target.csv", b"a,b\n1,2\n")).borrows_look


def test_a_model_gets_the_file_the_words_and_each_small_panel(endpoint):
    def wide(figure):
        rise(figure, 60, 60, 200, 160)
        loaves(figure, 400, 60, 560, 160)

    endpoint.script(program(TYPED), ACCEPT)
    task = Task(target=File("wide.pdf", document(wide)), crop=(0, 40, 612, 210))
    run = pair(task, model=MODEL, api_base=endpoint.url)
    state, asked = run.finish(), endpoint.requests[0]
    for fact in ("`target-2.csv`", "Mon,42", '"Spelt": line in #3f7f93', "216 × 60 mm"):
        assert fact in asked.text
    assert 'DejaVuSans 10 pt, #000000: "Hours after feeding"' in asked.text
    assert len(asked.pictures) == 3

    # It typed values instead, and so they are estimates.
    caveat = values.caveat(state.brief, state.rounds[0], run.session.store)
    verifier = Verifier.of(state, run.crew.toolchain, run.session.store)
    made = figure_or_zip(verifier, TYPED, "zip", paper_for("column", None, None), caveat)
    assert b"values are estimates" in zipfile.ZipFile(io.BytesIO(made.content)).read("README.md")
