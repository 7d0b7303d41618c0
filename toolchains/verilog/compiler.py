"""Inside a worker: runs iverilog, and reads its messages and what it built."""

import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from toolchains.base import Diagnostic
from toolchains.text import shorten
from toolchains.verilog.source import PROGRAM, TESTS, HdlText

BUILT = "simulation.vvp"

_PROBE = Path(__file__).with_name("probe.v")
_COMMAND = ("iverilog", "-g2012", "-Wimplicit", "-Wportbind", "-Wselect-range", "-o", BUILT)
_MOST_SHOWN = 5
_MOST_MODULES = 12
_MESSAGE = re.compile(
    r"^(?:\./)?(?P<file>[\w.]+):(?P<line>\d+): *(?P<text>.*(?:\n\S+: {2,}: .*)*)", re.M
)
_NOISE = re.compile(r"constant selects in always_|unique/unique0|cannot be synthesized|^\.\.\.")
_SCOPE = re.compile(
    r'^S_\w+ \.scope module, "(?P<instance>\S+)" "(?P<module>\S+)" \d+ \d+(?:, (?P<file>\d+) )?.*\n'
    r" \.timescale (?P<unit>-?\d+) .*\n(?P<ports>(?: +\.port_info .*\n)*)",
    re.M,
)
_PORT = re.compile(r'/(\w+) (\d+) "(.*)"')
_ADVICE = {
    "is not a valid l-value": "What an always or initial block assigns must be reg or logic.",
    "^syntax error": "Look here and at the end of the line before. It can also be SystemVerilog "
    "that Icarus lacks.",
    "^sorry:": "Icarus lacks this feature, so write it another way.",
}


@dataclass(frozen=True)
class Port:
    direction: str
    width: int
    name: str

    def __str__(self) -> str:
        bits = f" [{self.width - 1}:0]" if self.width > 1 else ""
        return f"{self.direction}{bits} {self.name}"


@dataclass(frozen=True)
class Compiled:
    diagnostics: tuple[Diagnostic, ...]
    worked: bool
    ports: dict[str, list[Port]] = field(default_factory=dict)
    """Of each module that was elaborated."""
    instances: dict[str, str] = field(default_factory=dict)
    """The module of each."""
    unit: int = 0
    """Of the top module's time, as a power of ten of seconds."""
    precision: int = 0
    """Of the simulation's ticks, likewise."""


def build(program: HdlText, testbench: HdlText | None, benches: list[str]) -> Compiled:
    Path(PROGRAM).write_text(program.instrumented(judges=testbench is None))
    files = [PROGRAM]
    if testbench:
        # The program comes first, for its packages. It takes the testbench's unit of time unless
        # it has its own, and its choice of net type ends with it.
        Path("before.v").write_text(f"{testbench.timescale}\n")
        Path("between.v").write_text("`default_nettype wire\n")
        Path(TESTS).write_text(testbench.instrumented(judges=True))
        files = ["before.v", PROGRAM, "between.v", TESTS]
        for name in re.findall(r'`include\s+"([\w-]+\.s?v)"', testbench.text):
            Path(name).open("a").close()  # it means the design, which is here already
    if benches:
        shutil.copyfile(_PROBE, _PROBE.name)
        roots = [f"-s{name}" for name in (*benches, "paircoder_probe")]
        files = [*roots, f"-DPAIRCODER_BENCHES={','.join(benches)}", *files, _PROBE.name]
    return _compile(files)


def _compile(arguments: list[str]) -> Compiled:
    ended = subprocess.run([*_COMMAND, *arguments], stdin=subprocess.DEVNULL, capture_output=True)
    said = (ended.stdout + ended.stderr).decode(errors="replace")
    # Its preprocessor fails on a missing `include` without the exit status saying so.
    if ended.returncode or "Include file" in said:
        return Compiled(_diagnostics(said, "error") or (_unexplained(said),), False)
    built = Path(BUILT).read_text(errors="replace")
    scopes = list(_SCOPE.finditer(built))
    ports = {scope["module"]: _ports(scope["ports"]) for scope in scopes}
    tops = [scope for scope in scopes if not scope["file"] and scope["module"] != "paircoder_probe"]
    precision = re.search(r":vpi_time_precision ([+-]) (\d+)", built)
    return Compiled(
        _diagnostics(said, "warning"),
        True,
        ports,
        {scope["instance"]: scope["module"] for scope in scopes},
        unit=int(tops[0]["unit"]) if tops else 0,
        precision=int(precision[1] + precision[2]) if precision else 0,
    )


def describe(program: HdlText, built: Compiled) -> list[str]:
    shown = [name for name in program.modules if name in built.ports][:_MOST_MODULES]
    return [shorten(f"Module {name}({', '.join(map(str, built.ports[name]))}).") for name in shown]


def placed(message: str, file: str, line: int, severity: Literal["error", "warning"]) -> Diagnostic:
    """Only a line of the program itself goes in a diagnostic's `line`."""
    if file == TESTS:
        message = f"In the testbench, line {line}: {message}"
    own_line = line if file == PROGRAM else None
    return Diagnostic(severity=severity, message=shorten(message), line=own_line)


def _diagnostics(said: str, severity: Literal["error", "warning"]) -> tuple[Diagnostic, ...]:
    """The first message for each line: those that follow it only repeat it."""
    by_place: dict[tuple[str, int], str] = {}
    for found in _MESSAGE.finditer(said):
        file, line = found["file"], int(found["line"])
        text = " ".join(re.sub(r"\n\S+: +: ", " ", found["text"]).split())
        if severity == "error":
            matters = not text.startswith("warning") or text.startswith("warning: macro")
        else:  # of a testbench's warnings, only those about the design's ports
            matters = file == PROGRAM or bool(re.search(r"(?i)\bport\b", text))
        if matters and not _NOISE.search(text):
            by_place.setdefault((file, line - text.startswith("Include file")), text)
        if text == "syntax error":  # from here on, the parser only guesses
            break
    found_here = [placed(_advised(text), *at, severity) for at, text in by_place.items()]
    return tuple(found_here[:_MOST_SHOWN])


def _advised(text: str) -> str:
    text = re.sub(r"^(error|warning): ", "", text)
    advice = [words for sign, words in _ADVICE.items() if re.search(sign, text)]
    return " ".join([text if text.endswith((".", "?")) else f"{text}.", *advice])


def _unexplained(said: str) -> Diagnostic:
    if re.search("Assertion|Segmentation|internal error", said):
        return Diagnostic(message="Icarus crashed on this code. Write it with plainer constructs.")
    return Diagnostic(message=shorten(f"It does not compile: {' '.join(said.split())}"))


def _ports(listing: str) -> list[Port]:
    return [Port(way.lower(), int(width), name) for way, width, name in _PORT.findall(listing)]
