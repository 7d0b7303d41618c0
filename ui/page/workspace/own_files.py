"""A person's own files in the workspace: what is visible, new data, and the way back into them."""

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from paircoder import File, acts
from paircoder.acts import files as own
from paircoder.export import patches
from paircoder.inputs import projects, replacing
from paircoder.inputs.files import text_of
from paircoder.inputs.styles import FONTS
from paircoder.log.session import Session
from paircoder.records.projects import Origin
from toolchains import InputError
from toolchains.style import Styleable
from toolchains.text import valid
from ui.page.access import Driven, Managed, May, Watched
from ui.page.markup import render
from ui.page.site import TheSite
from ui.page.workspace.files import attachment, received
from ui.page.workspace.listing import changes

router = APIRouter(prefix="/sessions/{session_id}")


@router.get("/dialogs/files", response_class=HTMLResponse)
def show_files(session: Watched, may: May) -> str:
    """Only the owner learns where the folder is, and what is hidden in it."""
    state, hidden = session.state, {}
    project, origin = state.brief.project, state.brief.origin
    if folder := projects.folder_of(project) if project and "manage" in may else None:
        assert project
        text = session.store.get(origin.content).decode(errors="replace") if origin else ""
        hidden = folder.survey(project.script, text, state.settings.limits).hidden
    return render(
        "dialogs/files",
        session=session.id,
        brief=state.brief,
        replaceable=replacing.replaceable(state.brief),
        may_attach="drive" in may and not state.planted,
        folder=folder,
        hidden=hidden,
        differing=[*own.differing(state)] if folder else [],
    )


@router.get("/dialogs/write-back", response_class=HTMLResponse)
def show_change(site: TheSite, session: Watched, may: May, round: int) -> str:
    state, origin = session.state, _origin(session)
    chosen, original = state.round(round), session.store.get(origin.content)
    texts = (
        text_of(File(origin.name, each))
        for each in (original, patches.rewritten(origin.name, original, chosen.program))
    )
    writes = "manage" in may and own.is_writable(state.brief)
    differing = [*own.differing(state)] if writes else []
    return render(
        "dialogs/write_back",
        session=session.id,
        name=origin.name,
        number=round,
        passages=changes(*texts, site.runner.toolchain(session).language),
        writes=writes,
        refusal=own.cannot_write(state, chosen),
        has_changed=origin.name in differing,
        other_data=[name for name in differing if name != origin.name],
        attached=[each.name for each in state.brief.data_files],
        can_undo=writes and bool(state.overwritten),
    )


@router.get(f"/{patches.PATCH}")
def download_patch(session: Watched, round: int) -> Response:
    program = session.state.round(round).program
    return attachment(patches.patch(_origin(session), program, session.store))


@router.post("/write-back")
def write_back(session: Managed, round: int) -> None:
    acts.write_back(session, round)


@router.post("/undo-write-back")
def undo_write_back(session: Managed) -> None:
    acts.undo_write_back(session)


@router.post("/reload")
def reload(site: TheSite, session: Managed) -> dict[str, str]:
    acts.reload(session)
    site.runner.wake(session.id)
    return {"go": f"?session={session.id}"}


@router.post("/attach")
async def attach(
    request: Request, site: TheSite, session: Driven, name: str, replaces: str | None = None
) -> dict[str, str]:
    """A table of another name may be meant to replace one, so the person is asked first.

    An empty `replaces` adds it.
    """
    brief, name = session.state.brief, valid(name)
    known = [it for it in replacing.replaceable(brief) if it.lower().endswith(replacing.TABLES)]
    is_table = name.lower().endswith(replacing.TABLES)
    content = await received(request, name, session.state.settings.limits)
    if replaces is None and is_table and known and not replacing.namesake(brief, name):
        return {"question": render("dialogs/replace", name=name, known=known)}
    file = File(name, content)
    if name.lower().endswith(FONTS) and _sets_text_in(session, name):
        await run_in_threadpool(acts.add_font, session, file)
    else:
        await run_in_threadpool(acts.attach, session, file, replacing=replaces or None)
    await run_in_threadpool(site.runner.wake, session.id)
    return {}


def _sets_text_in(session: Session, font: str) -> bool:
    """A program that names the font's file loads it itself."""
    brief, current = session.state.brief, session.state.current
    return isinstance(brief.toolchain_to_view, Styleable) and not (
        current and font in current.program
    )


def _origin(session: Session) -> Origin:
    if not (origin := session.state.brief.origin):
        raise InputError("This session did not start from a file of yours.")
    return origin
