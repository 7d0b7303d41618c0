import io
import re

import numpy as np
import pytest
from PIL import Image

from tests.toolchains.helpers import run, said
from toolchains import InputError, Tally
from toolchains.verilog import TESTBENCH, waveform
from toolchains.verilog.messages import read
from toolchains.verilog.vcd import Dump, Signal, shown

pytestmark = pytest.mark.extra

COUNTER = """\
module counter(input clk, rst, output reg [7:0] q, output done);
  always @(posedge clk)
    if (rst) q <= 0;
    else q <= q + 1;
endmodule
"""
MARK_RED = (220, 38, 38)


def bench(body):
    """The body is on line 8, and begins at 12 ns. At 62 ns, the count is 5."""
    return f"""\
`timescale 1ns/1ps
module bench;
  reg clk = 0, rst = 1; wire [7:0] q; wire done; integer errors = 0; reg [7:0] rom [0:1];
  counter dut(clk, rst, q, done);
  always #5 clk = ~clk;
  initial begin
    #12 rst = 0;
    {body}
  end
endmodule
"""


def simulate(body, design=COUNTER, inputs=(), **limits):
    return run("verilog", design, {"tests.v": bench(body).encode(), **dict(inputs)}, **limits)


def with_statement(statement):
    return COUNTER.replace("endmodule", f"{statement}\nendmodule")


def has_mark(result):
    pixels = np.asarray(Image.open(io.BytesIO(result.artifacts["png"])))
    return (pixels == MARK_RED).all(axis=2).sum(axis=0).max() > 40


@pytest.mark.parametrize(
    "line",
    [
        "PASS",
        "===========Your Design Passed===========",
        "Mismatches: 0 in 439 samples",
        "Hint: Output 'q' has no mismatches.",
        "Hint: Total mismatched samples is 0 out of 20 samples",
        "Test completed with          0 errors.",
        "Errors: 0",
        "8 passed, 0 failed",
        "Passed: 8, Failed: 0",
        "Total: 8  PASS: 8  FAIL: 0",
        "Tests passed: 8/8",
        "8 of 8 tests passed",
        "PASS: the ERROR flag is set",
        "Test 0 passed",
        "Simulation completed successfully",
        "ok 3",
    ],
)
def test_words_of_success(line):
    assert read(line).good


@pytest.mark.parametrize(
    "line",
    [
        "FAIL",
        "NAV_FAIL",
        "TIMEOUT",
        "===========Error===========",
        "Mismatches: 3 in 439 samples",
        "Mismatches: 0 in 0 samples",
        "Test completed with 2 /100 failures",
        "Test 0 failed",
        "Test #0 FAILED",
        "FAILED: 0 + 1 gave 2",
        "0 FAIL a=1",
        "Error: 1 + 1 gave 3",
        "[120 ns] error: q is 3",
        "Data read from address 3 is incorrect",
        "7 passed, 1 failed",
        "7/8 tests passed",
        "The design did not pass",
        "not ok 3",
    ],
)
def test_words_of_failure(line):
    assert not read(line).good


@pytest.mark.parametrize(
    "line",
    [
        "Testing error detection",
        "t=10 error=1 pass=0",
        "time: 10, error: 0, q: 3",
        "Case 3: this write should fail",
        "Checking bypass and pass-through",
        "Simulation finished at 2196 ps",
    ],
)
def test_words_that_judge_nothing(line):
    assert read(line) is None


def test_without_a_testbench_the_ports_are_listed():
    result = run("verilog", COUNTER)
    assert "Module counter(input clk, input rst, output [7:0] q, output done)." in result.facts
    assert not result.diagnostics
    assert not result.artifacts


def test_program_with_its_own_bench_is_simulated_and_judged():
    result = run("verilog", COUNTER + bench('#50 if (q != 4) $error("q is %0d", q); $finish;'))
    assert said(result) == "error, line 13: Error at 62 ns: q is 5"
    assert has_mark(result)


def test_own_bench_gives_way_to_the_given_one():
    own = bench('$display("FAIL"); $finish;').replace("module bench", "module own")
    assert not simulate('#50 $display("PASS"); $finish;', COUNTER + own).diagnostics


def test_pass_has_a_waveform_and_only_the_testbenchs_own_output():
    result = simulate('$dumpfile("/out/a.vcd"); $dumpvars; #50 $display("\\nPASS"); $finish;')
    assert (result.diagnostics, result.output) == ((), "\nPASS\n")
    assert not has_mark(result)


def test_first_mismatch_has_its_time_its_values_and_a_mark():
    check = 'if (q < 2) $display("PASS q=%0d", q); else $display("FAIL q=%0d", q);'
    result = simulate(f"repeat (20) begin {check} #10; end $finish;")
    assert result.errors[0].message == "The testbench reports at 32 ns: FAIL q=2"
    assert len(result.errors) == 5
    assert result.tests == Tally(passed=2, total=20)
    assert "at 32 ns, in hex: clk=0, rst=0, q=02, done=z" in result.facts[-1]
    assert has_mark(result)


@pytest.mark.parametrize(
    "ending",
    [
        'errors = 3; #900 $display("%0d / 10 failures", errors);',
        '#900 $display("First mismatch occurred at time 62.\\nMismatches: 3 in 10 samples");',
    ],
)
def test_time_is_found_for_a_testbench_that_only_sums_up(ending):
    result = simulate(f"#50 {ending} $finish;")
    assert result.tests == Tally(passed=7, total=10)
    assert "first failure, at 62 ns" in result.facts[-1]


@pytest.mark.parametrize("check", ["assert (q == 4);", '$error("no");', '$fatal(1, "no");'])
def test_failed_assertion_outweighs_a_word_of_success(check):
    result = simulate(f'#50 {check} $display("PASS"); $finish;')
    assert "In the testbench, line 8: Error at 62 ns" in said(result)
    assert result.errors[0].line is None


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("#50 assert (q == 5); $stop;", ""),
        ('$monitor("ERROR %b", done); #50 $finish;', "warning: The testbench gives no verdict"),
        ('if (done) $display("PASS"); $finish;', "error: The testbench ended without printing"),
    ],
)
def test_silence_passes_only_from_a_testbench_that_would_have_objected(body, told):
    result = simulate(body)
    assert said(result).startswith(told)
    assert bool(result.diagnostics) == bool(told)


def test_testbench_that_stalls_is_no_pass():
    stalling = bench("wait (done); assert (q); $finish;").replace("always #5", "initial #5")
    assert "ran out of events" in said(run("verilog", COUNTER, {"tests.v": stalling.encode()}))


def test_design_neither_judges_itself_nor_ends_the_test():
    body = '#50 if (q == 5) $display("PASS"); $finish;'
    assert not simulate(body, with_statement('initial $display("ERROR");')).diagnostics
    early = simulate(body, with_statement('initial begin $display("PASS"); $finish; end'))
    assert "line 5: Error at t=0: The design ended the simulation." in said(early)


def test_clock_without_finish_is_named():
    result = simulate('#50 $display("PASS");')
    assert "has no $finish" in said(result)
    assert "png" in result.artifacts


def test_time_that_stands_still_is_told_from_a_wait_that_never_ends():
    loop = with_statement("reg a = 0; wire b = rst ? 0 : ~a; always @(b) a <= b;")
    assert "never advances past 12 ns" in said(simulate("#50 $finish;", loop, seconds=4))
    assert "clock was still running" in said(simulate("wait (done); $finish;", seconds=4))


def test_flood_of_output_is_stopped():
    assert "the output limit" in said(simulate("$monitor(q); wait (done); $finish;", output_mb=0.1))


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("q <= 0;", "q <= ;", "error, line 3: syntax error"),
        ("reg ", "", "error, line 3: .*q.* is not a valid l-value"),
        ("+ 1", "+ `STEP", "error, line 4: macro STEP undefined"),
        ("endmodule", "", "error, line 4: A module has no endmodule"),
        ("module counter", "module count", "error: In the testbench, line 4: Unknown module"),
        ("7:0", "3:0", "warning: In the testbench, line 4: Port 3 .*counter expects 4 bit"),
    ],
)
def test_fault_is_placed_in_the_program_or_the_testbench(old, new, told):
    result = simulate('$display("PASS"); $finish;', COUNTER.replace(old, new))
    assert re.match(told, said(result))


@pytest.mark.parametrize("ending", ["$finish;", "$finish(2);", "$stop;"])
def test_a_verdict_without_a_line_break_is_all_that_is_printed(ending):
    result = simulate(f'$write("PASS"); {ending}')
    assert (said(result), result.output.strip()) == ("", "PASS")


def test_testbench_that_ignores_the_program_is_no_pass():
    tests = b'module bench; initial $display("PASS"); endmodule'
    assert "instantiates none" in said(run("verilog", COUNTER, {"tests.v": tests}))


def test_files_saved_apart_work_together():
    design = "\ufeff`default_nettype none\r\n" + COUNTER.replace("<= q", "<= #1 q")
    design = design.replace("input", "input wire").replace("output done", "output wire done")
    body = '$readmemh("rom.hex", rom); #50 assert (q == rom[1]); $finish;'
    inputs = {"tests.v": f'`include "counter.v"\n{bench(body)}'.encode(), "data.hex": b"00 05"}
    assert run("verilog", design, inputs).diagnostics == ()


def test_tests_must_be_verilog():
    with pytest.raises(InputError, match="declare no module"):
        TESTBENCH.check("// module to come\nimport program")


def test_dump_is_read_with_its_unknown_bits():
    dump = Dump(
        "$scope module t $end $var reg 12 # q [11:0] $end $var reg 1 1 a $end $upscope $end\n"
        "$enddefinitions $end\n#0\nbx #\n01\n#1\nbz10100x10 #\n#11\nb1 #\n11\n"
    )
    bus, bit = dump.signals
    values = [(time, shown(bus, value)) for time, value in dump.trace(bus, 0, 2)]
    assert values == [(0, "xxx"), (1, "zaX"), (11, "001")]
    assert dump.trace(bit, 1, 2) == [(1, "0"), (11, "1")]


@pytest.mark.parametrize(("lead_in", "skipped"), [(0, False), (200, True)])
def test_a_quiet_lead_in_is_left_out_of_the_waveform(lead_in, skipped):
    steps = (f"#{t}\n{t % 2}a\n{t % 2 * (t > lead_in)}b\n" for t in range(400))
    declared = "$scope module t $end $var reg 1 a clk $end $var reg 1 b q $end $upscope $end\n"
    dump = Dump(f"{declared}$enddefinitions $end\n{''.join(steps)}")
    first, last = waveform._window(dump, dump.signals, 80, None)
    assert (first > 0, last > lead_in) == (skipped, True)


def test_a_spare_variable_of_the_bench_is_not_drawn_as_unknown():
    tests = bench('#50 $display("PASS"); $finish;')
    with_spare = tests.replace("integer errors", "reg spare; integer errors")
    drawn = [run("verilog", COUNTER, {"tests.v": each.encode()}) for each in (tests, with_spare)]
    assert drawn[0].artifacts["png"] == drawn[1].artifacts["png"]


def test_an_integer_reads_in_decimal_and_a_bus_in_hexadecimal():
    count, bus = (Signal((), "n", kind, 32, "!") for kind in ("integer", "reg"))
    values = [shown(each, bits) for each in (count, bus) for bits in ("100100", "1" * 32)]
    assert values == ["36", "-1", "24", "ffffffff"]
