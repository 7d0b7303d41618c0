"""A file shows what its preview does."""

import random

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFont
from pypdfium2 import raw

from tests.toolchains.helpers import BLUE, RED, picture, run, said, share
from tests.toolchains.test_svg import BLACK, WHITE, document, draw
from toolchains.print_layout import proofing
from toolchains.svg.browser.mending import mend
from toolchains.svg.document import parse
from toolchains.svg.export import export

SIZE = (600, 600)
PLOT = "import matplotlib.pyplot as plt\nplt.figure(figsize=(4, 2)); plt.axis('off')\n"
TEXT = '<text x="20" y="60" font-size="30" font-family="DejaVu Sans" {}>{}</text>'
DISC = '<circle cx="100" cy="50" r="45" fill="red" {}/>'
SHADOW = (
    '<filter id="f"><feDropShadow dx="3" dy="3" stdDeviation="1" flood-color="blue"/></filter>'
    '<g filter="url(#f)"><rect x="10" y="25" width="120" height="50" fill="red"/>'
    f"{TEXT.format('', 'Card')}</g>"
)
CRESCENT = (
    '<mask id="m"><rect width="200" height="100" fill="white"/><circle cx="120" cy="40" r="35"/>'
    "</mask>" + DISC.format('mask="url(#m)"')
)


def page_of(result):
    return pypdfium2.PdfDocument(result.artifacts["pdf"])[0]


def words_of(result):
    return "".join(page_of(result).get_textpage().get_text_range().split())


def pictures_in(result):
    return len(list(page_of(result).get_objects([raw.FPDF_PAGEOBJ_IMAGE])))


def assert_alike(printed, shown):
    """A letter out of place would be some hundred pixels."""
    first, second = (np.asarray(picture(each).reduce(3), int) for each in (printed, shown))
    assert (abs(first - second).max(axis=2) > 100).sum() < 5


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (TEXT.format('stroke="#fff" stroke-width="8" paint-order="stroke"', "Halo"), "Halo"),
        (TEXT.format("", '10<tspan baseline-shift="super" font-size="20">3</tspan>'), "103"),
        (TEXT.format("", "مرحبا שלום"), "ש"),
        (CRESCENT, ""),
        (DISC.format('style="mix-blend-mode: multiply"') + TEXT.format('fill="cyan"', "A"), "A"),
    ],
    ids=["halo", "superscript", "right to left", "mask", "blend"],
)
def test_pdf_of_a_drawing_is_its_preview_in_shapes_and_live_text(body, words):
    printed = draw(body, format="pdf")
    assert_alike(printed, draw(body, size=SIZE))
    assert words in words_of(printed)
    assert (said(printed), pictures_in(printed)) == ("", 0)


def test_a_shadow_becomes_a_picture_under_live_text():
    printed = draw(SHADOW, format="pdf")
    assert_alike(printed, draw(SHADOW, size=SIZE))
    assert (words_of(printed), pictures_in(printed)) == ("Card", 1)
    assert said(printed).startswith("warning, line 2: PDF cannot hold a filter")


def test_what_pdf_would_draw_otherwise_is_taken_from_the_preview():
    """svg2pdf does not repeat a gradient."""
    body = (
        '<linearGradient id="g" x2="0.2" spreadMethod="repeat"><stop stop-color="red"/>'
        '<stop offset="1" stop-color="blue"/></linearGradient>'
        f'<rect x="150" width="50" height="25" fill="url(#g)"/>{TEXT.format("", "Kept")}'
    )
    printed = draw(body, format="pdf")
    assert_alike(printed, draw(body, size=SIZE))
    assert (words_of(printed), pictures_in(printed)) == ("Kept", 1)
    assert "at the top right as shapes" in said(printed) and "differs" not in said(printed)


def test_a_pattern_that_drifts_is_one_picture_under_live_text():
    body = (
        '<pattern id="p" width="4.33" height="4.33" patternUnits="userSpaceOnUse">'
        '<rect width="2" height="5"/></pattern><rect width="200" height="90" fill="url(#p)"/>'
    ) + TEXT.format('fill="red"', "Kept")
    printed = draw(body, format="pdf")
    assert (words_of(printed), pictures_in(printed)) == ("Kept", 1)
    assert [each.message for each in printed.diagnostics] == [
        "PDF cannot hold a pattern as shapes, so it is embedded as a picture."
    ]


def test_eps_of_a_drawing_has_live_text_and_a_picture_for_a_mask():
    halo = TEXT.format('stroke="#fff" stroke-width="8" paint-order="stroke"', "Halo")
    made = draw(CRESCENT + halo, format="eps")
    assert [each.message for each in made.diagnostics] == [
        "EPS cannot hold a mask as shapes, so it is embedded as a picture."
    ]
    assert b"/ImageType" in made.artifacts["eps"] and b"DejaVuSans" in made.artifacts["eps"]


def test_a_font_that_the_file_carries_is_drawn_and_printed():
    carrying = run("svg", document(TEXT.format('font-weight="bold"', "Logo")), format="svg")
    renamed = carrying.artifacts["svg"].decode().replace("DejaVu Sans", "Our Own")
    shown, printed = run("svg", renamed, size=SIZE), run("svg", renamed, format="pdf")
    assert (said(shown), said(printed), words_of(printed)) == ("", "", "Logo")
    assert_alike(printed, shown)
    assert_alike(shown, draw(TEXT.format('font-weight="bold"', "Logo"), size=SIZE))


@pytest.mark.parametrize("format", ["pdf", "svg", "eps"])
def test_a_chart_with_a_formula_and_hatches_needs_no_picture(format):
    chart = (
        PLOT + r"plt.bar([0, 1], [1, 2], hatch='//'); plt.title(r'$\sum_i \frac{10^i}{2}$', y=0.7)"
    )
    assert said(run("matplotlib", chart, format=format)) == ""


def test_a_dashed_line_that_leaves_the_page_needs_no_picture():
    chart = PLOT + "plt.plot([0, 0.3, 1], [97, 0.5, 0.6], '--', lw=3); plt.ylim(0, 1)"
    assert said(run("matplotlib", chart, format="pdf")) == ""


def test_a_label_that_eps_would_hide_under_a_faint_band_is_kept():
    chart = PLOT + "plt.text(0, 0, 'Under'); plt.plot([-9, 9], [0, 0], lw=40, alpha=.2, zorder=9)"
    made = run("matplotlib", chart, format="eps")
    assert "in the middle as shapes" in said(made) and "differs" not in said(made)
    assert b"colorimage" in made.artifacts["eps"]


def test_what_a_charts_pdf_would_lose_is_taken_from_the_preview():
    chart = PLOT + (
        "note = plt.text(0, 0.8, 'Lost', size=20); draw = note.draw\n"
        "note.draw = lambda on: draw(on) if 'Agg' in type(on).__name__ else None\n"
        "plt.text(0.7, 0, 'Kept')"
    )
    printed = run("matplotlib", chart, format="pdf")
    assert "at the top left as shapes" in said(printed) and "differs" not in said(printed)
    assert (words_of(printed), pictures_in(printed)) == ("Kept", 1)
    assert share(picture(printed).crop((70, 30, 180, 90)), BLACK) > 0.05


@pytest.mark.extra
def test_what_a_web_pages_pdf_would_lose_is_taken_from_the_preview():
    page = (
        "<body style='margin: 0; background: #f00; font: 20px sans-serif'>Kept"
        "<div style='margin: 90px; height: 60px; backdrop-filter: invert(1)'></div>"
    )
    printed = run("html", page, size=(400, 300), format="pdf")
    assert share(picture(printed), (0, 255, 255)) == pytest.approx(0.11, abs=0.01)
    assert (words_of(printed), pictures_in(printed)) == ("Kept", 1)


@pytest.mark.parametrize(
    ("ink", "ground"), [(BLACK, WHITE), ((150,) * 3, WHITE), (BLUE, RED), (WHITE, (0, 0, 0, 0))]
)
def test_one_lost_label_is_noticed_and_a_pixels_shift_is_not(ink, ground):
    """The type is 5 pt across a page."""
    chance, font = random.Random(str(ink)), ImageFont.load_default(proofing.SIDE / 104)
    places = [(x + chance.random() * 40, y) for x in range(20, 900, 90) for y in (30, 70, 110)]

    def labelled(places, shift=0):
        image = Image.new("RGBA", (1000, 160), ground)
        for x, y in places:
            ImageDraw.Draw(image).text((x + shift, y + shift), f"{x % 90 + 10:.0f}", ink, font)
        return image

    assert proofing.differences(labelled(places), labelled(places, 1.5)) == []
    x, y = lost = chance.choice(places)
    (box,) = proofing.differences(labelled(places), labelled(set(places) - {lost}))
    assert box[0] < x / 1000 < box[2] < box[0] + 0.12 and box[1] < (y + 10) / 160 < box[3]


def test_a_drawing_that_the_converter_gives_up_on_becomes_a_picture():
    endless = '<clipPath id="c" clip-path="url(#c)"><rect width="100" height="100"/></clipPath>'
    printed = draw(endless + DISC.format('clip-path="url(#c)"'), format="eps")
    assert "embedded as a picture" in said(printed)
    assert printed.artifacts["eps"].startswith(b"%!PS")


def test_a_bug_in_writing_a_file_is_not_hidden_by_a_picture(monkeypatch):
    monkeypatch.setattr("toolchains.svg.export.pdf.write", lambda page: page.no_such_thing)
    root = parse(document(DISC.format("")))
    with pytest.raises(AttributeError, match="no_such_thing"):
        export(root, mend(root)[1], "pdf")
