"""A control shows and sets the colour that is drawn, wherever CSS takes it from."""

import pytest

from tests.toolchains.editing.trying import draw, miss
from toolchains.rasters import open_png

RED, BLUE, BLACK = "#ff0000", "#0000ff", "#000000"
SQUARE = '<rect width="10" height="10" {}/>'


def picture(before, last, doctype=""):
    """And the name of the shape in `last`."""
    root = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">'
    drawn = draw(f"{doctype}{root}\n{before}\n{last}</svg>", "svg")
    (name,) = [each.name for each in drawn.trace.elements if each.line == 3]
    return drawn, name


def colour_of(drawn):
    return "#" + bytes(open_png(drawn.png).getpixel((50, 50))[:3]).hex()


def check_fill(drawn, name, shown):
    assert drawn.control(name, "fill").value == drawn.element(name).fill == shown
    assert colour_of(drawn) == shown
    assert colour_of(drawn.set(name, "fill", "#d01c8b")) == "#d01c8b"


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
        ("svg{ rect{fill:#00f} }", "", BLUE),
        ("circle, rect{ fill:#0f0; &amp;#it{fill:#00f} }", "", BLUE),
        ("rect{ @media print{fill:#0f0} @media screen{fill:#00f} }", "", BLUE),
        ("circle{ rect{fill:#00f} }", "", RED),
        ("<!-- rect{fill:#00f} -->", "", RED),
        ("rect{fill:#00f !important; fill:#0f0}", "", BLUE),
        ("svg{fill:#00f} rect{fill:var(--unset)}", "", BLUE),
        ("svg{fill:#00f; --ink:bleu} rect{fill:var(--ink)}", "", BLUE),
        ("svg{--ink:currentColor; color:#00f} rect{fill:var(--ink)}", "", BLUE),
        ("svg{color:#00f} rect{fill:currentColor; color:currentColor}", "", BLUE),
        ("rect{fill:initial}", "", BLACK),
    ],
)
def test_the_fill(css, attributes, shown):
    square = SQUARE.format(f'id="it" fill="#f00" {attributes}')
    check_fill(*picture(f"<style>{css}</style>", square), shown)


@pytest.mark.parametrize("paint", ["bleu", "inherit", ""])
@pytest.mark.parametrize(("around", "shown"), [('fill="blue"', BLUE), ("", BLACK)])
def test_an_attribute_that_names_no_colour_shows_the_inherited_one(paint, around, shown):
    check_fill(*picture(f"<g {around}>", SQUARE.format(f'fill="{paint}"') + "</g>"), shown)


def test_a_style_in_an_entity_is_shown_and_can_be_overridden():
    doctype = """<!DOCTYPE svg [<!ENTITY st "fill:#00f"><!ENTITY dot "<circle r='.1'/>">]>"""
    check_fill(*picture("&dot;", SQUARE.format('style="&st;"'), doctype), BLUE)


@pytest.mark.parametrize("ink", ["#0000ff88", "#00f8"])
def test_a_colour_from_a_variable_keeps_its_alpha(ink):
    drawn, name = picture(f"<style>svg{{--ink:{ink}}}</style>", SQUARE.format('fill="var(--ink)"'))
    assert drawn.control(name, "fill").value == BLUE
    assert 'fill="#d01c8b88"' in drawn.set(name, "fill", "#d01c8b").program


def test_a_size_in_css_is_the_one_that_is_shown_and_set():
    drawn, name = picture("<style>circle{r:3px}</style>", '<circle cx="5" cy="5" r="1"/>')
    assert drawn.control(name, "r").value == 3
    assert drawn.written(name, "r", 4) == ["<style>circle{r:4px}</style>"]


def test_a_font_shorthand_is_edited_where_it_can_be_and_overridden_elsewhere():
    drawn, name = picture("<style>text{font:italic 4px serif}</style>", '<text y="5">A</text>')
    assert drawn.written(name, "font-size", 5) == ["<style>text{font:italic 5px serif}</style>"]
    assert drawn.control(name, "font-style").value == "italic"
    assert 'style="font-weight:bold"' in drawn.handle(name).set("font-weight", "bold")


def test_a_text_with_no_size_shows_the_one_that_it_is_drawn_at():
    drawn, name = picture("", '<text y="9">A</text>')
    assert not drawn.set(name, "font-size", 12).looks_like(drawn)
    assert drawn.control(name, "font-size").value == 16


def test_a_drag_follows_a_group_that_css_scales():
    drawn, name = picture('<g style="scale:2">', '<circle cx="2" cy="2" r="1"/></g>')
    assert miss(drawn, drawn.move(name, 36, 18), name, 36, 18) <= 1.5
