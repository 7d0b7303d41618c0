"""The quick tier hides the extras, so a test cannot use one without its mark."""

import re
import subprocess
import sys

from toolchains.installing import CHECKOUT

TESTS = """
import pytest
import toolchains
from tests.tiers import using

@pytest.mark.parametrize("name", map(using, ["svg", "verilog"]))
def test_marked_by_its_toolchain(name):
    assert toolchains.get(name).installed()

def test_unmarked_import():
    import trimesh

def test_unmarked_run():
    toolchains.get("verilog").run("", {}, toolchains.Options())
"""


def test_marked_tests_are_left_out_and_unmarked_ones_fail(tmp_path):
    (tmp_path / "test_some.py").write_text(TESTS)
    (tmp_path / "test_all.py").write_text("import pytest, torch\npytestmark = pytest.mark.extra\n")
    (tmp_path / "trimesh.py").touch()  # so that there is one to hide on every machine
    options = ["-p", "tests.tiers", "--disable-plugin-autoload", "--quick", "-rA", str(tmp_path)]
    command = [sys.executable, "-m", "pytest", *options]
    printed = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True).stdout
    assert re.findall(r"^(PASSED|FAILED|ERROR) \S*?([\w\[\]]+)(?: |$)", printed, re.MULTILINE) == [
        ("PASSED", "test_marked_by_its_toolchain[svg]"),
        ("FAILED", "test_unmarked_import"),
        ("FAILED", "test_unmarked_run"),
    ]
    assert "No module named 'trimesh'" in printed
    assert "runs verilog needs @pytest.mark.extra" in printed
