"""Runs each `paircoder` command in the manual, beside files of the names that it uses."""

import importlib
import re
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from sessions.runner import Runner
from tests.docs.pages import PAGES, blocks
from tests.endpoint import ACCEPT, MODEL, program, revise
from tests.paircoder.benchmarks.contract import Contract
from tests.paircoder.samples import FLAG, HELLO, flag
from tests.papers import paper
from tests.toolchains.helpers import run
from ui.cli import main

CHART = """\
import pathlib
import matplotlib.pyplot as plt
import pandas as pd

heights = pd.read_csv("data.csv")["sales"] if pathlib.Path("data.csv").exists() else [3, 5]
plt.figure(figsize=(3, 2))
plt.bar(["north", "south"], heights)
"""
SUM = """\
public class Main {
    public static void main(String[] arguments) {
        var input = new java.util.Scanner(System.in);
        System.out.println(input.nextInt() + input.nextInt());
    }
}
"""
TEXTS = {
    "chart.py": CHART,
    "plot.py": CHART,
    "icon.svg": FLAG,
    "lab.mplstyle": "font.size: 8\n",
    "sales.csv": "region,sales\nnorth,3\nsouth,5\n",
    "results.csv": "x,y\n1,2\n2,4\n",
    "names.csv": "name,shout\nada,ADA\ngrace,GRACE\nalan,ALAN\nedsger,EDSGER\n",
    "cases.jsonl": '{"stdin": "2 3", "stdout": "5"}\n',
    "solution.cpp": "int twice(int x) { return 2 * x; }\n",
    "tests.cpp": "#include <cassert>\nint main() { assert(twice(2) == 4); }\n",
    "figure.tex": r"""\begin{tikzpicture}\begin{axis}
\addplot table[col sep=comma] {data.csv};
\end{axis}\end{tikzpicture}""",
    "counter.v": "module counter(output [1:0] count); assign count = 2; endmodule\n",
    "counter_test.v": """\
module test; wire [1:0] count; counter it(count);
initial begin #1 if (count == 2) $display("PASS"); else $display("FAIL"); $finish; end
endmodule
""",
}
# These change the machine, never end, or need other machines. Only their options are checked.
NOT_RUN = re.compile(r"^(install |serve\b|open |$)|--scheduler")
NEEDS_AN_EXTRA = re.compile(
    r"\.(tex|v|cpp)\b|--model local|bench (NAME|humaneval|bigcodebench|gencad)"
)
SESSION = "3f9c01ab52"
PRICED = "openai/gpt-4o"  # the scripted model, under a name that has a price


def commands_in(block):
    lines = block.replace("\\\n", " ").splitlines()
    found = (re.match(r"(?:\w+=\S+ |\w+=\$\()?paircoder\b *([^#)]*)", each) for each in lines)
    return [each[1].strip() for each in found if each]


EXAMPLES = [
    pytest.param(
        commands,
        id=f"{page}-{number}",
        marks=[pytest.mark.extra] if any(map(NEEDS_AN_EXTRA.search, commands)) else [],
    )
    for page in PAGES
    for number, commands in enumerate(map(commands_in, blocks(page, "sh")), 1)
    if commands
]


@dataclass
class Model:
    answer: str | None = None

    def __call__(self, request):
        if request.system.startswith("You are the Navigator") and "verdict" in request.system:
            return ACCEPT
        language = re.search(r"```(\w+)", request.system + request.text)[1]
        return program(self.answer or (SUM if language == "java" else CHART), language)


@pytest.fixture(scope="module")
def chart():
    return run("matplotlib", CHART).artifacts["png"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, endpoint, chart):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAIRCODER_MODEL", MODEL)
    monkeypatch.setenv("PAIRCODER_API_BASE", endpoint.url)
    for name, text in TEXTS.items():
        Path(name).write_text(text)
    for name in ("logo.png", "icon.png"):
        flag().save(name)
    for name in ("chart.png", "admired.png"):
        Path(name).write_bytes(chart)
    Path("paper.pdf").write_bytes(paper())
    book = openpyxl.Workbook()
    for row in (("region", "sales"), ("north", 3), ("south", 5)):
        book.active.append(row)
    book.save("sales.xlsx")


def cli(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


def contract_of(benchmark):
    """Its adapter's own tests, which have a sample of its data and a right answer."""
    name = "humaneval" if benchmark == "NAME" else benchmark.replace("-", "_")
    module = importlib.import_module(f"tests.paircoder.benchmarks.test_{name}")
    return next(
        each for each in vars(module).values() if Contract in getattr(each, "__bases__", ())
    )()


def session_of_two_rounds(endpoint, home):
    endpoint.script(program(HELLO), revise("Say more."), program(HELLO * 2), ACCEPT)
    cli("run", "--toolchain", "python", "--prompt", "Greet.")
    return Runner(home).newest()[0].session


@pytest.mark.parametrize("commands", EXAMPLES)
def test_the_commands_succeed(commands, endpoint, home):
    stand_ins = {SESSION: session_of_two_rounds(endpoint, home)} if SESSION in commands[0] else {}
    endpoint.script(*[model := Model()] * 200)
    for command in commands:
        words = shlex.split(re.sub(r"--model \w+/\S+", f"--model {PRICED}", command))
        if NOT_RUN.search(command):
            assert not words or main.commands[words[0]].make_context("", words[1:])
            continue
        if words[0] == "bench":
            contract = contract_of(words[1])
            data = contract.write(Path(tempfile.mkdtemp(dir=".")).resolve())
            stand_ins |= {"NAME": contract.name, "PATH": str(data)}
            model.answer = contract.right
            words += ["--yes", "--limit", "1"]
        result = cli(*(stand_ins.get(each, each) for each in words))
        assert result.exit_code == 0, f"{command}\n{result.output}"
        if words[:2] == ["sessions", "fork"]:
            stand_ins["$fork"] = result.stdout.strip()
