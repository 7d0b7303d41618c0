"""Every view and dialog at desktop and tablet width, light and dark, checked by axe-core.

    python -m benchmarks.accessibility [--shots DIR] [--size 1024x768] [--only CHAPTER]

It counts serious and critical violations, and whatever is wider than its place.
"""

import argparse
import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from unittest import mock

from benchmarks.accessibility_walk import CHAPTERS, PASSWORD, Walk
from paircoder.runtime.queues import FairQueue, render_queues
from tests.browser.auditing import faults
from tests.browser.driving import chromium, served
from tests.endpoint import MODEL, scripted
from tests.paircoder.queueing import FOR_EVER

SIZES = ["1440x900", "768x1024"]
_OF_COLOUR = ("color-contrast", "link-in-text-block")  # the only rules that darkness can change


def look(name, page, sizes, shots):
    """Each fault, with where it shows."""
    found, usual = defaultdict(list), page.viewport_size
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        for size in sizes:
            width, height = map(int, size.split("x"))
            page.set_viewport_size({"width": width, "height": height})
            for fault in faults(page, _OF_COLOUR if scheme == "dark" else ()):
                found[fault].append(f"{width} {scheme}")
            if shots:
                page.screenshot(path=shots / f"{name}-{width}-{scheme}.png")
    page.set_viewport_size(usual)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shots", type=Path, help="a folder for screenshots")
    parser.add_argument("--size", action="append", help=f"instead of {' and '.join(SIZES)}")
    parser.add_argument("--only", action="append", choices=CHAPTERS)
    given = parser.parse_args()
    sizes, counts = given.size or SIZES, []
    if given.shots:
        given.shots.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, scripted() as model:
        os.environ.update(
            PAIRCODER_HOME=f"{folder}/home",
            PAIRCODER_MODEL=MODEL,
            PAIRCODER_API_BASE=model.url,
            PAIRCODER_PASSWORD=PASSWORD,
        )
        queues = {kind: FairQueue(1, FOR_EVER) for kind in render_queues()}
        one_at_a_time = mock.patch("sessions.runner.render_queues", lambda: queues)
        with one_at_a_time, served() as site, chromium() as browser:
            for name, page in Walk(browser, site, model, Path(folder), queues).views(given.only):
                found = look(name, page, sizes, given.shots)
                counts.append(len(found))
                print(f"{name:28}{len(found)}", flush=True)
                for fault, places in found.items():
                    print(f"    {fault}  ({', '.join(places)})")
    print(f"{len(counts)} views at {' and '.join(sizes)}, light and dark: {sum(counts)} faults")
    return any(counts)


if __name__ == "__main__":
    sys.exit(main())
