"""A real Dask scheduler and real worker processes, all on loopback."""

import asyncio
import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest
from distributed import Client

from paircoder import Budget, MemoryStore, acts
from paircoder.benchmarks.attempts import CaseJob
from paircoder.engine import Gates
from paircoder.providers.keys import Keyring
from paircoder.records.blobs import blobs_in
from sessions import batches
from sessions.batches import Pace, cluster
from sessions.batches.cluster import coordinator
from sessions.batches.playing import start
from tests.endpoint import ACCEPT, MODEL, Reply, program
from tests.sessions.tasks import adding, capable, is_driver, task_of, write_tasks
from toolchains import SetupError
from toolchains.installing import Software

pytestmark = pytest.mark.extra

BIN = Path(sys.executable).parent


def until(condition):
    while not (value := condition()):  # pytest's own time limit ends a wait in vain
        time.sleep(0.05)
    return value


class Cluster:
    """Each worker's name is also its key, so the endpoint knows who calls."""

    def __init__(self, folder):
        self.folder, self.workers = folder, {}
        self.without_paircoder = folder / "bare"
        self.without_paircoder.mkdir()
        for name in ("sessions", "paircoder", "toolchains"):
            (self.without_paircoder / f"{name}.py").write_text("raise ImportError('not here')")
        file = folder / "scheduler.json"
        self.scheduler = self._dask(
            *("scheduler", "--port=0", f"--scheduler-file={file}"),
            PYTHONPATH=str(self.without_paircoder),
        )
        until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)

    def staffed(self, count, **environment):
        while len(alive := [each for each in self.workers.values() if each.poll() is None]) < count:
            name = f"worker-{len(self.workers)}"
            self.workers[name] = self._dask(
                *("worker", self.address, "--no-nanny", "--nthreads=1", f"--name={name}"),
                PAIRCODER_API_KEY=name,
                **environment,
            )
        for process in alive[count:]:
            end(process)
        until(lambda: len(self.client.nthreads()) == count)
        return self

    def leftovers(self):
        def on_scheduler(dask_scheduler):
            lines = [op for op in dask_scheduler._comms.values() if "paircoder" in (op or "")]
            return [*dask_scheduler.tasks, *lines]

        on_workers = self.client.run(lambda dask_worker: list(dask_worker.state.tasks))
        return sum(on_workers.values(), self.client.run_on_scheduler(on_scheduler))

    def close(self):
        self.client.close()
        for process in (*self.workers.values(), self.scheduler):
            end(process)

    def _dask(self, *arguments, **environment):
        local = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        own = {
            "PAIRCODER_HOME": str(self.folder / "home"),
            "DASK_TEMPORARY_DIRECTORY": str(self.folder),
        }
        return subprocess.Popen(
            [BIN / "dask", *arguments, *local], env=os.environ | own | environment, cwd=self.folder
        )


def end(process):
    process.kill()
    process.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with contextlib.closing(Cluster(tmp_path_factory.mktemp("cluster"))) as running:
        yield running


@pytest.fixture
def batch_of(endpoint, tmp_path):
    def make(count, mode="single"):
        plan = batches.plan("humaneval", models=[MODEL], api_base=endpoint.url, modes=[mode])
        return batches.bench(plan, write_tasks(tmp_path / "tasks.jsonl", count))

    return make


def only_session(batch):
    [case] = batch.cases()
    return batch.runner.open(case.session)


def kinds(session):
    session.catch_up()
    return [entry.event.kind for entry in session.log]


def test_events_arrive_as_they_happen_and_a_stop_from_the_page_reaches_the_worker(
    dask, batch_of, endpoint
):
    endpoint.script(capable, review := Reply(ACCEPT, hold_at=1))
    playing = start(batch := batch_of(1, "pair"), scheduler=dask.staffed(2).address)
    review.held.wait()
    session = only_session(batch)
    assert {"replied", "verified"} <= set(kinds(session))
    assert not session.state.ending

    acts.stop(session)
    playing.result()
    review.hung_up.wait()
    assert kinds(session)[-2:] == ["ended", "abandoned"]
    assert batch.progress().done == 0


def test_a_reply_is_kept_when_a_person_writes_during_the_call(dask, batch_of, endpoint):
    batch = batch_of(1)

    def tag_and_reply(_):
        acts.label(only_session(batch), tags=["seen"])
        return adding(1)

    endpoint.script(tag_and_reply)
    batches.play(batch, scheduler=dask.staffed(2).address)
    assert [(case.status, case.tags) for case in batch.cases()] == [("passed", ("seen",))]
    assert len(endpoint.requests) == 1


def test_a_budget_is_the_whole_batchs(dask, batch_of, endpoint):
    endpoint.script(*[capable] * 6)
    pace = Pace(at_once=6, budget=Budget(tokens=1))
    now = batches.play(batch_of(6), pace, dask.staffed(2).address).progress()
    assert len(endpoint.requests) == now.spent.calls == now.passed == 1
    assert "budget" in now.halt


def test_one_thread_holds_several_sessions_and_cancelling_ends_them(dask, batch_of, endpoint):
    endpoint.script(*(replies := [Reply(adding(1), hold_at=1) for _ in range(5)]))
    playing = start(batch_of(5), scheduler=dask.staffed(2).address)
    until(lambda: all(reply.held.is_set() for reply in replies))
    assert dask.leftovers()

    playing.cancel()
    until(lambda: all(reply.hung_up.is_set() for reply in replies))
    until(lambda: not dask.leftovers())


def test_pictures_travel_both_ways(dask, endpoint, tmp_path):
    square = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M1 1h6v6H1z"/></svg>'
    )
    (data := tmp_path / "icons.jsonl").write_text(json.dumps({"Filename": "a", "Svg": square}))
    endpoint.script(program(square, "svg"))
    plan = batches.plan("starvector", models=[MODEL], api_base=endpoint.url, modes=["single"])
    batch = batches.play(batches.bench(plan, data), scheduler=dask.staffed(2).address)
    [case] = batch.cases()
    named = set(blobs_in((case.outcome, *(each.event for each in only_session(batch).log))))
    assert case.outcome.render in named
    assert all(batch.runner.store.get(blob) for blob in named)
    assert endpoint.requests[0].pictures


def test_a_killed_worker_loses_nothing_and_doubles_nothing(dask, endpoint, tmp_path):
    """Six reviews are in flight, and six drafts are paid for, when one worker is killed."""
    held = []

    def answer(request):
        if is_driver(request) or len(held) == 6:
            return capable(request)
        held.append((request, reply := Reply(ACCEPT, hold_at=1)))
        return reply

    endpoint.script(*[answer] * 30)
    data = write_tasks(tmp_path / "tasks.jsonl", 9)
    command = [BIN / "paircoder", "bench", "humaneval", "--data", data, "--at-once=6", "--json"]
    command += [
        "--model",
        MODEL,
        "--api-base",
        endpoint.url,
        "--scheduler",
        dask.staffed(2).address,
    ]
    own_key = os.environ | {"PAIRCODER_API_KEY": "the-clients"}
    with subprocess.Popen(
        command, env=own_key, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as bench:
        try:
            until(lambda: len(held) == 6 or bench.poll() is not None)
            victim = held[0][0].key
            end(dask.workers[victim])
            for _, reply in held:
                reply.release.set()
            printed = json.loads(bench.communicate()[0])
        finally:
            bench.kill()

    cut_short = [task_of(request) for request, _ in held if request.key == victim]
    assert Counter(map(task_of, endpoint.requests)) == Counter([*range(1, 10)] * 2 + cut_short)
    assert {request.key for request in endpoint.requests} <= set(dask.workers)
    assert (bench.returncode, printed["spent"]["calls"]) == (0, 18)
    batch = batches.load(printed["batch"])
    assert [(case.status, case.outcome.usage.calls) for case in batch.cases()] == [
        ("passed", 2)
    ] * 9
    assert batch.runner.store.db["sessions"].count == 9
    assert not list((dask.folder / "home").glob("paircoder.db*"))
    until(lambda: not dask.leftovers())


def test_a_pause_outlasts_the_worker_and_its_gate_is_released(dask, batch_of, endpoint):
    """Under a budget the first call goes alone, so the second task waits for that gate."""
    endpoint.script(first := Reply(adding(1), hold_at=1), capable)
    batch, pace = batch_of(2), Pace(budget=Budget(tokens=100_000))
    playing = start(batch, pace, dask.staffed(2).address)
    first.held.wait()
    sessions = [batch.runner.open(case.session) for case in batch.cases() if case.session]
    [calling] = [each for each in sessions if "asked" in kinds(each)]
    acts.pause(calling)
    end(dask.workers[endpoint.requests[0].key])
    playing.result()
    assert kinds(calling)[-1] == "paused"
    assert sorted(case.status for case in batch.cases()) == ["passed", "waiting"]


class Deadly:
    def __reduce__(self):
        return os._exit, (1,)


def test_a_job_that_keeps_killing_workers_is_a_set_up_failure(dask, batch_of):
    batch = batch_of(1)
    problem = batch.tables.problem(1, batch.benchmark)
    job = CaseJob(batch.plan, batch.plan.arms[0], problem, "deadly", title=Deadly())

    async def play(address):
        async with cluster.connect(address) as attempt:
            return await attempt(job, MemoryStore(), Keyring(), Gates())

    outcome = asyncio.run(play(dask.staffed(3).address))
    assert (outcome.status, outcome.reason) == ("setup", "Its worker was lost 3 times.")


def test_it_waits_for_a_worker_and_refuses_one_without_paircoder(dask, batch_of, caplog):
    playing = start(batch_of(1), scheduler=dask.staffed(0).address)
    until(lambda: "has no workers. Waiting" in caplog.text)
    dask.staffed(1, PYTHONPATH=str(dask.without_paircoder))
    error = playing.exception()
    dask.staffed(0)
    assert isinstance(error, SetupError)
    assert re.match(r"The worker tcp://127.0.0.1:\d+ lacks PairCoder", str(error))


def test_a_worker_with_another_version_is_refused(dask, batch_of, tmp_path):
    (record := tmp_path / "paircoder-0.0.1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: paircoder\nVersion: 0.0.1\n")
    address = dask.staffed(0).staffed(1, PYTHONPATH=str(tmp_path)).address
    error = start(batch_of(1), scheduler=address).exception()
    dask.staffed(0)
    assert isinstance(error, SetupError)
    assert "has PairCoder 0.0.1. Install" in str(error)


def test_a_lost_scheduler_halts_the_batch(batch_of, tmp_path):
    with contextlib.closing(Cluster(tmp_path)) as doomed:
        playing = start(batch := batch_of(1), scheduler=doomed.address)
        until(lambda: len(doomed.leftovers()) == 2)  # its line and its task
    with pytest.raises(SetupError, match=r"scheduler at \S+ was lost"):
        playing.result()
    assert batch.progress().done == 0


@pytest.mark.parametrize("address", ["127.0.0.1:{}", "tls://127.0.0.1:{}", "what://127.0.0.1:{}"])
def test_a_scheduler_that_cannot_be_reached_is_named(batch_of, monkeypatch, address):
    monkeypatch.setattr(coordinator, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = address.format(deaf.getsockname()[1])
        with pytest.raises(SetupError, match=f"scheduler at {address} cannot be used"):
            batches.play(batch_of(1), scheduler=address)


def test_dask_is_needed_only_when_a_scheduler_is_named(monkeypatch):
    check = "import sys, ui.installer, sessions.batches; sys.exit('distributed' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
    monkeypatch.setattr(cluster, "SOFTWARE", Software(modules=("not_installed",)))
    with pytest.raises(SetupError, match="install dask"):
        cluster.connect("unused")
