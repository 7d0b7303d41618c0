"""What can be done with a discovered function, and how a pairing session asks for one."""

import io
import zipfile
from typing import Annotated

import anyio
from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import PlainTextResponse

from paircoder import File, InputError, acts
from paircoder.acts.handover import hand_over
from paircoder.discovery.filling import lines_of, returned
from paircoder.discovery.running import Evaluator
from paircoder.discovery.using import files_of
from paircoder.inputs.examples import Columns, read_sheet
from paircoder.inputs.examples.rows import ChooseColumns
from paircoder.log.discovery_state import Discovery
from paircoder.log.session import Session
from paircoder.tables.filling import cell_text
from ui.page.access import Managed, Watched
from ui.page.markup import render
from ui.page.site import Site, TheSite
from ui.page.workspace.files import attachment, received
from ui.page.workspace.queueing import IN_TURN

_LOOK_SECONDS = 0.05

router = APIRouter(prefix="/sessions/{session_id}")


@router.post("/sheet")
async def load_sheet(
    request: Request,
    site: TheSite,
    session: Managed,
    name: str,
    inputs: Annotated[list[str] | None, Query()] = None,
    output: str | None = None,
) -> dict[str, object]:
    """The body is a file to fill. The answer has its `notes`, or a `picker` of its columns."""
    file = File(name, await received(request, name, site.limits))

    def load() -> dict[str, object]:
        if not inputs and (picker := _picker(session, file)):
            return {"picker": picker}
        return {"notes": acts.fill_file(session, file, inputs or (), output or None)}

    answer = await anyio.to_thread.run_sync(load)
    site.runner.wake(session.id)
    return answer


def _picker(session: Session, file: File) -> str | None:
    """Unless the file has the examples' own columns, or no others to choose from."""
    now, limits = _of(session), session.state.settings.limits
    try:
        reading = read_sheet(
            file, now.examples, limits, Columns(now.output_column, now.input_columns)
        )
    except ChooseColumns as unclear:
        columns, sheet = unclear.columns, None
    else:
        assert reading.sheet
        columns, sheet = reading.columns, reading.sheet.sheet
        if sheet.inputs == now.input_columns or set(columns) <= {*sheet.inputs, sheet.output}:
            return None
    return render("dialogs/columns", name=file.name, columns=columns, sheet=sheet, now=now)


@router.get("/candidates/{number}/filled")
async def filled_file(site: TheSite, session: Managed, number: int) -> Response:
    """Only for its owner, since a workbook has more than the page shows."""
    now = await _once_filled(site, session)
    if not now.sheet:
        raise HTTPException(404, "This session has no sheet.")
    file = await anyio.to_thread.run_sync(returned, now, session.store)
    doubtful = now.filling.doubtful if now.filling else 0
    marks = "They are yellow." if now.sheet.worksheet else "A CSV cannot mark them."
    return attachment(file.content, (f"Cells in doubt: {doubtful:,}. {marks}",) * bool(doubtful))


@router.get("/sheet/column", response_class=PlainTextResponse)
async def column(site: TheSite, session: Watched) -> str:
    """The results, to be pasted beside the rows from the first one down."""
    lines = lines_of(await _once_filled(site, session), session.store)
    texts = {each.row.line: cell_text(each.text, "\t") for each in lines if each.row.line}
    numbers = range(min(texts, default=1), max(texts, default=0) + 1)
    return "".join(f"{texts.get(number, '')}\n" for number in numbers)


async def _once_filled(site: Site, session: Session) -> Discovery:
    """A result that was typed a moment ago may yet change the other rows."""
    while (now := _of(session)).sheet and not now.filled and site.runner.running(session.id):  # noqa: ASYNC110
        await anyio.sleep(_LOOK_SECONDS)
    return now


def _of(session: Session) -> Discovery:
    if (now := session.catch_up().discovery) is None:
        raise InputError("That is for a discovery, and this is a pairing session.")
    return now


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
