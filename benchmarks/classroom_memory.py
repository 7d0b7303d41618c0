"""500 sessions, ten at a time, each uploaded, followed and watched as in `classroom`.

Each has one round. Most are small drawings, to save time, and one in 25 is a chart.

Targets: the memory of the server and its children is flat, and no process, thread, descriptor or
temporary file is left behind, also once the server has been ended. Uploads stay for a day.
"""

import argparse
import asyncio
import contextlib
import tempfile
from pathlib import Path

import psutil

from benchmarks.classroom import classroom, hold_class
from benchmarks.classroom_work import Student, teach

AT_ONCE, SAMPLE_EVERY = 10, 50


def files_in(*folders):
    return [path for folder in folders for path in folder.rglob("*") if not path.is_dir()]


def holdings(server, temporary, home):
    """Memory that processes share is counted once."""
    family = [server, *server.children(recursive=True)]
    memory = 0
    for process in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            memory += process.memory_full_info().pss
    files, uploads = files_in(temporary, home / "leases"), files_in(home / "uploads")
    return (
        f"{memory / 1e6:.0f} MB, {len(family)} processes, {server.num_threads()} threads, "
        f"{server.num_fds()} descriptors, {len(files)} temporary files, {len(uploads)} of uploads"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=500)
    count = parser.parse_args().sessions
    with tempfile.TemporaryDirectory() as folder:
        home, temporary, unfinished = Path(folder, "home"), Path(folder, "temporary"), 0
        temporary.mkdir()
        with classroom(str(home), TMPDIR=str(temporary)) as (url, server, endpoint):
            for first in range(0, count, AT_ONCE):
                students = [
                    Student(number, "svg" if number % 25 else "matplotlib", rounds=1, side=160)
                    for number in range(first, first + AT_ONCE)
                ]
                teach(endpoint, students)
                attended = asyncio.run(hold_class(url, students))
                unfinished += sum(tabs[0].status != "accepted" for tabs in attended)
                if (played := first + AT_ONCE) % SAMPLE_EVERY == 0:
                    print(f"{played:4} sessions: {holdings(server, temporary, home)}", flush=True)
            children = server.children(recursive=True)
        _, alive = psutil.wait_procs(children, timeout=10)
        left = [*alive, *files_in(temporary, home / "leases")]
    print(f"{unfinished} sessions were not accepted")
    print(f"{len(left)} processes and files outlived the server", *left[:10], sep="\n  ")
    raise SystemExit(bool(unfinished or left))


if __name__ == "__main__":
    main()
