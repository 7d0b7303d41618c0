import csv
import io
import json
import threading
import zipfile

import pytest

import toolchains
from paircoder import Budget, InputError, Settings, SetupError, acts
from paircoder.providers.keys import ProviderError
from sessions import batches
from sessions.batches import Pace, Selection, exports
from sessions.batches.batch import newest
from sessions.batches.playing import start
from sessions.batches.regrading import forks_of, origin_of, regrade
from sessions.bundles import write_bundle
from sessions.runner import Runner
from tests.endpoint import MODEL, Reply
from tests.sessions.tasks import (
    batch_of,
    capable,
    is_driver,
    mends_odd_tasks_and_breaks_the_second,
    task_of,
    write_tasks,
)


@pytest.fixture
def compared(endpoint, tmp_path):
    model = mends_odd_tasks_and_breaks_the_second
    return batches.play(batch_of(endpoint, tmp_path, 5, model, modes=["single", "pair"]))


def test_arms_are_compared_on_the_same_tasks_from_one_draft(compared, endpoint):
    report = compared.report()
    single, pair = report.arms
    [comparison] = report.comparisons

    assert (single.passed, single.failed, pair.passed, pair.failed) == (2, 3, 4, 1)
    assert (comparison.fixed, comparison.broken) == (("Sum/1", "Sum/3", "Sum/5"), ("Sum/2",))
    difference = comparison.differences["pass@1"]
    assert difference.low < 0 < difference.value == pytest.approx(0.4)
    assert comparison.token_multiple == pair.usage.tokens / single.usage.tokens > 3
    assert (single.causes, pair.causes) == ({"wrong": 3}, {"worsened": 1})
    assert [point.quality for point in pair.curve] == pytest.approx([0.4, 0.8])
    assert compared.progress().spent.calls == len(endpoint.requests) == pair.usage.calls == 18


def test_a_question_is_passed_over_and_its_draft_is_still_shared(endpoint, tmp_path):
    endpoint.script("May x be negative?")
    report = batches.play(batch_of(endpoint, tmp_path, 1, modes=["single", "pair"])).report()
    assert [(arm.passed, arm.usage.calls) for arm in report.arms] == [(1, 2), (1, 3)]
    assert len(endpoint.requests) == 3


def test_each_arm_can_write_its_own_draft(endpoint, tmp_path):
    batch = batch_of(endpoint, tmp_path, 2, modes=["single", "self-refine"], shared_draft=False)
    assert (batch.estimate.least.calls, batch.estimate.most.calls) == (6, 18)
    batches.play(batch)
    assert sum(map(is_driver, endpoint.requests)) == 4


def test_the_estimate_comes_before_any_call_and_holds(endpoint, tmp_path):
    batch = batch_of(endpoint, tmp_path, 3, models=["openai/gpt-4o"], modes=["single", "pair"])
    least, most = batch.estimate.least, batch.estimate.most
    assert (batch.progress().status, endpoint.requests) == ("ready", [])
    assert 0 < least.dollars < most.dollars
    spent = batches.play(batch).progress().spent
    assert least.calls == spent.calls == 6 < most.calls == 24
    assert 0 < spent.dollars < most.dollars


def test_a_fork_is_regraded_and_the_batch_is_not(compared):
    [case] = compared.cases(Selection(cause="worsened"))
    parent = compared.runner.open(case.session)
    assert parent.log[case.outcome.position - 1].event.review.verdict == "revise"

    fork = acts.fork(parent)
    origin = origin_of(compared.runner, fork)
    assert not regrade(origin, fork).passed
    acts.drive(fork, "def add(x):\n    return 2 + x\n")
    compared.runner.play(fork).result()

    assert regrade(origin, fork).passed
    assert forks_of(compared.runner, case)[fork.id].passed
    assert compared.report().arms[1].passed == 4


def test_a_session_holds_nothing_of_its_grade(compared):
    [case] = compared.cases(Selection(cause="worsened"))
    bundle = zipfile.ZipFile(io.BytesIO(write_bundle(compared.runner.open(case.session))))
    assert not any(text in bundle.read("session.json") for text in (b"Sum/2", b"add(10)"))


def test_a_group_is_tagged_exported_and_run_again(compared, endpoint):
    wrong = Selection(cause="wrong")
    compared.tag(wrong, "=off by N")
    compared.tag(Selection(text="sum/5"), "=off by N", remove=True)
    tagged = Selection(tag="=off by N")
    sheet = exports.as_csv(compared.cases(tagged), compared.benchmark.metrics)
    rows = list(csv.DictReader(io.StringIO(sheet.decode("utf-8-sig"))))
    assert [(row["task"], row["tags"], row["pass@1"]) for row in rows] == [
        ("Sum/1", "'=off by N", "0.0"),
        ("Sum/3", "'=off by N", "0.0"),
    ]
    lines = exports.as_json_lines(compared.cases()).splitlines()
    assert [json.loads(line)["arm"] for line in lines] == ["single", "pair"] * 5

    plan = batches.plan("humaneval", models=[MODEL], api_base=endpoint.url, modes=["self-refine"])
    again = batches.play(batches.rerun(compared, tagged, plan, Pace()))
    report = again.report(against=compared)
    assert [arm.total for arm in report.arms] == [2, 2, 2]
    assert report.comparisons[1].fixed == ("Sum/1", "Sum/3")
    assert "picked from an earlier batch" in report.notes[0]


def test_the_worst_cases_come_first(compared):
    assert [case.status for case in compared.cases(worst=5)] == ["failed"] * 4 + ["passed"]


def test_a_provider_failure_is_counted_apart_and_tried_again(endpoint, tmp_path):
    refusing = True

    def model(request):
        if refusing and task_of(request) == 2 and not is_driver(request):
            return Reply("No.", status=400)
        return "I would rather not." if task_of(request) == 3 else capable(request)

    batch = batches.play(batch_of(endpoint, tmp_path, 3, model))
    [arm] = batch.report().arms
    assert (arm.total, arm.passed, arm.failed, arm.provider_failures) == (3, 1, 1, 1)
    assert (arm.metrics["pass@1"].value, arm.causes) == (0.5, {"never-ran": 1})
    assert batch.report().faults[0].startswith("Sum/2: ")
    assert next(batch.cases(worst=1)).outcome.grade.detail.startswith("There was no program. 3 ")

    refusing, calls = False, len(endpoint.requests)
    [arm] = batches.play(batch).report().arms
    assert (arm.passed, arm.provider_failures, len(endpoint.requests) - calls) == (2, 0, 1)


def test_a_wrong_key_halts_the_batch(endpoint, tmp_path):
    batch = batch_of(endpoint, tmp_path, 30, lambda _: Reply("No.", status=401), Pace(at_once=1))
    now = batches.play(batch).progress()
    assert (now.status, now.ungraded, len(endpoint.requests)) == ("unfinished", 5, 5)


def test_a_missing_key_is_refused_before_any_task(tmp_path):
    plan = batches.plan("humaneval", models=["anthropic/claude-sonnet-5"])
    batch = batches.bench(plan, write_tasks(tmp_path / "tasks.jsonl", 2))
    with pytest.raises(ProviderError, match="ANTHROPIC_API_KEY"):
        batches.play(batch)
    assert batch.progress().status == "ready"


def test_a_set_up_failure_costs_no_call(endpoint, tmp_path, monkeypatch):
    def lacking(problem):
        if problem.id == "Sum/1":
            raise SetupError("faker is not installed.")

    batch = batch_of(endpoint, tmp_path, 2)
    monkeypatch.setattr(batch.benchmark, "check_set_up", lacking)
    report = batches.play(batch).report()
    assert (report.arms[0].setup_failures, report.faults) == (
        1,
        ("Sum/1: faker is not installed.",),
    )
    assert {task_of(each) for each in endpoint.requests} == {2}


def test_a_budget_is_kept_however_many_run_at_once(endpoint, tmp_path):
    pace = Pace(at_once=12, budget=Budget(tokens=300))
    batch = batches.play(batch_of(endpoint, tmp_path, 12, pace=pace, modes=["single"]))
    now = batch.progress()
    assert (now.status, now.halt) == ("unfinished", "The budget of 300 tokens is spent.")
    assert 300 <= now.spent.tokens < 300 + 1.1 * now.spent.tokens / now.spent.calls
    assert now.passed == now.spent.calls

    now = batches.play(batch, Pace()).progress()
    assert (now.status, now.passed, len(endpoint.requests)) == ("finished", 12, 12)


def test_a_budget_in_dollars_needs_a_price(endpoint, tmp_path):
    with pytest.raises(InputError, match="price is unknown"):
        batch_of(endpoint, tmp_path, 1, pace=Pace(budget=Budget(dollars=1)))


def test_a_stopped_batch_resumes_without_its_data_or_a_repeated_call(endpoint, tmp_path):
    held, once = Reply("Wait", hold_at=1), threading.Lock()

    def model(request):
        stalls = task_of(request) == 2 and not is_driver(request) and once.acquire(blocking=False)
        return held if stalls else capable(request)

    batch = batch_of(endpoint, tmp_path, 3, model, Pace(at_once=1))
    playing = start(batch)
    assert held.held.wait(60)
    assert batch.progress().status == "running"
    for refused in (lambda: start(batch), batch.delete):
        with pytest.raises(InputError, match="running"):
            refused()
    playing.cancel()
    assert held.hung_up.wait(60)
    (tmp_path / "tasks.jsonl").unlink()

    now = batches.play(batches.load(batch.id)).progress()
    assert (now.passed, now.spent.calls, sum(map(is_driver, endpoint.requests))) == (3, 6, 3)


def test_golden_needs_no_model(tmp_path):
    plan = batches.plan("humaneval", golden=True)
    report = batches.play(
        batches.bench(plan, write_tasks(tmp_path / "t.jsonl", 4), limit=3)
    ).report()
    assert (report.arms[0].total, report.arms[0].passed) == (3, 3)
    assert "No model wrote them" in report.notes[0]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text + text, "Sum/1 twice"),
        (lambda text: text + text[:40], "line 61"),
        (lambda text: "", "no task"),
    ],
)
def test_bad_data_is_refused_and_leaves_nothing(spoil, message, tmp_path, home):
    data = write_tasks(tmp_path / "tasks.jsonl", 60)
    data.write_text(spoil(data.read_text()))
    with pytest.raises(InputError, match=message):
        batches.bench(batches.plan("humaneval", golden=True), data)
    db = Runner(home).store.db
    assert [db[table].count for table in ("batches", "problems", "cases")] == [0, 0, 0]


def test_built_in_seats_are_refused_where_they_cannot_drive(tmp_path):
    with pytest.raises(InputError, match="model"):
        batches.bench(batches.plan("humaneval"), write_tasks(tmp_path / "tasks.jsonl", 2))


def test_deleting_a_batch_keeps_its_forks(compared):
    fork = acts.fork(compared.runner.open(next(compared.cases()).session))
    compared.delete()
    assert [each.session for each in compared.runner.newest()] == [fork.id]
    assert (newest(compared.runner), origin_of(compared.runner, fork)) == ([], None)


def test_arms_are_named_by_what_differs():
    def names(benchmark="humaneval", **chosen):
        return [arm.name for arm in batches.plan(benchmark, **{"models": ["a/x"]} | chosen).arms]

    assert names(modes=["single", "pair"], switches=["err1", "none"]) == [
        "single",
        "pair err1",
        "pair none",
    ]
    assert names(models=["a/x", "a/y"], partner="a/y") == ["a/x+a/y pair", "a/y pair"]
    assert names("io2code", modes=["single", "no-premise", "pair"]) == [
        "direct",
        "no-premise",
        "dio",
    ]
    for wrong in ({"modes": ["dio"]}, {"switches": ["often"]}, {"models": ["human"]}):
        with pytest.raises(InputError):
            names(**wrong)


def test_the_navigator_tests_first_where_the_paper_has_it_so():
    modes, settings = ["single", "pair"], Settings(rounds=3)
    arms = batches.plan("verilogeval", models=["a/x"], modes=modes, settings=settings).arms
    assert [(arm.settings.test_first, arm.settings.rounds) for arm in arms] == [
        (False, 3),
        (True, 3),
    ]


def test_many_arms_are_compared_with_the_first_and_with_their_twins(endpoint, tmp_path):
    modes = ["single", "self-refine", "pair"]
    earlier, later = (batch_of(endpoint, tmp_path, 1, modes=modes) for _ in range(2))
    pairs = [(each.baseline, each.arm) for each in later.report(earlier).comparisons]
    assert (len(pairs), pairs[-1]) == (7, (f"pair in {earlier.id}", "pair"))


def test_no_estimate_is_made_of_tasks_that_cannot_be_opened(endpoint, tmp_path, monkeypatch):
    monkeypatch.setattr(toolchains.get("python"), "installed", lambda: False)
    estimate = batch_of(endpoint, tmp_path, 2).estimate
    assert str(estimate).startswith("None can be made. The python toolchain is not installed.")


def test_no_more_sessions_are_in_play_than_asked(endpoint, tmp_path):
    together = threading.Barrier(4, timeout=60)

    def model(request):
        together.wait()
        return capable(request)

    batch = batch_of(endpoint, tmp_path, 12, model, Pace(at_once=4), modes=["single"])
    logs = [batch.runner.open(each.session).log for each in batches.play(batch).cases()]
    spans = [[each.at for each in log if each.event.kind in ("asked", "ended")] for log in logs]
    assert max(sum(start <= now < end for start, end in spans) for now, _ in spans) == 4
