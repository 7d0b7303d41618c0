"""`paircoder --help` (target: under 0.5 s), and the page from a cold process (under 8 s)."""

import statistics
import subprocess
import time

from benchmarks.serving import PAIRCODER, page_process
from tests.browser.driving import chromium, visit

REPEATS = 5


def help_seconds():
    started = time.monotonic()
    subprocess.run([PAIRCODER, "--help"], check=True, capture_output=True)
    return time.monotonic() - started


def page_seconds(browser):
    """Until the server answers, and until a browser with no cache shows the page."""
    page, started = browser.new_page(), time.monotonic()
    with page_process() as url:
        answering = time.monotonic() - started
        visit(page, url)
        showing = time.monotonic() - started
        page.close()
    return answering, showing


def main():
    print(f"--help: {statistics.median(help_seconds() for _ in range(REPEATS)):.2f} s")
    with chromium() as browser:
        runs = [page_seconds(browser) for _ in range(REPEATS)]
    answering, showing = map(statistics.median, zip(*runs, strict=True))
    print(f"the page answers after {answering:.1f} s, and shows after {showing:.1f} s")


if __name__ == "__main__":
    main()
