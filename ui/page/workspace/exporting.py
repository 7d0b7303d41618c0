"""The Export dialog: a round's figure at a size in print, its checks, and its files."""

from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import HTMLResponse

from paircoder.export import files
from paircoder.export.archive import figure_or_zip
from paircoder.export.rounds import exportable
from paircoder.log.state import Round
from paircoder.verify.verifier import Verifier
from toolchains import InputError
from toolchains.paper import LIMITS, SIZES, Paper, within_limits
from toolchains.printable import Printable
from ui.page.access import authorize
from ui.page.markup import data_url, render
from ui.page.site import Site, TheSite
from ui.page.workspace.files import attachment
from ui.page.workspace.queueing import IN_TURN

router = APIRouter(prefix="/sessions/{session_id}/rounds/{number}/print")


def _paper(asked: Annotated[Paper, Query()]) -> Paper:
    return within_limits(**dict(asked))


Size = Annotated[Paper, Depends(_paper)]


@router.get("/dialog", response_class=HTMLResponse)
def dialog(request: Request, site: TheSite, session_id: str, number: int, name: str = "") -> str:
    authorize(request, session_id, "watch")
    verifier, _ = _round(site, session_id, number)
    return render(
        "dialogs/export",
        api=f"api/sessions/{session_id}/rounds/{number}/print",
        number=number,
        stem=PurePath(name).stem or "figure",
        sizes=SIZES,
        limits=LIMITS,
        formats=files.formats(verifier.toolchain),
        sets_type=isinstance(verifier.toolchain, Printable) and verifier.toolchain.sets_type,
    )


@router.get("/proof", response_class=HTMLResponse, dependencies=IN_TURN)
def show_proof(request: Request, site: TheSite, session_id: str, number: int, size: Size) -> str:
    authorize(request, session_id, "watch")
    from paircoder.export.proof import proof  # loads numpy, which the page starts without

    verifier, chosen = _round(site, session_id, number)
    made = proof(verifier, chosen.program, size)
    return render("dialogs/proof", proof=made, picture=data_url(made.png))


@router.get("/figure.{suffix}", dependencies=IN_TURN)
def download(
    request: Request, site: TheSite, session_id: str, number: int, suffix: str, size: Size
) -> Response:
    authorize(request, session_id, "watch")
    verifier, chosen = _round(site, session_id, number)
    assert chosen.evidence
    made = figure_or_zip(verifier, chosen.program, suffix, size)
    made = made.without(each.message for each in chosen.evidence.diagnostics)
    return attachment(made.content, made.warnings)


def _round(site: Site, session_id: str, number: int) -> tuple[Verifier, Round]:
    session = site.session(session_id)
    verifier, chosen = site.verifier(session), session.state.round(number)
    if not exportable(session.state, chosen, verifier.toolchain):
        raise InputError(f"Round {number} has no figure to export.")
    return verifier, chosen
