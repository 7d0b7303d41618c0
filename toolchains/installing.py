"""The software that a toolchain runs on: whether it is here, and what to say when it is not."""

import filecmp
import importlib.util
import os
import shutil
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from toolchains.base import TestFormat, Toolchain
from toolchains.errors import SetupError
from toolchains.sandbox import Needs, Worker

CHECKOUT = Path(__file__).parents[1]
_BESIDE_BIN = ("lib", "lib64", "libexec", "share", "include", "conf")


@dataclass(frozen=True)
class Software:
    """What has to be there, and the packages that `paircoder install` gets it from."""

    programs: tuple[str, ...] = ()
    modules: tuple[str, ...] = ()
    debian: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    """Of this project, in `pyproject.toml`."""
    npm: Path | None = None
    """A folder with a `package.json` and its `package-lock.json`."""

    def __add__(self, other: "Software") -> "Software":
        return Software(
            self.programs + other.programs,
            self.modules + other.modules,
            self.debian + other.debian,
            self.extras + other.extras,
            self.npm or other.npm,
        )

    @property
    def node_modules(self) -> Path:
        """They live in the Python environment, which a sandbox can read, and go when it does."""
        assert self.npm
        return Path(sys.prefix, "lib", "paircoder", self.npm.name, "node_modules")

    @property
    def has_node_modules(self) -> bool:
        """The lock file is copied there once all that it lists is installed."""
        if not self.npm:
            return True
        lock = self.node_modules / "installed.json"
        return lock.exists() and filecmp.cmp(lock, self.npm / "package-lock.json", shallow=False)

    def present(self) -> bool:
        return (
            all(map(shutil.which, self.programs))
            and all(map(importlib.util.find_spec, self.modules))
            and self.has_node_modules
        )

    def needs(
        self, *readable: str | Path, reserves_addresses: bool = False, **environment: str
    ) -> Needs:
        """Lets a worker run these programs by name, wherever on the `PATH` they were found."""
        found = [Path(path).resolve() for path in map(shutil.which, self.programs) if path]
        folders = list(dict.fromkeys(path.parent for path in found))
        search = [*map(str, folders), str(Path(sys.executable).parent), os.defpath]
        return Needs(
            readable=(*_installations(folders), *map(Path, readable)),
            environment={"PATH": os.pathsep.join(search), **environment},
            reserves_addresses=reserves_addresses,
        )


def _installations(folders: Iterable[Path]) -> Iterable[Path]:
    """Each folder and the libraries beside it, but never a folder with the user's own files."""
    for folder in folders:
        if not Path.home().is_relative_to(folder):
            yield folder
        if folder.name == "bin" and folder.parent not in (Path.home(), Path.home() / ".local"):
            yield from (folder.parent / name for name in _BESIDE_BIN)


def install_command(name: str) -> str:
    """One that installs into this environment. `./run` knows only the checkout's `.venv`."""
    if Path(sys.prefix) == CHECKOUT / ".venv":
        return f"./run install {name}"
    if shutil.which("paircoder", path=sysconfig.get_path("scripts")):
        return f"paircoder install {name}"
    return f"pip install -e . && paircoder install {name}"  # started by `python app.py`


class Packaged:
    """The base of a toolchain that `paircoder install` can install."""

    name: str
    other_suffixes: tuple[str, ...] = ()
    sign = ""
    """A regular expression that tells its programs from others with the same suffix."""
    software = Software()
    formats: tuple[str, ...] = ()
    fills_size = False
    takes_data = False
    test_formats: tuple[TestFormat, ...] = ()

    @property
    def install_command(self) -> str:
        return install_command(self.name)

    def installed(self) -> bool:
        return self.software.present()

    def needs(self) -> Needs:
        return self.software.needs()

    @cached_property
    def worker(self) -> Worker:
        """Made late, since its software may be installed after this module was imported."""
        return Worker(type(self).__module__, self.needs())

    def prepare(self) -> None:
        if self.installed():
            self.worker.prepare()


def require(toolchain: Toolchain) -> None:
    if not toolchain.installed():
        raise SetupError(
            f"The {toolchain.name} toolchain is not installed. Run: {toolchain.install_command}"
        )
