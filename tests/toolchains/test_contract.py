"""What every toolchain must do. One that is not installed fails."""

import io
import os
import re
import select
import socket
import threading

import pytest

import toolchains
from paircoder import Task, check
from paircoder.inputs.files import File
from tests.tiers import using
from tests.toolchains import helpers
from tests.toolchains.helpers import RED, model, picture, said, share
from tests.toolchains.samples import samples
from toolchains import InputError, Options, SetupError

MAGIC = {
    "png": b"\x89PNG\r\n\x1a\n",
    "svg": b"<?xml",
    "pdf": b"%PDF-",
    "eps": b"%!PS-Adobe-3.0 EPSF",
    "glb": b"glTF",
    "stl": b"",
    "step": b"ISO-10303-21;",
}
NAMES, OWN_FILES = toolchains.all_names(), os.environ.get("PAIRCODER_TOOLCHAINS", "")
FORMATS = [(name, each) for name in NAMES for each in toolchains.get(name).formats]
MODELLERS = [name for name, format in FORMATS if format == "glb"]
DRAWERS = [name for name, format in FORMATS if format == "png" and name not in MODELLERS]
LEVELS = ("full", "landlock", "none")

every_toolchain = pytest.mark.parametrize("name", [*map(using, NAMES)])


@pytest.fixture(autouse=True)
def own_toolchains(home, monkeypatch):
    """`home` hides this setting, with which an author tries a toolchain of their own."""
    monkeypatch.setenv("PAIRCODER_TOOLCHAINS", OWN_FILES)


def run(name, program, **options):
    """A model is drawn only when that is asked for, since drawing is no part of its toolchain."""
    return helpers.run(name, program, **{"format": "glb" if name in MODELLERS else "png"} | options)


@every_toolchain
def test_is_installed_and_runs_its_own_sample(name):
    toolchain = toolchains.get(name)
    assert toolchain.name == name
    assert toolchain.installed(), f"run {toolchain.install_command}"
    assert run(name, toolchain.sample).diagnostics == ()
    assert toolchains.guess(f"program{toolchain.suffix}", toolchain.sample) == name


@every_toolchain
def test_good_program_works_at_every_level(name, every_level):
    assert run(name, samples(name).good).diagnostics == ()


@every_toolchain
def test_same_program_gives_same_result(name):
    assert run(name, samples(name).good) == run(name, samples(name).good)


@every_toolchain
def test_broken_program_is_told_its_fault_and_line(name):
    result = run(name, samples(name).broken)
    assert samples(name).fault in result.errors[0].message
    assert result.errors[0].line == samples(name).line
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

    assert checked(samples(name).good).ok
    evidence = checked(samples(name).empty)
    assert not evidence.ok
    assert any(word in said(evidence) for word in ("blank", "empty"))


@every_toolchain
def test_endless_program_is_ended_and_the_next_one_works(name):
    assert "0.3 s, the time limit" in said(run(name, samples(name).endless, seconds=0.3))
    assert run(name, samples(name).good).diagnostics == ()


@every_toolchain
def test_run_can_be_cancelled_and_the_next_one_works(name):
    options = Options()
    threading.Timer(0.3, options.cancel.set).start()
    assert said(toolchains.get(name).run(samples(name).endless, {}, options)) == "error: Cancelled."
    assert run(name, samples(name).good).diagnostics == ()


@pytest.mark.parametrize(("name", "format"), [using(name, name, each) for name, each in FORMATS])
def test_makes_each_format_that_it_offers(name, format, confined):
    result = run(name, samples(name).good, format=format)
    assert result.diagnostics == ()
    assert result.artifacts[format].startswith(MAGIC[format])
    if format in ("png", "pdf") and name in DRAWERS:
        assert share(picture(result), RED) > 0.3


@pytest.mark.parametrize("name", [*map(using, MODELLERS)])
def test_model_has_its_real_size_and_stands_the_same_way_up(name):
    import trimesh

    result = run(name, samples(name).good, format="glb")
    assert model(result).extents == pytest.approx((4, 2, 1))
    assert any("4 × 2 × 1" in fact for fact in result.facts)
    stl = run(name, samples(name).good, format="stl").artifacts["stl"]
    assert trimesh.load_mesh(io.BytesIO(stl), "stl").extents == pytest.approx((4, 2, 1))


@pytest.mark.parametrize("name", [*map(using, DRAWERS)])
@pytest.mark.parametrize(
    ("asked", "drawn"),
    [((800, 400), (800, 400)), ((614, 999), (614, 307)), ((999, 49), (98, 49))],
)
def test_draws_as_large_as_fits_the_asked_size(name, asked, drawn):
    assert picture(run(name, samples(name).good, size=asked)).size == (
        asked if toolchains.get(name).fills_size else drawn
    )


def able_to(act):
    """Toolchains whose language can do it at all. With no sandbox, the program must succeed."""
    return pytest.mark.parametrize(
        "name", [using(name) for name in NAMES if getattr(samples(name), act)]
    )


@able_to("reading")
def test_cannot_read_the_users_files(name, at_level, home):
    sample = samples(name)
    file = home / sample.secret_name

    def sees_it(level):
        at_level(level)
        file.unlink(missing_ok=True)
        without = run(name, sample.reading(str(file)))
        file.write_bytes(sample.secret)
        beside = run(name, sample.reading(str(file)))
        if beside.errors:
            return sample.secret in (said(beside) + beside.output).encode()
        return beside != without

    assert [sees_it(level) for level in LEVELS] == [False, False, True]


@able_to("writing")
def test_cannot_write_outside_its_folder(name, at_level, home):
    file = home / "left.txt"

    def writes(level):
        at_level(level)
        run(name, samples(name).writing(str(file)))
        return file.exists()

    assert [writes(level) for level in LEVELS] == [False, False, True]


@able_to("calling")
def test_cannot_reach_a_listener(name, at_level):
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def connects(level):
            at_level(level)
            run(name, samples(name).calling(listener.getsockname()[1]), seconds=20)
            return bool(select.select([listener], [], [], 0)[0])

        assert [connects(level) for level in LEVELS] == [False, False, True]


@every_toolchain
def test_one_that_is_missing_is_a_matter_of_set_up(name, monkeypatch):
    toolchain = toolchains.get(name)
    monkeypatch.setattr(toolchain, "installed", lambda: False)
    with pytest.raises(SetupError, match=re.escape(toolchain.install_command)):
        check(Task(toolchain=name, code=File("program", samples(name).good.encode())))


@pytest.mark.parametrize(
    ("name", "format"),
    [
        using(name, name, each)
        for name in NAMES
        for each in sorted({*toolchains.get(name).formats, "png"})
    ],
)
def test_runs_nothing_unconfined_without_consent(name, format, monkeypatch):
    monkeypatch.setenv("PAIRCODER_SANDBOX", "none")
    with pytest.raises(SetupError, match="PAIRCODER_UNCONFINED=1"):
        run(name, samples(name).good, format=format)


def test_unknown_toolchain_or_suffix_is_told_the_choices():
    with pytest.raises(InputError, match="matplotlib, svg"):
        toolchains.get("cobol")
    with pytest.raises(InputError, match="matplotlib, svg"):
        toolchains.guess("notes.txt", "")
