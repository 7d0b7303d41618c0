"""Sets of figures: side by side at their size in print, and what is done to all of them."""

import functools
from pathlib import PurePath
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from paircoder import File, Settings, Task, acts
from paircoder.figures.finding import HOUSE_STYLE
from paircoder.inputs import replacing
from paircoder.log.session import Session
from paircoder.records.settings import checked
from sessions import sets
from sessions.library import FigureSet
from sessions.sets import Figure
from toolchains import InputError
from toolchains.printable import Printable
from toolchains.unavailable import get_or_stand_in
from ui.page.access import OWNER_ONLY
from ui.page.markup import data_url, render
from ui.page.site import Site, TheSite
from ui.page.styles import Redraw, uploaded
from ui.page.workspace.files import attachment
from ui.page.workspace.queueing import IN_TURN

_MOST_OFFERED = 60

router = APIRouter(prefix="/sets", dependencies=OWNER_ONLY)


class Change(BaseModel):
    """What is left out stays as it is."""

    name: str | None = None
    style: str | None = None
    sessions: list[str] | None = None


@router.get("/view")
def view(site: TheSite, set: str = "") -> dict[str, Any]:
    library = site.library
    if not set:
        members = {
            it.id: sets.figures_of(site.runner, it.sessions[:4]) for it in library.sets.all()
        }
        html = render("styles/shelves", library=library, members=members)
        return {"head": "", "body": html, "busy": False}
    chosen = library.sets.get(set)
    figures, style = (
        sets.figures_of(site.runner, chosen.sessions),
        library.styles.find(chosen.style),
    )
    running = {each for each in chosen.sessions if site.runner.running(each)}
    shared = {"set": chosen, "style": style, "figures": figures, "stem": sets.slug(chosen.name)}
    return {
        "head": render(
            "styles/set", styles=library.styles.all(), tables=sets.tables(figures), **shared
        ),
        "body": render("styles/figures", running=running, kind=HOUSE_STYLE, **shared),
        "busy": bool(running),
    }


@router.get("/proof/{session_id}", response_class=HTMLResponse, dependencies=IN_TURN)
def show_proof(site: TheSite, session_id: str) -> str:
    session = site.session(session_id)
    return _proof(site, session_id, session.state.version, session.state.chosen)


@functools.lru_cache(maxsize=32)
def _proof(site: Site, session_id: str, *_version: int | None) -> str:
    from paircoder.export.proof import proof  # loads numpy, which the page starts without

    figure = Figure(site.runner, site.session(session_id))
    made = proof(figure.verifier, figure.round.program, figure.paper)
    dialog = f"api/sessions/{session_id}/rounds/{figure.round.number}/print/dialog"
    return render(
        "styles/proof", proof=made, picture=data_url(made.png), figure=figure, dialog=dialog
    )


@router.get("/dialog", response_class=HTMLResponse)
def ask_for_figures(site: TheSite, set: str = "", session: str = "") -> str:
    """For a new set, perhaps begun from a session, or for one that there is."""
    chosen = site.library.sets.get(set) if set else None
    own = chosen.sessions if chosen else (session,) * bool(session)
    newest = (each for each in site.runner.newest(4 * _MOST_OFFERED) if each.thumbnail)
    others = [
        each
        for each in newest
        if each.session not in own
        and isinstance(get_or_stand_in(each.toolchain, draws=False), Printable)
    ]
    figures = sets.figures_of(site.runner, own)
    first = figures[0].session.state.brief.style if figures else None
    return render(
        "styles/choose",
        set=chosen,
        own=[site.runner.summary(each.session) for each in figures],
        others=others[:_MOST_OFFERED],
        styles=site.library.styles.all(),
        style=first.id if first else "",
    )


@router.post("/new")
def create(site: TheSite, change: Change) -> dict[str, Any]:
    made = site.library.sets.save(checked(FigureSet, name=(change.name or "").strip()))
    return update(site, made.id, change)


@router.post("/{key}/change")
def update(site: TheSite, key: str, change: Change) -> dict[str, Any]:
    """A figure that joins the set takes its style, and all of them take a new one."""
    old, given = site.library.sets.get(key), change.model_dump(exclude_none=True)
    new = site.library.sets.change(key, lambda it: checked(FigureSet, **dict(it) | given))
    changed = [each for each in new.sessions if each not in old.sessions or change.style]
    redraw = (
        Redraw(style=new.style, sessions=changed) if site.library.styles.find(new.style) else None
    )
    return {"go": f"?view=sets&set={key}", "redraw": redraw}


@router.post("/{key}/join")
def join(site: TheSite, key: str, session: str) -> dict[str, Any]:
    sessions = site.library.sets.get(key).with_figure(session).sessions
    return update(site, key, Change(sessions=[*sessions]))


@router.post("/{key}/data")
async def new_data(
    request: Request, site: TheSite, key: str, name: str, replaces: str = ""
) -> dict[str, Any]:
    """If no figure has a file of that name, the person is asked which it replaces."""
    file = await uploaded(request, site, name)

    def replace() -> dict[str, Any]:
        figures = sets.figures_of(site.runner, site.library.sets.get(key).sessions)
        if sets.readers(figures, replaces or file.name):
            return {"problems": sets.replace_data(figures, file, replaces or file.name)}
        if not (known := sets.tables(figures)):
            raise InputError("No figure of this set reads a table.")
        return {"question": render("dialogs/replace", name=file.name, known=known, for_set=True)}

    def in_turn() -> dict[str, Any]:
        with sets.changing:
            return replace()

    return await run_in_threadpool(in_turn)


@router.get("/{key}/figures.zip")
def export(site: TheSite, key: str, format: str = "pdf") -> Response:
    made = sets.archive(site.runner, site.library.sets.get(key), format)
    return attachment(made.content, made.warnings)


@router.post("/{key}/delete")
def delete(site: TheSite, key: str) -> dict[str, str]:
    site.library.sets.delete(key)
    return {"go": "?view=sets"}


@router.get("/like/{session_id}", response_class=HTMLResponse)
def ask_for_another(site: TheSite, session_id: str, set: str = "") -> str:
    state, has_model = site.session(session_id).state, not site.seats["A"].builtin
    return render("styles/like", session=session_id, state=state, set=set, has_model=has_model)


@router.post("/like/{session_id}")
async def another(
    request: Request,
    site: TheSite,
    session_id: str,
    prompt: str = "",
    name: str = "",
    set: str = "",
) -> dict[str, str]:
    """In its style and its set. With no words it is a copy, perhaps with another table."""
    table = await uploaded(request, site, name) if name else None

    def begin() -> str:
        session = site.session(session_id)
        made = (
            _anew(site, session, prompt, table) if prompt.strip() else _copy(site, session, table)
        )
        if set:
            site.library.sets.change(set, lambda it: it.with_figure(made))
        return made

    return {"go": f"?session={await run_in_threadpool(begin)}"}


def _anew(site: Site, session: Session, prompt: str, table: File | None) -> str:
    brief, toolchain = session.state.brief, site.runner.toolchain(session)
    style = brief.style or acts.StyledRound.of(session, toolchain).as_style()
    names = [each.name for each in brief.data_files] or replacing.replaceable(brief)
    own = [
        File(PurePath(name).name, session.store.get(blob))
        for name in names
        if (blob := replacing.stored(brief, name)) and name.lower().endswith(replacing.TABLES)
    ]
    task = Task(prompt=prompt, toolchain=toolchain, data=[table] if table else own, style=style)
    return site.start(task, Settings())


def _copy(site: Site, session: Session, table: File | None) -> str:
    copy = acts.fork(session)
    try:
        if table:
            known = sets.tables([Figure(site.runner, copy)])
            own = replacing.namesake(copy.state.brief, table.name) or next(iter(known), None)
            acts.attach(copy, table, replacing=own)
    except InputError:
        site.delete(copy.id)
        raise
    acts.label(
        copy, PurePath(table.name).stem[:200] if table else f"{session.state.title[:190]} (copy)"
    )
    site.runner.wake(copy.id)
    return copy.id
