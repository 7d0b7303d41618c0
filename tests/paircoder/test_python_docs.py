import re
from pathlib import Path

import pytest

from tests.endpoint import ACCEPT, MODEL, Reply, program, revise
from tests.paircoder.samples import BARS, flag

PAGE = Path(__file__).parents[2] / "docs" / "python.md"
EXAMPLES = re.findall(r"^```python\n(.*?)^```", PAGE.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_examples_run(example, endpoint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAIRCODER_MODEL", MODEL)
    monkeypatch.setenv("PAIRCODER_API_BASE", endpoint.url)
    flag().save("logo.png")
    if "resume()" in example:
        endpoint.script(Reply("Not yet", status=401))
    endpoint.script(program(BARS), ACCEPT)
    if "acts.say" in example:
        labelled = BARS.replace("plt.show()", "plt.title('Rain')\nplt.ylabel('mm')\nplt.show()")
        endpoint.script(revise("The y axis has no label."), program(labelled), ACCEPT)
    exec(example, names := {})
    if "run" in names:
        assert names["run"].state.ending.status == "accepted"
