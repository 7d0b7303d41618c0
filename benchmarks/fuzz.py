"""Mutated inputs through each parser of our own (target: no crash, hang or wrong reading).

A case is named by its parser, seed and number, and `--show` prints it again.
"""

import argparse
import ast
import contextlib
import io
import itertools
import json
import random
import re
import signal
import time
import traceback
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from benchmarks.svg_literals import all_literals
from paircoder import InputError, Limits, MemoryStore
from paircoder.inputs.examples import Columns, read_call, read_sheet, read_text
from paircoder.inputs.files import File
from paircoder.pairing.code_blocks import CONVENTIONS
from paircoder.pairing.programs import Unusable, read_program
from paircoder.pairing.reviews import read_review
from paircoder.synthesis.examples import Example, same_literal
from paircoder.tables import read_table
from sessions.bundles import read_bundle, write_bundle
from toolchains.cad_json import document
from toolchains.editing.python.source import PythonSource
from toolchains.editing.spans import rewrite
from toolchains.editing.values import Number
from toolchains.matplotlib.literals.constants import constants
from toolchains.verilog.vcd import Dump, shown

ROOT = Path(__file__).parents[1]
LIMITS = Limits()
LONG_RUN = 60_000  # characters: enough for quadratic work to pass HANG_SECONDS
HANG_SECONDS = 3
TOKEN = re.compile(r"\w+|.", re.DOTALL)
AWKWARD = [
    *"\n\r\t \0\x0c\x85\xa0\u2028\ufeff\"'\\`#$%&*,.:;<=>|()[]{}-+09eé²٣“”−İ😀",
    *["1e999", "-1", "9" * 30, "9" * 5000, "0x1f", "1_0", "nan", "null", "true", "\\ud800", "..."],
]


@dataclass(frozen=True)
class Parser:
    read: Callable[[str], None]
    """Asserts whatever must hold of any reading."""
    samples: list[str]


def mutated(parser, rng, longest_run):
    """A sample with a few tokens dropped, changed or added, and at times a long run of them."""
    tokens = TOKEN.findall(rng.choice(parser.samples))
    spare = TOKEN.findall(rng.choice(parser.samples))
    for _ in range(rng.choice((1, 1, 2, 4))):
        at, source = rng.randrange(len(tokens) + 1), rng.randrange(len(spare))
        new = rng.choice(([], [rng.choice(AWKWARD)], spare[source : source + rng.randint(1, 9)]))
        tokens[at : at + rng.choice((0, 1, 1, 5))] = new
    if longest_run and rng.random() < 0.1:
        at = rng.randrange(len(tokens) + 1)
        piece = "".join(tokens[at : at + rng.choice((1, 1, 2, 3, 8))]) or " "
        tokens.insert(at, piece * (longest_run // len(piece)))
    return "".join(tokens)


def case(name, seed, number, longest_run=LONG_RUN):
    return mutated(PARSERS[name], random.Random(f"{name} {seed} {number}"), longest_run)


def is_read(name, text):
    """False for a refusal of our own. Any other error is a fault, and is raised."""
    try:
        with warnings.catch_warnings(action="ignore"):
            PARSERS[name].read(text)
    except (InputError, Unusable, document.JsonError):
        return False
    return True


def reply(text):
    language = next((name for name in CONVENTIONS if name in text), "python")
    program = read_program(text, language, previous="x = 1\n")
    assert program.code.strip()
    assert not set(program.code) - set(text) - set(" \n\ufffd"), "the program has invented text"


def review(text):
    if read_review(text, insist=False).verdict == "accept":
        unescaped = text.replace("\\]", "]")  # as Markdown shows it
        assert "[noerror]" in unescaped.strip().lower().rpartition("\n")[2]


def examples(text):
    read = read_text(text, LIMITS).examples
    again = read_text("\n".join(each.spelled() for each in read), LIMITS).examples
    for first, second in zip(read, again, strict=True):
        pairs = zip((*first.args, first.output), (*second.args, second.output), strict=True)
        assert all(itertools.starmap(same_literal, pairs)), "an example does not read back"


def inputs(text):
    like = [Example.of(["a", 1.5], 1)]
    with contextlib.suppress(InputError):
        assert len(read_call(text, 2, LIMITS, like)) == 2
    suffix = ".json" if "{" in text else ".txt" if "(" in text else ".csv"
    assert read_sheet(File(f"inputs{suffix}", text.encode()), like, LIMITS, Columns()).sheet


def table(text):
    tidy = read_table("data.csv", text.encode())
    assert len(pd.read_csv(io.BytesIO(tidy.csv), usecols=[0], header=None)) == 1 + tidy.rows


def bundle(log):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as packed:
        for name in RECORDING.namelist():
            packed.writestr(name, log if name == "session.json" else RECORDING.read(name))
    session = read_bundle(file, MemoryStore(), LIMITS)
    again = read_bundle(io.BytesIO(write_bundle(session)), MemoryStore(), LIMITS)
    assert again.state.rounds == session.state.rounds


def cad_json(text):
    def plain(value):
        value = value.value if isinstance(value, document.JsonNode) else value
        if isinstance(value, dict):
            return {name: plain(each) for name, each in value.items()}
        return list(map(plain, value)) if isinstance(value, list) else value

    read = plain(document.parse(text))
    assert json.dumps(read) == json.dumps(json.loads(text.removeprefix("\ufeff")))


def python_literals(text):
    for constant in constants(PythonSource(text)):
        if isinstance(number := constant.value, Number):
            spelled = text[number.span.start : number.span.end]
            assert ast.literal_eval(f"({spelled})") == number.value


def svg_literals(text):
    found = [each for each in all_literals(text) if isinstance(each, Number)]
    assert all(float(text[each.span.start : each.span.end]) == each.value for each in found)
    for each in found:
        each.written(each.value, text)
    assert (
        rewrite(text, {each.span: text[each.span.start : each.span.end] for each in found}) == text
    )


def vcd(text):
    dump = Dump(text)
    for each in dump.signals[:20] if dump.times else ():
        dump.first_above_zero(each)
        for _, value in dump.trace(each, 0, len(dump.times) - 1):
            assert shown(each, value)


RECORDING = zipfile.ZipFile(ROOT / "ui/lessons/recordings/median.zip")
CHART = """import matplotlib.pyplot as plt
sizes = {"é": 1.5, "b": [2, -3e2]}
for k, c in zip([1, 2], ["#ff0000", "tab:blue"]):
    plt.bar(k, sizes["é"] * 2, color=c, edgecolor=(0, 0.5, 1), **dict(lw=2))
plt.rcParams["font.size"] = 9
"""
DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><!-- é -->
<style>.a { fill: #f00; /* b */ stroke-width: 2px }</style>
<g transform="rotate(5 1 1) scale(2)" style="opacity: .5; fill: rgb(1, 2, 3)">
<path d="M1 2l.5.5-1e1 2a1 1 0 013 4z"/><polygon points="1,2 3,4"/><text x="1em">a</text></g></svg>
"""
PARSERS = {
    "replies": Parser(
        reply,
        [
            f"<think>\nA draft.\n</think>\nHere: ```python\n{CHART}```\n> The rest is the same.",
            f"1. So:\n\n```svg\n{DRAWING}```\nOr [a](b):\n~~~\n<!-- ... other shapes -->\n~~~",
            f"An svg:\n{DRAWING}",
            "```verilog\nmodule a(input b);\n\n// keep all the rest in step\nendmodule\n```",
            "```cpp\n#include <a>\n\nint main() {}\n```\n```\n1\n```",
            CHART,
        ],
    ),
    "reviews": Parser(
        review,
        [
            "<think>\nHm.\n</think>\nIt matches.\n\n**Verdict:** [NOERROR]",
            "Two faults.\n1. Red bars.\n**2.** Not [NOERROR] yet.\n- No title.\n### [REVISE]",
        ],
    ),
    "typed examples": Parser(
        examples,
        [
            "f(4) = [2, 2]\nf(6) = [2, 3]  # two\n- f(1.5) = {'a': (1, None)}\n",
            '007 -> "a b"\nSmith, J => “x”\n# note\n1,200 -> true\n',
            "assert f(1, 'a') == {2}\nassert not f(2, b'')\n>>> f(3, [])\n-4\n",
            '{"input": 4, "output": [2.5]}\n{\'args\': [5], "output": null},\n',
            '{"examples": [{"a": 1, "b": "x"}, {"a": 2, "b": "y"}]}',
        ],
    ),
    "tabular examples": Parser(
        examples,
        [
            'Title\n\nname;price;out\nAnn;1.200,5;"[1, 2]"\nBo;(3);[]\nCy;2;[3]\nTotal;4;\n',
            "| in | out |\n|---|---|\n| 007 | a |\n| 12 | b |\n",
            ",x,y\n0,[1, 2],$3\n1,[4],5 %\n",
            "a b\tA\nc d\tC\n",
        ],
    ),
    "inputs": Parser(
        inputs, ["f('a', 2)\nb, 3\n", "name;n\na;1,5\nb;007\n", '[{"a": "x", "b": 1}, ["y", 2]]']
    ),
    "tables": Parser(
        table,
        [
            'Report\n\ncity;sales;\n"Zü;rich" ;1.234,5;\nOslo;−2;\nRome;(3);\n',
            'sep=,\r\nday,n,share\r\n31.01.2024,"1,200",5 %\r\n01.02.2024,n/a,$6\r\n',
            "a\tb\n1\t2.5\n3\t1 000\n",
        ],
    ),
    "bundles": Parser(bundle, [json.dumps(json.loads(RECORDING.read("session.json")))]),
    "CAD JSON": Parser(cad_json, [(ROOT / "toolchains/cad_json/sample.json").read_text("utf-8")]),
    "Python literals": Parser(python_literals, [CHART]),
    "SVG literals": Parser(svg_literals, [DRAWING]),
    "VCD": Parser(
        vcd,
        [
            "$scope module t $end\n$var reg 12 # q [11:0] $end\n$var wire 1 ! a $end\n"
            '$var integer 32 " n $end\n$var real 1 $ r $end\n$upscope $end\n$enddefinitions $end\n'
            '#0\n$dumpvars\nbx #\n0!\nb0 "\nr0.5 $\n$end\n#10\nbz10x #\n1!\nb101 "\n#25\nz!\n'
        ],
    ),
}


class Hang(BaseException):
    """No parser's `except Exception` can swallow it."""


def interrupt(*_):
    raise Hang(f"over {HANG_SECONDS} s of CPU")


def fuzz(name, seed, seconds):
    """Prints its counts and the first case of each fault, and returns how many faults there are."""
    counts, faults, deadline = Counter(), {}, time.monotonic() + seconds
    while time.monotonic() < deadline:
        number = counts.total()
        text = case(name, seed, number)
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
        try:
            counts["read" if is_read(name, text) else "refused"] += 1
        except (Exception, Hang) as error:
            counts["faulty"] += 1
            frames = traceback.extract_tb(error.__traceback__)
            ours = [f for f in frames if ".venv" not in f.filename and str(ROOT) in f.filename]
            last = next(frame for frame in reversed(ours) if frame.name != "interrupt")
            place = f"{Path(last.filename).relative_to(ROOT)}:{last.lineno} {type(error).__name__}"
            faults.setdefault(place, f"case {number}, {str(error)[:80]}")
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    tally = ", ".join(f"{counts[each]:,} {each}" for each in ("read", "refused", "faulty"))
    print(f"{name}: {tally}", *(f"  {place}: {how}" for place, how in faults.items()), sep="\n")
    return len(faults)


def main():
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("--seconds", type=float, default=165, help="in all")
    command.add_argument("--seed", type=int, default=0)
    command.add_argument("--only", choices=PARSERS, action="append")
    command.add_argument("--show", type=int, metavar="CASE")
    given = command.parse_args()
    names = given.only or list(PARSERS)
    if given.show is not None:
        print(*(case(name, given.seed, given.show) for name in names), sep="\n")
        return
    signal.signal(signal.SIGVTALRM, interrupt)
    raise SystemExit(sum(fuzz(name, given.seed, given.seconds / len(names)) for name in names))


if __name__ == "__main__":
    main()
