"""Faults in diagrams, and regions of a target that are kept as pictures."""

import base64
import io
import re

import numpy as np
import pypdfium2
import pytest
from PIL import Image

import toolchains
from paircoder import File, Task
from paircoder.api import bench_for
from paircoder.keeping import with_region_kept
from paircoder.log.store import MemoryStore
from paircoder.pairing.listing import closed_folds, numbered
from paircoder.pointing import Spot
from paircoder.records.pins import complaints, pins_for
from tests.toolchains.editing.diagrams import SYSTEM
from toolchains import InputError, Limits, Options
from toolchains.rasters import as_png, open_png
from ui.page.workspace.listing import listing

DANGLING = SYSTEM.replace('x="300" y="220"', 'x="370" y="290"').replace(
    'x="350" y="250"', 'x="420" y="320"'
)
SHORT = SYSTEM.replace('x2="350" y2="82"', 'x2="322" y2="82"')
OVERFLOWING = SYSTEM.replace(">Client<", ">A client of the server<")


def verifier_for(program, target=None):
    target = target and File("target.png", target)
    task = Task(code=File("system.svg", program.encode()), target=target)
    return bench_for(task, Limits(), MemoryStore())


def faults(program, target=None):
    checks = verifier_for(program, target).verify(program).checks
    return [each for each in checks if each.kind in ("dangling", "overflow")]


def png_of(program):
    return toolchains.get("svg").run(program, {}, Options((480, 360))).artifacts["png"]


@pytest.mark.parametrize(
    ("program", "words", "tag"),
    [
        (DANGLING, "The arrow from 'Server' ends in empty space", "<polyline"),
        (SHORT, "ends well short of 'Worker'", '<line x1="280"'),
        (OVERFLOWING, "The label 'A client of the server' overflows its box", '<text x="65"'),
    ],
    ids=["dangling", "short", "overflowing"],
)
def test_a_fault_is_found_on_its_line(program, words, tag):
    (found,) = faults(program)
    assert words in found.text and program.splitlines()[found.line - 1].startswith(tag)


def test_a_sound_diagram_and_an_arrow_in_a_drawing_have_none():
    assert faults(SYSTEM) == []
    assert faults(re.sub("<text.*", "", DANGLING)) == []


def test_with_a_target_a_fault_counts_unless_the_target_has_it_too():
    assert [each.kind for each in faults(OVERFLOWING, png_of(SYSTEM))] == ["overflow"]
    assert faults(OVERFLOWING, png_of(OVERFLOWING)) == []


def test_a_kept_region_is_in_the_render_and_the_files_but_not_in_prompts_or_the_code_view():
    target = open_png(png_of(SYSTEM)).convert("RGB")
    grain = np.random.default_rng(0).integers(0, 256, (120, 240, 3), np.uint8)
    target.paste(Image.fromarray(grain), (120, 180))
    verifier = verifier_for(SYSTEM, as_png(target))
    trace = verifier.run(SYSTEM, trace=True).trace
    spot = Spot(round=1, on="target", box=(0.25, 0.5, 0.749, 0.833))
    program = with_region_kept(SYSTEM, trace, spot, verifier)

    result = verifier.run(program)
    drawn = np.asarray(open_png(result.artifacts["png"]).convert("RGB"), int)
    assert np.abs(drawn - np.asarray(target)).mean() < 2 and not result.pasted
    assert toolchains.get("svg").run(program, {}, Options((480, 360))).pasted  # were it a model's
    page = pypdfium2.PdfDocument(verifier.run(program, "pdf").artifacts["pdf"])[0]
    assert [each.get_px_size() for each in page.get_objects([3])] == [(240, 120)]

    assert len(program) > 50_000 > 5000 > len(numbered(program, list(closed_folds(program))))
    assert 0 < len("".join(complaints(pins_for(SYSTEM, program), SYSTEM))) < 1000
    shown = "".join(each.html for each in listing(program, "svg"))
    (hidden,) = re.findall("<span hidden>([^<]*)", shown)
    assert Image.open(io.BytesIO(base64.b64decode(hidden))).size == (240, 120)
    assert len(shown) - len(hidden) < 20_000

    with pytest.raises(InputError, match="Drag a box"):
        with_region_kept(SYSTEM, trace, spot.model_copy(update={"box": (0.5,) * 4}), verifier)
