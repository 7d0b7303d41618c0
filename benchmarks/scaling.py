"""Time and peak memory at the usual rounds, picture size, examples and sessions, and at ten times.

Memory is how far this process rises above where it stood: the sandbox's workers are not counted.
"""

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path

from fastapi.testclient import TestClient

import paircoder
import toolchains
from benchmarks import listing
from benchmarks.chart_round import CHART, CLOSE
from benchmarks.scaling_meter import FLOORS, NOISE, TIMES, Meter
from paircoder import Approach, File, Settings, Task
from paircoder.figures.bitmap import description
from paircoder.log.session import Session
from sessions.runner import Runner
from sessions.summaries import Query
from tests.endpoint import MODEL, program, revise, scripted
from ui.examples import FOLDER
from ui.page.server import create_app
from ui.page.site import Site

DRAWING = (FOLDER / "lighthouse.svg").read_text()
REVIEW = revise(*["The dot at the left is not in the target, so it should go."] * 3)


def with_dot(x):
    return DRAWING.replace("</svg>", f'<circle cx="{20 + x}" cy="20" r="9"/></svg>')


def target(toolchain, code, size):
    png = toolchains.get(toolchain).run(code, {}, toolchains.Options(size)).artifacts["png"]
    return File("target.png", png)


def rounds(meter, home, count):
    task = Task(toolchain="svg", target=target("svg", DRAWING, (512, 512)))
    replies = [each for x in range(count) for each in (program(with_dot(x), "svg"), REVIEW)]

    def begin(**where):
        return paircoder.pair(task, settings=Settings(rounds=count), **where)

    assert len(_played(meter, home, replies, begin).rounds) == count


def pictures(meter, home, pixels):
    store = Runner(home).store
    for name, toolchain, wanted, draft, shape in (
        ("chart", "matplotlib", CHART, CLOSE, 10 / 7),
        ("drawing", "svg", DRAWING, with_dot(0), 1),
    ):
        size = round((pixels * shape) ** 0.5), round((pixels / shape) ** 0.5)
        code = File("draft", draft.encode())
        task = Task(toolchain=toolchain, code=code, target=target(toolchain, wanted, size))

        def check(task=task):
            description.forget()
            return paircoder.check(task, store=store)

        assert meter.run(f"checking a {name}", check, waits=True).findings
    meter.note("database", "kB", _kilobytes(store))


def examples(meter, home, count):
    draw = random.Random(0)
    pairs = [(n, draw.randrange(10**6)) for n in range(10**5, 10**5 + count)]
    table = File(
        "examples.csv", "".join(["a,b,c\n", *(f"{a},{b},{2 * a + b}\n" for a, b in pairs)]).encode()
    )
    replies = [
        program(f"def f(a, b):\n    return {each}") for each in ["a + b"] + ["2 * a + b"] * 5
    ]

    def begin(**where):
        return paircoder.discover(table, approach=Approach(rivals=False), **where)

    def search():
        return paircoder.discover(table, model="builtin").finish()

    assert _played(meter, home, replies, begin).ending.status == "solved"
    assert meter.run("the built-in search", search, repeats=1, waits=True).ending.status == "solved"


def sessions(meter, home, count):
    runner, draw = Runner(home), random.Random(0)
    runner.store.db.execute("pragma synchronous = off")  # only to fill it sooner
    ids = [Session.create(runner.store, *listing.log(each, draw)).id for each in range(count)]
    meter.note("database", "kB", _kilobytes(runner.store))
    task = Task(prompt="A lighthouse", toolchain="svg")
    for name, work, action in (
        ("listing", TIMES, lambda new: new.newest(listing.PAGE)),
        ("searching", TIMES, lambda new: new.newest(listing.PAGE, Query(text="exercise-1."))),
        ("opening one", 1, lambda new: new.open(ids[0])),
        ("starting one", 1, lambda new: paircoder.pair(task, model=MODEL, store=new.store)),
    ):  # each with a new connection, so that SQLite's own cache is cold
        assert meter.run(name, lambda action=action: action(Runner(home)), work, repeats=7)


def _played(meter, home, replies, begin):
    """Plays a session to its end, then opens and views it as a new visitor would."""
    site = Site(home)
    page, store = TestClient(create_app(site), "http://localhost/api/"), site.runner.store
    with scripted() as endpoint:
        prompts = []

        def answer(request):
            endpoint.requests.clear()  # their pictures are not the product's memory
            prompts.append(len(request.system + request.text) / 1000)
            return replies[len(prompts) - 1]

        def play():
            session = begin(model=MODEL, api_base=endpoint.url, store=store).session
            site.runner.play(session).result()
            return session

        endpoint.script(*[answer] * len(replies))
        session = meter.run("playing", play, repeats=1, waits=True)

    def view():
        site.forget_sessions()
        return page.get(f"sessions/{session.id}/view").raise_for_status().json()

    meter.run("opening", lambda: site.runner.open(session.id))
    meter.note("the page's view", "kB", len(json.dumps(meter.run("drawing it", view))) / 1000)
    meter.note("longest prompt", "kB", max(prompts), work=1)
    meter.note("database", "kB", _kilobytes(store))
    return session.state


def _kilobytes(store):
    query = "select page_count * page_size from pragma_page_count, pragma_page_size"
    return store.rows(query)[0][0] / 1000


USUAL = {rounds: 5, pictures: 700_000, examples: 1000, sessions: 300}


def main():
    cases = {each.__name__: each for each in USUAL}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=cases, action="append")
    too_fast = []
    for name in parser.parse_args().only or cases:
        case, meter = cases[name], Meter()
        usual = USUAL[case]
        # The first run only imports, and starts the workers.
        for size, noting in (max(2, usual // 5), Meter()), (usual, meter), (TIMES * usual, meter):
            with tempfile.TemporaryDirectory() as home:
                case(noting, Path(home), size)

        unit = "pixels" if case is pictures else name
        too_fast += meter.report(f"{usual:,} and {TIMES * usual:,} {unit}")
    floors = f"{FLOORS['ms']} ms or {FLOORS['MB']} MB"
    print(f"\nAllowed for noise: {NOISE} times the growth of the work, and {floors} more.")
    sys.exit(f"Faster than the work: {', '.join(too_fast)}" if too_fast else 0)


if __name__ == "__main__":
    main()
