import textwrap

import pytest

from tests.toolchains.helpers import run, said
from tests.toolchains.test_python import cases
from toolchains import Tally

pytestmark = pytest.mark.extra


def under(tests, program):
    return run("cpp", program, {"tests.cpp": textwrap.dedent(tests).encode()})


def test_error_in_a_template_is_one_line_at_the_programs_own_call():
    program = """\
        #include <algorithm>
        struct Point {} points[2];
        int main() { std::sort(points, points + 2); }
    """
    assert said(run("cpp", program)) == (
        "error, line 3: no match for 'operator<' (operand types are 'Point' and 'Point')"
    )


def test_only_the_first_few_errors_are_shown():
    program = "\n".join(f"int a{n} = b{n};" for n in range(12))
    assert [error.line for error in run("cpp", program).errors] == [1, 2, 3, 4, 5]


def test_function_that_is_never_defined_is_found_at_its_call():
    program = 'int f(int);\nextern "C" int zip();\nint main() { f(1);\nzip(); }'
    own, foreign = map(str, run("cpp", program).errors)
    assert own == "error, line 3: 'f(int)' is used, but never defined."
    assert "line 4: The library that defines zip is not installed" in foreign


def test_missing_header_is_a_matter_of_set_up():
    message = said(run("cpp", "#include <no/such.hpp>\nint main() {}"))
    assert "line 1: The header no/such.hpp is not installed" in message
    assert "set-up" in message


def test_openssl_is_linked_wherever_its_headers_are():
    program = """\
        #if __has_include(<openssl/crypto.h>)
        #include <openssl/crypto.h>
        auto version = OpenSSL_version_num();
        #endif
        int main() {}
    """
    assert not run("cpp", program).errors


def test_program_without_main_is_compiled_and_its_warnings_are_kept():
    result = run("cpp", "int f(int a) {\n  if (a) return 1;\n}")
    assert said(result) == "warning, line 3: control reaches end of non-void function"
    assert "only compiled" in result.facts[0]
    assert "no main" in said(run("cpp", "int f();", cases(("", ""))))


CRASHES = """\
    #include <cassert>
    #include <cstdio>
    #include <vector>
    int zero, *nowhere;
    int deep(int n) { return zero ? 0 : deep(n + 1) * deep(n + 2); }
    int main() {
      std::vector<int> two(2);
      int way = getchar() - '0';
      if (way == 0) *nowhere = 1;
      if (way == 1) return 7 / zero;
      if (way == 2) return deep(1);
      if (way == 3) return two[way];
      if (way == 4) return two.at(way);
      assert(way != 5);
      if (way == 6) two.resize(1L << 40);
      if (way == 7) return 3;
    }
"""


@pytest.mark.parametrize(
    "faults",
    [
        {0: (9, "null"), 1: (10, "by zero"), 2: (5, "Stack overflow"), 3: (12, "out of range")},
        {4: (13, "std::out_of_range"), 5: (14, "way != 5"), 6: (15, "memory"), 7: (None, "3")},
    ],
)
def test_each_crash_is_named_with_its_line(faults):
    errors = run("cpp", CRASHES, cases(*((str(way), "") for way in faults))).errors
    for error, (line, words) in zip(errors, faults.values(), strict=True):
        assert (error.line, words in error.message) == (line, True), error


def test_cases_are_counted_and_never_see_their_answers(every_level):
    program = """\
        #include <cstdio>
        int main() {
          int n;
          if (fopen("tests.jsonl", "r") || scanf("%d", &n) != 1) return 1;
          fputs("thinking", stderr), printf("%d", n * n);
        }
    """
    result = run("cpp", program, cases(("2", "4\n"), ("3", "6")))
    assert result.tests == Tally(passed=1, total=2)
    assert said(result) == "error: Case 2, with input '3': expected '6', but it printed '9'."


def test_each_failing_assertion_shows_its_text_and_value():
    program = """\
        #include <string>
        #include <vector>
        using namespace std;
        vector<string> words(int n) { return vector<string>(n, "a\\n"); }
        int calls;
        int main() { calls = 9; }
    """
    tests = """\
        #undef NDEBUG
        #include <assert.h>
        bool issame(vector<string> a, vector<string> b) { return a == b; }
        int main() {
          assert (issame(words(2), {"b", "c"}));
          assert(++calls == 1);
          for (int n : {1, 2, 3}) assert(n * 0.5 < 1);
          assert(calls == 1 && words(0).empty());
        }
    """
    result = under(tests, program)
    assert result.tests == Tally(passed=2, total=4)
    assert said(result).splitlines() == [
        'error: Tests, line 5: `issame(words(2), {"b", "c"})` failed: '
        r'`words(2)` is {"a\n", "a\n"}',
        "error: Tests, line 7: `n * 0.5 < 1` failed: `n * 0.5` is 1",
    ]


def test_program_cannot_pass_by_ending_the_tests():
    tests = "int main() {\nassert(1 < 2);\nassert(f() == 1);\n}"
    result = under(tests, "#include <cstdlib>\nint f() {\n  exit(0);\n}")
    assert result.tests == Tally(passed=1, total=2)
    assert "line 3: Tests, line 3, at `assert(f() == 1);`: The program ended" in said(result)


def test_value_that_cannot_be_watched_is_still_tested():
    result = under("int main() { assert(flags.on == 0); }", "struct { int on : 2; } flags;")
    assert (said(result), result.tests) == ("", Tally(passed=1, total=1))


def test_open_brace_is_the_programs_fault_and_a_wrong_name_shows_in_the_tests():
    tests = "int main() {\nassert(f() == 1);\nassert(f() == 2);\n}"
    assert said(under(tests, "int f() { return 1;")).startswith("error, line 1: expected '}'")
    assert said(under(tests, "int g();")) == (
        "error: Tests, line 2: 'f' was not declared in this scope"
    )
