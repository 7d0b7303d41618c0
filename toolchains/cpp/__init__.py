"""C++ code, compiled by g++, and checked by a `main` of assertions or by cases."""

from toolchains.base import TestFormat, Toolchain
from toolchains.cases import CASES
from toolchains.code import Code
from toolchains.cpp.gcc import Gcc, has_main
from toolchains.errors import InputError
from toolchains.installing import Software


def _check_tests(text: str) -> None:
    if not has_main(text):
        raise InputError("C++ tests need an `int main()`, with an `assert` for each test.")


ASSERTS = TestFormat(
    suffixes=(".cpp", ".cc", ".cxx"),
    name="a C++ main with asserts",
    language="cpp",
    lead="It needs no main. These tests are placed after it, in the same file, and must pass:",
    how_to_write=(
        "Write a short `int main()` of lines such as `assert(f(2) == 4);`, with its own includes. "
        "It is placed after the program, in the same file."
    ),
    check=_check_tests,
)


class Cpp(Code):
    name = "cpp"
    title = "C++ code"
    suffix = ".cpp"
    other_suffixes = (".cc", ".cxx")
    language = "cpp"
    software = Software(programs=("g++", "addr2line"), debian=("g++",))
    tools = Gcc()
    test_formats: tuple[TestFormat, ...] = (ASSERTS, CASES)
    sample = '#include <cstdio>\n\nint main() { std::printf("%d\\n", 1 + 2); }\n'
    guidance = (
        "Write one C++20 file for g++, with the standard library only. Do not rely on <format>, "
        "<print> or modules. Include every header that you use. An index out of range in a "
        "standard container stops the program."
    )
    rubric = (
        "Check that every requirement of the task is met. Trace the code on an ordinary input, "
        "and on empty, boundary and large ones. Look for overflow, unsigned subtraction, "
        "uninitialised values and dangling references. A fault is an input with a wrong result: "
        "name both. Style is no fault."
    )


TOOLCHAIN: Toolchain = Cpp()
