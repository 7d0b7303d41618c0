"""From a token leaving the endpoint to its showing on the page. Target: p95 under 150 ms."""

import statistics

from playwright.sync_api import expect

from benchmarks.serving import page_process
from tests.browser.driving import chromium, expect_status, start, visit
from tests.endpoint import ACCEPT, MODEL, Reply, scripted

TOKENS, PER_SECOND = 1000, 100
OPENING = "```python\n"
# Notes, in the frame that paints it, how much of the program shows.
WATCH = """() => {
  window.shown = [];
  const place = document.querySelector(".arriving");
  new MutationObserver(() => {
    const length = place.textContent.length;
    requestAnimationFrame(() => shown.push([length, Date.now() / 1000]));
  }).observe(place, {childList: true});
}"""


def main():
    line = "x = 1 + 2\n"
    text = f"{OPENING}{line * TOKENS}```"
    reply = Reply(text, piece=len(line), pause=1 / PER_SECOND, hold_at=len(OPENING))
    with (
        scripted() as endpoint,
        page_process(PAIRCODER_MODEL=MODEL, PAIRCODER_API_BASE=endpoint.url) as url,
        chromium() as browser,
    ):
        endpoint.script(reply, ACCEPT)
        page = browser.new_page()
        visit(page, url)
        start(page, "Add", kind="Python code")
        reply.held.wait()
        expect(page.locator(".arriving")).to_be_attached()
        page.wait_for_timeout(500)
        page.evaluate(WATCH)
        reply.release.set()
        page.wait_for_timeout(1000 * TOKENS / PER_SECOND)
        expect_status(page, "accepted")
        shown = page.evaluate("shown")
    delays = [
        min(at for length, at in shown if length >= number * len(line) - 1) - sent
        for number, sent in enumerate(reply.sent_at[1:], 1)
        if number * len(line) <= shown[-1][0]  # the last few show as the finished program
    ]
    cuts = statistics.quantiles(delays, n=100)
    print(f"{len(delays)} tokens: p50 {1000 * cuts[49]:.0f} ms, p95 {1000 * cuts[94]:.0f} ms")


if __name__ == "__main__":
    main()
