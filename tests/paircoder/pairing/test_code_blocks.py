"""Finding the program in a reply, in the languages other than Python and SVG."""

import pytest

import toolchains
from paircoder.pairing.programs import Unusable, read_program
from ui.page.workspace.listing import listing

MODULE = "module inverter(input a, output y);\n  assign y = ~a;\nendmodule\n"
BENCH = "module tb;\n  reg a;\n  wire y;\n  inverter dut(a, y);\n  initial $finish;\nendmodule\n"
PICTURE = "\\begin{tikzpicture}\n\\draw (0,0) circle (1);\n\\end{tikzpicture}\n"
PAGE = "<!DOCTYPE html>\n<html><body><svg></svg></body></html>\n"
APP = "export default function App() {\n  return <p>Hello</p>;\n}\n"


def block(code, tag):
    return f"```{tag}\n{code}```\n"


@pytest.mark.parametrize(
    ("language", "reply", "code"),
    [
        ("verilog", block(MODULE, "systemverilog") + "To try it:\n" + block(BENCH, "sv"), MODULE),
        ("verilog", f"The module is simple.\n{MODULE}That is all.", MODULE),
        ("latex", block(PICTURE, "tex") + block("\\draw (0,0) circle (2);\n", "tex"), PICTURE),
        ("latex", f"Here:\n{PICTURE}Enjoy.", PICTURE),
        ("html", block(PAGE, "html") + block("<p>Or add this paragraph</p>\n", "html"), PAGE),
        ("html", f"Here: {PAGE}", PAGE),
        (
            "jsx",
            block(APP, "js") + block("import App from './App';\nrender(<App />);\n", "jsx"),
            APP,
        ),
        ("openscad", block("cube(2);\n", "scad") + "The rest stays the same.", "cube(2);\n"),
        ("cpp", block("int main() {}\n", "C++") + block("g++ a.cpp\n", "sh"), "int main() {}\n"),
        ("json", 'The part:\n{"parts": {}}\nDone.', '{"parts": {}}\n'),
    ],
)
def test_finds_the_program(language, reply, code):
    assert read_program(reply, language).code == code


def test_finds_the_testbench_when_that_is_asked_for():
    reply = block(BENCH, "verilog") + block(MODULE, "verilog")
    assert read_program(reply, "verilog", tests=True).code == BENCH


@pytest.mark.parametrize(
    ("language", "comment"),
    [("latex", "% ... rest of the code unchanged"), ("jsx", "{/* existing code here */}")],
)
def test_a_program_with_a_hole_is_refused(language, comment):
    with pytest.raises(Unusable, match="left part"):
        read_program(block(f"{comment}\nx\n", language), language)


@pytest.mark.parametrize("name", toolchains.NAMES)
def test_every_toolchains_sample_can_be_read_from_a_reply_and_highlighted(name):
    toolchain = toolchains.get(name)
    sample = toolchain.sample.strip("\n") + "\n"
    assert read_program(block(sample, toolchain.language), toolchain.language).code == sample
    assert len(listing(sample, toolchain.language)) == sample.count("\n")
