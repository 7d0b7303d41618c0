"""An SVG is drawn as a browser shows it."""

import numpy as np
import pytest

from tests.toolchains.helpers import BLUE, RED, picture, said, share
from tests.toolchains.test_svg import document, draw
from toolchains import Options, svg
from toolchains.svg.browser.media import applies

SIZE = (200, 100)
RECT = '<rect fill="#f00" width="200" height="100" {}/>'
HTML = 'xmlns="http://www.w3.org/1999/xhtml"'


def styled(css, attributes=""):
    return f"<style>{css}</style>{RECT.format(attributes)}"


def texts(body):
    result = svg.rasterise(document(body).encode(), Options(size=SIZE, trace=True))
    assert said(result) == ""
    return {each.text: each for each in result.trace.elements if each.text}, picture(result)


@pytest.mark.parametrize(
    "body",
    [
        styled("rect:last-child { fill: #00f }"),
        styled("style ~ :nth-of-type(1):not(.a)[width^='2'] { fill: #00f }"),
        styled("rect { fill: #00f !important }", 'style="fill: red"'),
        styled("#a { fill: #00f } svg > rect { fill: red }", 'id="a"'),
        styled("rect { fill: #00f; fill: bleu } rect:hover { fill: red }"),
        styled("@media screen { rect { fill: #00f } } @media print { rect { fill: red } }"),
        styled(":root { --ink: #00f } rect { fill: var(--ink) }"),
        styled("rect { fill: var(--unset, blue) }"),
        styled("rect { fill: oklch(45.201% 0.31321 264.052) }"),
        styled("rect { fill: hsl(240deg 100% 50%) }"),
        styled("rect { fill: color-mix(in srgb, blue 100%, red) }"),
        styled("rect { fill: currentcolor }", 'color="blue"'),
        styled("svg { fill: blue } rect { fill: unset }"),
        styled("@layer base { @supports (fill: blue) { rect { fill: blue } } }"),
        '<g fill="blue"><rect width="200" height="100" fill="bleu"/></g>',
        styled("rect { fill: light-dark(blue, red) }"),
        '<defs><rect id="a" width="200" height="100" fill="var(--ink)"/></defs>'
        '<use href="#a" style="--ink: red"/><use href="#a" style="--ink: blue"/>',
    ],
)
def test_the_cascade_chooses_the_colour(body):
    result = draw(body, size=SIZE)
    assert said(result) == ""
    assert share(picture(result), BLUE) == 1


@pytest.mark.parametrize(
    "css",
    [
        "transform: translateX(50%)",
        "transform: rotate(0.5turn) translateX(-100px); transform-origin: center",
        "transform: scaleX(0.5); transform-box: fill-box; transform-origin: right",
        "x: calc(50px * 2)",
    ],
)
def test_css_moves_a_shape(css):
    drawn = picture(draw(styled(f"rect {{ {css} }}"), size=SIZE))
    assert (share(drawn, RED), share(drawn.crop((100, 0, 200, 100)), RED)) == (0.5, 1)


def test_media_are_those_of_a_desktop_in_its_light_theme():
    met = ["", "only screen", "not print", "print, (min-width : 40em)", "all and (color)"]
    unmet = ["print", "(prefers-color-scheme: dark)", "screen and (max-width: 600px)", "not all"]
    assert [each for each in met + unmet if applies(each)] == met


def test_a_label_in_html_is_drawn_in_its_box():
    found, drawn = texts(
        "<style>.label { color: #00f; font: 20px sans-serif; text-align: center }</style>"
        '<foreignObject x="50" y="30" width="100" height="60">'
        f'<div {HTML} class="label"><span>Gather</span><br/>and sort</div></foreignObject>'
    )
    first, second = found["Gather"].box, found["and sort"].box
    assert (first[0] + first[2]) / 2 == pytest.approx(100, abs=2)
    assert 30 < first[1] < first[3] <= second[1] < second[3] < 80
    assert found["Gather"].line == 2
    assert share(drawn, BLUE) > 0.005


def test_a_label_in_a_flex_box_is_centred_and_wrapped_and_its_fallback_is_not_drawn():
    found, drawn = texts(
        '<switch><foreignObject width="100%" height="100%" style="overflow: visible" '
        'requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility">'
        f'<div {HTML} style="display: flex; align-items: unsafe center; justify-content: '
        'unsafe center; width: 60px; height: 1px; padding-top: 50px; margin-left: 70px">'
        '<div style="text-align: center; font: 14px sans-serif">Message broker</div></div>'
        '</foreignObject><text x="70" y="50">Messa...</text></switch>'
    )
    assert list(found) == ["Message", "broker"]
    rows, columns = np.nonzero(np.asarray(drawn.convert("L")) < 128)
    middle = (columns.min() + columns.max()) / 2, (rows.min() + rows.max()) / 2
    assert middle == pytest.approx((100, 50), abs=2)


@pytest.mark.parametrize(
    ("name", "same"),
    [
        ("Arial-BoldMT", "bold 40px 'Liberation Sans'"),
        ("TimesNewRomanPS-ItalicMT", "italic 40px 'Liberation Serif'"),
        ("DejaVuSans-BoldOblique", "italic bold 40px 'DejaVu Sans'"),
    ],
)
def test_a_postscript_name_gives_family_weight_and_slant(name, same):
    named, spelled = (
        draw(f'<text y="50" style="font: {font}">Label</text>', size=SIZE)
        for font in (f"40px '{name}'", same)
    )
    assert named.artifacts == spelled.artifacts


def test_variables_pass_through_use_in_a_drawing_that_has_text():
    found, drawn = texts(
        '<defs><rect id="a" width="200" height="100" fill="var(--ink)"/></defs>'
        '<use href="#a" style="--ink: blue"/><text y="20">Hi</text>'
    )
    assert list(found) == ["Hi"]
    assert share(drawn, BLUE) > 0.9
