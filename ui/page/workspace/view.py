"""Draws a session as the regions of the workspace."""

import time
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request

from paircoder import State
from paircoder.records.seats import SeatSpec
from ui.page.access import Act, authorize
from ui.page.site import Site, TheSite
from ui.page.workspace.scene import RenderFacts, Scene
from ui.page.workspace.scenes import scene_of

router = APIRouter()
Role = Literal["drive", "review"]


class Facts(RenderFacts):
    """What the page's scripts know of a session, as `workspace.facts`."""

    session: str
    rounds: int
    round: int | None
    version: int
    position: int
    stops: list[int]
    """The positions that a replay can stop at."""
    running: bool
    discovering: bool
    coached: bool
    spotting: bool
    draws: bool
    takes_examples: bool
    speaks: bool
    asked: bool
    """The pair waits for an answer."""
    may: list[Act]
    turn: str
    """Changes whenever a person's turn begins or ends."""
    yours: Role | None
    seconds_left: float | None


class View(Facts):
    regions: dict[str, str]
    """The HTML of each."""


@router.get("/sessions/{session_id}/view")
def view(
    request: Request,
    site: TheSite,
    session_id: str,
    round: int | None = None,
    at: int | None = None,
    rows: Annotated[int, Query(ge=0)] = 0,
    marked: bool = False,
) -> View:
    may = authorize(request, session_id, "watch")
    running = site.runner.running(session_id)
    scene = scene_of(site.session(session_id), may, running, round)
    scene = scene if at is None else scene.replayed(at)
    state = scene.state
    if scene.deadline and scene.persons_turn and not running:
        site.runner.wake(session_id)  # after a restart, nobody is watching the timer
    if scene.can("manage"):
        site.watcher.watch(site.session(session_id))
    link = site.runner.links.find(request.state.visitor.token or "")
    viewer = link.seat if link and link.seat and state.seats[link.seat].human else None
    agents = {name: seat for name, seat in state.seats.items() if not seat.human}
    others = any(_place(seat) != _place(site.seats[name]) for name, seat in agents.items())
    other_model = site.seats["A"].label if others else None
    halt = site.runner.halts.get(session_id) if scene.can("manage") else None
    return View(
        regions=scene.draw(
            other_model=other_model, viewer=viewer, halt=halt, first_row=rows, only_marked=marked
        ),
        session=session_id,
        rounds=len(scene.programs),
        discovering=state.discovery is not None,
        takes_examples=scene.can("take part") and scene.takes_examples,
        turn=str(scene.persons_turn),
        stops=[each.position for each in scene.turns],
        round=scene.shown.number if scene.shown else None,
        version=state.version,
        speaks=scene.can("take part") and _has_a_listener(state),
        asked=state.question is not None,
        position=scene.position,
        running=scene.running,
        **dict(scene.render_facts),
        may=sorted(may),
        draws=state.brief.abilities.traces,
        coached=state.settings.coach,
        spotting=state.planted is not None,
        yours=_own_turn(scene, site),
        seconds_left=scene.deadline and scene.deadline - time.time(),
    )


def _has_a_listener(state: State) -> bool:
    """Whether anyone can read a request. Two built-in seats count: they hand it to a model."""
    if state.discovery:
        return state.discovery.by_model
    seats = state.seats.values()
    return not (any(seat.builtin for seat in seats) and any(seat.human for seat in seats))


def _place(seat: SeatSpec) -> tuple[str, str | None]:
    return seat.model, seat.api_base


def _own_turn(scene: Scene[Any], site: Site) -> Role | None:
    """The editor to open automatically. A seat with a shared link is left to its guest."""
    if not (turn := scene.persons_turn):
        return None
    role: Role = "review" if turn.duty == "review" else "drive"
    shared = any(link.seat == turn.seat for link in site.runner.links.of(scene.session))
    return role if scene.can(role) and not (shared and scene.can("manage")) else None
