"""A chart and an icon, each as a target and as a draft that is nearly right."""

from playwright.sync_api import expect

import toolchains
from tests.browser.driving import expect_status, open_tab, region, start
from tests.endpoint import ACCEPT, program

CHART = """import matplotlib.pyplot as plt

fig, ax = plt.subplots(figsize=(6.4, 4.8))
ax.bar(["oak", "ash", "elm"], [4, 7, 5], color="#3b88c3", label="planted")
ax.plot([0, 1, 2], [8, 9, 7], color="#dd2e44", label="planned")
ax.set_ylim(0, 12)
ax.set_xlabel("Species of tree")
ax.legend(loc="upper right")
plt.show()
"""
CHART_DRAFT = CHART.replace("#3b88c3", "#77b255").replace("Species of tree", "Species")
ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
<rect x="10" y="60" width="80" height="25" fill="#3b88c3"/>
<circle cx="50" cy="32" r="20" fill="#ffac33"/>
</svg>
"""
ICON_DRAFT = ICON.replace('r="20" fill="#ffac33"', 'r="17" fill="#dd2e44"')


def picture_of(source, path):
    size = (400, 400) if source.startswith("<svg") else (640, 480)
    toolchain = toolchains.get("svg" if source.startswith("<svg") else "matplotlib")
    path.write_bytes(toolchain.run(source, {}, toolchains.Options(size)).artifacts["png"])
    return path


def accept_draft(model, page, folder, draft, wanted):
    icon = draft.startswith("<svg")
    model.script(program(draft, "svg" if icon else "python"), ACCEPT)
    target = picture_of(wanted, folder / "target.png")
    start(page, target=target, kind="Vector graphic" if icon else "Chart")
    expect_status(page, "accepted")


def place(page, side, x, y):
    """On the screen, of a place given in shares of a picture."""
    box = page.evaluate(  # in one step, since the frame may be redrawn at any time
        """side => {
          const frame = document.querySelector(`[data-side=${side}] .frame`);
          frame.scrollIntoView({ block: "nearest" });
          return frame.getBoundingClientRect().toJSON();
        }""",
        side,
    )
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def click(page, side, x, y):
    page.mouse.click(*place(page, side, x, y))


def drag(page, side, start, end):
    page.mouse.move(*place(page, side, *start))
    page.mouse.down()
    page.mouse.move(*place(page, side, *end), steps=4)
    page.mouse.up()


def line(page, number):
    return region(page, "code").locator(f".line[data-number='{number}']")


def expect_chosen(page, number):
    expect(region(page, "code").locator(".chosen")).to_have_attribute("data-number", str(number))


def findings(page):
    open_tab(page, "Findings")
    return region(page, "findings").locator("li")


def control(page, label):
    return page.locator(".selected").get_by_label(label, exact=True).locator("visible=true").last
