"""Listing and searching 10,000 sessions (target: under 300 ms each), as the Sessions page does."""

import random
import statistics
import tempfile
import time
from pathlib import Path

from paircoder import Evidence, Settings, Usage
from paircoder import events as e
from paircoder.inputs.task import Brief
from paircoder.log.session import Session
from paircoder.records.seats import SeatSpec
from sessions import summaries
from sessions.runner import Runner
from sessions.summaries import Query

SESSIONS, PAGE, REPEATS = 10_000, 48, 7
WORDS = ["sales", "rainfall", "logo", "legend", "month", "region", "bars", "curve", "axis", "icon"]
MODELS = ["builtin", "anthropic/claude-sonnet-5", "openai/gpt-5.5", "ollama_chat/gemma3"]
QUERIES = {
    "listing": Query(),
    "a common word": Query(text="legend"),
    "one old session": Query(text="exercise-17."),
    "a word that none has": Query(text="zebra"),
    "words and filters": Query("sales logo", "svg", "openai/gpt-5.5", "exhausted"),
}


def log(number, draw):
    """One to four rounds, with prompts and replies. One program in twenty is a 60 kB tracing."""
    prompt = f"Exercise-{number}. " + " ".join(draw.choices(WORDS, k=draw.randint(5, 120)))
    brief = Brief(prompt=prompt, toolchain=draw.choice(["svg", "matplotlib", "python"]))
    seats = {name: SeatSpec(model=draw.choice(MODELS)) for name in "AB"}
    lines = 1500 if draw.random() < 0.05 else draw.randint(20, 120)
    program = "".join(f"ax.plot(months, sales[{at}], linewidth=2)\n" for at in range(lines))
    asked = e.Prompt(system="You are in a pair.", parts=(prompt + program[:5000],))
    usage = Usage(calls=1, input_tokens=2000, output_tokens=500)
    yield e.Started(brief=brief, settings=Settings(), seats=seats)
    for _ in range(draw.randint(1, 4)):
        yield e.Asked(seat="A", duty="write", prompt=asked)
        yield e.Replied(seat="A", text=program[:5000], usage=usage)
        yield e.Wrote(seat="A", program=program)
        yield e.Verified(evidence=Evidence(ok=True, score=draw.random()))
        yield e.Asked(seat="B", duty="review", prompt=asked)
        yield e.Replied(seat="B", text="1. Move the legend.\n[REVISE]", usage=usage)
        yield e.Reviewed(seat="B", review=e.Review(verdict="revise", points=("Move the legend.",)))
    if status := draw.choice(["accepted", "accepted", "exhausted", "stopped", None]):
        yield e.Ended(status=status, reason="")


def milliseconds(home, query):
    """With a new connection, so that SQLite's own cache is cold."""
    runner, started = Runner(home), time.perf_counter()
    found = runner.newest(PAGE, query)
    summaries.choices(runner.store)
    return 1000 * (time.perf_counter() - started), len(found)


def main():
    with tempfile.TemporaryDirectory() as folder:
        home, draw = Path(folder), random.Random(0)
        store = Runner(home).store
        store.db.execute("pragma synchronous = off")  # only to fill it sooner
        for number in range(SESSIONS):
            Session.create(store, *log(number, draw))
        print(f"{SESSIONS:,} sessions, {store.path.stat().st_size / 1e6:,.0f} MB")
        for name, query in QUERIES.items():
            times, found = zip(*(milliseconds(home, query) for _ in range(REPEATS)), strict=True)
            median = statistics.median(times)
            print(f"{name}: {median:.0f} ms, at worst {max(times):.0f} ms ({found[0]} shown)")
        with store.writing() as db:
            db.table("summaries").delete_where()
        print(f"listing with no summary built: {milliseconds(home, Query())[0] / 1000:.1f} s")


if __name__ == "__main__":
    main()
