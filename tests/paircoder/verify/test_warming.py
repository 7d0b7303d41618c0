"""A target's text is read while the Driver writes."""

import threading
from unittest.mock import patch

import paircoder
from paircoder import File, Settings, Task
from paircoder.figures.bitmap import description, ocr
from tests.endpoint import MODEL, program
from tests.paircoder.figures.test_findings import CHART, run

DRAFT = CHART.replace("0, 12", "0, 9").replace("Time (s)", "Time") + "fig.tight_layout()"


def test_it_leaves_a_round_little_to_read_and_changes_no_finding(endpoint):
    target, (recogniser, _) = File("target.png", run(CHART).artifacts["png"]), ocr.load()

    def write(_):
        for each in threading.enumerate():
            if each.name == "reading ahead":
                each.join()
        reading.reset_mock()
        return program(DRAFT)

    with patch.object(recogniser, "run", wraps=recogniser.run) as reading:
        description.forget()
        code = File("draft.py", DRAFT.encode())
        unprepared = paircoder.check(Task(toolchain="matplotlib", code=code, target=target))
        without = reading.call_count

        description.forget()
        endpoint.script(write)
        task, settings = Task(target=target), Settings(mode="single")
        state = paircoder.pair(task, model=MODEL, api_base=endpoint.url, settings=settings).finish()
    assert state.latest.evidence.findings == unprepared.findings != ()
    assert reading.call_count < without / 3
