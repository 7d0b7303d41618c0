"""`similarities`, and the life of the process behind it."""

import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from paircoder import embeddings
from paircoder.embeddings import measurer, similarities
from tests.paircoder.children import children, gone, until
from tests.paircoder.embeddings.pictures import FRACTAL, house
from toolchains.installing import Software

pytestmark = pytest.mark.extra

WORKER = "paircoder.embeddings.worker"
NEVER = threading.Event()


@pytest.fixture(autouse=True)
def own_measurer(monkeypatch):
    monkeypatch.setattr(embeddings, "_measurer", measurer.Measurer())
    for variable in ("PAIRCODER_CLIP", "PAIRCODER_SIGLIP"):
        monkeypatch.setenv(variable, "off")
    yield
    for process in children(WORKER):
        process.kill()


def unreadable(cancel=NEVER):
    """A question that the process answers without loading torch."""
    return similarities(b"", b"", cancel)


def test_one_process_ranks_pictures_and_does_not_retry_what_failed(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("PAIRCODER_CLIP", str(tiny / "clip"))
    monkeypatch.setenv("PAIRCODER_SIGLIP", str(tmp_path / "late"))
    monkeypatch.setenv("PAIRCODER_DINO", "facebook/dinov2-small")
    with ThreadPoolExecutor() as pool:
        renders = house(), house(shift=6), FRACTAL
        same, near, far = pool.map(lambda render: similarities(house(), render, NEVER), renders)

    assert [each.metric for each in same] == ["CLIP", "SigLIP-2", "DINOv2"]
    assert (same[0].value, same[2].value) == pytest.approx((1, 1), abs=1e-5)
    assert 1 > near[2].value > 0.9 > 0.6 > far[2].value
    [process] = children(WORKER)
    assert process.nice() == 19

    shutil.copytree(tiny / "siglip", tmp_path / "late")
    assert similarities(house(), house(), NEVER)[1] == same[1]
    assert (same[1].value, same[1].reason) == (None, f"There is no folder {tmp_path / 'late'}.")
    monkeypatch.setattr(measurer, "RETRY_SECONDS", 0)
    assert similarities(house(), house(), NEVER)[1].value == pytest.approx(1, abs=1e-5)


def test_a_process_that_was_killed_is_replaced():
    before = unreadable()
    [process] = children(WORKER)
    process.kill()
    assert unreadable() == before
    assert children(WORKER) not in ([], [process])


def test_a_model_that_keeps_killing_its_process_is_given_up(tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text("import os; os._exit(9)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    [found] = similarities(house(), house(), NEVER)
    assert found.value is None
    assert "ended twice" in found.reason
    assert unreadable() == (found,)


def test_an_idle_process_goes_away_and_comes_back(monkeypatch):
    monkeypatch.setattr(measurer, "IDLE_SECONDS", 0.1)
    before = unreadable()
    until(lambda: not children(WORKER))
    assert unreadable() == before


def test_a_caller_can_leave_and_its_answer_reaches_nobody_else(monkeypatch):
    unreadable()
    [process] = children(WORKER)
    process.suspend()
    threading.Timer(0.2, (cancel := threading.Event()).set).start()
    assert unreadable(cancel) == ()
    process.resume()
    monkeypatch.setenv("PAIRCODER_DINO", "the/next")
    assert [each.model for each in unreadable()] == ["the/next"]


def test_the_parent_loads_no_torch_and_its_death_ends_the_process(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    script = (
        "import sys, threading; from paircoder.embeddings import similarities;"
        "similarities(b'', b'', threading.Event());"
        "print('torch' in sys.modules, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with psutil.Popen([sys.executable, "-c", script], **pipes) as parent:
        assert parent.stdout.readline() == b"False\n"
        [process] = parent.children()
        assert "OPENAI_API_KEY" not in process.environ()
        parent.kill()
        until(lambda: gone(process))


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(embeddings, "SOFTWARE", Software(modules=("absent_module",)))
    [found] = similarities(house(), house(), NEVER)
    assert found.value is None
    assert found.reason.endswith("install metrics")
    assert not children(WORKER)
