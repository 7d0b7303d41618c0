"""JavaScript code, run by Node.js, and checked by assertions or by cases."""

from toolchains.base import TestFormat, Toolchain
from toolchains.cases import CASES
from toolchains.code import Code
from toolchains.errors import InputError
from toolchains.javascript.node import Node
from toolchains.node import NODE, node_needs
from toolchains.sandbox import Needs


def _check_tests(text: str) -> None:
    if "assert" not in text and "throw" not in text:
        raise InputError(
            "JavaScript tests need `console.assert` or Node's `assert`. Jest is not supported."
        )


ASSERTS = TestFormat(
    suffixes=(".js", ".mjs", ".cjs"),
    name="JavaScript with assertions",
    language="javascript",
    lead="It must pass these tests, which follow it in its file unless they import ./program:",
    how_to_write=(
        "Write `const assert = require('assert');` and a few lines such as "
        "`assert.deepStrictEqual(f(2), [4]);`. They are placed after the program, in the same file."
    ),
    check=_check_tests,
)


class JavaScript(Code):
    name = "javascript"
    title = "JavaScript code"
    suffix = ".js"
    other_suffixes = (".mjs", ".cjs")
    language = "javascript"
    software = NODE
    tools = Node()
    test_formats: tuple[TestFormat, ...] = (ASSERTS, CASES)
    sample = "console.log(1 + 2);\n"
    guidance = (
        "Write one file for Node.js 18, as CommonJS or as an ES module, with Node's own modules "
        "only. There is no browser, prompt() or network. Do not rely on toSorted, Object.groupBy "
        "or Set.union. Read any input with fs.readFileSync(0, 'utf8')."
    )
    rubric = (
        "Check that every requirement of the task is met. Trace the code on an ordinary input, "
        "and on empty, boundary and large ones. Look for sort() without a comparison, strings "
        "used as numbers, and integers beyond 2^53. A fault is an input with a wrong result: name "
        "both. Style is no fault."
    )

    def needs(self) -> Needs:
        return node_needs(self.software)


TOOLCHAIN: Toolchain = JavaScript()
