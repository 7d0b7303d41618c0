"""Fills 10,000 rows through the real engine and sandbox, and times the page's view meanwhile."""

import os
import random
import statistics
import tempfile
import threading
import time
from pathlib import Path

from paircoder import File, discover
from paircoder.discovery.filling import returned
from sessions.runner import Runner
from tests.paircoder.discovery.in_process import opened, settled
from ui.page.workspace.scenes import scene_of

ROWS = 10_000


def prices(draw):
    yield from ("net,gross", "19.99,23.79", "5.49,6.53", "74.25,88.36")
    yield from (f"{cents / 100:.2f}," for cents in draw.sample(range(1, 10**6), ROWS))


def names(draw):
    def word():
        return "".join(draw.choices("aeioulmnrst", k=draw.randint(3, 8))).title()

    yield from ("name,short", "Ada King,King A.", "Alan Turing,Turing A.", "Grace Ho,Ho G.")
    yield from (" ".join(word() for _ in range(2 + (n % 50 == 0))) + "," for n in range(ROWS))


def measure(lines, store):
    """Seconds from the file to the filled file, and those that each view of the page took."""
    views, done, started = [], threading.Event(), time.monotonic()
    run = discover(apply=File("sheet.csv", "\n".join(lines).encode()), model="builtin", store=store)

    def watch():
        while not done.wait(0.25):
            began = time.monotonic()
            scene_of(run.session, {"manage", "take part"}, running=True).draw()
            views.append(time.monotonic() - began)

    (watcher := threading.Thread(target=watch)).start()
    state, file = run.finish(), run.filled()
    took = time.monotonic() - started
    done.set()
    watcher.join()
    assert state.discovery.filling.count > 0.99 * ROWS and b",\n" not in file.content
    return took, views


def processor_time(lines):
    """The same steps in this process, which a busy machine does not slow."""
    started = time.process_time()
    session = opened(apply=File("sheet.csv", "\n".join(lines).encode()))
    returned(settled(session)[0], session.store)
    took = time.process_time() - started
    scene_of(session, {"manage"}).draw()  # compiles the templates
    filled = time.process_time()
    scene_of(session, {"manage", "take part"}).draw()
    return took, time.process_time() - filled


def main():
    for make in (prices, names):
        took, view = processor_time(make(random.Random(0)))
        print(f"{make.__name__}: {took:.1f} s of processor time; a view {view:.2f} s", flush=True)
    with tempfile.TemporaryDirectory() as home:
        store = Runner(Path(home)).store
        measure(list(prices(random.Random(1))), store)  # starts the workers
        for make in (prices, names):
            took, views = measure(list(make(random.Random(0))), store)
            view = f"median {statistics.median(views):.2f} s, longest {max(views):.2f} s"
            print(f"{make.__name__}: {took:.1f} s; the page's view: {view}")
        print(f"load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
