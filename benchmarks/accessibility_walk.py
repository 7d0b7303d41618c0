"""A walk through the page. Each chapter yields a name and a page wherever it has a new view."""

from playwright.sync_api import expect

from tests.browser import figures
from tests.browser.driving import (
    download,
    editor,
    expect_said,
    expect_status,
    from_more,
    give,
    open_code,
    open_options,
    open_tab,
    press,
    start,
    visit,
)
from tests.browser.samples import accepted_in_two_rounds
from tests.endpoint import ACCEPT, Reply, program, revise
from tests.paircoder.queueing import Job
from tests.sessions.tasks import adding, mends_odd_tasks_and_breaks_the_second, write_tasks
from ui.examples import FOLDER

PASSWORD = "walk"
CHAPTERS = ("starting", "chart", "icon", "solid", "code", "discovery", "lessons", "past", "batches")
_VASE = """height = 90;
twist = 60;
linear_extrude(height, twist=twist, scale=1.3, slices=30) circle(24, $fn=7);
"""


class Walk:
    def __init__(self, browser, site, model, folder, queues):
        self.browser, self.site, self.model, self.folder = browser, site, model, folder
        self.queues = queues
        self.page = self.new_page(site)

    def views(self, chapters=None):
        yield "sign-in", self.page
        self.page.get_by_label("Password").fill(PASSWORD)
        press(self.page, "Sign in")
        for chapter in chapters or CHAPTERS:
            self.page.evaluate("sessionStorage.clear(); localStorage.clear()")
            visit(self.page, self.site)
            yield from getattr(self, chapter)(self.page, self.model)

    def new_page(self, url):
        page = self.browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(url)
        return page

    def dialog(self, name, ready="h2"):
        """The one that is opening. It is closed afterwards."""
        expect(self.page.locator(f"dialog[open] {ready}").first).to_be_visible()
        yield name, self.page
        self.page.keyboard.press("Escape")

    def elsewhere(self, name, url, ready):
        page = self.new_page(url)
        expect(page.locator(ready).first).to_be_visible()
        yield name, page
        page.close()

    def saved(self, label):
        name, content = download(self.page, label)
        (self.folder / name).write_bytes(content)
        return (self.folder / name).as_uri()

    def starting(self, page, model):
        expect(page.locator("#gallery .tile").first).to_be_visible()
        yield "start", page
        give(page, FOLDER / "tides.png", FOLDER / "cyclists.csv")
        open_options(page)
        yield "start-options", page
        page.locator("#seats-button button").click()
        page.get_by_label("Seat B is a different model").check()
        page.get_by_role("button", name="Limits").click()
        yield "models", page

    def chart(self, page, model):
        mended = figures.CHART_DRAFT.replace("Species", "Species of tree").replace("12", "11")
        second = Reply(program(mended), hold_at=170)
        review = revise("The x label should read `Species of tree`.", "The bars are #3b88c3.")
        model.script(program(figures.CHART_DRAFT), review, second, ACCEPT)
        others = [Job(self.queues["round"], name) for name in ("one", "two")]
        start(page, target=figures.picture_of(figures.CHART, self.folder / "trees.png"))
        expect_said(page, "1 ahead")
        yield "chart-queued", page
        for other in others:
            other.leave()
        expect(page.locator(".arriving")).to_contain_text("subplots")
        yield "chart-running", page
        second.release.set()
        expect_status(page, "accepted")
        yield "chart-accepted", page
        page.get_by_role("radio", name="Slider").check()
        open_code(page)
        page.get_by_role("radio", name="Changes").check()
        yield "chart-slider-changes", page
        page.get_by_role("radio", name="Difference").check()
        page.get_by_role("radio", name="Diagnostics").check()
        yield "chart-difference", page
        page.get_by_role("radio", name="Side by side").check()
        page.get_by_role("radio", name="Code").check()
        figures.click(page, "render", 0.51, 0.7)
        expect(page.locator(".setting").first).to_be_visible()
        yield "chart-selected", page
        page.keyboard.press("Escape")
        press(page, "Export")
        yield from self.dialog("export", ".print")
        press(page, "Review")
        page.get_by_label("Point", exact=True).fill("The bars are still green.")
        yield "chart-review", page
        page.get_by_label("Point", exact=True).fill("")
        press(page, "Discard")
        press(page, "Drive")
        expect(page.locator(".preview img[src]")).to_be_visible()
        other = Job(self.queues["live"], "one")
        editor(page).fill(figures.CHART)
        expect(page.locator(".stage").get_by_text("Waiting for a turn")).to_be_visible()
        yield "chart-drive-queued", page
        other.leave()
        editor(page).fill(mended)
        press(page, "Discard")
        press(page, "Open turn 4")
        yield from self.dialog("turn")
        from_more(page, "Compare rounds")
        yield from self.dialog("compare")
        press(page, "Share")
        press(page, "New link to watch")
        link = page.get_by_role("textbox", name="Link to watch").input_value()
        yield from self.dialog("share")
        yield from self.elsewhere("guest", link, ".moment")
        press(page, "More")
        yield "menu", page
        yield from self.elsewhere("replay-page", self.saved("Export a replay page"), ".moment")

    def icon(self, page, model):
        draft = figures.ICON_DRAFT.replace('y="60"', 'y="62"')
        figures.accept_draft(model, page, self.folder, draft, figures.ICON)
        figures.click(page, "render", 0.5, 0.32)
        figures.control(page, "Radius").fill("19")
        figures.control(page, "Radius").press("Enter")
        expect_said(page, "19 score")
        figures.control(page, "Radius").fill("20")
        figures.control(page, "Radius").press("Enter")
        expect_said(page, "20 score")
        press(page, "Undo")
        expect_said(page, "Undone")
        yield "icon-adjusted", page
        press(page, "Fit to target")
        yield from self.dialog("fit", ".proposals")
        press(page, "Drive")
        expect(page.locator(".preview img[src]")).to_be_visible()
        yield "icon-drive", page

    def solid(self, page, model):
        model.script(program(_VASE, "scad"), ACCEPT)
        start(page, target=FOLDER / "twisted-vase.glb", kind="openscad")
        expect_status(page, "accepted")
        open_tab(page, "Adjust")
        expect(page.locator(".setting").first).to_be_visible()
        yield "solid", page

    def code(self, page, model):
        wrong = "def grow(n):\n    return n + m\n\n\nprint(grow(3))"
        refusal = Reply("No such model.", status=404)
        model.script(program(wrong), revise("`m` is not defined."), refusal)
        start(page, "Make a number grow", kind="Python code")
        expect_status(page, "failed")
        yield "code-failed", page
        press(page, "Drive")
        editor(page).fill(wrong.replace("+ m", "* n"))
        expect(page.locator(".report")).to_contain_text("9")
        yield "code-drive", page

    def discovery(self, page, model):
        page.get_by_role("link", name="Discover").click()
        yield "discover", page
        page.locator("#typed textarea").fill("f(0) = 0\nf(2) = 4")
        page.get_by_role("button", name="A hint, a black box and options").click()
        expect(page.locator("#understood table")).to_be_visible()
        yield "discover-options", page
        model.script(program("def f(n):\n    return n + n"))
        press(page, "Discover")
        expect_status(page, "solved")
        press(page, "Edit")
        editor(page).fill("def f(n):\n    return n * n")
        press(page, "Submit")
        expect(page.locator(".question")).to_be_visible()
        yield "discovery", page
        file = {"name": "more.csv", "mimeType": "text/csv", "buffer": b"id,n\n1,3\n2,5\n"}
        page.get_by_label("Fill a file").set_input_files(file)
        yield from self.dialog("columns")

    def lessons(self, page, model):
        page.get_by_role("link", name="Teach").click()
        lesson = page.get_by_role("form", name="Spot the fault")
        expect(lesson).to_be_visible()
        yield "teach", page
        lesson.get_by_role("button", name="Begin").click()
        expect(page.get_by_label("Line", exact=True)).to_be_visible()
        yield "spot-the-fault", page
        from_more(page, "Debrief")
        yield from self.dialog("debrief")

    def past(self, page, model):
        accepted_in_two_rounds(model, page)
        page.get_by_role("slider", name="Turn").fill("3")
        expect_status(page, "replay")
        yield "replay", page
        press(page, "Fork")
        expect(page.get_by_role("dialog")).to_be_visible()
        yield "fork", page
        press(page, "Make the fork")
        expect_said(page, "Forked here")
        for name, item in {"forks": "Tree of", "label": "Rename", "delete": "Delete"}.items():
            from_more(page, item)
            yield from self.dialog(name)
        page.get_by_role("link", name="Sessions", exact=True).click()
        page.locator(".session > input").first.check()
        yield "sessions", page

    def batches(self, page, model):
        page.get_by_role("link", name="Benchmarks").click()
        form = page.get_by_role("form", name="New batch")
        form.get_by_label("Data").fill(str(write_tasks(self.folder / "tasks.jsonl", 3)))
        form.get_by_text("Options").click()
        yield "batch-new", page
        press(page, "Estimate the cost")
        expect(page.locator(".estimate")).to_be_visible()
        yield "batch-estimate", page
        slow = Reply(adding(0), hold_at=5)
        model.script(slow, *[mends_odd_tasks_and_breaks_the_second] * 30)
        press(page, "Start")
        expect(page.get_by_text("4 of 6 cases:")).to_be_visible()
        yield "batch-running", page
        slow.release.set()
        expect(page.locator(".heading .pill")).to_have_text("finished")
        expect(page.locator(".case .pill.paused")).to_have_count(0)
        yield "batch-finished", page
        for name in ("Tag", "Rerun"):
            press(page, name)
            yield from self.dialog(f"batch-{name.lower()}")
        yield from self.elsewhere("batch-report", self.saved("Report"), ".case")
        page.locator(".case h3 a").first.click()
        expect(page.locator(".origin .pill")).to_be_visible()
        yield "batch-case", page
