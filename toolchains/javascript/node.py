"""Inside a worker: Node.js, for a program that does not say which kind of module it is."""

import re
from pathlib import Path

from toolchains.code.assertions import Assertion, around, instrumented, subject_of
from toolchains.code.building import Build, Location, Sources, error_at
from toolchains.code.process import execute
from toolchains.code.syntax import arguments, masked, outline, reach
from toolchains.limits import Limits

_HARNESS = Path(__file__).with_name("harness.cjs")
_ASSERTION = re.compile(r"(?<![\w.$])(?<!function )(console\.assert|assert(?:\.\w+)*)\s*\(")
_TAKE_A_CONDITION = ("console.assert", "assert", "assert.ok")
_IMPORT_OR_EXPORT = re.compile(r"(?<![\w.$])(import(?!\s*\()|export)\b")
_THE_PROGRAM = re.compile(r"""(?<=["'])\./program(\.[cm]?js)?(?=["'])""")
_PLACE = re.compile(r"\b(program|tests)\.[cm]js:(\d+)")
_LINE_BREAK = re.compile("\r\n|[\r\n\u2028\u2029]")


class _NodeSyntaxError(Exception):
    """Holds what Node says of a syntax error."""


class Node:
    def assertions(self, code: str) -> list[Assertion]:
        found = []
        for call in _ASSERTION.finditer(code):
            edits = around(slice(*call.span(1)), "__paircoder.guard(#, ", ")")
            given = arguments(code, call.end())
            if call[1] in _TAKE_A_CONDITION and given:
                found.append(Assertion(given[0], subject_of(code, given[0]), edits))
            else:
                whole = slice(call.start(), code.find(")", reach(code, call.end()).stop) + 1)
                found.append(Assertion(whole, None, edits))
        return found

    def build(self, source: Sources, limits: Limits) -> Build:
        try:
            files = self._save(source)
        except _NodeSyntaxError as error:
            log = str(error)
            message = re.search(r"^SyntaxError: .*", log, re.MULTILINE)
            place = next(iter(self.locate(log, source)), None)
            return Build([error_at(place, message[0] if message else f"Node failed: {log}")])
        # Above the sandbox's limit, which ends a program with a clearer message than V8's.
        heap = f"--max-old-space-size={int(limits.memory_gb * 2048)}"
        flags = [heap, "--trace-sigint", "--no-warnings", "--require", str(_HARNESS)]
        return Build(files=files, command=["node", *flags, str(files[-1])])

    def locate(self, trace: str, source: Sources) -> list[Location]:
        last = len(_LINE_BREAK.split(source.program))
        return [
            Location(int(line) - last, in_tests=True)
            if file == "program" and int(line) > last
            else Location(int(line), file == "tests")
            for file, line in _PLACE.findall(trace)
        ]

    def _save(self, source: Sources) -> list[Path]:
        """The last file is the one to run."""
        program = _save_checked("program", source.program)
        if not source.tests:
            return [program]
        assertions = self.assertions(masked(source.tests))
        tests = instrumented(source.tests, assertions, "__paircoder.seen")
        if _THE_PROGRAM.search(tests):
            return [program, _save_checked("tests", _THE_PROGRAM.sub(f"./{program}", tests))]
        # In a block, the tests may declare names that the program has too.
        tests = tests if _is_module(tests) else f"{{{tests}\n}}"
        both = f"{source.program}\n;{tests}".replace("\n;{#!", "\n;{//", 1)
        if _is_module(both):
            both = "__paircoder.lendCommonJs();" + re.sub("^#!", "//", both)
        return [_save_checked("program", both)]


def _is_module(source: str) -> bool:
    return bool(_IMPORT_OR_EXPORT.search(outline(masked(source))))


def _save_checked(name: str, source: str) -> Path:
    """As CommonJS, unless only an ES module can hold it, as with an `await` at the top."""
    complaints = []
    suffixes = [".mjs"] if _is_module(source) else [".cjs", ".mjs"]
    for file in (Path(name + suffix) for suffix in suffixes):
        file.write_bytes(source.encode())
        checked = execute(["node", "--no-warnings", "--check", str(file)])
        if not checked.returncode:
            return file
        complaints.append(checked.stderr)
    raise _NodeSyntaxError(complaints[-1 if "await is only valid" in complaints[0] else 0])
