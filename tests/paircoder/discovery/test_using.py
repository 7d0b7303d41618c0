"""Pictures as inputs, and what becomes of a discovered function."""

import json
import subprocess
import sys

import pytest
from PIL import Image

from paircoder import Example, InputError, acts, discover
from paircoder.discovery.running import Evaluator
from paircoder.discovery.using import files_of
from paircoder.records.seats import SeatSpec
from tests.endpoint import Reply, program
from tests.paircoder.discovery.samples import opened, outcome, returning, run_at
from tests.paircoder.samples import from_data_url

WIDTH = "from PIL import Image\n\ndef f(path):\n    return Image.open(path).width\n"


def evaluator_of(session):
    return Evaluator(session.state.discovery, session.store, session.state.settings.limits)


def tally(files, tmp_path):
    """The last line of pytest's report, when it is run from another folder."""
    (folder := tmp_path / "download").mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    command = [sys.executable, "-Bm", "pytest", "-q", "--disable-plugin-autoload", "download"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    return report.stdout.splitlines()[-1].partition(" in ")[0]


@pytest.fixture
def pictures(tmp_path):
    for width in (5, 6, 7):
        Image.new("RGB", (width, 4), "red").save(tmp_path / f"w{width}.png")
    rows = [{"input": {"image_path": f"w{width}.png"}, "output": width} for width in (5, 6, 7)]
    (path := tmp_path / "examples.json").write_text(json.dumps(rows))
    return path


def test_pictures_go_to_the_model_and_their_paths_to_the_program(endpoint, pictures, tmp_path):
    endpoint.script(program(WIDTH))
    run = run_at(endpoint, pictures, rivals=True)
    assert outcome(run.finish()) == ("solved", 1, WIDTH)
    (request,) = endpoint.requests
    assert [from_data_url(each).size for each in request.pictures] == [(5, 4)]
    assert "scikit-image" in request.system
    assert "w5" not in request.text
    assert tally(files_of(evaluator_of(run.session), WIDTH), tmp_path) == "3 passed"


def test_a_model_that_takes_no_pictures_gets_the_rest(endpoint, pictures):
    endpoint.script(Reply("This model does not support image input", status=400), program(WIDTH))
    assert run_at(endpoint, pictures).finish().ending.status == "solved"
    assert (endpoint.requests[1].pictures, ".png') = 5" in endpoint.requests[1].text) == ([], True)


def test_pictures_need_a_model_and_stay_pictures(endpoint, pictures):
    with pytest.raises(InputError, match="cannot look at pictures"):
        discover(pictures)
    session = run_at(endpoint, pictures).session
    with pytest.raises(InputError, match="cannot look at pictures"):
        acts.configure(session, seats=dict.fromkeys("AB", SeatSpec(model="builtin")))
    with pytest.raises(InputError, match="cannot be typed"):
        acts.add_examples(session, "f(3) = 3")


def test_the_downloaded_tests_pass_and_tell_wrong_values_from_right(tmp_path):
    right = [True, 1, (1, 2), {"a": [0.3]}, 'é"\n', None, {1, 2}, 10**30]
    nearly = [*right[:3], {"a": [0.1 + 0.2]}, *right[4:]]
    wrong = [1, True, [1, 2], {"a": [0.31]}, "é", 0, {1}, 10**30 + 1]
    evaluator = evaluator_of(opened([Example.of([n], each) for n, each in enumerate(right)]))
    assert tally(files_of(evaluator, returning(f"{nearly}[n]")), tmp_path) == "8 passed"
    assert tally(files_of(evaluator, returning(f"{wrong}[n]")), tmp_path) == "8 failed"
