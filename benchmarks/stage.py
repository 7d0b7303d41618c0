"""How much of a 1440×900 window a figure gets, and whether it is sharp at double density.

    python -m benchmarks.stage [FOLDER] [--shots DIR]

A 4:3 chart with no target should have at least 38% of the window, and the stage over half. Each
script and SVG file in FOLDER is opened too, beside the picture of its name if there is one.
"""

import argparse
from pathlib import Path

from playwright.sync_api import TimeoutError as PlaywrightTimeout

from benchmarks.serving import page_process
from tests.browser.driving import chromium, file, give, open_options, press, visit
from tests.browser.figures import CHART

WINDOW = {"width": 1440, "height": 900}
RENDER = "[data-side=render] .frame > img:first-child"
DENSITY = f"""() => {{
  const picture = document.querySelector("{RENDER}");
  return picture.naturalWidth / picture.width;
}}"""


def share(page, selector):
    box = page.locator(selector).bounding_box()
    return box["width"] * box["height"] / (WINDOW["width"] * WINDOW["height"])


def sharpness(page):
    """The render's pixels for each CSS pixel, once there are two."""
    try:
        page.wait_for_function(f"({DENSITY})() >= 1.99")
    except PlaywrightTimeout:
        return f"{page.evaluate(DENSITY):.1f}×, NOT SHARP"
    return f"{page.evaluate(DENSITY):.1f}×"


def measure(page, url, name, files, shots):
    visit(page, url)
    give(page, *files)
    open_options(page)
    page.get_by_label("Also measure each round").uncheck()
    page.get_by_label("Wait for my approval").check()  # so that the round stays as it is
    press(page, "Start")
    page.wait_for_selector(RENDER)
    shares = f"stage {share(page, '.stage'):.0%}, render {share(page, RENDER):.1%}"
    whole = sharpness(page)
    if shots:
        page.screenshot(path=shots / f"{name}.png", scale="css")
    for _ in range(12):
        page.keyboard.press("+")
    zoom = page.locator("[data-zoom=whole]").inner_text()
    print(f"{name:28}{shares}; {whole}; at {zoom}, {sharpness(page)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--shots", type=Path, help="a folder for screenshots")
    given = parser.parse_args()
    jobs = {"4 by 3, no target": [file("chart.py", CHART)]}
    for program in sorted(given.folder.iterdir()) if given.folder else ():
        if program.suffix in (".py", ".svg"):
            jobs[program.name] = [program, *filter(Path.exists, [program.with_suffix(".png")])]
    with page_process(PAIRCODER_MODEL="builtin") as url, chromium() as browser:
        page = browser.new_page(viewport=WINDOW, device_scale_factor=2)
        page.set_default_timeout(120_000)
        for name, files in jobs.items():
            measure(page, url, name, files, given.shots)


if __name__ == "__main__":
    main()
