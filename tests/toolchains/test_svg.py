import base64

import numpy as np
import pypdfium2
import pytest
import resvg_py
from PIL import Image

from tests.toolchains.helpers import RED, chequers, encoded, picture, run, said, share
from toolchains import Options, svg

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
LEFT_HALF = '<rect width="100" height="100" fill="#f00"/>'

ILLUSTRATOR = """<?xml version="1.0" encoding="iso-8859-1"?>
<!-- Generator: Adobe Illustrator 16.0.0, SVG Export Plug-In -->
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [
  <!ENTITY ns_svg "http://www.w3.org/2000/svg">
  <!ENTITY ns_ai "http://ns.adobe.com/AdobeIllustrator/10.0/">
]>
<svg version="1.1" xmlns="&ns_svg;" xmlns:i="&ns_ai;" x="0px" y="0px" viewBox="0 0 200 100"
     style="enable-background:new 0 0 200 100;" xml:space="preserve">
<style type="text/css"><![CDATA[ .st0{fill:#FF0000;} ]]></style>
<switch>
  <foreignObject requiredExtensions="&ns_ai;" width="1" height="1"><i:pgfRef/></foreignObject>
  <g i:extraneous="self" id="Ebène"><rect class="st0" width="100" height="100"/></g>
</switch>
</svg>"""

INKSCAPE = """<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<svg width="200mm" height="100mm" viewBox="0 0 200 100" xmlns="http://www.w3.org/2000/svg"
   xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
   xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd">
  <sodipodi:namedview pagecolor="#ffffff" inkscape:document-units="mm"/>
  <g inkscape:label="Layer 1" inkscape:groupmode="layer" transform="translate(0,-197)">
    <rect style="fill:#ff0000;stroke:none" y="197" width="100" height="100"/>
  </g>
</svg>"""


def document(body, frame='viewBox="0 0 200 100"'):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {namespaces} {frame}>\n{body}\n</svg>"


def draw(body, **options):
    return run("svg", document(body), **options)


def assert_left_half_is_red(image):
    assert image.width / image.height == pytest.approx(2, abs=0.02)
    assert share(image.crop((0, 0, image.width // 2, image.height)), RED) > 0.97
    assert share(image, RED) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("format", ["png", "pdf"])
@pytest.mark.parametrize(
    "source",
    [
        document(LEFT_HALF, 'width="100%" height="100%" viewBox="0 0 200 100"'),
        document(LEFT_HALF, 'width="100%" viewBox="0 0 200 100"'),
        document(LEFT_HALF, 'width="50" viewBox="0 0 200 100"'),
        document(LEFT_HALF, 'width="auto" height="auto" viewBox="0 0 200 100"'),
        document(LEFT_HALF, 'width="100%" height="100%"'),
        document(LEFT_HALF, ""),
        document(LEFT_HALF, 'width="80mm" height="40mm" viewBox="0,0,200,100"'),
        document('<rect width="40mm" height="40mm" fill="red"/>', 'width="80mm" height="40mm"'),
        document('<rect width="50%" height="100%" fill="red"/>', 'width="100%" height="100%"'),
        "\ufeff" + document(LEFT_HALF),
        ILLUSTRATOR,
        INKSCAPE,
    ],
    ids=[
        *("100%", "width 100%", "width only", "auto", "100% no viewBox", "no size"),
        *("mm", "mm no viewBox", "all in %", "byte-order mark", "Illustrator", "Inkscape"),
    ],
)
def test_is_framed_as_a_browser_frames_it(source, format):
    result = run("svg", source, size=(200, 100), format=format)
    assert said(result) == ""
    assert_left_half_is_red(picture(result))


@pytest.mark.parametrize("extent", ['width="300" height="200"', 'width="100%" height="100%"'])
def test_with_no_size_and_no_target_shows_what_it_draws(extent):
    result = run("svg", document(f'<rect {extent} fill="red"/>', 'width="100%" height="100%"'))
    assert share(picture(result), RED) > 0.99


def test_users_file_is_read_in_its_own_encoding_and_needs_no_consent(monkeypatch):
    monkeypatch.setenv("PAIRCODER_SANDBOX", "none")
    assert_left_half_is_red(picture(svg.rasterise(ILLUSTRATOR.encode("latin-1"), Options())))


def test_users_file_may_embed_a_large_photograph():
    padding = base64.b64encode(bytes(9_000_000)).decode()
    file = document(f'{LEFT_HALF}<image href="data:image/png;base64,{padding}"/>').encode()
    assert_left_half_is_red(picture(svg.rasterise(file, Options(size=(200, 100)))))


def test_missing_namespace_is_drawn_with_a_warning():
    source = '<svg viewBox="0 0 2 1"><!-- old --><rect width="1" height="1" fill="red"/></svg>'
    result = run("svg", source, size=(200, 100))
    assert_left_half_is_red(picture(result))
    assert "warning, line 1: Without xmlns=" in said(result)
    assert share(picture(run("svg", source, format="pdf")), RED) > 0.4


def test_missing_namespace_does_not_hide_a_linked_picture():
    source = '<svg viewBox="0 0 2 1"><image href="photo.png" width="1" height="1"/></svg>'
    assert "linked picture is not loaded" in said(run("svg", source))


def test_other_markup_is_told_what_an_svg_is():
    assert "<svg xmlns=" in run("svg", "<html><svg/></html>").errors[0].message


@pytest.mark.parametrize("format", ["png", "pdf", "eps"])
def test_what_cannot_be_drawn_is_an_error_without_a_traceback(format):
    result = run("svg", document(LEFT_HALF, 'width="0" height="0"'), format=format)
    assert "cannot be drawn" in result.errors[0].message
    assert result.output == ""


@pytest.mark.parametrize("format", ["png", "pdf"])
@pytest.mark.parametrize(
    "text",
    [
        '<text y="85" font-size="90">{}</text>',
        '<g font-family="SimHei, sans-serif"><text y="85" font-size="90">{}</text></g>',
        '<style>tspan {{ font-family: serif }}</style><text y="85" font-size="90">'
        "<tspan>{}</tspan></text>",
        '<text y="85" style="font: 90px serif"><tspan>.</tspan>{}</text>',
    ],
)
def test_chinese_text_has_real_glyphs(text, format):
    """Boxes would look the same for any two letters."""
    one, other = (draw(text.format(letter), format=format) for letter in "一國")
    assert share(picture(other), BLACK) > 2 * share(picture(one), BLACK) > 0
    assert ("SimHei" in said(one)) == ("SimHei" in text)


@pytest.mark.parametrize(
    "font", ['font-family="monospace"', "style=\"font: bold 20px 'DejaVu Sans Mono'\""]
)
def test_pdf_has_real_text_in_the_font_of_the_png(font):
    made = draw(f'<text y="50" {font}>Yield</text>', format="pdf").artifacts["pdf"]
    assert b"DejaVuSansMono" in made
    assert pypdfium2.PdfDocument(made)[0].get_textpage().get_text_range() == "Yield"


def test_chinese_in_a_sans_serif_font_stays_sans_serif():
    text = '<text y="85" font-size="90" font-family="{}">国</text>'
    fallen_back, named = (draw(text.format(each)) for each in ("sans-serif", "Noto Sans CJK JP"))
    assert fallen_back.artifacts == named.artifacts


def test_chinese_text_reaches_eps():
    """A box would take as many bytes for a letter of one stroke as for one of thirty."""
    one, other = (draw(f'<text y="50">{x}</text>', format="eps").artifacts["eps"] for x in "一鬱")
    assert len(other) > len(one) + 300


@pytest.mark.parametrize(
    "text",
    [
        '<text y="80" font-size="80" font-family="No Such Sans">Hi</text>',
        """<text y="80" style="font-size:80px;font-family:'No Such Sans'">Hi</text>""",
        '<style>text { font: bold 80px "No Such Sans", serif }</style><text y="80">Hi</text>',
    ],
)
def test_missing_font_is_named_and_its_text_is_drawn(text):
    result = draw(text)
    assert "line 2: The font 'No Such Sans' is not installed" in said(result)
    assert share(picture(result), BLACK) > 0.04


@pytest.mark.parametrize("family", ["sans-serif", "serif", "monospace", "Sans-Serif", "system-ui"])
def test_generic_font_is_drawn_without_a_warning(family):
    result = draw(f'<text y="80" font-size="80" font-family="{family}">Hi</text>')
    assert said(result) == ""
    assert share(picture(result), BLACK) > 0.03


def test_letter_that_no_font_has_is_named():
    assert "no glyph for '\U00030001'" in said(draw('<text y="50">\U00030001</text>'))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("<script>alert(1)</script>", "<script> is ignored"),
        ('<rect width="9" height="9" transform="rotate(9deg)"/>', "with a unit is ignored"),
        ('<rect width="9" height="9" style="clip-path: circle(4px)"/>', "clip-path is not drawn"),
    ],
)
def test_what_is_not_drawn_is_warned_of(body, words):
    (note,) = draw(body).diagnostics
    assert (note.severity, note.line) == ("warning", 2)
    assert words in note.message


@pytest.mark.parametrize(("side", "pasted"), [(100, True), (6, False)])
def test_tells_a_wrapped_raster_from_a_drawing_with_a_small_one(side, pasted):
    image = f'<image width="{side}" height="{side}" href="data:image/png;base64,{chequers()}"/>'
    assert draw(f'{image}<circle cx="150" cy="50" r="40"/>').pasted is pasted


def test_raster_in_a_pattern_is_pasted_too():
    image = f'<image width="100" height="100" xlink:href="data:image/png;base64,{chequers()}"/>'
    pattern = f'<pattern id="p" width="1" height="1">{image}</pattern>'
    assert draw(f'{pattern}<rect width="100" height="100" fill="url(#p)"/>').pasted


@pytest.mark.parametrize("attribute", ["href", "xlink:href"])
def test_local_picture_is_not_loaded_even_with_no_sandbox(at_level, tmp_path, attribute):
    file = tmp_path / "private.png"
    file.write_bytes(encoded(Image.new("RGB", (8, 8), RED)))
    source = document(f'<image width="200" height="100" {attribute}="{file}"/>')
    (tmp_path / "control.png").write_bytes(resvg_py.svg_to_bytes(svg_string=source))
    assert np.asarray(Image.open(tmp_path / "control.png"))[50, 100, :3].tolist() == list(RED)
    at_level("none")
    result = run("svg", source)
    assert said(result) == "warning, line 2: A linked picture is not loaded."
    assert share(picture(result), WHITE) == 1


def test_external_entity_is_not_read_even_with_no_sandbox(at_level, tmp_path):
    file = tmp_path / "private.xml"
    file.write_text(LEFT_HALF)
    at_level("none")
    result = run("svg", f'<!DOCTYPE svg [<!ENTITY x SYSTEM "{file}">]>' + document("&x;"))
    assert "Entity 'x' not defined" in result.errors[0].message
