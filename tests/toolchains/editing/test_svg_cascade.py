"""A control shows and sets the colour that is drawn, wherever CSS takes it from."""

import pytest

from tests.toolchains.editing.trying import draw
from toolchains.rasters import open_png

RED, BLUE = "#ff0000", "#0000ff"


@pytest.mark.parametrize(
    ("css", "attributes", "shown"),
    [
        ("rect:last-child{fill:#00f}", "", BLUE),
        ("rect:not(.a){fill:#00f}", "", BLUE),
        ("[width^='1']{fill:#00f}", "", BLUE),
        ("#it{fill:#00f} rect{fill:#0f0}", "", BLUE),
        ("rect{fill:#00f!important}", 'style="fill:#0f0"', BLUE),
        ("rect{fill:#00f} rect{fill:bleu}", "", BLUE),
        ("rect:hover{fill:#00f}", "", RED),
        ("rect::after{fill:#00f}", "", RED),
        ("@media print{rect{fill:#00f}}", "", RED),
        ("@media (prefers-color-scheme: dark){rect{fill:#0f0}} rect{fill:#00f}", "", BLUE),
        ("@media screen{rect{fill:#00f}}", "", BLUE),
        ("@import 'other.css'; rect{fill:#00f}", "", BLUE),
        (":root{--ink:#00f} rect{fill:var(--ink)}", "", BLUE),
        ("", 'style="fill:hsl(240deg 100% 50%)"', BLUE),
    ],
)
def test_the_fill(css, attributes, shown):
    drawn = draw(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">\n<style>{css}</style>\n'
        f'<rect id="it" fill="#f00" width="10" height="10" {attributes}/>\n</svg>',
        "svg",
    )
    (name,) = [each.name for each in drawn.trace.elements if each.line == 3]

    def colour_of(picture):
        return "#" + bytes(open_png(picture.png).getpixel((50, 50))[:3]).hex()

    assert drawn.control(name, "fill").value == colour_of(drawn) == shown
    assert colour_of(drawn.set(name, "fill", "#d01c8b")) == "#d01c8b"


def test_a_colour_from_a_variable_keeps_its_alpha():
    drawn = draw(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10" style="--ink:#0000ff80">\n'
        '<rect fill="var(--ink)" width="10" height="10"/>\n</svg>',
        "svg",
    )
    (name,) = [each.name for each in drawn.trace.elements if each.line == 2]
    assert drawn.control(name, "fill").value == BLUE
    assert 'fill="#d01c8b80"' in drawn.set(name, "fill", "#d01c8b").program
