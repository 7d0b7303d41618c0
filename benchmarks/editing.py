"""From the last keystroke to the new render on the page. Targets: SVG 0.3 s, a chart 0.8 s."""

import statistics

from playwright.sync_api import expect

from benchmarks.chart_round import CHART
from benchmarks.serving import page_process
from tests.browser.driving import chromium, editor, expect_status, press, start, visit
from tests.endpoint import ACCEPT, MODEL, program, scripted
from ui.examples import FOLDER

EDITS = 20
WATCH = """() => {
  window.delays = [];
  document.addEventListener("input", () => window.typed = performance.now());
  document.querySelector(".preview img").addEventListener("load", () => {
    requestAnimationFrame(() => delays.push((performance.now() - typed) / 1000));
  });
}"""


def measure(page, url, endpoint, code, language, target, comment):
    endpoint.script(program(code, language), ACCEPT)
    visit(page, url)
    start(page, target=FOLDER / target)
    expect_status(page, "accepted")
    press(page, "Drive")
    expect(page.get_by_alt_text("The render of your edit")).to_be_visible()
    page.evaluate(WATCH)
    editor(page).press("Control+End")
    for number in range(1, EDITS + 1):
        page.keyboard.type(comment, delay=30)
        page.wait_for_function(f"delays.length >= {number}")
        page.wait_for_timeout(200)
    delays = page.evaluate("delays")
    print(f"{language}: median {statistics.median(delays):.2f} s, worst {max(delays):.2f} s")


def main():
    drawing = (FOLDER / "lighthouse.svg").read_text()
    with (
        scripted() as endpoint,
        page_process(PAIRCODER_MODEL=MODEL, PAIRCODER_API_BASE=endpoint.url) as url,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        measure(page, url, endpoint, drawing, "svg", "lighthouse.svg", "<!-- -->")
        measure(page, url, endpoint, CHART, "python", "rainfall.png", "# x")


if __name__ == "__main__":
    main()
