"""A session with a model, from the page."""

from playwright.sync_api import expect

from tests.browser.driving import (
    download,
    expect_kind,
    expect_status,
    open_code,
    press,
    region,
    start,
)
from tests.endpoint import ACCEPT, MODEL, Reply, program, revise
from ui.examples import FOLDER

BROKEN = "import matplotlib.pyplot as plt\nplt.bar(['a', 'b'], heights)\n"
CHART = "import matplotlib.pyplot as plt\nplt.bar(['a', 'b'], [2, 3])\n"
MARKUP = (
    "<script>window.ran = 1</script> <img src=x onerror='window.ran = 1'> ${1+1} {{7*7}} "
    "![a](http://pictures.invalid/a.png) =CMD()"
)


def test_a_whole_run_with_a_failed_round_and_a_switch(model, page):
    review = Reply(revise("`heights` is never defined."), hold_at=20)
    mend = Reply(program(CHART, remark="Defined them."), hold_at=60)
    model.script(program(BROKEN), review, mend, ACCEPT)
    start(page, "Two bars", FOLDER / "rainfall.png")

    expect(region(page, "conversation").locator(".live")).to_contain_text("1. `heights` is neve")
    expect(region(page, "pictures")).to_contain_text("NameError: name 'heights' is not defined")
    expect(page.locator(".line.fault")).to_have_text("plt.bar(['a', 'b'], heights)")
    expect(page.locator(".seat:has(.keyboard) .avatar")).to_have_text("A")
    review.release.set()

    expect(page.locator(".arriving")).to_have_text("import matplotlib.pyplot as plt\nplt")
    expect(region(page, "conversation")).to_contain_text("B takes the keyboard")
    expect(page.locator(".seat:has(.keyboard) .avatar")).to_have_text("B")
    mend.release.set()

    expect_status(page, "accepted")
    expect(region(page, "usage")).to_contain_text("4 calls")
    expect(region(page, "usage")).to_contain_text("cost unknown")
    for name in ("Target", "Render"):
        expect(page.locator(".side").get_by_alt_text(name)).to_have_js_property("naturalWidth", 800)
    assert page.evaluate("document.documentElement.scrollHeight") <= 900

    page.get_by_role("radio", name="Slider").check()
    expect(page.get_by_alt_text("Render, laid over the target")).to_be_visible()
    page.get_by_role("radio", name="Difference").check()
    expect(page.get_by_alt_text("Difference")).to_be_visible()
    open_code(page)
    page.get_by_role("radio", name="Changes").check()
    expect(page.locator(".line.added")).to_have_text("plt.bar(['a', 'b'], [2, 3])")

    assert download(page, "Python") == ("rainfall.py", CHART.encode())
    press(page, "More")
    assert download(page, "PDF at its original size")[1].startswith(b"%PDF")

    page.get_by_role("link", name="Round 1: fails").click()
    page.get_by_role("radio", name="Diagnostics").check()
    expect(region(page, "diagnostics")).to_contain_text("line 2")
    assert page.url.endswith("&round=1")


def test_a_reload_in_mid_run_shows_the_reply_so_far_and_goes_on(model, page):
    reply = Reply(program(CHART), hold_at=45)
    model.script(reply, ACCEPT)
    start(page, "Two bars")
    expect(page.locator(".arriving")).to_have_text("import matplotlib.pypl")
    page.reload()
    expect(page.locator(".arriving")).to_have_text("import matplotlib.pypl")
    reply.release.set()
    expect_status(page, "accepted")
    assert len(model.requests) == 2


def test_a_run_outlives_its_tab_and_is_found_under_sessions(model, page, new_page, site):
    reply = Reply(program(CHART), hold_at=5)
    model.script(reply, ACCEPT)
    start(page, "Two bars")
    assert reply.held.wait(60)
    page.close()
    reply.release.set()

    later = new_page()
    later.goto(f"{site}/?view=sessions")
    later.get_by_role("link", name="Two bars").click()
    expect_status(later, "accepted")


def test_stop_hangs_up_and_resume_goes_on(model, page):
    reply = Reply(program(CHART), hold_at=45)
    model.script(reply, program(CHART), ACCEPT)
    start(page, "Two bars")
    expect(page.locator(".arriving")).to_contain_text("import")
    press(page, "Stop")
    expect_status(page, "stopped")
    assert reply.hung_up.wait(30)
    press(page, "Resume")
    expect_status(page, "accepted")


def test_a_wrong_key_is_named_and_can_be_mended_in_place(endpoint, page, home):
    def guarded(text):
        return lambda request: text if request.key == "right-key" else Reply("Bad key", status=401)

    endpoint.script(*map(guarded, ["", "", "OK", program(CHART), ACCEPT]))
    press(page, "Connect a model")
    page.get_by_label("Model for seat A").fill(MODEL)
    page.get_by_label("Endpoint for seat A").fill(endpoint.url)
    page.get_by_label("Key for seat A").fill("wrong-key")
    press(page, "Test connection")
    expect(page.get_by_role("alert")).to_contain_text("refused the key (HTTP 401)")
    press(page, "Save")
    expect_kind(page, "Chart (matplotlib)")

    start(page, "Two bars")
    expect_status(page, "failed")
    expect(region(page, "conversation")).to_contain_text("refused the key (HTTP 401)")
    assert len(endpoint.requests) == 2

    press(page, "Check the models")
    expect(page.get_by_label("Key for seat A")).to_have_value("")
    page.get_by_label("Key for seat A").fill("right-key")
    press(page, "Test connection")
    expect(page.locator("#models-message")).to_contain_text("takes pictures")
    press(page, "Save")
    press(page, "Resume")
    expect_status(page, "accepted")
    stored = b"".join(file.read_bytes() for file in home.iterdir() if file.is_file())
    assert b"Two bars" in stored
    assert b"right-key" not in stored and b"wrong-key" not in stored


def test_markup_stays_text_everywhere(model, page):
    noisy = f"print({MARKUP!r})\nraise ValueError({MARKUP!r})"
    review = Reply(revise(MARKUP), hold_at=len(MARKUP) + 3)
    model.script(program(noisy, remark=MARKUP), review, program(CHART), ACCEPT)
    start(page, MARKUP)
    expect(page.locator(".turn.live")).to_contain_text(MARKUP)
    for name in ("pictures", "code", "diagnostics"):
        expect(region(page, name)).to_contain_text(MARKUP)
    review.release.set()
    expect_status(page, "accepted")
    expect(page.locator(".turn", has_text=MARKUP)).to_have_count(3)
    page.get_by_role("link", name="Sessions", exact=True).click()
    expect(page.locator("#history")).to_contain_text(MARKUP[:100])
    assert page.evaluate("window.ran") is None
    expect(page.locator("#app img[src=x], #app script")).to_have_count(0)
