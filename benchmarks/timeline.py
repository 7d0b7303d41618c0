"""One step of the timeline, in a session of 100 rounds. Target: under 150 ms."""

import statistics

from playwright.sync_api import expect

from benchmarks.serving import page_process
from tests.browser.driving import (
    chromium,
    expect_status,
    open_options,
    press,
    region,
    start,
    visit,
)
from tests.endpoint import MODEL, program, revise, scripted
from ui.examples import FOLDER

ROUNDS, STEPS = 100, 40
# From the click to the frame in which the conversation has changed.
STEP = """async () => {
  const conversation = document.querySelector("[data-region=conversation]");
  const changed = new Promise((done) => {
    new MutationObserver(done).observe(conversation, {childList: true});
  });
  const started = performance.now();
  document.querySelector("[data-move='-1']").click();
  await changed;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - started;
}"""


def main():
    drawing = (FOLDER / "lighthouse.svg").read_text()
    review = revise(*["The dot at the left is not in the target, so it should go. " * 3] * 3)
    with (
        scripted() as endpoint,
        page_process(PAIRCODER_MODEL=MODEL, PAIRCODER_API_BASE=endpoint.url) as url,
        chromium() as browser,
    ):
        for number in range(ROUNDS):
            dot = f'<circle cx="{20 + number}" cy="20" r="9"/></svg>'
            endpoint.script(program(drawing.replace("</svg>", dot), "svg"), review)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        visit(page, url)
        open_options(page)
        page.get_by_label("Rounds, at most").fill(str(ROUNDS))
        start(page, target=FOLDER / "lighthouse.svg")
        expect(region(page, "usage")).to_contain_text(f"{2 * ROUNDS} calls", timeout=900_000)
        expect_status(page, "unfinished")
        press(page, "Previous turn")
        expect_status(page, "replay")
        times = [page.evaluate(STEP) for _ in range(STEPS)]
    print(f"median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


if __name__ == "__main__":
    main()
