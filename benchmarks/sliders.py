"""From a slider's release to the new render on the page. Targets: SVG 0.2 s, a chart 0.6 s.

The slider is set and released in one step, so no live render has gone before.
"""

import statistics
import tempfile
from pathlib import Path

from benchmarks.chart_round import CHART, our_round
from benchmarks.serving import page_process
from tests.browser.driving import chromium, expect_status, open_options, start, visit
from tests.endpoint import ACCEPT, MODEL, program, scripted
from ui.examples import FOLDER

RELEASES = 20
RELEASE = """async (share) => {
  const slider = document.querySelector(".setting [type=range]");
  const once = { capture: true, once: true };
  const loaded = () => new Promise((done) => document.addEventListener("load", done, once));
  const settled = () => !document.querySelector("img.live");
  slider.value = Number(slider.min) + share * (slider.max - slider.min);
  const released = performance.now();
  slider.dispatchEvent(new Event("change", { bubbles: true }));
  while (!(await loaded()).target.matches("img.live"));
  await new Promise(requestAnimationFrame);
  const shown = performance.now();
  while (!settled()) await new Promise(requestAnimationFrame);
  return [(shown - released) / 1000, (performance.now() - released) / 1000];
}"""


def measure(page, url, endpoint, code, language, target):
    endpoint.script(program(code, language), ACCEPT)
    visit(page, url)
    open_options(page)
    page.get_by_label("Also measure each round").uncheck()
    start(page, target=target)
    expect_status(page, "accepted")
    page.locator("[data-side=render] .frame").click()
    page.wait_for_selector(".setting [type=range]")
    times = [page.evaluate(RELEASE, 0.3 + 0.4 * (each % 2)) for each in range(RELEASES)]
    for name, seconds in zip(("render", "findings"), zip(*times, strict=True), strict=True):
        middle = statistics.median(seconds)
        print(f"{language}, to the {name}: median {middle:.2f} s, worst {max(seconds):.2f} s")


def main():
    drawing = (FOLDER / "lighthouse.svg").read_text()
    with (
        tempfile.TemporaryDirectory() as folder,
        scripted() as endpoint,
        page_process(PAIRCODER_MODEL=MODEL, PAIRCODER_API_BASE=endpoint.url) as url,
        chromium() as browser,
    ):
        chart = Path(folder, "chart.png")
        chart.write_bytes(our_round().artifacts["png"])
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        measure(page, url, endpoint, drawing, "svg", FOLDER / "lighthouse.svg")
        measure(page, url, endpoint, CHART, "python", chart)


if __name__ == "__main__":
    main()
