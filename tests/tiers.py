"""The two tiers of tests. Those marked `extra` need something that `./run install` adds.

`pytest --quick` runs all the others, and hides that software even where it is installed. So a test
that lacks the mark fails on every machine.
"""

import sys
import tomllib
from importlib.machinery import PathFinder

import pytest
from packaging.requirements import Requirement

import toolchains
from toolchains.installing import CHECKOUT, Software

_WHOLE_FILE = "pytestmark = pytest.mark.extra"


def _is_extra(toolchain):
    return toolchains.get(toolchain).software != Software()


def _modules_of_extras():
    """Read, not imported from the product: pandas would load pyarrow before it could be hidden."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = (group for name, group in project["optional-dependencies"].items() if name != "dev")
    return {Requirement(each).name for group in extras for each in group}


def using(toolchain, *values, id=None):
    """A test's parameters, marked if the toolchain is an extra. By default they are its name."""
    marks = [pytest.mark.extra] if _is_extra(toolchain) else []
    return pytest.param(*(values or [toolchain]), marks=marks, id=id)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only tests of the base install")


def pytest_configure(config):
    config.addinivalue_line("markers", "extra: needs something that `./run install` adds")
    if config.option.quick:
        _hide_modules(_modules_of_extras())
        for name in filter(_is_extra, toolchains.NAMES):
            _hide_toolchain(toolchains.get(name))


def pytest_ignore_collect(collection_path, config):
    """A file that is marked as a whole may import an extra, so it is only read."""
    if config.option.quick and collection_path.match("test_*.py"):
        return _WHOLE_FILE in collection_path.read_text("utf-8").splitlines() or None
    return None


def pytest_collection_modifyitems(config, items):
    if config.option.quick:
        config.hook.pytest_deselected(items=[e for e in items if e.get_closest_marker("extra")])
        items[:] = [each for each in items if not each.get_closest_marker("extra")]


def _hide_modules(names):
    assert not names & sys.modules.keys(), "An extra was imported before it could be hidden."

    class Finder(PathFinder):
        @classmethod
        def find_spec(cls, name, path=None, target=None):
            return None if name in names else super().find_spec(name, path, target)

    sys.meta_path[sys.meta_path.index(PathFinder)] = Finder


def _hide_toolchain(toolchain):
    def run(*_):
        raise AssertionError(f"A test that runs {toolchain.name} needs @pytest.mark.extra.")

    toolchain.installed, toolchain.run = lambda: False, run
