import textwrap

import pytest

from tests.toolchains.helpers import run, said
from tests.toolchains.samples.java import main
from tests.toolchains.test_python import cases
from toolchains import Tally

pytestmark = pytest.mark.extra

SOLUTION = """\
    package org.example;
    import java.util.stream.*;
    public class Solution {
        public java.util.List<Integer> shares(int n) {
            return Stream.of(6 / n).collect(Collectors.toList());
        }
        int big() { return 1000; }
    }
    class Main { public static void main(String[] args) { System.exit(9); } }
"""


def under(tests, program=SOLUTION):
    return run("java", program, {"tests.java": textwrap.dedent(tests).encode()})


def test_any_class_name_and_package_will_do():
    program = """\
        package com.example.app;
        class Helper { void again() { Greeter.main(new String[0]); } }
        public final class Greeter {
            public static void main(String... args) { System.out.println("public é"); }
        }
    """
    result = run("java", program)
    assert (said(result), result.output) == ("", "public é\n")


def test_compiler_errors_keep_their_details():
    assert said(run("java", main('int n = "a";\nMath.abs(m);'))).splitlines() == [
        "error, line 3: incompatible types: String cannot be converted to int",
        "error, line 4: cannot find symbol; symbol: variable m; location: class Main",
    ]


def test_missing_package_is_a_matter_of_set_up():
    (error,) = run("java", "import no.such.Thing;\nclass A { Thing thing; }").errors
    assert (error.line, "no.such is not installed" in error.message) == (1, True)


def test_program_without_main_is_compiled():
    result = run("java", "public class Solution { int f() { return 1; } }")
    assert (said(result), "only compiled" in result.facts[0]) == ("", True)


def test_each_crash_is_named_with_its_line():
    program = """\
        import java.util.*;
        public class Crashes {
            static int deep(int n) { return deep(n + 1) + 1; }
            public static void main(String[] args) {
                int way = new Scanner(System.in).nextInt();
                if (way == 0) List.of(1).get(3);
                if (way == 1) deep(0);
                if (way == 2) System.exit(2);
                if (way == 3) new Thread(() -> Integer.parseInt("x")).start();
                if (way == 4) System.out.print(new long[100_000_000].length);
                System.out.println(way);
            }
        }
    """
    result = run("java", program, cases(*((str(n), str(n)) for n in range(6))), memory_gb=0.6)
    faults = {6: "OutOfBounds", 3: "StackOverflow", 8: "status 2", 9: "NumberFormat", 10: "memory"}
    for error, (line, words) in zip(result.errors, faults.items(), strict=True):
        assert (error.line, words in error.message) == (line, True), error
    assert result.tests == Tally(passed=1, total=6)


def test_memory_limit_ends_a_jvm_that_goes_beyond_its_heap(confined):
    body = """
        var field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        var memory = (sun.misc.Unsafe) field.get(null);
        memory.setMemory(memory.allocateMemory(800_000_000), 800_000_000, (byte) 1);
        Thread.sleep(60_000);
    """
    assert "more than 0.5 GB, the memory limit" in said(run("java", main(body), memory_gb=0.5))


def test_each_false_item_of_a_list_of_verdicts_is_a_failing_test():
    result = under("""\
        public class Main {
            public static void main(String[] args) {
                Solution s = new Solution();
                List<Boolean> correct = Arrays.asList(
                    s.shares(2).equals(Stream.of(4).toList()),
                    s.big() == Integer.valueOf(1000),
                    Objects.equals("" + s.big(), "1")
                );
                if (correct.contains(false)) {
                    throw new AssertionError();
                }
            }
        }
    """)
    assert result.tests == Tally(passed=1, total=3)
    assert said(result).splitlines() == [
        "error: Tests, line 5: `s.shares(2).equals(Stream.of(4).toList())` failed: "
        "`s.shares(2)` is [3]",
        'error: Tests, line 7: `Objects.equals("" + s.big(), "1")` failed: '
        '`"" + s.big()` is "1000"',
    ]


def test_assert_statements_go_on_after_a_failure_until_the_program_throws():
    result = under("""\
        class Checks { public static void main(String[] args) {
            assert(new Solution().big() < 5) : "too big";
            assert args.length == 0 ? true : false;
            assert new Solution().shares(0).isEmpty();
            assert true;
        } }
    """)
    assert result.tests == Tally(passed=1, total=4)
    assert said(result).splitlines() == [
        "error: Tests, line 2: `(new Solution().big() < 5)` failed: `new Solution().big()` is 1000",
        "error, line 5: Tests, line 4, at `assert new Solution().shares(0).isEmpty();`: "
        "ArithmeticException: / by zero",
    ]


def test_condition_that_throws_is_an_assertion():
    lines = [f"if (new Solution().big() != {n}) throw new AssertionError();" for n in (1000, 1, 2)]
    result = under(main("\n".join(lines)))
    assert result.tests == Tally(passed=1, total=3)
    assert said(result) == (
        "error: Tests, line 4: `if (new Solution().big() != 1)` failed: "
        "`new Solution().big()` is 1000"
    )


def test_tests_without_assertions_are_one_test():
    tests = main("if (new Solution().big() != %d) throw new IllegalStateException();")
    assert under(tests % 1000).tests == Tally(passed=1, total=1)
    result = under(tests % 1)
    assert (result.tests, "Tests, line 3" in said(result)) == (Tally(passed=0, total=1), True)
