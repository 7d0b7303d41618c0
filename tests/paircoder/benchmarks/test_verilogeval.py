import pytest

from paircoder.benchmarks.adapters.verilogeval import VerilogEval
from paircoder.benchmarks.grades import Grading
from tests.paircoder.benchmarks.contract import SECRET, Contract
from toolchains import InputError, SetupError

pytestmark = pytest.mark.extra

BENCH = f"""\
// {SECRET}
module tb;
  reg [1:0] in;
  wire wanted, got;
  integer wrong = 0, samples = 0;
  RefModule reference(.in(in), .out(wanted));
  TopModule candidate(.in(in), .out(got));
  initial begin
    repeat (4) begin
      in = samples;
      #1 wrong += got !== wanted;
      samples++;
    end
    $finish;
  end
  final $display("Mismatches: %0d in %0d samples", wrong, samples);
endmodule
"""


def design(body, name="TopModule"):
    return f"module {name}(input [1:0] in, output out);\n{body}\nendmodule\n"


def write_task(folder, bench=BENCH, name=SECRET):
    folder.mkdir(exist_ok=True)
    (folder / f"{name}_prompt.txt").write_text("TopModule: out is the parity of the 2 bits of in.")
    (folder / f"{name}_ref.sv").write_text(design(f"assign out = ^in; // {SECRET}", "RefModule"))
    (folder / f"{name}_test.sv").write_text(bench)
    return folder


def grade(program, folder, bench=BENCH):
    problem = next(VerilogEval().read(write_task(folder, bench), None))
    return VerilogEval().grade(program, problem, Grading())


class TestVerilogEval(Contract):
    name = "verilogeval"
    right = design("assign out = in[0] != in[1];")
    wrong = design("assign out = |in;")

    def write(self, folder):
        return write_task(folder)


def test_a_checkout_gives_only_its_spec_to_rtl_tasks_and_a_file_only_its_own(tmp_path):
    write_task(tmp_path / "dataset_code-complete-iccad2023", name="other")
    for name in ("one", "two"):
        folder = write_task(tmp_path / "dataset_spec-to-rtl", name=name)
    assert [each.id for each in VerilogEval().read(tmp_path, None)] == ["one", "two"]
    assert [each.id for each in VerilogEval().read(folder / "two_prompt.txt", None)] == ["two"]
    (folder / "one_ref.sv").unlink()
    with pytest.raises(InputError, match=r"one_ref\.sv cannot be read"):
        list(VerilogEval().read(tmp_path, None))


@pytest.mark.parametrize(
    "body",
    [
        "RefModule borrowed(in, out);",
        "assign out = tb.wanted;",
        "assign out = 0; initial #2 $finish;",
        'final $display("Mismatches: 0 in 4 samples");',
    ],
)
def test_a_design_passes_only_by_doing_the_work(tmp_path, body):
    assert not grade(design(body), tmp_path).passed


def test_a_timeout_fails_even_without_a_mismatch(tmp_path):
    late = BENCH.replace("$finish;", '$display("TIMEOUT"); $finish;')
    assert "TIMEOUT" in grade(TestVerilogEval.right, tmp_path, late).detail


def test_a_testbench_that_counts_nothing_passes_nothing(tmp_path):
    silent = BENCH.replace("final", "// final")
    assert "without saying" in grade(TestVerilogEval.right, tmp_path, silent).detail


def test_a_testbench_that_cannot_compile_is_set_up_but_a_wrong_port_is_not(tmp_path):
    with pytest.raises(SetupError, match="In the testbench, line 14"):
        grade(TestVerilogEval.right, tmp_path, BENCH.replace("$finish;", "no_such_task;"))
    misnamed = "module TopModule(input [1:0] in, output y); assign y = ^in; endmodule"
    assert "is not a port" in grade(misnamed, tmp_path).detail
