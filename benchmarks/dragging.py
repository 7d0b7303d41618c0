"""A box is dragged on the page. Targets: it follows on every frame, and is redrawn within 0.2 s.

    python -m benchmarks.dragging FOLDER

The button is released straight after the last move, and nothing is rendered during a drag.
"""

import statistics
import sys
from pathlib import Path

import toolchains
from benchmarks.serving import page_process
from tests.browser.driving import (
    FULL_BROWSERS,
    HEADLESS_SHELL,
    chromium,
    expect_status,
    give,
    press,
    visit,
)
from tests.browser.figures import place
from toolchains.boxes import centre

DRAGS, MOVES = 4, 12
WATCH = """() => {
  const seen = (window.seen = { frames: 0, behind: 0 });
  const stop = new AbortController();
  const options = { capture: true, signal: stop.signal };
  const listen = (type, handle) => document.addEventListener(type, handle, options);
  const left = (selector) => document.querySelector(selector)?.getBoundingClientRect().x;
  let start;
  listen("pointerdown", (event) => (start = event.clientX));
  listen("pointermove", ({ clientX }) => left(".carried") && requestAnimationFrame(() => {
    seen.frames++;
    seen.behind += Math.abs(left(".carried") - left(".render .frame") - clientX + start) > 1;
  }));
  listen("pointerup", ({ timeStamp }) => listen("load", ({ target }) => {
    if (target.matches("img.live")) requestAnimationFrame(() => {
      seen.seconds = (performance.now() - timeStamp) / 1000;
      stop.abort();
    });
  }));
}"""


def busiest_box(source):
    """Its middle, in shares of the render."""
    trace = toolchains.get("svg").run(source, {}, toolchains.Options(trace=True)).trace
    ends = [end.block for each in trace.diagram.connectors for end in each.ends]
    x, y = centre(trace.diagram.blocks[statistics.mode(ends)].box)
    return x / trace.owner_map.shape[1], y / trace.owner_map.shape[0]


def measure(page, url, path):
    visit(page, url)
    give(page, path)
    press(page, "Start")
    expect_status(page, "ready")
    (x, y), drags = place(page, "render", *busiest_box(path.read_text())), []
    page.keyboard.down("Control")  # or it would snap
    for way in (1, -1) * (DRAGS // 2):
        page.evaluate(WATCH)
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 6 * way, y)
        page.wait_for_selector(".carried")
        x, y = x + 30 * way, y + 12 * way
        page.mouse.move(x, y, steps=MOVES)
        page.mouse.up()
        page.wait_for_function("window.seen.seconds && !document.querySelector('img.live')")
        drags.append(page.evaluate("window.seen"))
    page.keyboard.up("Control")
    frames, behind = (sum(each[key] for each in drags) for key in ("frames", "behind"))
    seconds = [each["seconds"] for each in drags]
    print(
        f"{path.name:26} behind the pointer in {behind} of {frames} frames; to the new render: "
        f"median {statistics.median(seconds):.2f} s, "
        f"best {min(seconds):.2f}, worst {max(seconds):.2f}"
    )


def main(folder):
    with page_process() as url, chromium((HEADLESS_SHELL, *FULL_BROWSERS)) as browser:
        for path in sorted(folder.glob("*.svg")):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            measure(page, url, path)
            page.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
