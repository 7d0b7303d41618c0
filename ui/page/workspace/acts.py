"""What the page's buttons do to a session."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Request
from pydantic import ValidationError, validate_call

from paircoder import acts
from paircoder.log.session import Session
from paircoder.pairing.abilities import builtin_cannot_go_on
from paircoder.teaching.planting import plant
from toolchains import InputError
from ui.page.access import Act, Managed, authorize
from ui.page.forms import SettingsForm
from ui.page.site import Site, TheSite
from ui.page.workspace.queueing import IN_TURN

_NEEDS: dict[Callable[..., None], Act] = {
    **dict.fromkeys([acts.drive, acts.release, acts.propose, acts.pin], "drive"),
    **dict.fromkeys([acts.undo, acts.redo], "drive"),
    **dict.fromkeys(
        [acts.add_rows, acts.fill_in, acts.remove_example, acts.skip, acts.hint], "take part"
    ),
    **dict.fromkeys([acts.hold_out, acts.search_on], "manage"),
    acts.add_examples: "take part",
    acts.review: "review",
    **dict.fromkeys([acts.say, acts.withdraw, acts.ask_for_hint, acts.carry_on], "take part"),
    acts.dismiss: "take part",
    **dict.fromkeys([acts.go_on, acts.critique], "take part"),
    **dict.fromkeys([acts.stop, acts.pause, acts.step, acts.add_rounds, acts.swap], "manage"),
    **dict.fromkeys([acts.choose, acts.pick, acts.go_on_from, acts.label, acts.note], "manage"),
}
_ACTS = {
    act.__name__: (validate_call(config={"arbitrary_types_allowed": True})(act), need)
    for act, need in _NEEDS.items()
}
# Adding a note or a label is no reason to run the session.
_QUIET = ("label", "note", "dismiss", "pin")
_ASK_FOR_MORE = ("say", "critique", "add_rounds", "review", "go_on_from", "step")

router = APIRouter(prefix="/sessions/{session_id}")


@router.post("/acts/{name}")
def act(
    request: Request,
    site: TheSite,
    session_id: str,
    name: str,
    arguments: Annotated[dict[str, Any], Body()],
) -> None:
    """The function of that name in `paircoder.acts`, with the body as its arguments."""
    if name not in _ACTS:
        raise HTTPException(404, "There is no such act.")
    function, need = _ACTS[name]
    may = authorize(request, session_id, need)
    if name in _ASK_FOR_MORE and "manage" in may:
        _call_in_the_models(site, site.session(session_id), has_words=name in ("say", "critique"))
    try:
        function(site.session(session_id), **arguments)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        raise InputError(f"{error['loc'][0]}: {error['msg']}.") from None
    if name in ("drive", "carry_on"):
        site.typing.pop(session_id, None)
    if name not in _QUIET:
        site.runner.wake(session_id)


def _call_in_the_models(site: Site, session: Session, *, has_words: bool = False) -> None:
    """Hands work that built-in seats cannot do to a model, if one has been connected since."""
    state = session.state
    agents = {name: seat for name, seat in state.seats.items() if not seat.human}
    stuck = has_words or (not state.discovery and builtin_cannot_go_on(state))
    if stuck and all(seat.builtin for seat in agents.values()):
        acts.configure(session, seats=state.seats | {name: site.seats[name] for name in agents})


@router.post("/resume")
def resume(site: TheSite, session: Managed, reseat: bool = False, confirm: bool = False) -> None:
    """With `reseat`, the agents' seats are filled as Models has them now."""
    keys = site.runner.keys
    seats = {
        name: keys.prefer_typed(site.seats[name] if reseat and not seat.human else seat)
        for name, seat in session.state.seats.items()
    }
    acts.resume(session, seats, confirm=confirm or reseat)
    site.runner.wake(session.id)


@router.post("/settings")
def configure(site: TheSite, session: Managed, form: SettingsForm) -> None:
    seats, settings = form.seats(session.state, site), form.settings(session.state)
    acts.configure(session, seats=seats, settings=settings, prompt=form.prompt)
    site.runner.wake(session.id)


@router.post("/fork")
def fork(site: TheSite, session: Managed, position: int, form: SettingsForm) -> dict[str, str]:
    then = session.state_at(position)
    seats, settings = form.seats(then, site), form.settings(then)
    forked = acts.fork(session, position, seats=seats, settings=settings, prompt=form.prompt)
    return {"go": f"?session={forked.id}"}


@router.post("/takes/{take}/fork")
def fork_take(session: Managed, take: int, position: int) -> dict[str, str]:
    return {"go": f"?session={acts.fork_take(session, take, position).id}"}


@router.post("/plant", dependencies=IN_TURN)
def plant_fault(site: TheSite, session: Managed, round: int) -> dict[str, str]:
    """A new session, in which a student spots a fault in this round's program."""
    state, verifier = session.state, replace(site.verifier(session), limits=site.limits)
    student = state.seats[state.navigator].name if state.planted else ""
    planted = plant(verifier, state.round(round).program, session.store, student=student)
    acts.label(
        planted,
        state.title if state.planted else f"Spot the fault: {state.title[:100]}",
        state.tags,
    )
    return {"go": f"?session={planted.id}"}
