"""What every toolchain must do. One that is not installed fails."""

import threading

import pytest

import toolchains
from paircoder import Task, check
from paircoder.task import File
from tests.toolchains.helpers import RED, picture, run, said, share
from tests.toolchains.samples import SAMPLES
from toolchains import NAMES, InputError, Options, SetupError

MAGIC = {
    "png": b"\x89PNG\r\n\x1a\n",
    "svg": b"<?xml",
    "pdf": b"%PDF-",
    "eps": b"%!PS-Adobe-3.0 EPSF",
}
FORMATS = [(name, each) for name in NAMES for each in toolchains.get(name).formats]

every_toolchain = pytest.mark.parametrize("name", NAMES)


@every_toolchain
def test_is_installed_and_runs_its_own_sample(name):
    toolchain = toolchains.get(name)
    assert toolchain.name == name
    assert toolchain.installed(), f"run {toolchain.install_command}"
    assert run(name, toolchain.sample).diagnostics == ()
    assert toolchains.guess(f"program{toolchain.suffix}", toolchain.sample) == name


@every_toolchain
def test_good_program_works_at_every_level(name, every_level):
    assert run(name, SAMPLES[name].good).diagnostics == ()


@every_toolchain
def test_same_program_gives_same_result(name):
    assert run(name, SAMPLES[name].good) == run(name, SAMPLES[name].good)


@every_toolchain
def test_broken_program_is_told_its_fault_and_line(name):
    result = run(name, SAMPLES[name].broken)
    assert SAMPLES[name].fault in result.errors[0].message
    assert result.errors[0].line == SAMPLES[name].line
    assert not result.artifacts


@every_toolchain
@pytest.mark.parametrize("junk", ["", "Here is the program!", "\0", "<\ud83d"], ids=ascii)
def test_what_is_no_program_is_an_error_without_a_traceback(name, junk):
    result = run(name, junk)
    assert result.errors
    assert "Traceback" not in result.output


@every_toolchain
def test_empty_result_fails_its_check(name):
    def checked(program):
        return check(Task(toolchain=name, code=File("program", program.encode())))

    assert checked(SAMPLES[name].good).ok
    evidence = checked(SAMPLES[name].empty)
    assert not evidence.ok
    assert any(word in said(evidence) for word in ("blank", "empty"))


@every_toolchain
def test_endless_program_is_ended_and_the_next_one_works(name):
    assert "0.3 s, the time limit" in said(run(name, SAMPLES[name].endless, seconds=0.3))
    assert run(name, SAMPLES[name].good).diagnostics == ()


@every_toolchain
def test_run_can_be_cancelled_and_the_next_one_works(name):
    options = Options()
    threading.Timer(0.3, options.cancel.set).start()
    assert said(toolchains.get(name).run(SAMPLES[name].endless, {}, options)) == "error: Cancelled."
    assert run(name, SAMPLES[name].good).diagnostics == ()


@pytest.mark.parametrize(("name", "format"), FORMATS)
def test_makes_each_format_that_it_offers(name, format, confined):
    result = run(name, SAMPLES[name].good, format=format)
    assert result.diagnostics == ()
    assert result.artifacts[format].startswith(MAGIC[format])
    if format in ("png", "pdf"):
        assert share(picture(result), RED) > 0.3


@pytest.mark.parametrize("name", [name for name, format in FORMATS if format == "png"])
@pytest.mark.parametrize(
    ("asked", "drawn"),
    [((800, 400), (800, 400)), ((614, 999), (614, 307)), ((999, 49), (98, 49))],
)
def test_draws_as_large_as_fits_the_asked_size(name, asked, drawn):
    assert picture(run(name, SAMPLES[name].good, size=asked)).size == drawn


@pytest.mark.parametrize(("name", "format"), [*FORMATS, ("python", "png")])
def test_runs_nothing_unconfined_without_consent(name, format, monkeypatch):
    monkeypatch.setenv("PAIRCODER_SANDBOX", "none")
    with pytest.raises(SetupError, match="PAIRCODER_UNCONFINED=1"):
        run(name, SAMPLES[name].good, format=format)


def test_unknown_toolchain_or_suffix_is_told_the_choices():
    with pytest.raises(InputError, match="matplotlib, svg"):
        toolchains.get("cobol")
    with pytest.raises(InputError, match="matplotlib, svg"):
        toolchains.guess("notes.txt", "")
