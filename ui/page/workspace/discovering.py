"""What can be done with a discovered function, and how a pairing session asks for one."""

import io
import zipfile

import anyio
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from paircoder import File, InputError
from paircoder.acts.handover import hand_over
from paircoder.discovery.running import Evaluator
from paircoder.discovery.turns import arity
from paircoder.discovery.using import applied, files_of
from paircoder.inputs.examples import read_call
from paircoder.log.session import Session
from paircoder.synthesis.examples import key_of
from ui.page.access import Managed, Watched, authorize
from ui.page.markup import render
from ui.page.site import TheSite
from ui.page.workspace.files import attachment
from ui.page.workspace.queueing import IN_TURN

router = APIRouter(prefix="/sessions/{session_id}")


@router.get("/dialogs/try", response_class=HTMLResponse, dependencies=IN_TURN)
def try_it(request: Request, site: TheSite, session_id: str, number: int, text: str = "") -> str:
    may = authorize(request, session_id, "take part")
    session = site.session(session_id)
    evaluator, program = _candidate(session, number)
    now = evaluator.now
    call = outcome = complaint = None
    if text.strip():
        try:
            args = read_call(text, arity(session.state), evaluator.limits, like=now.examples)
            call, outcome = f"f({key_of(args)})", evaluator.call(program, [args])[0]
        except InputError as error:
            complaint = str(error)
    context = {"call": call, "outcome": outcome, "complaint": complaint, "now": now, "may": may}
    return render("dialogs/try", session=session_id, number=number, text=text, **context)


@router.post("/apply", dependencies=IN_TURN)
async def apply(
    request: Request, site: TheSite, session: Managed, number: int, name: str
) -> Response:
    """The body is a file of inputs, and the answer is its rows with their results."""
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        site.limits.check_size(name, len(content), "data")
    evaluator, program = _candidate(session, number)
    table, notes = await anyio.to_thread.run_sync(
        applied, evaluator, program, File(name, bytes(content))
    )
    return attachment(table, notes)


@router.get("/candidates/{number}/{name}", dependencies=IN_TURN)
def download(session: Watched, number: int, name: str) -> Response:
    files = files_of(*_candidate(session, number))
    if name in files:
        return attachment(files[name])
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for each in files.items():
            archive.writestr(*each)
    return attachment(content.getvalue())


@router.post("/discover")
def discover(site: TheSite, session: Managed) -> None:
    """With the session's own model, unless it has none or that one is not yet trusted."""
    state = session.state
    usable = (
        seat
        for seat in state.seats.values()
        if not seat.human and seat.endpoint not in state.unconfirmed
    )
    site.runner.play(hand_over(session, next(usable, site.seats["A"])))


def _candidate(session: Session, number: int) -> tuple[Evaluator, str]:
    now = session.state.discovery
    if now is None or not 1 <= number <= len(now.candidates):
        raise HTTPException(404, f"There is no candidate {number}.")
    evaluator = Evaluator(now, session.store, session.state.settings.limits)
    return evaluator, now.candidate(number).program
