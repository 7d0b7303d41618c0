"""Inside a worker: g++, and the lines behind its messages and a crash's addresses."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from toolchains.base import Diagnostic, warning
from toolchains.code.assertions import Assertion, around, instrumented, subject_of
from toolchains.code.building import Build, Location, Sources, error_at, not_installed, places_in
from toolchains.code.process import execute
from toolchains.code.syntax import masked, outline, reach
from toolchains.limits import Limits
from toolchains.text import shorten

_HERE = Path(__file__).parent
_OPENSSL = Path("/usr/include/openssl")
_BINARY = "program.out"
_SET_ASIDE = "main_of_the_program"
_FLAGS = (
    *("-std=gnu++20", "-O1", "-pthread", "-D_GLIBCXX_ASSERTIONS"),
    # So that an address names a line. With DWARF 5, addr2line 2.40 names the wrong file.
    *("-gdwarf-4", "-g1", "-fno-pie", "-no-pie"),
    *("-Wall", "-Wno-sign-compare", "-Wno-unused", "-Wno-char-subscripts", "-Wno-reorder"),
    "-Wno-misleading-indentation",
    *("-fmax-errors=20", "-fno-diagnostics-show-caret", "-fno-diagnostics-show-option"),
)
_MESSAGE = re.compile(r"(.*?): (?:fatal )?(error|warning|note): (.*)")
_UNDEFINED = re.compile(r"undefined reference to `(.*)'")
_MISSING_HEADER = re.compile(r"(\S+): No such file or directory")
_NOISE = {
    re.compile("[\u2018\u2019]"): "'",
    re.compile(r" \{aka '.*?'\}| \[with .*\]|__cxx11::| in '.*'(?= \(operand)"): "",
    re.compile(r", std::(?:allocator|char_traits)<(?:[^<>]|<[^<>]*>)*> ?"): "",
    re.compile(r"basic_string<char> ?"): "string",
}


def has_main(source: str) -> bool:
    return bool(re.search(r"\bmain\s*\(", outline(masked(source))))


class Gcc:
    def assertions(self, code: str) -> list[Assertion]:
        found = []
        for call in re.finditer(r"(?<![\w.>])(?<!define )(assert)\s*\(", code):
            condition = reach(code, call.end())
            edits = (
                (slice(*call.span(1)), "paircoder::check"),
                *around(condition, "#, bool((", "))"),
            )
            found.append(Assertion(condition, subject_of(code, condition), edits))
        return found

    def build(self, source: Sources, limits: Limits) -> Build:
        Path("program.cpp").write_text(source.program)
        if not source.tests:
            return _compile(Path("program.cpp"), link=has_main(source.program))
        assertions = self.assertions(masked(source.tests))
        made = _compile_with(source.tests, assertions)
        if not made.errors or any(error.line for error in made.errors):
            return made
        # The tests get the blame for a brace that the program left open.
        if (alone := _compile(Path("program.cpp"), link=False)).errors:
            return alone
        # And a few values, such as a bit-field, cannot be watched.
        return _compile_with(source.tests, [replace(each, subject=None) for each in assertions])

    def locate(self, trace: str, source: Sources) -> list[Location]:
        addresses = re.findall(r"\b0x[0-9a-f]+\b", trace)
        if not addresses:
            return []
        command = ["addr2line", "--inlines", "--basenames", "--exe", _BINARY, *addresses]
        return places_in(subprocess.run(command, capture_output=True, text=True).stdout)


def _compile_with(tests: str, assertions: list[Assertion]) -> Build:
    Path("tests.cpp").write_text(instrumented(tests, assertions, "paircoder::seen"))
    return _compile(_HERE / "with_tests.cpp", link=True)


def _compile(unit: Path, *, link: bool) -> Build:
    uses_openssl = "<openssl/" in Path("program.cpp").read_text() and _OPENSSL.is_dir()
    libraries = ["-lcrypto"] if uses_openssl else []
    linking = [str(_HERE / "harness.cpp"), *libraries] if link else ["-c"]
    ended = execute(["g++", *_FLAGS, "-iquote", ".", str(unit), *linking, "-o", _BINARY])
    made = Build(
        list(_diagnostics(ended.stderr)), [Path(_BINARY)], [f"./{_BINARY}"] if link else []
    )
    if ended.returncode and not made.errors:
        return Build([error_at(None, f"g++ failed: {ended.stderr.strip()}")])
    return made


def _diagnostics(log: str) -> Iterator[Diagnostic]:
    """An error deep in a template belongs to the line that g++ says it was required from."""
    required_from: Location | None = None
    set_aside = False
    for line in log.splitlines():
        if undefined := _UNDEFINED.search(line):
            yield error_at(next(iter(places_in(line)), None), _undefined(undefined[1]))
        elif not (said := _MESSAGE.fullmatch(line)):
            required_from = next(iter(places_in(line)), required_from)
            set_aside = _SET_ASIDE in line if ": In " in line else set_aside
        elif said[1] != "collect2":
            own = next(iter(places_in(said[1])), None)
            if missing := _MISSING_HEADER.fullmatch(said[3]):
                yield error_at(own, not_installed(f"The header {missing[1]}"))
            elif said[2] == "error":
                yield error_at(own or required_from, _tidy(said[3]))
            elif said[2] == "warning" and own and not (own.in_tests or set_aside):
                yield warning(shorten(_tidy(said[3])), own.line)


def _undefined(symbol: str) -> str:
    """A bare name is from a C library, such as zlib, that has a header but is not linked."""
    if symbol.isidentifier() and symbol != "main":
        return not_installed(f"The library that defines {symbol}")
    return _tidy(f"'{symbol}' is used, but never defined.")


def _tidy(message: str) -> str:
    for pattern, plain in _NOISE.items():
        message = pattern.sub(plain, message)
    return message
