import io

import pypdfium2
import pytest
from matplotlib.patheffects import Normal

from tests.toolchains.reading.charts import bars, bottom_axis, left_axis, read, read_svg, saved
from toolchains import InputError, Limits
from toolchains.reading import pages, pdf, read_chart

WORDS = {"Growth of yeast (mg/l)", "Hours since 9:30"}


def labelled(axes):
    axes.plot((0, 10, 20), (-1.5, 4, 2.25))
    axes.set(ylabel="Growth of yeast (mg/l)", xlabel="Hours since 9:30")


def axis_labels(chart):
    return {each.text for each in chart.texts if each.role == "axis label"}


@pytest.mark.parametrize("family", ["DejaVu Sans", "STIXGeneral"])
def test_text_that_is_drawn_as_nameless_outlines(family):
    chart = read(labelled, settings={"font.family": family, "path.effects": [Normal()]})
    assert (chart.series[0].y, axis_labels(chart)) == ((-1.5, 4, 2.25), WORDS)


def test_an_svg_names_glyphs_that_no_common_font_would():
    chart = read(lambda axes: axes.bar(["Köln", "Жук"], [1, 2]), "svg")
    assert chart.series[0].x == ("Köln", "Жук")


def test_a_font_that_does_not_say_which_letters_it_has():
    file = saved(labelled, settings={"pdf.fonttype": 42, "pdf.compression": 0})
    nameless = file.replace(b"/ToUnicode", b"/NoUnicode")
    assert nameless != file
    chart = read_chart("chart.pdf", nameless, Limits())
    assert (chart.series[0].y, axis_labels(chart)) == ((-1.5, 4, 2.25), WORDS)


def test_hidden_text_and_shadows_change_nothing():
    hidden = '<text x="50" y="204" text-anchor="end" opacity="0">70</text>'
    shadow = '<filter id="s"><feDropShadow/></filter><g filter="url(#s)">{}</g>'
    body = hidden + left_axis((0, 10, 20)) + bottom_axis("ab") + shadow.format(bars((50, 75)))
    assert read_svg(body).series[0].y == (10, 15)


def test_a_region_of_a_turned_page():
    def draw(pair):
        pair[0].bar(["a", "b"], [1, 2])
        pair[1].bar(["c", "d"], [30, 40])

    source = pypdfium2.PdfDocument(saved(draw, ncols=2))
    document, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    document.new_page(100, 100)
    page, figure = document.new_page(252, 360), source.page_as_xobject(0, document).as_pageobject()
    figure.transform(pypdfium2.PdfMatrix(0, 1, -1, 0, 252, 0))
    page.insert_obj(figure)
    page.gen_content()
    page.set_rotation(90)
    document.save(file)
    chart = read_chart("paper.pdf", file.getvalue(), Limits(), 2, (180, 0, 360, 252))
    assert ([each.y for each in chart.series], chart.size) == ([(30, 40)], (180, 252))
    first = read_chart("paper.pdf", file.getvalue(), Limits())
    assert first.notes[0] == "Only the first of its 2 pages was read."


def test_a_diagram_is_no_chart():
    steps = "".join(
        f'<rect x="{20 + 100 * n}" y="90" width="70" height="{40 + 5 * n}" fill="gold"/>'
        f'<text x="{50 + 100 * n}" y="115">{n + 1}</text>'
        for n in range(4)
    )
    chart = read_svg(steps)
    assert (chart.panels, len(chart.texts)) == ((), 4)
    assert chart.notes[0].startswith("No chart was found")


def test_a_description_in_pixels_measures_the_same():
    chart = read(labelled).resized(1000)
    (panel,), (x, y) = chart.panels, chart.series[0].points[1]
    assert chart.size == pytest.approx((1000, 700))
    assert (panel.axes[0].value_at(x), panel.axes[1].place_of(4)) == pytest.approx(
        (10, y), abs=0.01
    )


@pytest.mark.parametrize(
    ("name", "content", "page", "cause"),
    [
        ("a.pdf", b"%PDF-1.4 cut", 1, "It is damaged"),
        ("a.svg", b"<svg", 1, "not well formed"),
        ("a.svg", b"<html/>", 1, "not <svg>"),
        ("a.svg", b'<svg xmlns="http://www.w3.org/2000/svg"/>', 3, "no page 3"),
        ("a.txt", b"words", 1, "not a PDF or an SVG"),
    ],
)
def test_what_cannot_be_opened_says_why(name, content, page, cause):
    with pytest.raises(InputError, match=cause):
        read_chart(name, content, Limits(), page)


@pytest.mark.parametrize(("limit", "words"), [("MOST_OBJECTS", "shapes"), ("MOST_NODES", "points")])
def test_a_page_past_a_limit_is_refused(monkeypatch, limit, words):
    monkeypatch.setattr(pdf, limit, 10)
    with pytest.raises(InputError, match=f"limit of 10 {words}"):
        pdf.marks_of(pages.open_page(saved(labelled)))


def test_a_crop_through_the_tick_labels_does_not_change_them():
    file = saved(lambda axes: axes.plot(["a", "b"], [150, 180]))
    whole = read_chart("chart.pdf", file, Limits())
    left, _, right, _ = next(each.box for each in whole.texts if each.text == "150")
    cut = read_chart("chart.pdf", file, Limits(), 1, (left + (right - left) / 3, 0, 360, 252))
    assert cut.series[0].y == whole.series[0].y == (150, 180)
