import textwrap

import pytest

from tests.toolchains.helpers import run, said
from tests.toolchains.test_python import cases
from toolchains import Tally

pytestmark = pytest.mark.extra

COMMON = 'const assert = require("assert");\nconst f = (n) => [n.valueOf()];\nexports.f = f;'
MODULE = "export const f = (n) => [n];"


def under(tests, program=COMMON):
    return run("javascript", program, {"tests.js": textwrap.dedent(tests).encode()})


@pytest.mark.parametrize(
    "program",
    [
        'console.log(require("fs").readFileSync("/dev/stdin", "utf8"));',
        '#!/usr/bin/env node\nimport fs from "fs";\nconsole.log(fs.readFileSync(0, "utf8"));',
        'require("readline").createInterface(process.stdin).on("line", (l) => console.log(l));',
        "for await (const chunk of process.stdin) process.stdout.write(chunk);",
    ],
)
def test_input_can_be_read_in_the_usual_ways(program, every_level):
    result = run("javascript", program, cases(("é\n1", "é\n1")))
    assert (said(result), result.tests) == ("", Tally(passed=1, total=1))


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("let a;\nlet a;", "line 2: SyntaxError: Identifier 'a' has already been declared"),
        ("await 1;\nf(;", "line 2: SyntaxError: Unexpected token ';'"),
        ("const f = () =>\n  f() + 1;\nf();", "line 2: RangeError: Maximum call stack size"),
        ("export {};\nPromise.reject(new Error('late'));", "line 2: Error: late"),
        ("throw { code: 1 };", "Uncaught { code: 1 }"),
        ("\nconsole.assert(1 > 2, 'odd');", "line 2: console.assert failed. odd"),
        ("\nprocess.exit(3);", "line 2: The program exited with status 3."),
        ("\nrequire('no-such');", "line 2: The package no-such is not installed."),
        ("import 'no-such';", "The package no-such is not installed."),
        ("require('./mine');", "line 1: Error: Cannot find module './mine'"),
    ],
)
def test_each_fault_is_named_with_its_line(program, message):
    (error,) = run("javascript", program).errors
    assert message in str(error)


def test_program_may_handle_its_own_exceptions():
    program = "process.on('uncaughtException', () => console.error('caught'));\nthrow 1;"
    result = run("javascript", program)
    assert (said(result), result.output) == ("", "caught\n")


def test_time_limit_names_the_line_that_was_running():
    (error,) = run("javascript", "let n = 0;\nwhile (true) n++;", seconds=5).errors
    assert (error.line, "the time limit" in error.message) == (2, True)


@pytest.mark.parametrize("block", ["Buffer.alloc(1e7, 1)", "new Array(1e6).fill(0.5)"])
def test_memory_limit_ends_it_inside_or_outside_the_heap(block, confined):
    program = f"const held = [];\nwhile (held.length < 90) held.push({block});\nwhile (held);"
    assert said(run("javascript", program, memory_gb=0.4)) == (
        "error: The program used more than 0.4 GB, the memory limit."
    )


def test_each_failing_assertion_shows_expected_and_actual():
    result = under("""\
        const assert = require("node:assert")
        console.assert(
          f(1).length === 2, "long"
        )
        assert.deepStrictEqual(f(1), [2])
        assert.throws(() => f(null))
        assert.rejects(async () => f(1))
        assert(f(1)[0] == 1)
    """)
    assert result.tests == Tally(passed=2, total=5)
    assert said(result).splitlines() == [
        "error: Tests, line 3: `f(1).length === 2` failed: `f(1).length` is 1",
        "error: Tests, line 5: `assert.deepStrictEqual(f(1), [2])` failed: "
        "expected [ 2 ], but got [ 1 ]",
        "error: Tests, line 7: `assert.rejects(async () => f(1))` failed: "
        "Missing expected rejection.",
    ]


def test_crash_after_many_failures_is_still_shown():
    result = under("assert(false);\n" * 7 + "assert(f(null));")
    assert (result.tests, len(result.errors)) == (Tally(passed=0, total=8), 5)
    assert "line 2: Tests, line 8, at `assert(f(null));`: TypeError" in str(result.errors[-1])


@pytest.mark.parametrize(
    ("program", "heading"),
    [
        (MODULE, "const assert = require('assert');"),
        ("const f = (n) => [n];\nmodule.exports = { f };", "import assert from 'assert';"),
        (COMMON, "const assert = require('assert'), { f } = require('./program');"),
        (MODULE, "import assert from 'assert';\nimport { f } from './program.js';"),
        (COMMON, "import assert from 'assert';\nimport { f } from './program.js';"),
    ],
)
def test_program_and_tests_may_each_be_either_kind_of_module(program, heading):
    result = under(f"{heading}\nassert.deepEqual(f(1), [1]);\nassert.equal(f(1), 2);", program)
    assert (result.tests, len(result.errors)) == (Tally(passed=1, total=2), 1)


@pytest.mark.parametrize(
    ("program", "tests", "words"),
    [
        ("process.exit(0);", "console.assert(true);", "before the tests had finished"),
        ("let a;", "function never() { console.assert(true); }", "No assertion ran"),
        ("let a;", "const { ok } = require('assert');\nok(a);", "Tests, line 2, at `ok(a);`"),
        ("let a;", "console.assert(true);\nconst b = ;", "Tests, line 2: SyntaxError"),
    ],
)
def test_tests_that_do_not_run_to_their_end_fail(program, tests, words):
    assert words in said(under(tests, program))


def test_tests_may_end_the_process_themselves():
    assert said(under("assert(f(1));\nprocess.exit(0);")) == ""


def test_tests_that_ask_for_the_program_by_its_old_name_are_told_the_new_one():
    tests = {"tests.js": b"const { add } = require('./add');\nconsole.assert(add(1, 1) === 2);"}
    assert "There is one file, ./program." in said(run("javascript", "exports.add = 1;", tests))
