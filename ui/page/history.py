"""The list of past sessions."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from ui.page.access import authorize
from ui.page.markup import render
from ui.page.site import TheSite

_PAGE = 48

router = APIRouter()


@router.get("/sessions/view")
def view(request: Request, site: TheSite, pages: Annotated[int, Query(ge=1)] = 1) -> dict[str, str]:
    authorize(request, None, "manage")
    most = pages * _PAGE
    found = site.runner.newest(most + 1)
    return {"sessions": render("history", sessions=found[:most], more=len(found) > most)}
