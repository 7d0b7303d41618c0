import os

import pytest

import toolchains
from tests.toolchains.helpers import BLUE, RED, picture, run, said, share
from toolchains import Options
from toolchains.installing import CHECKOUT
from toolchains.tikz import formats, texlive

pytestmark = pytest.mark.extra

SQUARE = r"\fill[red] (0,0) rectangle (2,2);"


def tikzpicture(*lines):
    return "\n".join([r"\begin{tikzpicture}", *lines, r"\end{tikzpicture}", ""])


def document(body, preamble="", kind="[tikz]{standalone}"):
    """Its body begins on line 4."""
    return f"\\documentclass{kind}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def draw(program, **settings):
    return run("tikz", program, {"data.csv": b"a,b\n0,0\n1,2\n"}, size=(200, 200), **settings)


@pytest.mark.parametrize(
    "program",
    [
        SQUARE + " % no environment",
        "\ufeff\\newcommand{\\tile}{" + SQUARE + "}\r\n" + tikzpicture(r"\tile"),
        "\\usepackage[dvipsnames]{xcolor}\n\\usetikzlibrary{automata}\n\\colorlet{a}{Apricot}\n"
        "\\tikzset{every picture/.style={red}}\n\\node[state, fill, inner sep=1cm] {};",
        f"\\begin{{figure}}\\centering\n{tikzpicture(SQUARE)}\\end{{figure}}",
        r"\addplot[red, line width=4cm] table[col sep=comma] {data.csv};",
    ],
    ids=["commands", "macro", "preamble", "figure", "plot"],
)
def test_bare_picture_is_completed(program):
    result = draw(program)
    assert result.diagnostics == ()
    assert share(picture(result), RED) > 0.4


@pytest.mark.parametrize("format", ["png", "pdf"])
def test_article_is_cropped_to_a_picture_that_runs_off_the_sheet(format):
    wide = tikzpicture(r"\fill[red] (0,0) rectangle (30,10);")
    drawn = picture(draw(document(wide, r"\usepackage{tikz}", "{article}"), format=format))
    assert drawn.width / drawn.height == pytest.approx(3, abs=0.1)
    assert share(drawn, RED) > 0.9


def test_slide_is_shown_whole_with_its_last_overlay():
    overlays = tikzpicture(SQUARE, r"\pause\fill[blue] (3,0) rectangle (5,2);")
    slide = document(rf"\begin{{frame}}{overlays}\end{{frame}}", r"\usepackage{tikz}", "{beamer}")
    result = draw(slide)
    assert said(result) == "warning: It makes 2 pages. Only page 2 is used."
    assert picture(result).size == (200, 150)
    assert share(picture(result), BLUE) > 0.02


def test_references_and_remembered_positions_get_another_pass():
    body = r"\section{A}\label{a}\ref{a}\ref{b}"
    result = draw(document(body, r"\usepackage{tikz}", "{article}"))
    assert said(result) == "warning, line 4: Reference `b' is undefined, and shows as ??."
    corner = r"\tikz[remember picture, overlay] \fill[red] (current page.center) circle (30);"
    drawn = picture(draw(document(f"a{corner}", r"\usepackage{tikz}", "{article}")))
    assert share(drawn, RED) > 0.7


def in_loop(fault):
    return tikzpicture(r"\foreach \i in {1,2} {", fault, r"\draw (0,0) circle (\i);", "}")


def in_axis(*lines):
    return "\n".join([r"\begin{axis}[", *lines, r"\addplot {x^2};", r"\end{axis}"])


@pytest.mark.parametrize(
    ("program", "line", "told"),
    [
        (in_loop(r"\draw[bleu] (0,0) -- (1,\i);"), 3, "/tikz/bleu"),
        (in_loop(r"\node at (1,2) {a_b};"), 3, "Missing $"),
        (in_axis("xlabel=x,", "ylable=y]"), 3, "ylable"),
        (in_axis("]", r"\addplot[color=teel] {x};"), 3, "teel"),
        (tikzpicture(r"\draw (0,0) -- (1,1)", "", SQUARE), 2, "semicolon"),
        (tikzpicture(r"\node {a;", SQUARE), 2, "The { on this line is never closed"),
        (tikzpicture(r"\node {a ≤ b};"), 2, r"$\leq$"),
        (document(tikzpicture(r"\node[right=of a] {};")), 5, r"\usetikzlibrary{positioning}"),
        (document(tikzpicture(SQUARE)).removesuffix("\\end{document}\n"), 3, "never closed"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_error_is_placed_where_it_was_made(program, line, told):
    (error,) = draw(program).diagnostics
    assert (error.line, error.severity) == (line, "error")
    assert told in error.message


def test_dropped_letters_fail_and_a_stray_semicolon_does_not():
    result = draw(tikzpicture(SQUARE + ";", r"\node {25 °C, 你好};"))
    assert "warning, line 2: “;” was dropped" in said(result)
    assert "error, line 3: These characters were dropped: 你好." in said(result)


@pytest.mark.parametrize("line", ["Label", r"\draw plot file {gone.table};"])
def test_a_word_outside_a_node_or_a_plot_without_its_file_fails(line):
    assert [each.line for each in draw(tikzpicture(SQUARE, line)).errors] == [3]


def test_what_a_library_of_pgf_spills_is_not_blamed_on_the_program():
    program = (CHECKOUT / "benchmarks/trial/figures/integral.tex").read_text()
    assert draw(program).diagnostics == ()
    assert "“.01pt” was dropped" in said(draw(f"{program}% or its own .01pt"))


def test_missing_package_is_a_matter_of_set_up_that_a_session_can_get_past():
    (error,) = draw(document(tikzpicture(SQUARE), r"\usepackage{bm,nosuchpackage}")).errors
    assert error.line == 2
    assert "nosuchpackage is not installed" in error.message
    assert "set-up, not a mistake in the program. Do without it" in error.message


def test_tex_without_tikz_is_not_installed(monkeypatch):
    monkeypatch.setattr(texlive, "_PACKAGES", ("tikz.sty", "nosuchpackage.sty"))
    assert not toolchains.get("tikz").installed()


def test_starts_no_program_and_writes_nowhere_else_even_unconfined(at_level, home):
    at_level("none")
    escape = r"\ifnum\pdfshellescape>0 \escapes\fi"
    assert draw(tikzpicture(SQUARE, escape)).diagnostics == ()
    assert draw(tikzpicture(SQUARE, rf"\immediate\openout9={home}/left.tex ")).errors
    assert not (home / "left.tex").exists()


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (r"\usetikzlibrary{calc}", r"\shade[ball color=red] (0,0) circle (1) node {$\pi$ 好};"),
        # These write to the PDF while they load, which a format would lose.
        (r"\usetikzlibrary{patterns,shadows}", r"\draw[pattern=bricks, circular glow] circle (1);"),
        ("", r"\foreach \i in {1,...,9} \fill (rand,rand) circle (.1);"),
        ("", r"\drwa (0,0);"),
    ],
)
def test_format_changes_no_result(preamble, body, monkeypatch):
    program = document(tikzpicture(body), preamble)
    assert formats.for_document(program, Options())
    with_format = draw(program)
    monkeypatch.setattr(formats, "for_document", lambda *_: None)
    assert draw(program) == with_format


def test_programs_that_share_a_format_do_not_share_their_definitions():
    plain = document(tikzpicture(SQUARE))
    recoloured = document(tikzpicture(SQUARE), r"\definecolor{red}{rgb}{0,0,1}")
    assert formats.for_document(plain, Options()) == formats.for_document(recoloured, Options())
    assert share(picture(draw(recoloured)), BLUE) > 0.9
    assert share(picture(draw(plain)), RED) > 0.9


def test_least_recently_used_formats_go(tmp_path, monkeypatch):
    texlive.worker()  # made with the real folder
    folder = tmp_path / "formats"
    folder.mkdir()
    monkeypatch.setattr(texlive, "formats_folder", lambda: folder)
    for age in range(formats.MOST_KEPT):
        (folder / f"{age}.fmt").touch()
        os.utime(folder / f"{age}.fmt", (1000 - age, 1000 - age))
    assert share(picture(draw(document(tikzpicture(SQUARE)))), RED) > 0.9
    assert len(list(folder.iterdir())) == formats.MOST_KEPT
    assert not (folder / f"{formats.MOST_KEPT - 1}.fmt").exists()
