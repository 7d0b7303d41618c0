"""How long a new palette takes on a set of six charts: python -m benchmarks.sets FOLDER

FOLDER holds folders with a `chart.py`. The clock runs from saving the style until each chart has
been edited, drawn and checked. The work is shared among the cores.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from paircoder import Settings, Task
from paircoder.pairing.opening import open_session
from paircoder.records.seats import choose_seats
from paircoder.records.styles import HouseStyle
from sessions import sets
from sessions.runner import Runner
from toolchains.palette import viridis
from toolchains.sandbox import Worker
from toolchains.style import NamedColour


def timed(work):
    """On the clock, and as work: this process's own time, and each job's less its waits."""
    jobs, attempt = [], Worker._attempt

    def noted(*given):
        result, report = attempt(*given)
        jobs.append(report.seconds)
        return result, report

    started = time.monotonic(), time.process_time()
    with mock.patch.object(Worker, "_attempt", noted):
        work()
    return time.monotonic() - started[0], time.process_time() - started[1] + sum(jobs)


def redraw(runner, sessions, style):
    figures = sets.figures_of(runner, sessions)
    assert sets.restyle(figures, style) == []
    while any(map(runner.running, sessions)):
        time.sleep(0.02)
    for figure in sets.figures_of(runner, sessions):
        assert figure.round.evidence.ok and figure.session.state.brief.style.is_like(style)


def main(folder):
    with tempfile.TemporaryDirectory() as home:
        runner, sessions = Runner(Path(home)), []
        for path in sorted(folder.glob("*/chart.py"))[:6]:
            task, seats = Task(code=path, project=path.parent), choose_seats("builtin")
            session, _ = open_session(task, seats, Settings(), runner.store, waits=True)
            runner.play(session).result()
            sessions.append(session.id)
        first = HouseStyle(id="style")
        palettes = [tuple(NamedColour(colour=it) for it in viridis(n)) for n in (4, 5)]
        later = [first.model_copy(update={"palette": each}) for each in palettes]
        rows = {
            "A first style": [timed(lambda: redraw(runner, sessions, first))],
            "A new palette": [timed(lambda it=it: redraw(runner, sessions, it)) for it in later],
        }
        for name, times in rows.items():
            clock, processor = map(statistics.median, zip(*times, strict=True))
            print(f"{name}: {clock:.1f} s on the clock, {processor:.1f} s of work")
        runner.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
