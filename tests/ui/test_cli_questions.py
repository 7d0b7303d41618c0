"""A question from the pair, on the command line."""

import json

import pytest
from click.testing import CliRunner

from tests.endpoint import ACCEPT, MODEL, edit
from ui.cli import main


@pytest.mark.parametrize(
    ("typed", "told"),
    [(None, "go on with your best guess"), ("French\n", "they answered: French"), ("\n", "guess")],
)
def test_a_terminal_is_asked_and_a_pipe_is_not(endpoint, tmp_path, monkeypatch, typed, told):
    monkeypatch.setattr("ui.cli.playing.is_attended", lambda: typed is not None)
    (script := tmp_path / "greet.py").write_text("print('hello')\n")
    endpoint.script("Into which language?", edit("hello", "salut"), ACCEPT)
    line = ["run", "--code", str(script), "--prompt", "Translate", "--json", "--model", MODEL]
    result = CliRunner().invoke(main, [*line, "--api-base", endpoint.url], input=typed)
    assert json.loads(result.stdout)["program"] == "print('salut')\n"
    assert result.stderr.count("A asks: Into which language?") == 1
    assert told in endpoint.requests[1].text
