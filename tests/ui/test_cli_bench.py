import json
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from paircoder import benchmarks
from paircoder.benchmarks.causes import CAUSES
from tests.endpoint import MODEL, Reply
from tests.sessions.tasks import (
    capable,
    is_driver,
    mends_odd_tasks_and_breaks_the_second,
    task_of,
    write_tasks,
)
from ui.cli import main


def cli(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def printed(line):
    return json.loads(cli(f"{line} --json").stdout)


@pytest.fixture(autouse=True)
def tasks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tasks(tmp_path / "tasks.jsonl", 4)


@pytest.fixture
def bench(endpoint):
    return f"bench humaneval --data tasks.jsonl --model {MODEL} --api-base {endpoint.url}"


def test_golden_prints_the_counts_and_metrics():
    result = cli("bench humaneval --data . --golden --limit 3 --json --out results")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["total"], report["passed"], report["pass@1"]) == (0, 3, 3, 1)
    assert {each.name for each in Path("results").iterdir()} == {
        "cases.csv",
        "cases.jsonl",
        "report.html",
    }
    assert len(printed("sessions list")) == 3


def test_a_comparison_and_what_follows_it(bench, endpoint):
    endpoint.script(*[mends_odd_tasks_and_breaks_the_second] * 40)
    result = cli(f"{bench} --mode single,pair")
    assert result.exit_code == 0
    assert result.stderr.index("Estimate: 8 to 32 calls") < result.stderr.index("Batch b")
    assert "pair against single, on 4 tasks: 2 fixed, 1 broken" in result.stdout
    assert "+25.0 points" in result.stdout

    [batch] = (each["batch"] for each in printed("batches list"))
    cli(f"batches export {batch} --cause worsened --out worse.jsonl")
    assert json.loads(Path("worse.jsonl").read_text())["task"] == "Sum/2"
    seat = f"--model {MODEL} --api-base {endpoint.url}"
    again = printed(f"batches rerun {batch} --cause wrong {seat} --mode self-refine")
    compared = printed(f"batches show {again['batch']} --against {batch}")
    assert compared["comparisons"][1]["fixed"] == ["Sum/1", "Sum/3"]
    cli(f"batches delete {batch}")
    assert [each["batch"] for each in printed("batches list")] == [again["batch"]]


def test_an_estimate_alone_spends_and_keeps_nothing(bench, endpoint):
    assert printed(f"{bench} --estimate")["most"]["calls"] == 32
    assert (endpoint.requests, printed("batches list")) == ([], [])


def test_a_budget_leaves_a_batch_to_resume(bench, endpoint):
    endpoint.script(*[capable] * 8)
    result = cli(f"{bench} --max-tokens 10 --json")
    first = json.loads(result.stdout)
    assert (result.exit_code, first["total"], first["waiting"]) == (1, 4, 4)
    assert (
        f"a larger --max-cost or --max-tokens: paircoder bench --resume {first['batch']}"
        in result.stderr
    )

    resume = f"--resume {first['batch']} --max-tokens 100000"
    arms = ("--model openai/other", "--mode single", "--rounds 2", "--golden", "--own-drafts")
    for other in (*arms, "--judge openai/other", "--timeout 5", "--learned-metrics"):
        assert "batches rerun" in cli(f"bench {resume} {other}").stderr
    for other in ("--limit 2", "--group java", "--toolchain svg", "--estimate"):
        refused = cli(f"bench {resume} {other}")
        assert refused.exit_code == 2 and other in refused.stderr
    assert printed(f"{bench} {resume} --limit 4")["passed"] == 4
    assert "--limit adds none" in cli(f"bench {resume} --limit 9").stderr
    assert len(endpoint.requests) == 8


def test_a_wrong_key_is_one_message(bench, endpoint):
    endpoint.script(*[Reply("Bad key.", status=401)] * 4)
    result = cli(f"{bench} --json")
    assert (result.exit_code, json.loads(result.stdout)["provider_failures"]) == (2, 4)
    assert result.stderr.count("HTTP 401") == 1


def test_a_provider_that_keeps_failing_halts_the_batch_with_status_2(bench, endpoint, tmp_path):
    write_tasks(tmp_path / "tasks.jsonl", 8)
    endpoint.script(*[Reply("Bad key.", status=401)] * 8)
    result = cli(f"{bench} --at-once 1")
    assert (result.exit_code, len(endpoint.requests)) == (2, 5)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_batch_resumes(ending, bench, endpoint):
    held, once = Reply("Wait", hold_at=1), threading.Lock()

    def model(request):
        stalls = task_of(request) == 3 and not is_driver(request) and once.acquire(blocking=False)
        return held if stalls else capable(request)

    endpoint.script(*[model] * 9)
    command = [
        sys.executable,
        "-c",
        "from ui.cli import main; main()",
        *bench.split(),
        "--at-once=1",
    ]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        assert held.held.wait(120)
        process.send_signal(ending)
        out, said = process.communicate()
    assert "Traceback" not in said
    # The held call counts if its reply had begun to arrive.
    spent = re.search("Spent in all: (5 calls ·|6 calls, 1 cut short)", out)
    assert bool(spent) == (ending == signal.SIGINT)

    report = printed(f"bench --resume {re.search(r'Batch (b[0-9a-f]+)', said)[1]}")
    assert (report["total"], report["passed"], report["spent"]["calls"]) == (4, 4, 8)
    assert len(printed("sessions list")) == 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bench nothing --data .", "There is no benchmark"),
        ("bench humaneval --data nowhere --golden", "no file or folder"),
        ("bench humaneval --data . --golden --limit 0", "limit"),
        ("bench humaneval --data . --golden --at-once 0", "at_once"),
        ("bench humaneval --data . --golden --toolchain svg", "does not take"),
        ("bench humaneval --data . --model a/b --mode trio", "mode"),
        ("bench gencad --data tasks.jsonl --golden", "tasks.jsonl, line 1"),
        ("bench p3d --data . --golden --judge builtin", "A judge is a model"),
        ("bench io2code", "cannot be downloaded"),
        ("bench --resume b0", "no batch"),
    ],
)
def test_bad_input_is_one_message(line, message):
    result = cli(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_the_benchmarks_and_causes_are_listed():
    assert list(printed("bench")) == list(benchmarks.NAMES)
    assert "|".join(CAUSES) in cli("batches export --help").stdout
