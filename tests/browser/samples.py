"""Small drawings, quick to render, and a session that has reached a known point."""

from tests.browser.driving import expect_status, start
from tests.endpoint import ACCEPT, program, revise


def drawing(colour="red", radius=3):
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">\n'
        f'<rect width="10" height="2" fill="{colour}"/>\n'
        f'<circle cx="5" cy="6" r="{radius}"/>\n'
        "</svg>\n"
    )


def drawn(*args, **kwargs):
    return program(drawing(*args, **kwargs), "svg")


def begin(page, prompt="A bar and a dot"):
    start(page, prompt, kind="Vector graphic")


def accepted_in_two_rounds(model, page, prompt="A bar and a dot"):
    model.script(drawn(radius=1), revise("The dot is too small."), drawn(), ACCEPT)
    begin(page, prompt)
    expect_status(page, "accepted")
