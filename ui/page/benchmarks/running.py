"""The list of batches, and making, starting, stopping and deleting one."""

from typing import Any

from fastapi import APIRouter

from paircoder import benchmarks
from paircoder.benchmarks.plans import Pace, Plan
from paircoder.providers.keys import Keyring
from sessions.batches import Batch, Selection
from sessions.batches.batch import newest
from sessions.batches.opening import open_batch, rerun
from sessions.batches.playing import AT_ONCE
from ui.page.access import OWNER_ONLY
from ui.page.benchmarks.forms import BatchForm, PaceForm, PlanForm
from ui.page.benchmarks.inspecting import Authorized
from ui.page.markup import render
from ui.page.site import Site, TheSite

_PASSED = Selection(status="passed")

router = APIRouter(prefix="/batches", dependencies=OWNER_ONLY)


@router.get("/list")
def past(site: TheSite) -> dict[str, Any]:
    rows = [
        (batch, site.batches.look(batch)[0], batch.tables.counts("arm", _PASSED))
        for batch in newest(site.runner)
    ]
    return {
        "regions": {"past": render("benchmarks/past", rows=rows)},
        "running": any(progress.status == "running" for _, progress, _ in rows),
    }


@router.get("/form")
def form(site: TheSite, benchmark: str = "humaneval") -> dict[str, Any]:
    fields = render(
        "benchmarks/new",
        offered=[benchmarks.get(name) for name in benchmarks.NAMES],
        benchmark=benchmarks.get(benchmark),
        seats=site.seats,
        pace=Pace(at_once=AT_ONCE),
    )
    return {"regions": {"new": fields}}


@router.post("")
def make(site: TheSite, form: BatchForm) -> dict[str, str]:
    batch = open_batch(
        site.runner,
        form.plan(benchmarks.get(form.benchmark), site),
        form.pace(),
        form.path(),
        limit=form.most_tasks(),
        group=form.group,
        toolchain=form.toolchain or None,
    )
    return _offer(site, batch, form)


@router.post("/{batch_id}/rerun")
def run_again(site: TheSite, view: Authorized, form: PlanForm) -> dict[str, str]:
    plan = form.plan(view.batch.benchmark, site)
    return _offer(site, rerun(view.batch, view.selection, plan, form.pace()), form)


@router.post("/{batch_id}/start")
def start(site: TheSite, batch_id: str, form: PaceForm) -> None:
    batch = Batch(site.runner, batch_id)
    batch.plan = _with_typed_keys(batch.plan, site.runner.keys)
    site.batches.start(batch, form.pace(), form.scheduler)


@router.post("/{batch_id}/stop")
def stop(site: TheSite, batch_id: str) -> None:
    site.batches.stop(Batch(site.runner, batch_id))


@router.post("/{batch_id}/delete")
def delete(site: TheSite, batch_id: str) -> dict[str, str]:
    Batch(site.runner, batch_id).delete()
    site.forget_sessions()
    return {"go": "?view=benchmarks"}


def _offer(site: Site, batch: Batch, form: PaceForm) -> dict[str, str]:
    site.batches.schedulers[batch.id] = form.scheduler
    return {"go": f"?view=benchmarks&batch={batch.id}"}


def _with_typed_keys(plan: Plan, keys: Keyring) -> Plan:
    """For this run only: a key that was entered since the batch was made takes over."""
    arms = tuple(
        arm.model_copy(
            update={"seats": {name: keys.prefer_typed(seat) for name, seat in arm.seats.items()}}
        )
        for arm in plan.arms
    )
    judge = plan.judge and keys.prefer_typed(plan.judge)
    return plan.model_copy(update={"arms": arms, "judge": judge})
