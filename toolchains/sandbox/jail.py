"""All that a worker can see of this machine: some folders, and a bare environment."""

import importlib.util
import os
import shutil
import site
import sys
from pathlib import Path

import platformdirs

from toolchains.sandbox.needs import Needs

PRIVATE = Path("/paircoder")
WORK = PRIVATE / "work"
CACHE = PRIVATE / "cache"
NAMESPACES_SCRIPT = Path(__file__).with_name("namespaces.py")

_NOBODY = "65534"
_SOFTWARE = ("bin", "sbin", "lib", "lib64")
_SYSTEM = (
    "/usr/libexec",
    "/usr/share",
    "/usr/local/share/fonts",
    "/etc/alternatives",
    "/etc/fonts",
    "/etc/ld.so.cache",
    "/var/cache/fontconfig",
)
_USER_FONTS = (".fonts", ".local/share/fonts")


def readable(module: str, needs: Needs) -> list[str]:
    """Installed software and fonts. Never a whole prefix or checkout: users keep files there."""
    prefixes = ("/", "/usr", "/usr/local", sys.base_prefix, sys.prefix)
    paths = [
        *(Path(prefix, folder) for prefix in prefixes for folder in _SOFTWARE),
        *map(Path, _SYSTEM),
        *(Path.home() / folder for folder in _USER_FONTS),
        Path(sys.prefix, "pyvenv.cfg"),
        Path(sys.executable).resolve().parent,
        *_user_site(),
        *_packages(module),
        *needs.readable,
    ]
    return list(dict.fromkeys(str(path) for path in paths if path.exists()))


def environment(module: str, needs: Needs, cache: Path) -> dict[str, str]:
    import_from = [*(package.parent for package in _packages(module)), *_user_site()]
    return {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join(map(str, import_from)),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "PYTHONUNBUFFERED": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "LANG": "C.UTF-8",
        "HOME": str(cache),
        "MPLCONFIGDIR": str(cache),
        "MPLBACKEND": "agg",
        # A process with a second thread cannot be forked safely.
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
        # Python does not start on Windows without it.
        **{name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ},
        "XDG_DATA_HOME": str(Path.home() / ".local/share"),
        **needs.environment,
    }


def cache_folder() -> Path:
    """Where a server keeps what is slow to build, such as the font list. No candidate sees it."""
    return platformdirs.user_cache_path("paircoder", ensure_exists=True)


def bubblewrap(paths: list[str]) -> list[str]:
    """The start of a command that runs with no network, and with only these paths."""
    return [
        shutil.which("bwrap") or "bwrap",
        *("--unshare-all", "--unshare-user", "--uid", _NOBODY, "--gid", _NOBODY),
        *("--cap-drop", "ALL", "--new-session", "--hostname", "sandbox"),
        *("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"),
        *(word for path in paths for word in ("--ro-bind", path, path)),
        *("--bind", str(cache_folder()), str(CACHE)),
        *("--remount-ro", "/", "--chdir", "/"),
    ]


def _packages(module: str) -> list[Path]:
    """The top-level packages, or lone files, that hold the sandbox and the worker's module."""
    found = []
    for name in dict.fromkeys(["toolchains", module.partition(".")[0]]):
        spec = importlib.util.find_spec(name)
        assert spec and spec.origin, f"{name} is not a regular module"
        found.append(Path(spec.origin).parent if spec.parent else Path(spec.origin))
    return found


def _user_site() -> list[Path]:
    return [Path(site.getusersitepackages())] if site.ENABLE_USER_SITE else []
