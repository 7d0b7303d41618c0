"""`paircoder install`, with the package managers' commands recorded instead of run."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from toolchains import InputError, SetupError
from toolchains.installing import CHECKOUT, Software, install_command
from ui import installer


@pytest.fixture
def commands(monkeypatch):
    ran = []
    monkeypatch.setattr(installer, "_run", lambda *command: ran.append(command))
    return ran


def offer(monkeypatch, **software):
    monkeypatch.setattr(installer, "catalogue", lambda: {"new": Software(**software)})


def test_packages_txt_has_what_every_toolchain_needs_and_no_more():
    essentials, rest = (CHECKOUT / "packages.txt").read_text().split("\n\n")
    needed = set(sum(installer.catalogue().values(), Software()).debian)
    assert rest.split() == sorted(needed - set(essentials.split()))


@pytest.mark.extra
def test_only_the_named_extras_are_installed_at_their_pinned_versions(commands):
    installer.install(["openscad"])
    (pip,) = commands
    assert any(each.startswith("trimesh") for each in pip)
    assert not any(each.startswith(("torch", "cadquery", "pyseccomp", "paircoder")) for each in pip)
    assert Path(pip[pip.index("--constraint") + 1]).name == "requirements.txt"


def test_only_missing_debian_packages_are_asked_for(commands, monkeypatch):
    offer(monkeypatch, debian=("bash", "not-yet-here"))
    installer.install(["new"])
    assert commands[-1][-2:] == ("--no-install-recommends", "not-yet-here")


def test_without_root_the_command_for_an_administrator_is_given(monkeypatch, tmp_path):
    (tmp_path / "dpkg-query").symlink_to(shutil.which("dpkg-query"))
    monkeypatch.setenv("PATH", str(tmp_path))
    offer(monkeypatch, debian=("bash", "not-yet-here"))
    with pytest.raises(SetupError, match=r"as root.*install --no-install-recommends not-yet-here$"):
        installer.install(["new"])


def test_the_advised_command_installs_into_the_environment_that_is_running(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "prefix", str(CHECKOUT / ".venv"))
    assert install_command("tikz") == "./run install tikz"
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(sysconfig, "get_path", lambda _: str(tmp_path))
    assert install_command("tikz") == "pip install -e . && paircoder install tikz"
    (tmp_path / "paircoder").touch(0o755)
    assert install_command("tikz") == "paircoder install tikz"


def test_a_program_that_no_package_brought_is_named(commands, monkeypatch):
    offer(monkeypatch, programs=("not-yet-here",))
    with pytest.raises(SetupError, match="new needs not-yet-here"):
        installer.install(["all"])


def test_npm_packages_count_as_missing_again_when_their_lock_changes(tmp_path, monkeypatch):
    source = tmp_path / "source"
    source.mkdir()
    for name in ("package.json", "package-lock.json"):
        (source / name).write_text("{}")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    software = Software(npm=source)
    monkeypatch.setattr(installer, "_run", lambda *_: software.node_modules.mkdir())
    offer(monkeypatch, npm=source)
    assert not software.present()
    installer.install(["new"])
    assert software.present()
    (source / "package-lock.json").write_text('{"newer": 1}')
    assert not software.present()


def test_a_module_that_is_installed_meanwhile_is_noticed(tmp_path, monkeypatch):
    os.utime(tmp_path, (0, 0))  # Python lists a folder again once its time has changed
    monkeypatch.syspath_prepend(tmp_path)
    software = Software(modules=("just_installed",))
    assert not software.present()
    (tmp_path / "just_installed.py").touch()
    assert software.present()


def test_an_unknown_name_is_told_the_choices(commands):
    with pytest.raises(InputError, match=r"Nothing is called cobol.*tikz.*metrics"):
        installer.install(["tikz", "cobol"])
    assert commands == []


def test_a_session_in_svg_starts_no_other_worker_and_loads_no_heavy_library():
    script = """if True:
        import sys, psutil, paircoder
        from ui.examples import examples
        paircoder.pair(examples()["fox"].task, model="builtin").finish()
        # Only the servers: a job's processes may end while they are being looked at.
        words = {word for each in psutil.Process().children() for word in each.cmdline()}
        print(sorted(word for word in words if word.startswith("toolchains.")))
        print({"trimesh", "pyvista", "cadquery", "torch"} & set(sys.modules))
    """
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.splitlines() == [
        str(["toolchains.sandbox.server", "toolchains.svg.render"]),
        "set()",
    ]
