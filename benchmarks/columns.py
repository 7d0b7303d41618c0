"""Half-filled columns from the PROSE benchmarks (Microsoft), filled with no model.

Each is written as a CSV with its first three results, and goes through the reader, the search and
the marking as a user's file does. Questions are answered from the truth. A family is a kind of
column, or ten neighbours of the two large kinds. Every second family is `tuned` on. The
others were run once and then halved: the `opened` ones are tuned on too, and of those `aside` only
totals are ever printed.
"""

import argparse
import csv
import io
import json
import random
import time
from collections import Counter
from pathlib import Path

from paircoder import File, acts
from paircoder.discovery.filling import asked, returned
from tests.paircoder.discovery import in_process
from tests.paircoder.discovery.in_process import settled
from toolchains import InputError

PARTS = {"tuned": slice(0, None, 2), "opened": slice(1, None, 4), "aside": slice(3, None, 4)}


def opened(rows, given):
    """`given` are the results of the first rows."""
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL)
    writer.writerow([*(f"input {n + 1}" for n in range(len(rows[0]["args"]))), "output"])
    writer.writerows([*row["args"], *given[n : n + 1]] for n, row in enumerate(rows))
    return in_process.opened(apply=File("column.csv", text.getvalue().encode()), output="output")


def wrong_lines(session, truth):
    content = returned(session.state.discovery, session.store).content.decode()
    width = len(truth[2]["args"])
    got = dict(enumerate(csv.reader(io.StringIO(content)), 1))
    return {n for n, row in truth.items() if "".join(got[n][width:]) != row["output"].strip()}


def fill_column(column, counts, verbose):
    truth = dict(enumerate(column["rows"], 2))
    session = opened(column["rows"], [row["output"] for row in column["rows"][:3]])
    now, lines = settled(session)
    wrong = wrong_lines(session, truth)
    marked = {each.row.line for each in lines if each.is_marked}
    right = {each.row.line for each in lines if each.filled} - wrong
    is_silent = wrong and not marked and session.state.ending.status == "solved"
    is_unmarked = any(e.row.line in wrong - marked and e.text for e in lines)
    counts.update(right=not wrong, silent=bool(is_silent), unmarked=is_unmarked)
    counts.update(cells=len(right), marked=len(right & marked), quiet=not wrong and not marked)
    if verbose and (is_unmarked or right & marked):
        print(f"  {column['name']}: {len(wrong - marked)} wrong and unmarked, ", end="")
        print(f"{len(right & marked)} of {len(right)} right and marked")
        for each in [e for e in lines if e.row.line in (wrong - marked) | (right & marked)][:2]:
            print(f"    {each.row.cells} {each.filled}")
    for _ in range(2):
        if line := asked(now, lines):
            acts.fill_in(session, line.key, truth[line.row.line]["output"])
            now, lines = settled(session)
            counts["questions"] += 1
    counts["answered"] += not (wrong := wrong_lines(session, truth))
    if verbose and wrong:
        print(f"  {column['name']}: {len(wrong)} WRONG after the questions")


def plant_slip(column, counts, verbose):
    """One character of one of the first eight results is dropped, doubled, changed or swapped."""
    rows, draw = column["rows"], random.Random(column["name"])
    inputs = Counter(tuple(row["args"]) for row in rows[:8])
    given = [row["output"] for row in rows[:8]]
    place = draw.choice([n for n in range(8) if inputs[tuple(rows[n]["args"])] == 1])
    text = given[place]
    while _as_number(given[place]) == _as_number(text) or not given[place].strip():
        at = draw.randrange(len(text))
        before, old, after = text[:at], text[at], text[at + 1 :]
        new = draw.choice("0123456789" if old.isdigit() else "aeinrst")
        edits = ("" + after, old + old + after, new + after, after[:1] + old + after[1:])
        given[place] = before + draw.choice(edits)
    _, lines = settled(opened(rows, given))
    named = [each.row.line for each in lines if each.instead is not None]
    counts.update(named=place + 2 in named)
    if verbose and place + 2 not in named:
        print(f"  {column['name']}: {text} as {given[place]} is not named, but {named}")


def _as_number(text):
    """3.50 for 3.5 is no slip."""
    try:
        return float(text)
    except ValueError:
        return text.strip()


def family(column):
    kind, number = column["name"].split(".")
    return f"{kind}.{int(number) // 10:02}" if kind in ("Number", "DateTime") else kind


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of columns.jsonl")
    parser.add_argument("--part", choices=PARTS, default="tuned")
    parser.add_argument("--only", nargs="+", default=[""], help="parts of columns' names")
    parser.add_argument("--slips", action="store_true", help="plant slips instead")
    options = parser.parse_args()
    lines = (options.data / "columns.jsonl").read_bytes().splitlines()
    columns = list(map(json.loads, lines))
    part = sorted(set(map(family, columns)))[PARTS[options.part]]
    columns = [
        e for e in columns if family(e) in part and any(n in e["name"] for n in options.only)
    ]
    columns = [each for each in columns if len(each["rows"]) >= 8 or not options.slips]
    counts, started = Counter(), time.process_time()
    for column in columns:
        try:
            (plant_slip if options.slips else fill_column)(column, counts, options.part != "aside")
        except InputError as error:
            counts["refused"] += 1
            print(f"  refused: {error}" if options.part != "aside" else "  refused")
    titles = {
        "right": "wholly right with no question",
        "quiet": "wholly right, with no mark",
        "answered": "wholly right after at most two",
        "silent": "a wrong cell, and no mark or question",
        "unmarked": "a wrong cell that is not itself marked",
    }
    for key, title in ({"named": "slip named"} if options.slips else titles).items():
        print(f"{title}: {counts[key]} of {len(columns)} ({counts[key] / len(columns):.0%})")
    if not options.slips:
        share = counts["marked"] / max(1, counts["cells"])
        print(f"right cells marked: {counts['marked']} of {counts['cells']} ({share:.1%})")
    seconds = (time.process_time() - started) / len(columns)
    print(f"{counts['questions']} questions, {counts['refused']} refused, {seconds:.2f} s a column")


if __name__ == "__main__":
    main()
