"""The Export dialog: a round's figure at a size in print, its checks, and its files."""

from dataclasses import replace
from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import HTMLResponse

from paircoder.export import files, values
from paircoder.export.archive import figure_or_zip
from paircoder.export.rounds import exportable
from paircoder.log.state import Round
from paircoder.verify.verifier import Verifier
from toolchains import InputError
from toolchains.paper import LIMITS, Paper, within_limits
from toolchains.printable import Printable
from toolchains.style import sizes_in
from ui.page.access import Watched
from ui.page.markup import data_url, render
from ui.page.site import TheSite
from ui.page.workspace.files import attachment
from ui.page.workspace.queueing import IN_TURN

router = APIRouter(prefix="/sessions/{session_id}/rounds/{number}/print")


def _paper(asked: Annotated[Paper, Query()]) -> Paper:
    return within_limits(**dict(asked))


def _round(site: TheSite, session: Watched, number: int) -> tuple[Verifier, Round]:
    verifier, chosen = site.verifier(session), session.state.round(number)
    verifier = replace(verifier, brief=session.state.as_of(number).brief)
    if not exportable(session.state, chosen, verifier.toolchain):
        raise InputError(f"Round {number} has no figure to export.")
    return verifier, chosen


Size = Annotated[Paper, Depends(_paper)]
Figure = Annotated[tuple[Verifier, Round], Depends(_round)]


@router.get("/dialog", response_class=HTMLResponse)
def dialog(figure: Figure, session_id: str, number: int, name: str = "") -> str:
    verifier, chosen = figure
    return render(
        "dialogs/export",
        api=f"api/sessions/{session_id}/rounds/{number}/print",
        number=number,
        stem=PurePath(name).stem or "figure",
        caveat=values.caveat(verifier.brief, chosen, verifier.blobs),
        sizes=sizes_in(verifier.brief.style),
        style=verifier.brief.style,
        limits=LIMITS,
        formats=files.formats(verifier.toolchain),
        sets_type=isinstance(verifier.toolchain, Printable) and verifier.toolchain.sets_type,
    )


@router.get("/proof", response_class=HTMLResponse, dependencies=IN_TURN)
def show_proof(figure: Figure, size: Size) -> str:
    from paircoder.export.proof import proof  # loads numpy, which the page starts without

    verifier, chosen = figure
    made = proof(verifier, chosen.program, size)
    return render("dialogs/proof", proof=made, picture=data_url(made.png))


@router.get("/figure.{suffix}", dependencies=IN_TURN)
def download(figure: Figure, suffix: str, size: Size) -> Response:
    verifier, chosen = figure
    assert chosen.evidence
    caveat = values.caveat(verifier.brief, chosen, verifier.blobs)
    made = figure_or_zip(verifier, chosen.program, suffix, size, caveat)
    made = made.without(each.message for each in chosen.evidence.diagnostics)
    return attachment(made.content, made.warnings)
