"""The Style tab: a figure's house style, and all its colours."""

from typing import Any, Literal

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from paircoder import acts
from paircoder.figures.finding import HOUSE_STYLE
from paircoder.log.session import Session
from toolchains import InputError
from toolchains.editing.control import typed_colour
from toolchains.palette import OKABE_ITO, families_of, viridis
from ui.page.access import Driven, May
from ui.page.markup import data_url, render
from ui.page.site import Site, TheSite
from ui.page.workspace.queueing import IN_TURN

router = APIRouter(prefix="/sessions/{session_id}/style", dependencies=IN_TURN)


class Recolouring(BaseModel):
    """A palette, or else one colour in place of another."""

    palette: Literal["Okabe–Ito", "Viridis", "House"] | None = None
    old: str = ""
    new: str = ""


class Restyling(BaseModel):
    style: str | None = None
    """The id of a saved style, or empty for none. Without it, the style that the figure has."""
    width_mm: float | None = None


@router.get("/panel", response_class=HTMLResponse)
def panel(site: TheSite, session: Driven, may: May, round: int) -> str:
    try:
        figure = _figure(site, session, round)
    except InputError as error:
        return render("notice", text=str(error), tone="note")
    style, evidence, is_owner = figure.state.brief.style, figure.round.evidence, "manage" in may
    remarks = evidence.open_remarks.values() if evidence else ()
    return render(
        "styles/panel",
        session=session.id,
        figure=figure,
        style=style,
        departures=sum(each.kind == HOUSE_STYLE for each in remarks),
        palettes=_palettes(figure),
        library=site.library if is_owner else None,
        saved=site.library.styles.find(style.id) if style and is_owner else None,
    )


@router.post("/try")
def try_out(site: TheSite, session: Driven, round: int, change: Recolouring) -> str | None:
    """A picture. It stores nothing."""
    figure = _figure(site, session, round)
    program = figure.toolchain.recoloured(
        figure.round.program, figure.trace, _changes(figure, change)[0]
    )
    png = figure.verifier.run(program).artifacts.get("png")
    return data_url(png) if png else None


@router.post("/colours")
def recolour(site: TheSite, session: Driven, round: int, change: Recolouring) -> dict[str, Any]:
    figure = _figure(site, session, round)
    acts.recolour(session, figure, *_changes(figure, change))
    return _made(site, session, figure)


@router.post("/apply")
def restyle(
    site: TheSite, session: Driven, may: May, round: int, change: Restyling
) -> dict[str, Any]:
    figure = _figure(site, session, round)
    style = figure.state.brief.style
    if change.style is not None:
        if "manage" not in may:
            raise HTTPException(403, "Only the owner can do that.")
        style = site.library.styles.get(change.style) if change.style else None
    acts.restyle(session, figure, style.at(change.width_mm) if style and change.width_mm else style)
    return _made(site, session, figure)


def _figure(site: Site, session: Session, number: int) -> acts.StyledRound:
    return acts.StyledRound.of(session, site.runner.toolchain(session), number)


def _palettes(figure: acts.StyledRound) -> dict[str, list[str]]:
    style = figure.state.brief.style
    usual = {
        "Okabe–Ito": [*OKABE_ITO.values()],
        "Viridis": viridis(len(families_of(figure.colours))),
    }
    return ({"House": style.colours} if style else {}) | usual


def _changes(figure: acts.StyledRound, change: Recolouring) -> tuple[dict[str, str], str]:
    if change.palette:
        if not (palette := _palettes(figure).get(change.palette)):
            raise InputError("The figure has no house style.")
        if not families_of(figure.colours):
            raise InputError(
                "It has only greys or a colour scale, and a palette leaves those alone."
            )
        return figure.onto(palette), f"{change.palette} palette"
    old = next((each for each in figure.colours if each.colour == change.old), None)
    if not old:
        raise InputError("That colour is no longer in the figure.")
    new = typed_colour("That", change.new)
    return {old.colour: new}, f"Colour of {old.name[:60]}: {new}"


def _made(site: Site, session: Session, figure: acts.StyledRound) -> dict[str, Any]:
    state = session.state
    site.runner.wake(session.id)
    is_new = state.version != figure.state.version
    return {"round": len(state.rounds) if is_new else figure.round.number, "version": state.version}
