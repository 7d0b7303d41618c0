"""A Driver's output for a request, against a whole rewrite: `python -m benchmarks.edits HOME`.

HOME is a `PAIRCODER_HOME` whose sessions began from a given script. Nothing is run, and no model
is called. A row is one request, up to the person's next. It counts the characters of every reply
that a Driver gave for it, used or not, against those of the program that resulted.
"""

import argparse
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

from paircoder import events as e
from paircoder.log.fold import apply, fold
from paircoder.log.session import Session
from sessions.runner import Runner

TARGET = 0.1


@dataclass
class Request:
    words: str
    before: str
    after: str = ""
    model: str = ""
    written: int = 0
    replies: int = 0
    sent_back: int = 0

    @property
    def share(self) -> float:
        return self.written / len(self.after)

    @property
    def lines_changed(self) -> int:
        diff = list(unified_diff(self.before.splitlines(), self.after.splitlines(), n=0))[2:]
        return max(sum(line.startswith(sign) for line in diff) for sign in "+-")


def requests_in(session: Session) -> Iterator[Request]:
    """Those that got a program."""
    started, *later = (entry.event for entry in session.log)
    state, duty = fold([started]), ""
    found = [Request(state.brief.prompt, state.brief.code or "")]
    for event in later:
        now = found[-1]
        match event:
            case e.Said() if state.latest and not state.question:
                found.append(Request(event.text, state.latest.program))
            case e.Asked():
                duty = event.duty
            case e.Replied() if duty == "write":
                now.written += len(event.text)
                now.replies += 1
                now.model = state.seats[event.seat].model
            case e.Rejected() if duty == "write":
                now.sent_back += 1
            case e.Wrote() if now.replies and not event.by_hand:
                now.after = event.program
        state = apply(state, event)
    return (each for each in found if each.words and each.before and each.after)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--lines", type=int, default=250, help="Leave out shorter scripts.")
    given = parser.parse_args()
    if not (given.home / "paircoder.db").is_file():
        parser.error(f"{given.home} has no paircoder.db.")
    runner = Runner(given.home)
    sessions = (runner.open(each.session) for each in runner.newest() if not each.parent)
    found = (request for session in sessions for request in requests_in(session))
    if not (rows := [each for each in found if each.before.count("\n") >= given.lines]):
        parser.error(f"No request there is about a script of {given.lines} lines or more.")
    print("| Request | Model | Lines | Changed | Replies | Sent back | Of a rewrite |")
    print("|---" * 7 + "|")
    for each in rows:
        counts = each.before.count("\n"), each.lines_changed, each.replies, each.sent_back
        cells = each.words[:60], each.model, *map(str, counts), f"{each.share:.1%}"
        print("|", " | ".join(cells), "|")
    shares = [each.share for each in rows]
    print(f"Median {statistics.median(shares):.1%}, most {max(shares):.1%}. Target: under 10%.")
    return int(max(shares) >= TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
