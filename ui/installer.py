"""Installs what toolchains and extras run on: Debian packages, Python extras and npm packages."""

import importlib.metadata
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence

from packaging.requirements import Requirement

import toolchains
from paircoder import embeddings
from paircoder.benchmarks import reading
from paircoder.providers import local
from sessions.batches import cluster
from toolchains import InputError, SetupError
from toolchains.installing import CHECKOUT, Packaged, Software

EXTRAS = {
    "metrics": embeddings.SOFTWARE,
    "local": local.SOFTWARE,
    "parquet": reading.SOFTWARE,
    "dask": cluster.SOFTWARE,
}
# A user's own copy is used, and Debian's could conflict with it.
_OFTEN_FROM_ELSEWHERE = {
    "nodejs": "node",
    "npm": "npm",
    "default-jdk-headless": "javac",
    "blender": "blender",
}


def catalogue() -> dict[str, Software]:
    found = toolchains.every()
    return {each.name: each.software for each in found if isinstance(each, Packaged)} | EXTRAS


def install(names: Sequence[str]) -> None:
    known = catalogue()
    if unknown := set(names) - {*known, "all"}:
        raise InputError(f"Nothing is called {min(unknown)}. Choose from all, {', '.join(known)}.")
    wanted = {name: each for name, each in known.items() if name in names or "all" in names}
    everything = sum(wanted.values(), Software())
    _install_debian_packages(everything)
    _install_extras(everything.extras)
    for name, software in wanted.items():
        if absent := [each for each in software.programs if not shutil.which(each)]:
            raise SetupError(
                f"{name} needs {' and '.join(absent)}. Install that with your system's package "
                f"manager (on Debian: {' '.join(software.debian)}), and run this again."
            )
        if not software.has_node_modules:
            _install_node_modules(software)


def _install_debian_packages(software: Software) -> None:
    if not shutil.which("dpkg-query"):
        return
    query = ["dpkg-query", "--show", "--showformat", "${db:Status-Status} ${Package}\n"]
    statuses = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    present = {each.removeprefix("installed ") for each in statuses}
    present |= {name for name, program in _OFTEN_FROM_ELSEWHERE.items() if shutil.which(program)}
    if missing := sorted(set(software.debian) - present):
        sudo = ["sudo"] if os.geteuid() else []
        apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        installing = ["install", "--no-install-recommends", *missing]
        try:
            _run(*apt, "update")
            _run(*apt, *installing)
        except SetupError:
            raise SetupError(
                "Debian packages are missing, and only root can add them. Run this as root, and "
                f"try again: apt-get update && apt-get {' '.join(installing)}"
            ) from None


def _install_extras(extras: Iterable[str]) -> None:
    """Installs their requirements directly, since this project must not be fetched by name."""
    environments = [{"extra": extra} for extra in extras]
    requirements = [
        str(each).partition(";")[0]
        for each in map(Requirement, importlib.metadata.requires("paircoder") or ())
        if each.marker and "extra" in str(each.marker)
        if any(map(each.marker.evaluate, environments))
    ]
    pins = CHECKOUT / "requirements.txt"
    if requirements:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        _run(*pip, *(["--constraint", str(pins)] if pins.is_file() else []), *requirements)


def _install_node_modules(software: Software) -> None:
    assert software.npm
    folder = software.node_modules.parent
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("package.json", "package-lock.json"):
        shutil.copy(software.npm / name, folder)
    _run("npm", "ci", "--prefix", str(folder), "--ignore-scripts", "--no-audit", "--no-fund")
    shutil.copy(software.npm / "package-lock.json", software.node_modules / "installed.json")


def _run(*command: str) -> None:
    print(" ".join(command), file=sys.stderr)
    program = shutil.which(command[0])
    if not program or subprocess.run([program, *command[1:]], stdout=sys.stderr).returncode:
        raise SetupError(f"This did not work: {' '.join(command)}")
