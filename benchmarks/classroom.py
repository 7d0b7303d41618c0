"""30 sessions at once, each followed by its student and by one more viewer.

Targets: no error, no lost event, nobody sees another's text, and a token shows within 0.5 s at
p95, also while programs loop for ever. Learned metrics are off.
"""

import argparse
import asyncio
import contextlib
import math
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.classroom_tabs import PASSWORD, Tab, browser, fetch, start
from benchmarks.classroom_work import TOKEN, Student, teach
from benchmarks.serving import page_server
from sessions.runner import Runner
from tests.endpoint import MODEL, scripted

KINDS = ("matplotlib", "svg")
ROUNDS = 2


@contextlib.contextmanager
def classroom(home, **environment):
    """The page's address, process and endpoint. The teacher has shown one of each kind."""
    with scripted() as endpoint:
        environment |= {"PAIRCODER_MODEL": MODEL, "PAIRCODER_API_BASE": endpoint.url}
        environment |= {"PAIRCODER_HOME": home, "PAIRCODER_PASSWORD": PASSWORD}
        with page_server(**environment) as (url, server):
            shown = [Student(9000 + at, kind, rounds=1) for at, kind in enumerate(KINDS)]
            teach(endpoint, shown)
            asyncio.run(hold_class(url, shown))
            yield url, server, endpoint


async def attend(url, student, late):
    """The student's tab, and that of someone with a link to watch."""
    await asyncio.sleep(late)
    async with browser(url) as own, browser(url, signed_in=False) as other:
        session = await start(own, student)
        link = await fetch(own, "POST", f"/api/sessions/{session}/links?role=watch")
        tabs = Tab(own, session), Tab(other, session, link["token"])
        await asyncio.gather(*(tab.follow() for tab in tabs))
        return tabs


async def hold_class(url, students, apart=0):
    """Those who loop press Start first, and are stopped once the rest are done."""
    async with browser(url) as teacher:
        looping = [await start(teacher, each) for each in students if each.loops]
        rest = enumerate(each for each in students if not each.loops)
        attended = await asyncio.gather(
            *(attend(url, each, late=place * apart) for place, each in rest)
        )
        for session in looping:
            await fetch(teacher, "POST", f"/api/sessions/{session}/acts/stop", json={})
    return attended


def delays(student, tab, log):
    """A token shows once the tab has it and its call's card, or else the finished reply."""

    def drawn(position):
        return next((at for reached, at in tab.scenes if reached >= position), math.inf)

    for asked, reply in zip(calls(log), student.replies, strict=True):
        for number, sent in enumerate(reply.sent_at):
            arrivals = (at for length, at in tab.arrivals[asked] if length > number * TOKEN)
            shown = min(max(next(arrivals, math.inf), drawn(asked)), drawn(asked + 1))
            yield shown - max(sent, tab.opened)


def calls(log):
    return [position for position, entry in enumerate(log, 1) if entry.event.kind == "asked"]


def faults(student, tab, session):
    sent = dict(zip(calls(session.log), (reply.text for reply in student.replies), strict=False))
    stored = [entry.event.text for entry in session.log if entry.event.kind == "replied"]
    evidence = [each.evidence for each in session.state.rounds]
    checks = {
        f"ended as {tab.status}": tab.status == "accepted",
        "a round failed": [each and each.ok for each in evidence] == [True] * student.rounds,
        "a reply was lost": stored == [reply.text for reply in student.replies],
        "an event was not shown": tab.scenes[-1][0] == len(session.log),
        "a stream was not its reply": all(
            sent.get(position, "").startswith(text) for position, text in tab.drafts.items()
        ),
        "saw another's text": tab.names | student.strangers == {student.name},
    }
    return [f"{student.name}: {fault}" for fault, fine in checks.items() if not fine]


def waits_for_evidence(log):
    written = (entry.at for entry in log if entry.event.kind == "wrote")
    verified = (entry.at for entry in log if entry.event.kind == "verified")
    return [end - began for began, end in zip(written, verified, strict=False)]


def spread(seconds):
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return f"p50 {cuts[49]:.2f} s, p95 {cuts[94]:.2f} s, worst {max(seconds):.2f} s"


def report(students, attended, runner):
    shown, waits, wrong = [], [], []
    for student, tabs in zip(students, attended, strict=True):
        session = runner.open(tabs[0].session)
        waits += waits_for_evidence(session.log)
        for tab in tabs:
            wrong += faults(student, tab, session)
            shown += delays(student, tab, session.log)
    told = [tab.most_ahead for tabs in attended for tab in tabs if tab.most_ahead is not None]
    print(f"  {len(shown):,} tokens shown: {spread(shown)}")
    print(f"  {len(waits)} programs to their evidence: {spread(waits)}")
    print(f"  {len(told)} tabs were told of a queue, with up to {max(told, default=0)} ahead")
    print(f"  {len(wrong)} faults", *wrong, sep="\n    ", flush=True)
    return not wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--rate", type=float, default=50, help="tokens a second, in each session")
    parser.add_argument("--apart", type=float, default=0.1, help="seconds between two starts")
    parser.add_argument("--loops", type=int, nargs="+", default=[0, 1, 4], help="a class for each")
    given, sound = parser.parse_args(), True
    with tempfile.TemporaryDirectory() as home, classroom(home) as (url, server, endpoint):
        for loops in given.loops:
            students = [
                Student(number, KINDS[number % 2], ROUNDS, given.rate)
                for number in range(given.students)
            ]
            looping = [Student(8000 + at, KINDS[0], ROUNDS, loops=True) for at in range(loops)]
            teach(endpoint, students + looping)
            began, used = time.monotonic(), sum(server.cpu_times()[:2])
            attended = asyncio.run(hold_class(url, students + looping, given.apart))
            print(
                f"{len(students)} sessions and {loops} endless loops: "
                f"{time.monotonic() - began:.0f} s, "
                f"and {sum(server.cpu_times()[:2]) - used:.0f} s of the server's CPU"
            )
            sound &= report(students, attended, Runner(Path(home)))
    raise SystemExit(not sound)


if __name__ == "__main__":
    main()
