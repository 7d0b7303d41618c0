"""What the workspace says of pins and warnings, and which pictures it draws again."""

import io
import re

import pytest
from fastapi import HTTPException
from PIL import Image

from paircoder import File, Limits, Task, acts, pair
from sessions.bundles import read_bundle, write_bundle
from ui.page.site import Site
from ui.page.workspace.scenes import scene_of
from ui.page.workspace.sharp import sharp

DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 30">
<rect width="20" height="9" fill="red"/>
<text y="18" font-size="5" font-family="No Such Sans">Q3</text>
<text y="26" font-size="5" font-family="No Such Sans">Q4</text>
</svg>
"""


def opened(program=DRAWING, **options):
    run = pair(Task(code=File("a.svg", program.encode())), model="builtin", **options)
    run.finish()
    return run


def change(run, old, new, what, control=""):
    program = run.state.latest.program.replace(old, new)
    acts.adjust(run.session, program, what, control=control)
    run.finish()


def pins_of(run):
    scene = scene_of(run.session)
    return {each.name: len(each.pins) for each in scene.named(scene.state.pins)}


def test_pins_are_named_for_their_changes_and_a_controls_last_value_counts():
    run = opened()
    change(run, "red", "blue", "Fill: blue", "1 fill")
    change(run, '"20"', '"25"', "Width: 25", "1 width")
    change(run, "blue", "teal", "Fill: teal", "1 fill")
    change(run, "<text ", '<text x="3" ', "Labels moved")
    assert pins_of(run) == {"Fill: teal · Width: 25": 1, "Labels moved": 2}
    change(run, ">Q4<", ">Q5<", "Text: Q5", "3 text")
    assert pins_of(run) == {"Fill: teal · Width: 25": 1, "Labels moved · Text: Q5": 2}
    for _ in range(3):
        acts.undo(run.session)
    assert pins_of(run) == {"Fill: blue · Width: 25": 1}


def test_a_typed_line_is_named_for_what_it_draws():
    run = opened()
    acts.drive(run.session, DRAWING.replace("red", "blue"))
    run.finish()
    assert pins_of(run) == {"rectangle edited": 1}


def test_a_warning_is_said_once_however_many_lines_and_rounds_give_it():
    run = opened()
    acts.drive(run.session, DRAWING.replace("red", "blue"))
    run.finish()
    change(run, "blue", "teal", "Fill: teal")
    for html in scene_of(run.session).draw(["conversation", "diagnostics"]).values():
        assert html.count("No Such Sans") == 1


def test_a_render_is_drawn_larger_only_if_it_looks_the_same(home):
    site = Site(home)

    def larger(program):
        run = opened(program, store=site.runner.store)
        digest = run.state.latest.evidence.render.png.digest
        return Image.open(io.BytesIO(sharp(site, run.session, 1, digest, 2048).body))

    assert larger(DRAWING).size == (2048, 1536)
    with pytest.raises(HTTPException, match="does not draw the same"):
        larger(re.sub(' viewBox="[^"]*"', "", DRAWING))  # so it fills whatever it is given


def test_looking_at_an_imported_session_runs_nothing(home):
    site, own = Site(home), opened().session
    imported = read_bundle(io.BytesIO(write_bundle(own)), site.runner.store, Limits())
    render = imported.state.latest.evidence.render
    pages = (scene_of(each).draw(["pictures"])["pictures"] for each in (own, imported))
    assert ["/sharp/" in each for each in pages] == [True, False]
    with pytest.raises(HTTPException, match="runs nothing"):
        sharp(site, imported, 1, render.png.digest, 2048)
