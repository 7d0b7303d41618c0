import re

from ui.page.markup import STATIC
from ui.page.workspace.view import Facts


def test_the_scripts_read_only_facts_that_the_view_has():
    scripts = "".join(each.read_text("utf-8") for each in STATIC.glob("js/*.js"))
    assert {"round", "traced"} < {*re.findall(r"\bfacts\.(\w+)", scripts)} <= {*Facts.model_fields}
