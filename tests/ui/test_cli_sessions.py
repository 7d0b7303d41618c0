"""Forking, exporting, importing and resuming from the command line."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.endpoint import ACCEPT, MODEL, program, revise
from tests.paircoder.samples import CRASH, HELLO
from ui.cli import main


def cli(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def printed(line):
    return json.loads(cli(f"{line} --json").stdout)


def figures(summary):
    return tuple(summary[key] for key in ("status", "rounds", "calls", "program"))


@pytest.fixture
def parent(endpoint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    endpoint.script(program(CRASH), revise("It divides by zero."), program(HELLO), ACCEPT)
    seat = f"--model {MODEL} --api-base {endpoint.url}"
    return printed(f"run --toolchain python --prompt Greet. {seat}")["session"]


def test_a_fork_is_paused_after_that_rounds_review_and_resumes(parent, endpoint):
    fork = printed(f"sessions fork {parent} --round 1 --model openai/other --prompt Wave.")
    assert (figures(fork), fork["parent"]) == (("paused", 1, 2, CRASH), parent)
    endpoint.script(program("print('o/')"), ACCEPT)
    assert figures(printed(f"sessions resume {fork['session']}")) == (
        "accepted",
        2,
        4,
        "print('o/')\n",
    )
    request = endpoint.requests[4]
    assert request.body["model"] == "other"
    assert "Wave." in request.text
    assert "It divides by zero." in request.text
    assert printed(f"sessions show {parent}")["program"] == HELLO
    assert [each["session"] for each in printed("sessions list --search wave")] == [fork["session"]]


def test_a_fork_of_the_accepted_round_resumes_with_no_call(parent, endpoint):
    fork = cli(f"sessions fork {parent} --round 2").stdout.strip()
    assert (cli(f"sessions resume {fork}").stdout, len(endpoint.requests)) == (HELLO, 4)


def test_a_bundle_goes_on_elsewhere_once_its_endpoint_is_named(parent, endpoint, monkeypatch):
    fork = printed(f"sessions fork {parent} --round 1")
    assert cli(f"sessions export {fork['session']} --out new/fork.zip").exit_code == 0
    monkeypatch.setenv("PAIRCODER_HOME", "elsewhere")
    copy = printed("sessions import new/fork.zip")
    assert (copy["session"], figures(copy)) == (fork["session"], figures(fork))

    refused = cli(f"sessions resume {copy['session']}")
    assert (refused.exit_code, len(endpoint.requests)) == (2, 4)
    assert endpoint.url in refused.stderr
    endpoint.script(program(HELLO), ACCEPT)
    resumed = printed(f"sessions resume {copy['session']} --api-base {endpoint.url}")
    assert figures(resumed) == ("accepted", 2, 4, HELLO)


def test_a_debrief_and_one_message_for_each_mistake(parent):
    cli(f"sessions export {parent} --out class.csv")
    assert len(Path("class.csv").read_text("utf-8-sig").splitlines()) == 3
    for line, message in [
        (f"fork {parent} --round 0", "no round 0"),
        (f"fork {parent} --round 3", "The session has 2"),
        (f"fork {parent} --switch often", "will not do for switch"),
        ("fork nope --round 1", "no session 'nope'"),
        (f"export {parent} --out class.csv/inside.zip", "cannot be written"),
        ("import class.csv", "not a PairCoder bundle"),
        ("import nothing.zip", "nothing.zip cannot be read"),
    ]:
        result = cli(f"sessions {line} --json")
        assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
        assert message in result.stderr
    assert len(printed("sessions list")) == 1


def test_a_session_that_waits_for_a_person_says_so():
    result = cli("run --toolchain python --prompt Greet. --model human --json")
    assert (result.exit_code, json.loads(result.stdout)["status"]) == (1, "paused")
    assert "waits for a person" in result.stderr
