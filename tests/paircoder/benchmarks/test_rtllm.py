import pytest

from paircoder.benchmarks.adapters.rtllm import Rtllm
from paircoder.benchmarks.grades import Grading
from tests.paircoder.benchmarks.contract import SECRET, Contract
from toolchains import InputError

pytestmark = pytest.mark.extra

BENCH = f"""\
// {SECRET}
module bench;
  reg [1:0] n;
  wire [3:0] squared;
  reg [3:0] wanted [0:3];
  integer errors = 0, i;
  square candidate(n, squared);
  initial begin
    $readmemh("squares.dat", wanted);
    for (i = 0; i < 4; i++) begin
      n = i;
      #1 if (squared !== wanted[i]) errors++;
      else $display("Passed %0d", i);
    end
    if (errors) $display("Ended with %0d / 4 failures", errors);
    else $display("The design passed");
    $finish;
  end
endmodule
"""


def design(body, name="square"):
    return f"module {name}(input [1:0] n, output [3:0] squared);\n{body}\nendmodule\n"


def write_task(root, described="square", golden="verified_square"):
    folder = root / "Arithmetic" / SECRET
    folder.mkdir(parents=True)
    (folder / "design_description.txt").write_text(f"Square n.\nModule name:\n    {described}\n")
    (folder / "testbench.v").write_text(BENCH)
    (folder / "squares.dat").write_text(f"// {SECRET}\n0 1 4 9\n")
    helper = "module times(input [1:0] a, b, output [3:0] c); assign c = a * b; endmodule\n"
    top = design(f"times both(n, n, squared); // {SECRET}", golden)
    (folder / "verified_design.v").write_text(helper + top)
    return root


class TestRtllm(Contract):
    name = "rtllm"
    right = design("assign squared = n ** 2;")
    wrong = design("assign squared = n * 2;")

    def write(self, folder):
        return write_task(folder)

    def test_a_design_that_prints_the_word_does_not_pass(self, benchmark, problem):
        boasting = design('final $display("The design passed");')
        assert not benchmark.grade(boasting, problem, Grading()).passed


@pytest.mark.parametrize("names", [{"golden": "verified_sq"}, {"described": "sqaure"}])
def test_the_top_module_is_named_as_the_testbench_names_it(tmp_path, names):
    (problem,) = Rtllm().read(write_task(tmp_path, **names), None)
    assert problem.statement.prompt.split()[-1] == "square"
    assert Rtllm().grade(problem.key.solution, problem, Grading()).passed


def test_a_testbench_of_another_design_is_refused(tmp_path):
    with pytest.raises(InputError, match="does not use the design"):
        list(Rtllm().read(write_task(tmp_path, "cube", "verified_cube"), None))
