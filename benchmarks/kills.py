"""Kills the page's server at seeded moments, and looks at what each restart finds.

    python -m benchmarks.kills [--kills N] [--seed N]

A chart, a drawing and a discovery are always under way, each with a person who follows it and
steps in. A kill comes soon after a seeded number of redraws, so a slow machine sees the same spread
of moments. The sandbox's two levels take turns.
"""

import argparse
import contextlib
import os
import random
import shutil
import sqlite3
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil
from websockets import ConnectionClosed, InvalidMessage

from benchmarks.kills_people import Person, answer, bundles
from benchmarks.serving import page_server
from tests.endpoint import scripted
from toolchains.sandbox.confine import adopt_orphans

MOST_REDRAWS = 24
PATIENCE_SECONDS = 180
GONE = (
    httpx.NetworkError,
    httpx.RemoteProtocolError,
    ConnectionError,
    ConnectionClosed,
    InvalidMessage,
)
GRADIOS_EMPTY_FOLDERS = ("gradio", "gradio/vibe_edit_history")  # every start uses the same


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    chance, started = random.Random(given.seed), time.monotonic()

    with tempfile.TemporaryDirectory() as folder, scripted() as endpoint:
        home, temporary = Path(folder, "home"), Path(folder, "temporary")
        temporary.mkdir()
        endpoint.script(*[answer] * 100_000)
        with ProcessPoolExecutor(1) as aside:  # opening a session starts sandboxes
            tasks = aside.submit(bundles, endpoint.url).result()
        people = [Person(kind, bundle, given.seed) for kind, bundle in tasks.items()]
        adopt_orphans()  # so whatever outlives a server becomes a child of this process
        faults, levels, lingered = [], ("full", "landlock"), [0]
        for life in range(given.kills + 1):
            moment = chance.randint(1, MOST_REDRAWS), chance.uniform(0, 0.1)
            where = {"PAIRCODER_HOME": str(home), "TMPDIR": str(temporary)}
            with page_server(**where, PAIRCODER_SANDBOX=levels[life % 2]) as (url, server):
                live(url, server, people, moment if life < given.kills else None)
            endpoint.requests.clear()
            ended = time.monotonic()
            found = [f"a process is left: {each}" for each in survivors()]
            lingered.append(time.monotonic() - ended)
            left = {*temporary.rglob("*")} - {temporary / each for each in GRADIOS_EMPTY_FOLDERS}
            found += [f"a file is left: {each}" for each in left]
            found += damage(home)
            faults += [f"After life {life + 1}, {each}" for each in found]
            print("!" if found or any(each.faults for each in people) else ".", end="", flush=True)
        faults += [f"A lease is left: {each.name}" for each in (home / "leases").iterdir()]

    faults += [fault for person in people for fault in person.faults]
    count = sum((person.count for person in people), Counter())
    seconds, working = time.monotonic() - started, sum(os.times()[:4])
    print(f"\n{given.kills} kills in {seconds:.0f} s, with {working:.0f} s of CPU time")
    for what, number in sorted(count.items()):
        print(f"{number:7}  {what}")
    print(f"The last process was gone within {max(lingered):.1f} s of a kill")
    print(f"{len(faults)} faults", *faults, sep="\n")
    raise SystemExit(bool(faults))


def live(url, server, people, moment):
    """One life of a server. With no `moment` it is spared, and every session is finished."""
    redrawn = threading.Semaphore(0)
    with (
        httpx.Client(base_url=url, timeout=PATIENCE_SECONDS) as client,
        ThreadPoolExecutor() as pool,
    ):
        for person in people:
            person.check(client, everything=moment is None)
        working = [pool.submit(each.work, client, redrawn.release, bool(moment)) for each in people]
        if moment:
            redraws, delay = moment
            for _ in range(redraws):
                redrawn.acquire(timeout=PATIENCE_SECONDS)
            time.sleep(delay)
            server.kill()
        gone = GONE if moment else ()
        for each in working:
            with contextlib.suppress(*gone):
                each.result()


def survivors():
    """A sandbox's server that is still importing its toolchain leaves when it has done so."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (left := psutil.Process().children()) and time.monotonic() < deadline:
        os.waitpid(-1, os.WNOHANG)
        time.sleep(0.01)
    return left


def damage(home):
    """Of a copy, so that recovering the database is left to the next server."""
    with tempfile.TemporaryDirectory() as folder:
        for file in home.glob("paircoder.db*"):
            shutil.copy(file, folder)
        with contextlib.closing(sqlite3.connect(Path(folder, "paircoder.db"))) as db:
            checks = (
                "select * from pragma_integrity_check where integrity_check != 'ok'",
                "select 'events are missing from ' || id from sessions"
                " where length != (select count(*) from events where session = id)",
                "select 'a blob is missing from ' || session from blob_uses"
                " where digest not in (select digest from blobs)",
            )
            return [fault for check in checks for (fault,) in db.execute(check)]


if __name__ == "__main__":
    main()
