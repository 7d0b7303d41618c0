"""A box is dragged on the page. Targets: it follows on every frame, and is redrawn within 0.2 s.

    python -m benchmarks.dragging FOLDER

The button is released straight after the last move, or after a rest such as a hand makes.
"""

import itertools
import statistics
import sys
from pathlib import Path

import numpy as np
import psutil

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

DRAGS, MOVES, RESTS_MS = 4, 12, (0, 300)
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
  listen("pointerup", async ({ timeStamp }) => {
    const isDrawn = () => document.querySelector("img.ahead, img.live")?.complete;
    do await new Promise(requestAnimationFrame); while (!isDrawn());
    seen.seconds = (performance.now() - timeStamp) / 1000;
    stop.abort();
  });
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
    for rest, way in itertools.product(RESTS_MS, (1, -1) * (DRAGS // 2)):
        page.evaluate(WATCH)
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 6 * way, y)
        page.wait_for_selector(".carried")
        x, y = x + 30 * way, y + 12 * way
        page.mouse.move(x, y, steps=MOVES)
        page.wait_for_timeout(rest)
        page.mouse.up()
        page.wait_for_function(
            "window.seen.seconds && !document.querySelector('img.live,.in-hand')"
        )
        drags.append(page.evaluate("window.seen"))
    page.keyboard.up("Control")
    frames, behind = (sum(each[key] for each in drags) for key in ("frames", "behind"))
    at_once, rested = np.median(np.reshape([each["seconds"] for each in drags], (2, -1)), axis=1)
    print(
        f"{path.name:26} behind the pointer in {behind} of {frames} frames; to the new render "
        f"{at_once:.2f} s, or {rested:.2f} s after a rest; load {psutil.getloadavg()[0]:.1f}"
    )


def main(folder):
    with page_process() as url, chromium((HEADLESS_SHELL, *FULL_BROWSERS)) as browser:
        for path in sorted(folder.glob("*.svg")):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            measure(page, url, path)
            page.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
