"""Figures at a size in print."""

import base64
import ctypes
import io
import re

import numpy as np
import pypdfium2
import pytest
from fontTools.ttLib import TTFont
from lxml import etree
from PIL import Image
from pypdfium2 import raw

import toolchains
from tests.tiers import using
from tests.toolchains.helpers import RED, picture, said, share
from toolchains import InputError, Options
from toolchains.paper import Paper, paper_for

PLOT = "import matplotlib.pyplot as plt\n"
CHART = (
    PLOT
    + r"""plt.bar(["北京", "Oslo"], [1, 2], color="red")
plt.ylabel(r"Yield $\alpha$")
plt.savefig("chart.png", bbox_inches="tight")
"""
)
DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 20">
<rect x="-50" y="-50" width="70" height="200" fill="red"/>
<text x="21" y="10" font-size="4" font-family="sans-serif">Yield 北京</text>
</svg>"""
TIKZ = r"\fill[red] (0,0) rectangle (2,1); \node at (3,.5) {Yield};"
PROGRAMS = {"matplotlib": CHART, "svg": DRAWING, "tikz": TIKZ}
SIZE = Paper(width_mm=89, height_mm=60, dpi=200)
POINTS = (89 / 25.4 * 72, 60 / 25.4 * 72)


def made(name, format, paper=SIZE, program=None, **options):
    options = Options(format=format, paper=paper, **options)
    result = toolchains.get(name).run(program or PROGRAMS[name], {}, options)
    assert not result.errors, said(result) + result.output
    return result


def laid_out(*lines, size="column", **paper):
    """The elements by name, in a render of 1,051 pixels to the column."""
    paper = paper_for(size, **paper)
    result = made("matplotlib", "png", paper, PLOT + "\n".join(lines), trace=True)
    return {each.name: each for each in result.trace.elements}, result


def points(element):
    return element.font_size * 72 / 300


@pytest.mark.parametrize("name", [*map(using, PROGRAMS)])
def test_pdf_has_the_exact_size_and_live_text_in_embedded_fonts(name):
    result = made(name, "pdf")
    page = pypdfium2.PdfDocument(result.artifacts["pdf"])[0]
    assert page.get_size() == pytest.approx(POINTS, abs=0.01)
    text = page.get_textpage().get_text_range()
    assert "Yield" in text and ("北京" in text or name == "tikz")
    for each in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        length = ctypes.c_size_t()
        raw.FPDFFont_GetFontData(raw.FPDFTextObj_GetFont(each), None, 0, length)
        assert raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(each)) == 1
        assert 0 < length.value < 100_000  # a Type 3 font has no file
    assert 0.15 < share(picture(result), RED) < 0.6


@pytest.mark.parametrize("name", [*map(using, PROGRAMS)])
def test_png_has_the_exact_size(name):
    assert picture(made(name, "png")).size == (701, 472)


@pytest.mark.parametrize("name", ["matplotlib", "svg"])
def test_eps_has_the_exact_size_and_no_type_3(name):
    eps = made(name, "eps").artifacts["eps"].decode("latin-1")
    box = re.search(r"%%HiResBoundingBox: 0 0 (\S+) (\S+)", eps)
    assert (float(box[1]), float(box[2])) == pytest.approx(POINTS, abs=0.01)
    kinds = set(re.findall(r"/FontType (\d+)", eps))
    assert kinds and "3" not in kinds


@pytest.mark.parametrize("name", ["matplotlib", "svg"])
def test_svg_has_the_exact_size_and_carries_each_letter_of_its_live_text(name):
    svg = made(name, "svg").artifacts["svg"]
    root = etree.fromstring(svg)
    assert (root.get("width"), root.get("height")) == ("89mm", "60mm")
    letters = set("".join("".join(root.xpath("//*[local-name()='text']//text()")).split()))
    files = (base64.b64decode(each) for each in re.findall(rb"woff;base64,([^)]+)", svg))
    carried = {chr(code) for each in files for code in TTFont(io.BytesIO(each)).getBestCmap()}
    assert set("Yield北京") <= letters <= carried
    assert len(svg) < 60_000


def test_a_drawing_on_other_paper_is_centred_and_shows_nothing_beyond_its_edges():
    red = (np.asarray(picture(made("svg", "png"))) == RED).all(axis=2)
    rows = np.flatnonzero(red.any(axis=1))
    assert (rows[0], rows[-1]) == pytest.approx((61, 411), abs=1)


@pytest.mark.parametrize(
    ("style", "corner"), [("background: red", RED), ("enable-background:new 0 0", (255, 255, 255))]
)
def test_a_pdf_has_the_background_of_its_drawing(style, corner):
    drawing = DRAWING.replace("viewBox", f'style="{style}" viewBox')
    assert picture(made("svg", "pdf", None, drawing)).getpixel((590, 290)) == corner


def test_a_centred_line_of_spans_stays_whole_in_a_pdf():
    text = '<text x="20" y="15" font-size="5" text-anchor="middle">Two <tspan>words</tspan></text>'
    drawing = DRAWING.partition("\n")[0] + text + "</svg>"
    inked = np.asarray(picture(made("svg", "pdf", SIZE, drawing)).convert("L")) < 128
    columns = np.flatnonzero(inked.any(axis=0))
    assert (columns[0] + columns[-1]) / 2 == pytest.approx(300, abs=6)
    assert np.diff(columns).max() < 30


@pytest.mark.parametrize(
    ("size", "stated", "type_pt", "pixels"),
    [("column", None, 7, (1051, 788)), ("183x70mm", 9, 9, (2161, 827))],
)
def test_type_has_its_size_on_paper_and_lines_keep_step(size, stated, type_pt, pixels):
    parts, result = laid_out("plt.plot([0, 1], lw=2); plt.title('T')", size=size, type_pt=stated)
    assert points(parts["x tick '0.0'"]) == pytest.approx(type_pt, abs=0.02)
    assert points(parts["title"]) == pytest.approx(1.2 * type_pt, abs=0.02)
    assert parts["line"].stroke_width == pytest.approx(parts["x tick '0.0'"].font_size / 5, 0.02)
    png = Image.open(io.BytesIO(result.artifacts["png"]))
    assert (png.size, round(png.info["dpi"][0])) == (pixels, 300)


def test_a_legend_and_a_note_stay_where_they_were_put():
    parts, _ = laid_out(
        "plt.plot([1, 0], label='A label'); plt.legend(loc=(0.77, 0.6))",
        "plt.annotate('Note', (0.5125, 0.2), xycoords='figure fraction')",  # the axes' middle
        type_pt=9,
    )
    (left, top, right, bottom), legend = parts["axes"].box, parts["legend"].box
    assert parts["text 'Note'"].box[0] == pytest.approx((left + right) / 2, abs=8)
    assert 0.9 < (legend[2] - left) / (right - left) <= 1
    assert (bottom - legend[3]) / (bottom - top) == pytest.approx(0.6, abs=0.01)


def test_type_shrinks_to_keep_labels_apart_unless_its_size_was_stated():
    crowded = "plt.figure(figsize=(12, 9)); plt.plot([0, 31]); plt.yticks(range(32))"
    parts, result = laid_out(crowded)
    assert 5 <= round(points(parts["y tick '0'"]), 1) < 7
    assert "so that the labels fit" in said(result)
    parts, result = laid_out(crowded, type_pt=7)
    assert (round(points(parts["y tick '0'"]), 1), said(result)) == (7, "")


def test_eps_mixes_a_faint_colour_with_its_ground():
    result = made("matplotlib", "eps", None, PLOT + "plt.plot([0, 1], 'r', alpha=0.25)")
    assert b"1 0.75 0.75 setrgbcolor" in result.artifacts["eps"]
    assert said(result) == ""


@pytest.mark.parametrize("name", [*map(using, PROGRAMS)])
def test_too_many_pixels_are_refused(name):
    options = Options(paper=paper_for("1500mm", dpi=2400))
    assert "100 megapixels" in said(toolchains.get(name).run(PROGRAMS[name], {}, options))


def test_sizes_are_read_as_typed():
    assert paper_for(" 89 × 60.5 MM", 600) == Paper(width_mm=89, height_mm=60.5, dpi=600)
    assert paper_for("slide").sheet.pixels(1) == (1920, 1080)


@pytest.mark.parametrize(
    ("size", "dpi", "words"),
    [
        ("89", None, "not a size"),
        ("0mm", None, "width must be from 5 to 1500 mm"),
        ("89x0mm", None, "height must be"),
        ("column", float("nan"), "resolution must be"),
    ],
)
def test_a_bad_size_is_named(size, dpi, words):
    with pytest.raises(InputError, match=words):
        paper_for(size, dpi)


@pytest.mark.extra
def test_tikz_says_when_its_type_becomes_tiny():
    wide = r"\path (0,0) rectangle (26.7,2); \node at (3,1) {Yield};"
    assert "only 3.3 pt on paper" in said(made("tikz", "pdf", program=wide))
