"""A toolchain keeps all that it can do under another name."""

import io
import zipfile

import pypdfium2
import pytest

from paircoder import File, Limits, MemoryStore, Task, pair
from paircoder.api import bench_for
from paircoder.export import files
from paircoder.export.archive import figure_or_zip
from paircoder.fit import cannot_fit, fit
from tests.paircoder.samples import FLAG, encoded, flag
from toolchains.editing.handle import Handle
from toolchains.paper import Paper
from toolchains.svg import Svg

TARGET = File("flag.png", encoded(flag()))


class Logo(Svg):
    name = "logo"


def verifier_for(program):
    task = Task(code=File("draft.svg", program.encode()), target=TARGET, toolchain=Logo())
    return bench_for(task, Limits(), MemoryStore())


def test_its_elements_have_controls():
    verifier = verifier_for(FLAG)
    trace = verifier.run(FLAG, trace=True).trace
    handle = Handle(FLAG, verifier.toolchain, trace, trace.at(30, 30))
    assert handle.set("fill", "#00ff00") == FLAG.replace("#c82020", "#00ff00")
    assert handle.move(5, 0) == FLAG.replace('x="10"', 'x="15"')


def test_its_findings_offer_the_targets_colour():
    draft = FLAG.replace("#c82020", "#20c820")
    [finding] = verifier_for(draft).verify(draft).findings
    assert finding.wanted == "#c82020"


def test_fit_tunes_it():
    draft = FLAG.replace('x="70"', 'x="66"')
    verifier = verifier_for(draft)
    assert cannot_fit(verifier.brief) is None
    made = fit(verifier, draft, seconds=60)
    assert 'x="70"' in made.program
    assert made.after < made.before / 5


def test_it_is_printed_and_zipped():
    verifier, paper = verifier_for(FLAG), Paper(width_mm=89)
    assert files.formats(verifier.toolchain) == ("pdf", "svg", "eps", "png")
    made = zipfile.ZipFile(io.BytesIO(figure_or_zip(verifier, FLAG, "zip", paper).content))
    assert made.read("program.svg").decode() == FLAG
    assert {"figure.svg", "figure.eps", "figure.png"} < set(made.namelist())
    points = pypdfium2.PdfDocument(made.read("figure.pdf"))[0].get_width()
    assert points == pytest.approx(89 * 72 / 25.4, abs=0.1)


def test_the_built_in_driver_writes_for_it():
    state = pair(Task(target=TARGET, toolchain=Logo()), model="builtin").finish()
    assert (state.brief.toolchain, state.ending.status) == ("logo", "accepted")
