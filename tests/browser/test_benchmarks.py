"""From the form to a batch, and from its failures into the workspace and back."""

import contextlib
import csv
import io
import json

import pytest
from PIL import Image
from playwright.sync_api import expect

from sessions import batches
from tests.browser.driving import download, editor, expect_said, press, visit
from tests.browser.samples import drawing
from tests.endpoint import Reply, program
from tests.sessions.tasks import (
    adding,
    capable,
    mends_odd_tasks_and_breaks_the_second,
    task_of,
    write_tasks,
)

HOSTILE = "=<img src=x onerror=document.title='run'>\"'&"


def estimate(page, data, benchmark="HumanEval", off=(), on=()):
    page.get_by_role("link", name="Benchmarks").click()
    form = page.get_by_role("form", name="New batch")
    form.get_by_label("Data").fill(str(data))
    form.get_by_role("combobox", name="Benchmark").select_option(label=benchmark)
    for name in (*off, *on):
        form.get_by_role("checkbox", name=name).set_checked(name in on)
    press(page, "Estimate the cost")


def expect_batch(page, status):
    expect(page.locator(".heading .pill")).to_have_text(status)


def expect_cases(page, *names):
    expect(page.locator(".case h3")).to_have_text(list(names))


def test_a_failure_is_opened_forked_and_mended_by_hand(model, page, tmp_path):
    model.script(*[mends_odd_tasks_and_breaks_the_second] * 20)
    estimate(page, write_tasks(tmp_path / "tasks.jsonl", 2))
    expect(page.locator(".estimate")).to_contain_text("4 to 16 calls")
    assert model.requests == []
    press(page, "Start")
    expect_batch(page, "finished")
    expect(page.get_by_role("group", name="Figures")).to_contain_text("50.0% 9.5% to 90.5%")
    expect(page.get_by_role("img", name="Quality by cost")).to_be_visible()
    page.get_by_role("link", name="1 fixed").click()
    expect_cases(page, "Sum/1 pair")
    page.get_by_role("link", name="Clear").click()
    page.get_by_role("link", name="A good round made worse 1").press("Enter")
    expect_cases(page, "Sum/2 pair")

    page.get_by_role("link", name="Sum/2").press("Enter")
    strip = page.locator(".origin")
    expect(strip).to_contain_text("Graded: failed")
    expect_said(page, "Round 1 runs")
    expect(page.locator(".moment").last).to_contain_text("Line 2 is off.")
    press(page, "Next turn")
    expect_said(page, "takes the keyboard")
    page.get_by_role("link", name="Back to now").click()
    expect(page.get_by_role("button", name="Drive")).to_be_visible()
    press(page, "Fork")
    press(page, "Make the fork")
    expect(strip).to_contain_text("Regraded: fails (was: failed)")
    press(page, "Drive")
    editor(page).fill("def add(x):\n    return 2 + x\n")
    press(page, "Submit")
    expect(strip).to_contain_text("Regraded: passes (was: failed)")
    assert page.evaluate("document.documentElement.scrollHeight") <= 900

    strip.get_by_role("link", name="HumanEval").click()
    expect_cases(page, "Sum/2 pair")
    expect(page.get_by_role("link", name="A fork passes")).to_be_visible()
    expect(page.get_by_role("group", name="Figures")).to_contain_text("1 passed · 1 failed")


def test_a_batch_stops_resumes_and_is_rerun_with_another_model(model, page, tmp_path):
    slow = Reply(adding(2), hold_at=5)
    model.script(adding(0), slow)
    estimate(page, write_tasks(tmp_path / "tasks.jsonl", 2), off=["Pair"])
    page.get_by_text("Speed").click()
    page.get_by_role("form", name="Start").get_by_label("Tasks at once").fill("1")
    press(page, "Start")
    expect(page.get_by_text("1 of 2 cases:")).to_be_visible()
    assert slow.held.wait(30)
    press(page, "Stop")
    expect_batch(page, "unfinished")

    model.script(Reply("No such model.", status=404))
    page.get_by_role("form", name="Resume").get_by_label("Budget in tokens").fill("50000")
    press(page, "Resume")
    expect(page.locator(".faults")).to_contain_text("No such model.")
    model.script(capable)
    press(page, "Resume")
    expect(page.get_by_role("group", name="Figures")).to_contain_text("1 passed · 1 failed")
    first = batches.load(page.url.rpartition("=")[2])
    assert first.pace.budget.tokens == 50_000

    page.get_by_role("combobox", name="Outcome").select_option("failed")
    expect_cases(page, "Sum/1")
    press(page, "Rerun")
    dialog = page.get_by_role("dialog", name="Rerun 1 task")
    for name in ("openai/scripted", "Pair", "Single"):
        dialog.get_by_role("checkbox", name=name).click()
    dialog.get_by_label("More models").fill("openai/better")
    dialog.get_by_role("button", name="Estimate the cost").click()
    model.script(capable)
    press(page, "Start")
    figures = page.get_by_role("group", name="Figures")
    expect(figures).to_contain_text(f"single against single in {first.id}")
    expect(figures).to_contain_text("+100.0 points")
    assert (model.requests[-1].body["model"], task_of(model.requests[-1])) == ("better", 1)
    page.get_by_label("Compare with").select_option("none")
    expect(figures).not_to_contain_text("against")

    press(page, "Delete")
    press(page, "Delete for good")
    expect(page.locator(".past a")).to_contain_text([first.id])
    expect(page.locator(".past a")).to_have_count(1)


@pytest.mark.extra
def test_the_form_names_a_judge_and_a_scheduler(model, page, tmp_path):
    from tests.paircoder.benchmarks.test_p3d import SLAB, question, write_case
    from tests.sessions.test_cluster import Cluster

    bank = json.dumps({"questions": [question("semantic", "A")]}).encode()
    write_case(tmp_path / "p3d", "text-to-3d", SLAB, qa_bank_path=bank)
    model.script(program("cube([4, 2, 1]);", "scad"), "Q1: A")
    with contextlib.closing(Cluster(tmp_path)) as cluster:
        page.get_by_role("link", name="Benchmarks").click()
        form = page.get_by_role("form", name="New batch")
        form.get_by_role("combobox", name="Benchmark").select_option("p3d")
        expect(form.get_by_label("Judge")).to_be_attached()
        form.get_by_text("Options").click()
        form.get_by_label("Judge").fill("openai/judge")
        form.get_by_label("Dask scheduler").fill(cluster.staffed(1).address)
        form.get_by_label("Toolchain").select_option("openscad")
        estimate(page, tmp_path / "p3d", "P3D-Bench", off=["Pair"])
        press(page, "Start")
        expect(page.locator(".heading .pill")).to_have_text("finished", timeout=90_000)
    asked = [(each.body["model"], each.key) for each in model.requests]
    assert asked == [("scripted", "worker-0"), ("judge", "worker-0")]
    expect(page.get_by_role("row", name="Judge")).to_contain_text("1")


@pytest.fixture
def pictures(tmp_path):
    """A folder whose own solutions are right, wrong and broken."""
    folder = tmp_path / "pictures"
    folder.mkdir()
    broken = drawing("teal").replace("</svg>", "")
    for name, solution in {"near": drawing("teal"), HOSTILE: broken}.items():
        Image.new("RGB", (80, 60), "teal").save(folder / f"{name}.target.png")
        (folder / f"{name}.solution.svg").write_text(solution)
    return folder


def test_pictures_are_tagged_and_exported_with_no_model(page, new_page, site, pictures, tmp_path):
    estimate(page, tmp_path / "absent", "Your own folder", on=["own solutions"])
    expect(page.get_by_text("No model is connected.")).to_be_visible()
    expect(page.locator("#toasts")).to_contain_text("There is no file or folder")
    estimate(page, pictures, "Your own folder")
    press(page, "Discard")
    expect(page.get_by_text("None yet.")).to_be_visible()
    press(page, "Estimate the cost")
    expect(page.locator(".estimate")).to_contain_text("No model calls.")
    press(page, "Start")
    expect_batch(page, "finished")
    expect_cases(page, HOSTILE, "near")
    expect(page.locator(".case").first).to_contain_text("No picture")
    for name in ("Target", "Result"):
        picture = page.locator(".case").last.get_by_alt_text(name)
        expect(picture).to_have_js_property("naturalWidth", 384)

    for opener, tag in (("Tag", "seen"), (f"Tag {HOSTILE}, golden", HOSTILE[:40])):
        press(page, opener)
        page.get_by_label("New tag").fill(tag)
        page.keyboard.press("Enter")
        expect(page.locator(".case").first).to_contain_text(tag)
    page.locator(".case").get_by_role("link", name=HOSTILE[:40], exact=True).click()
    visit(page, page.url)
    expect_cases(page, HOSTILE)
    [row] = csv.DictReader(io.StringIO(download(page, "CSV")[1].decode("utf-8-sig")))
    assert (row["task"], row["cause"]) == (f"'{HOSTILE}", "never-ran")
    assert json.loads(download(page, "JSON Lines")[1])["tags"] == ["seen", HOSTILE[:40]]
    press(page, "Tag")
    press(page, f"Remove {HOSTILE[:40]}")
    expect(page.get_by_text("No case matches.")).to_be_visible()
    page.get_by_role("link", name="Clear").click()
    expect_cases(page, HOSTILE, "near")

    file = tmp_path / "report.html"
    file.write_bytes(download(page, "Report")[1])
    page.get_by_role("link", name=HOSTILE, exact=True).click()
    expect(page.locator(".origin strong")).to_have_text(HOSTILE)
    expect(page.locator("img[onerror]")).to_have_count(0)

    reader = new_page(java_script_enabled=False)
    reader.goto(file.as_uri())
    expect_cases(reader, HOSTILE, "near")
    expect(reader.get_by_alt_text("Result")).to_be_visible()
    expect(reader.locator("a[href], button, script, img[onerror]")).to_have_count(0)
