"""A model that a person brings in is asked, and a batch says what it left and what it spent."""

from playwright.sync_api import expect

from paircoder import File, Task, acts, pair
from sessions import batches
from sessions.runner import Runner
from tests.browser.driving import expect_said, expect_status, press, region, visit
from tests.endpoint import ACCEPT, MODEL, Reply, program, revise
from tests.paircoder.samples import BARS, DRAW, FLAG
from tests.sessions.tasks import adding, batch_of, capable, task_of
from ui.examples import FOLDER


def test_a_model_that_is_connected_later_takes_the_rounds_that_are_added(
    endpoint, page, site, home
):
    task = Task(code=File("chart.py", b"import matplotlib\n1 / 0\n"), target=FOLDER / "tides.png")
    run = pair(task, model="builtin", store=Runner(home).store)
    assert "Connect a model" in run.finish().ending.reason
    visit(page, f"{site}/?session={run.session.id}")
    page.locator("#seats-button button").click()
    page.get_by_label("Model for seat A").fill(MODEL)
    page.get_by_label("Endpoint for seat A").fill(endpoint.url)
    press(page, "Save")
    expect(page.locator("#seats-button")).to_contain_text(MODEL)
    endpoint.script(program(BARS), ACCEPT)
    press(page, "Add 2 rounds")
    expect_status(page, "accepted")
    assert len(endpoint.requests) == 2


def test_another_model_takes_the_turn_that_accepted_a_wrong_program(model, page, site, tmp_path):
    model.script(adding(0), ACCEPT, revise("It adds nothing."))
    batch = batches.play(batch_of(model, tmp_path, 1))
    visit(page, f"{site}/?view=benchmarks&batch={batch.id}")
    page.get_by_role("link", name="Sum/1").click()
    expect(page.locator(".origin")).to_contain_text("Accepted but wrong")
    press(page, "Fork")
    page.get_by_role("combobox", name="Seat A, now").select_option("other")
    page.get_by_label("Name for seat A").fill("openai/better")
    press(page, "Make the fork")
    expect_said(page, "openai/better repeats the last turn")
    press(page, "Resume")
    expect(page.locator(".origin")).to_contain_text("Regraded: passes")
    assert model.requests[2].body["model"] == "better"


def test_a_batch_says_what_is_not_graded_and_all_that_it_spent(model, page, site, tmp_path):
    def failing(request):
        reviews = "Review round" in request.text
        return Reply("No", status=402) if reviews and task_of(request) > 1 else capable(request)

    batch = batches.play(batch_of(model, tmp_path, 3, failing))
    visit(page, f"{site}/?view=benchmarks&batch={batch.id}")
    expect(page.locator(".heading .pill")).to_have_text("2 not graded")
    expect(page.locator(".heading")).to_contain_text("spent in all: 4 calls")
    page.wait_for_timeout(1500)


def test_a_failure_of_ours_is_one_message(model, page, site, home, monkeypatch):
    model.script(program(FLAG, "svg"), ACCEPT)
    run = pair(DRAW, store=Runner(home).store)
    run.finish()
    acts.adjust(run.session, FLAG.replace("#2040c8", "#20a0c8"), "Lighter")
    monkeypatch.setattr("paircoder.verify.verifier.Verifier.verify", lambda *_: [][0])
    run.finish()
    visit(page, f"{site}/?session={run.session.id}")
    expect_status(page, "failed")
    press(page, "Resume")
    expect(region(page, "conversation").get_by_text("PairCoder failed")).to_have_count(2)
    press(page, "Undo")
    expect_said(page, "Undone")
    expect(region(page, "conversation").get_by_text("PairCoder failed")).to_have_count(2)
