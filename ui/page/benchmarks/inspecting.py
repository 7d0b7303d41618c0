"""Draws a batch in three parts, so that the slowest keeps no other waiting."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Query, Request, Response
from fastapi.responses import HTMLResponse

from paircoder.benchmarks.estimates import ASSUMPTIONS
from sessions.batches.batch import Batch, newest
from toolchains import InputError
from ui.page.access import authorize
from ui.page.benchmarks.downloads import batch_file
from ui.page.benchmarks.inspection import Inspection, ViewParameters
from ui.page.benchmarks.static_report import StaticReport
from ui.page.site import TheSite
from ui.page.workspace.files import attachment, stored_picture

router = APIRouter(prefix="/batches/{batch_id}")


def _inspect(
    request: Request, site: TheSite, batch_id: str, address: Annotated[ViewParameters, Query()]
) -> Inspection:
    authorize(request, None, "manage")
    return Inspection(Batch(site.runner, batch_id), address, site.batches.report)


Authorized = Annotated[Inspection, Depends(_inspect)]


def _tag(tag: Annotated[str, Body(embed=True)] = "") -> str:
    if not tag.strip():
        raise InputError("A tag is a word or two.")
    return " ".join(tag.split())


@router.get("/progress")
def progress(site: TheSite, view: Authorized) -> dict[str, Any]:
    """This alone is polled. The rest is drawn again when the `stamp` changes."""
    now, here = site.batches.look(view.batch)
    scheduler = site.batches.schedulers.get(view.batch.id, "")
    context = {"progress": now, "here": here, "scheduler": scheduler, "ASSUMPTIONS": ASSUMPTIONS}
    return {
        "regions": view.draw("title", "tools", "progress", **context),
        "running": now.status == "running",
        "stamp": [now.status, now.passed, now.failed, now.ungraded, now.spent.calls],
    }


@router.get("/summary")
def summary(site: TheSite, view: Authorized) -> dict[str, Any]:
    batch = view.batch
    others = [each for each in newest(site.runner) if each.plan.benchmark == batch.plan.benchmark]
    others = [each for each in others if each.id != batch.id]
    return {"regions": view.draw("against", "summary", "method", others=others)}


@router.get("/cases")
def cases(view: Authorized) -> dict[str, Any]:
    return {"regions": view.draw("actions", "filters", "causes", "cases", "pages")}


@router.get("/dialogs/{name}", response_class=HTMLResponse)
def dialog(site: TheSite, view: Authorized, name: Literal["tag", "rerun", "delete"]) -> str:
    return view.draw(name, seats=site.seats)[name]


@router.post("/tag")
def tag(view: Authorized, words: Annotated[str, Depends(_tag)]) -> None:
    view.batch.tag(view.selection, words)


@router.post("/untag")
def untag(view: Authorized, words: Annotated[str, Depends(_tag)]) -> None:
    view.batch.tag(view.selection, words, remove=True)


@router.get("/export.{suffix}")
def export(view: Authorized, suffix: str) -> Response:
    if suffix == "html":
        address = view.address.model_copy(update={"page": 1})
        return attachment(StaticReport(view.batch, address, view.reporter).html().encode())
    return attachment(batch_file(view.batch, f".{suffix}", view.selection))


@router.get("/pictures/{digest}")
def picture(site: TheSite, view: Authorized, digest: str) -> Response:
    return stored_picture(site, "batch", view.batch.id, digest)
