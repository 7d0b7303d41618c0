"""A Python of the user's own, which runs their programs in the sandbox with their packages."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol, runtime_checkable

from toolchains.errors import SetupError
from toolchains.sandbox import Needs

_DESCRIBE = Path(__file__).with_name("sandbox") / "describe_python.py"
_BORROWING = Path(__file__).with_name("sandbox") / "borrowing"
_SECONDS = 60
# It is asked outside the sandbox, and so gets no keys: only what it and its shims need to start.
_TO_START = re.compile(
    r"PATH|HOME|LANG|(DY)?LD_LIBRARY_PATH|PYTHONUSERBASE|SYSTEMROOT|USERPROFILE|APPDATA"
    r"|PYENV_(ROOT|VERSION)"
)
_INSTALLED = ("bin", "lib", "lib64", "share", "pyvenv.cfg")
_USUAL_FOLDERS = (".venv", "venv", "env", ".env", ".conda", ".pixi/envs/default")
_EXECUTABLES = ("bin/python", "Scripts/python.exe", "python.exe")
# What a worker imports. The second kind is compiled for one version of Python.
_PORTABLE = (
    *("toolchains", "psutil", "pyseccomp", "platformdirs", "pypdfium2", "pypdfium2_raw"),
    *("pypdfium2_cfg", "cairosvg", "cairocffi", "cssselect2", "tinycss2", "webencodings"),
)
_COMPILED = (
    *("pydantic", "pydantic_core", "typing_extensions", "typing_inspection", "annotated_types"),
    *("lxml", "resvg_py", "brotli", "_brotli", "coloraide", "defusedxml"),
)
_ON_PYPI = {
    "Bio": "biopython",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "PIL": "pillow",
    "scienceplots": "SciencePlots",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "umap": "umap-learn",
    "yaml": "pyyaml",
}


@dataclass(frozen=True)
class Interpreter:
    path: str
    version: str
    """Such as `3.11`."""
    matplotlib: str
    """Its version, or empty."""
    prefixes: tuple[str, ...]
    site_folders: tuple[str, ...]
    user_site: str
    editable: tuple[str, ...]
    """The folders of packages that were installed with `pip install -e`. No job can read them."""
    changed: tuple[int, ...] = ()
    """When a package was last installed in each of its site folders."""

    @property
    def needs(self) -> Needs:
        """For a worker of ours that starts it as a child."""
        personal = (Path.home() / "share", Path.home() / ".local/share")
        places = (Path(root, each) for root in self.prefixes for each in _INSTALLED)
        installed = (each for each in places if each not in personal)
        readable = (Path(self.path).resolve(), *installed, *map(Path, self.site_folders))
        return Needs(readable, {"PAIRCODER_EDITABLE": os.pathsep.join(self.editable)})

    @property
    def needs_as_worker(self) -> Needs:
        """For a worker that it runs itself, with our code and the packages which that needs."""
        is_like_ours = self.version == "{}.{}".format(*sys.version_info)
        specs = map(find_spec, _PORTABLE + _COMPILED * is_like_ours)
        homes = {s.name: Path(s.origin).parents[bool(s.parent)] for s in specs if s and s.origin}
        environment = {
            "PYTHONPATH": os.pathsep.join(filter(None, [str(_BORROWING), self.user_site])),
            "PAIRCODER_BORROWED": json.dumps(homes, default=str),
            "PATH": os.pathsep.join([str(Path(self.path).parent), os.defpath]),
        }
        return Needs(
            self.needs.readable, {**self.needs.environment, **environment}, python=self.path
        )


@dataclass(frozen=True)
class Support:
    """How much of a toolchain works with one interpreter."""

    traces: bool = False
    note: str = ""
    """What is unavailable, and what would bring it."""


@runtime_checkable
class RunsPython(Protocol):
    """What a toolchain may also do: its `run` obeys `Options.python`."""

    def support(self, python: Interpreter) -> Support:
        """Raises `SetupError` if no program could run with it."""


_known: dict[str, Interpreter] = {}


def at(name: str) -> Interpreter:
    """A command, a file, or an environment's folder. It is run, so its user must have named it."""
    known = _known.get(name)
    if not known or known.changed != _changed(known.site_folders):
        known = _known[name] = _described(name)
    return known


def environment_in(folder: Path) -> Path | None:
    """The interpreter of a project's own environment, which is found without running it."""
    others = sorted(each.parent for each in folder.glob("*/pyvenv.cfg"))
    for place in (*(folder / name for name in _USUAL_FOLDERS), *others):
        if (python := _executable_in(place)) and place.resolve() != Path(sys.prefix).resolve():
            return python
    return None


def lacking(module: str, python: str | None) -> str:
    """What to do about a module that a person's own program imports, and that is not there."""
    command = f"{python or sys.executable} -m pip install {_ON_PYPI.get(module, module)}"
    if python:
        return f"The program imports {module}, which {python} does not have. Install it: {command}"
    return (
        f"The program imports {module}, which is not installed here. Run it with your own Python "
        f"(--python PATH), or install it: {command}"
    )


def _executable_in(folder: Path) -> Path | None:
    return next((folder / each for each in _EXECUTABLES if (folder / each).is_file()), None)


def _described(name: str) -> Interpreter:
    given = Path(name).expanduser()
    path = Path(_executable_in(given) or shutil.which(given) or given).absolute()
    try:
        command = [str(path), "-Ec", _DESCRIBE.read_text("utf-8")]
        with tempfile.TemporaryDirectory() as empty:
            said = subprocess.check_output(
                command,
                cwd=empty,
                env={name: it for name, it in os.environ.items() if _TO_START.fullmatch(name)},
                stdin=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                timeout=_SECONDS,
            )
        found = json.loads(said.splitlines()[-1])
        fields = {key: tuple(it) if isinstance(it, list) else it for key, it in found.items()}
        return Interpreter(**fields, changed=_changed(fields["site_folders"]))  # type: ignore[arg-type]
    except (OSError, ValueError, LookupError, AttributeError, subprocess.SubprocessError):
        raise SetupError(
            f"{name} does not run as Python 3.8 or later. Name the bin/python of an environment."
        ) from None


def _changed(folders: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(path.stat().st_mtime_ns for path in map(Path, folders) if path.exists())
