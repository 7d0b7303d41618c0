"""`paircoder discover`, and the `sessions` commands on a discovery."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.endpoint import MODEL, Reply, program
from tests.paircoder.discovery.samples import FACTORISE, FACTORS, returning
from ui.cli import main

KEYS = ("status", "rounds", "calls", "ok", "score", "program")
NEARLY = returning("[n] * (n > 1)")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [{"input": n, "output": factors} for n, factors in FACTORS.items()]
    Path("primes.json").write_text(json.dumps(rows))
    Path("triple.csv").write_text("y,x\n" + "".join(f"{3 * n},{n}\n" for n in range(2, 12)))
    Path("both.txt").write_text("f(2) = 4\nf(2) = 5\n")
    Path("box.py").write_text("def triple(n):\n    return 3 * n + 0\n")


@pytest.fixture
def primes(endpoint):
    return f"discover primes.json --no-rivals --model {MODEL} --api-base {endpoint.url}"


def cli(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def printed(line):
    return json.loads(cli(f"{line} --json").stdout)


def outcome(line):
    result = cli(f"{line} --json")
    return result.exit_code, *map(json.loads(result.stdout).get, KEYS)


def test_it_prints_only_the_program_and_tells_the_story_in_order(endpoint, primes):
    endpoint.script(program(NEARLY), program(FACTORISE))
    result = cli(primes)
    assert (result.exit_code, result.stdout) == (0, FACTORISE)
    story = ["Examples: 8", "Candidate 1 gets 3 of 8 right", "Stage 2 shows 4", "Candidate 2 fits"]
    places = [result.stderr.index(each) for each in [*story, "2 calls"]]
    assert places == sorted(places)
    assert "Seat B" not in result.stderr


@pytest.mark.parametrize("given", ["triple.csv --output y --hold-out 2", "--black-box box.py"])
def test_with_no_key_the_search_answers(given):
    found = printed(f"discover {given} --out made --search-seconds 2")
    assert (found["status"], found["calls"], found["ok"]) == ("solved", 0, True)
    assert found["unseen"] == found["unseen_right"] >= 2
    assert Path("made/program.py").read_text() == found["program"]
    assert Path("made/test_program.py").exists()
    exec(found["program"] + "assert f(100) == 300", {})


def test_without_success_the_status_is_1(endpoint, primes):
    endpoint.script(program(NEARLY))
    assert outcome(f"{primes} --max-tokens 1") == (1, "exhausted", 1, 1, False, 3 / 8, NEARLY)


def test_a_providers_failure_is_status_2_and_can_be_resumed(endpoint, primes):
    endpoint.script(program(NEARLY), Reply("Bad key", status=401), program(FACTORISE))
    assert outcome(primes)[:4] == (2, "failed", 1, 1)
    (listed,) = printed("sessions list")
    assert listed["toolchain"] == "discovery"
    assert outcome(f"sessions resume {listed['session']}") == (
        0,
        "solved",
        2,
        2,
        True,
        1,
        FACTORISE,
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("", "at least one example"),
        ("missing.csv", "missing.csv"),
        ("both.txt", "f(2) = 4 and f(2) = 5 contradict"),
        ("triple.csv --output z", "z"),
        ("triple.csv --hold-out -1", "cannot be held out"),
        ("triple.csv --model human", "holds a model"),
        ("triple.csv --search-seconds 0", "search_seconds"),
        ("--black-box both.txt", "not a Python file"),
    ],
)
def test_bad_input_is_status_2_and_leaves_no_session(given, message):
    result = cli(f"discover {given} --json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert printed("sessions list") == []


def test_show_fork_export_and_import(endpoint, primes):
    endpoint.script(program(NEARLY), program(FACTORISE), program(FACTORISE))
    session, solved = printed(primes)["session"], (0, "solved", 2, 2, True, 1, FACTORISE)
    assert outcome(f"sessions show {session}") == solved
    assert "Solved. Candidate 2 fits all 8" in cli(f"sessions show {session}").stdout

    fork = printed(f"sessions fork {session} --round 1")
    assert [fork[key] for key in KEYS] == ["paused", 1, 1, False, 3 / 8, NEARLY]
    assert outcome(f"sessions resume {fork['session']}") == solved
    assert cli(f"sessions fork {session} --round 3").exit_code == 2

    for name in ("bundle.zip", "replay.html", "debrief.csv"):
        assert cli(f"sessions export {session} --out {name}").exit_code == 0
    assert outcome("sessions import bundle.zip") == solved
    assert len(endpoint.requests) == 3


HALF_FILLED = (
    "name,last,n\nAda King,King,1\nAl Ng,Ng,2\nGrace Ho,Ho,3\nTim Lee,,4\nMary Kay Ash,,5\n"
)


def test_a_half_filled_file_comes_back_beside_itself_with_its_doubts():
    Path("people.csv").write_text(HALF_FILLED)
    found = printed("discover --apply people.csv --input name")
    (doubt,) = found["doubts"]
    assert (found["status"], found["slips"], doubt["row"]) == ("solved", [], 6)
    assert {"Ash", "Kay Ash"} <= {doubt["text"], *doubt["others"]}
    expected = HALF_FILLED.replace(",,4", ",Lee,4").replace(",,5", f",{doubt['text']},5")
    assert (found["filled"], Path("people.csv").read_text()) == ("people-filled.csv", HALF_FILLED)
    assert Path("people-filled.csv").read_text() == expected


def test_a_person_at_the_terminal_is_asked(monkeypatch):
    monkeypatch.setattr("ui.cli.playing.is_attended", lambda: True)
    Path("people.csv").write_text(HALF_FILLED)
    result = CliRunner().invoke(main, ["discover", "--apply", "people.csv"], input="Kay Ash\n")
    assert "nothing in your 1 other row is in doubt" in result.stderr
    assert Path("people-filled.csv").read_text().endswith("Mary Kay Ash,Kay Ash,5\n")
