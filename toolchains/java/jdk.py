"""Inside a worker: javac and java, for a program whose file has no name of its own."""

import re
from collections.abc import Iterator
from pathlib import Path

from toolchains.base import Diagnostic
from toolchains.code.assertions import Assertion, around, instrumented, subject_of
from toolchains.code.building import Build, Location, Sources, error_at, not_installed, places_in
from toolchains.code.process import execute
from toolchains.code.syntax import arguments, masked, outline, reach, trimmed
from toolchains.limits import Limits

_HARNESS = "paircoder.Harness"
_CHECK = f"{_HARNESS}.check(#, "
_CLASSES = Path("classes")
_JVM = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xlog:disable", "-Djava.io.tmpdir=.")
_JAVAC = (
    *(f"-J{flag}" for flag in (*_JVM, "-XX:TieredStopAtLevel=1")),
    *("-g", "-proc:none", "-nowarn", "-encoding", "UTF-8", "-Xdiags:verbose"),
    "-XDstringConcat=inline",  # or the first + on strings adds 30 ms to every case
)
_HEAP_SHARE = 0.75
"""Of the memory limit. An OutOfMemoryError names a line, which a kill by the sandbox cannot."""

_ERROR = re.compile(r"^(\S+): error: (.*)\n(?:(.*)\n *\^\n)?((?: .*\n)*)", re.MULTILINE)
_MISSING_PACKAGE = re.compile(r"package (\S+) does not exist")
_PACKAGE = re.compile(r"\bpackage\s+[\w.]+\s*;")
_IMPORT = re.compile(r"\bimport\s[^;]+;")
_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+(\w+)")
_VERDICTS = re.compile(r"\bList<Boolean>\s+(\w+)\s*=\s*(?:Arrays\.asList|List\.of)\(")
_THROW = re.compile(r"\s*(\))\s*\{?\s*throw\s+new\s+AssertionError\b")
_MAIN_IN_CLASS_FILE = (b"\0\4main", b"([Ljava/lang/String;)V")


class Jdk:
    def assertions(self, code: str) -> list[Assertion]:
        found = [*_statements(code), *_verdicts(code), *_throws(code)]
        return sorted(found, key=lambda each: each.text.start)

    def build(self, source: Sources, limits: Limits) -> Build:
        texts = {"program.java": source.program}
        if source.tests:
            assertions = self.assertions(masked(source.tests))
            tests = instrumented(source.tests, assertions, f"{_HARNESS}.seen")
            texts["tests.java"] = _beside(source.program, tests)
        for name, text in texts.items():
            Path(name).write_text(_without_public_types(text))
        harness = Path(__file__).with_name("Harness.java")
        ended = execute(["javac", *_JAVAC, "-d", str(_CLASSES), *texts, str(harness)])
        if ended.returncode:
            unread = error_at(None, f"javac failed: {ended.stderr.strip()}")
            return Build(list(_errors(ended.stderr)) or [unread])
        files = sorted(_CLASSES.rglob("*.class"))
        mains = _with_main(files, "tests.java" if source.tests else "program.java")
        if source.tests and not mains:
            return Build([error_at(None, "The tests have no main method.")])
        heap = f"-Xmx{int(limits.memory_gb * 1024 * _HEAP_SHARE)}m"
        command = ["java", *_JVM, heap, "-ea", "-cp", str(_CLASSES), _HARNESS, *mains]
        return Build(files=files, command=command if mains else [])

    def locate(self, trace: str, source: Sources) -> list[Location]:
        return places_in(trace)


def _statements(code: str) -> Iterator[Assertion]:
    """`assert condition : message;`, which is made to go on after a failure."""
    for word in re.finditer(r"\bassert\b", code):
        condition = reach(code, word.end(), ";")
        top = outline(code[condition])
        if colons := list(re.finditer(":", top))[top.count("?") :]:
            condition = trimmed(code, condition.start, condition.start + colons[0].start())
        edits = around(condition, f" {_CHECK}", ") || true")
        yield Assertion(condition, subject_of(code, condition), edits)


def _verdicts(code: str) -> Iterator[Assertion]:
    """The items of a `List<Boolean>` that is then searched for a false one."""
    for verdicts in _VERDICTS.finditer(code):
        if re.search(rf"\bif\s*\({verdicts[1]}\.contains\(false\)\)", code):
            for item in arguments(code, verdicts.end()):
                yield Assertion(item, subject_of(code, item), around(item, _CHECK, ")"))


def _throws(code: str) -> Iterator[Assertion]:
    """`if (condition) throw new AssertionError`."""
    for word in re.finditer(r"\bif\s*\(", code):
        condition = reach(code, word.end())
        throw = _THROW.match(code, condition.stop)
        if throw and not re.search(r"\binstanceof\b|\.contains\(false\)", code[condition]):
            edits = around(condition, f"!{_CHECK}!(", "))")
            yield Assertion(slice(word.start(), throw.end(1)), subject_of(code, condition), edits)


def _without_public_types(source: str) -> str:
    """A public type has to be in a file of its name, and any other may be anywhere."""
    for word in re.finditer(r"\bpublic\b", outline(masked(source))):
        source = _blanked(source, word)
    return source


def _beside(program: str, tests: str) -> str:
    """The tests, with the program's package and imports, and with no class of the same name."""
    theirs = outline(masked(program))
    if package := _PACKAGE.search(masked(tests)):
        tests = _blanked(tests, package)
    for declared in reversed(list(_TYPE.finditer(outline(masked(tests))))):
        if declared[1] in _TYPE.findall(theirs):
            tests = f"{tests[: declared.end()]}OfTests{tests[declared.end() :]}"
    heading = [*_PACKAGE.findall(theirs), *_IMPORT.findall(theirs), "import java.util.*;"]
    return " ".join(" ".join(heading).split()) + tests


def _blanked(source: str, found: re.Match[str]) -> str:
    return source[: found.start()] + re.sub(".", " ", found[0]) + source[found.end() :]


def _with_main(files: list[Path], source_name: str) -> list[str]:
    """The classes of one file that mention a main method. The harness finds which declares it."""
    signs = (source_name.encode(), *_MAIN_IN_CLASS_FILE)
    found = [file for file in files if all(sign in file.read_bytes() for sign in signs)]
    found.sort(key=lambda file: (file.stem != "Main", "$" in file.stem))
    return [".".join(file.relative_to(_CLASSES).with_suffix("").parts) for file in found]


def _errors(log: str) -> Iterator[Diagnostic]:
    for where, message, quoted, details in _ERROR.findall(log):
        place = next(iter(places_in(where)), None)
        if (missing := _MISSING_PACKAGE.fullmatch(message)) and _IMPORT.search(quoted):
            yield error_at(place, not_installed(f"The package {missing[1]}"))
            return  # every use of it is an error too
        lines = [" ".join(line.split()) for line in details.splitlines()[:3]]
        yield error_at(place, "; ".join([message.rstrip(";"), *lines]))
