"""How long a new palette takes on a set of six charts: python benchmarks/sets.py FOLDER

FOLDER holds folders with a `chart.py`. The clock runs from saving the style until each chart has
been edited, drawn and checked. Processor time is that of this process and all its workers.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from paircoder import Settings, Task
from paircoder.export.proof import proof
from paircoder.pairing.opening import open_session
from paircoder.records.seats import choose_seats
from paircoder.records.styles import HouseStyle
from sessions import sets
from sessions.runner import Runner
from toolchains.palette import viridis
from toolchains.style import NamedColour


def processor_seconds():
    own = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in (own, *own.children(recursive=True)))


def timed(work):
    started = time.monotonic(), processor_seconds()
    work()
    return time.monotonic() - started[0], processor_seconds() - started[1]


def redraw(runner, sessions, style):
    figures = sets.figures_of(runner, sessions)
    assert sets.restyle(figures, style) == []
    while any(map(runner.running, sessions)):
        time.sleep(0.02)
    for figure in sets.figures_of(runner, sessions):
        assert figure.round.evidence.ok and figure.session.state.brief.style.is_like(style)


def lay_out(runner, sessions):
    for each in sets.figures_of(runner, sessions):
        proof(each.verifier, each.round.program, each.paper)


def main(folder):
    with tempfile.TemporaryDirectory() as home:
        runner, sessions = Runner(Path(home)), []
        for path in sorted(folder.glob("*/chart.py"))[:6]:
            task, seats = Task(code=path, project=path.parent), choose_seats("builtin")
            session, _ = open_session(task, seats, Settings(), runner.store, waits=True)
            runner.play(session).result()
            sessions.append(session.id)
        first = HouseStyle(id="style")
        palettes = [tuple(NamedColour(colour=it) for it in viridis(n)) for n in (4, 5, 6)]
        later = [first.model_copy(update={"palette": each}) for each in palettes]
        rows = {
            "A first style": [timed(lambda: redraw(runner, sessions, first))],
            "A new palette": [timed(lambda it=it: redraw(runner, sessions, it)) for it in later],
            "Their layouts for print, in turn": [timed(lambda: lay_out(runner, sessions))],
        }
        for name, times in rows.items():
            clock, processor = map(statistics.median, zip(*times, strict=True))
            print(f"{name}: {clock:.1f} s on the clock, {processor:.1f} s of processor time")
        runner.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
