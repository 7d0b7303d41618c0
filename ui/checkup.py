"""Checks what this machine has, by really running each toolchain. It uses no network."""

import ctypes.util
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import toolchains
from paircoder.records.seats import DEFAULT_MODELS, choose_seats, environment_endpoint
from sessions.home import home
from toolchains import Options, SetupError, sandbox
from toolchains.installing import install_command
from toolchains.sandbox import Level
from ui.installer import EXTRAS


@dataclass(frozen=True)
class Item:
    name: str
    present: bool
    detail: str = ""


def checkup() -> dict[str, list[Item]]:
    return {
        "Toolchains": [*_toolchains(), *_extras()],
        "Models": _models(),
        f"Sandbox: {sandbox.level()}": _guarantees(),
        "Data": [Item("Sessions and settings", os.access(home(), os.W_OK), str(home()))],
    }


def sandbox_advice() -> str | None:
    """What the sandbox lacks and how to get it, unless it is at the full level."""
    match sandbox.level():
        case Level.FULL:
            return None
        case level if level == os.environ.get("PAIRCODER_SANDBOX"):
            return "PAIRCODER_SANDBOX asks for this. Unset it to get the best that there is."
        case Level.LANDLOCK if not shutil.which("bwrap"):
            return "Install bubblewrap (Debian: sudo apt-get install bubblewrap)."
        case Level.LANDLOCK:
            return "User namespaces are refused here. docs/sandbox.md says how to allow them."
        case Level.NONE:
            return "A sandbox needs Linux 5.13 or later with Landlock, as in a container or a VM."


def _toolchains() -> list[Item]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(_toolchain, toolchains.all_names()))


def _toolchain(name: str) -> Item:
    try:
        toolchain = toolchains.get(name)
        if not toolchain.installed():
            return Item(name, False, f"run {toolchain.install_command}")
        if sandbox.needs_consent():
            advice = "runs once you agree on the page, or set PAIRCODER_UNCONFINED=1"
            return Item(name, True, advice)
        errors = toolchain.run(toolchain.sample, {}, Options()).errors
    except SetupError as error:
        return Item(name, False, str(error))
    return Item(name, not errors, errors[0].message if errors else "")


def _extras() -> list[Item]:
    from toolchains.print_layout import fonts

    cairo = bool(ctypes.util.find_library("cairo"))
    cjk = not fonts.without_glyph("中")
    return [
        Item("SVG to EPS", cairo, "" if cairo else "install Cairo (Debian: libcairo2)"),
        Item("Chinese, Japanese and Korean text", cjk, "" if cjk else "install fonts-noto-cjk"),
        _extra("Learned metrics", "metrics"),
        _extra("Benchmarks in Parquet files", "parquet"),
        _extra("Benchmarks on a Dask cluster", "dask"),
    ]


def _extra(title: str, name: str) -> Item:
    present = EXTRAS[name].present()
    return Item(title, present, "" if present else f"run {install_command(name)}")


def _models() -> list[Item]:
    endpoint = environment_endpoint()
    advice = "set PAIRCODER_API_BASE and PAIRCODER_MODEL, and PAIRCODER_API_KEY if it needs one"
    return [
        Item("Default seat", True, choose_seats()["A"].label),
        *(
            Item(model, bool(os.environ.get(key)), "" if os.environ.get(key) else f"set {key}")
            for key, model in DEFAULT_MODELS.items()
        ),
        Item("An OpenAI-compatible endpoint", bool(endpoint), endpoint or advice),
        _extra("A local model", "local"),
    ]


def _guarantees() -> list[Item]:
    level = sandbox.level()
    confined, whole = level is not Level.NONE, level is Level.FULL
    held = {
        "A program gets no keys in its environment": True,
        "It is ended at its limits of time, memory and output"
        + ", unless it detaches" * (not confined): True,
        "It cannot read your files": confined,
        "It cannot write outside its folder": confined,
        "It cannot reach the network": confined,
        "Nothing that it starts outlives it": confined,
        "It cannot tell which files and processes you have": whole,
        "It cannot fill the disk": whole,
    }
    advice = sandbox_advice()
    return [
        *(Item(name, present) for name, present in held.items()),
        *([Item("The full sandbox", False, advice)] if advice else []),
    ]
