"""The editor of house styles: what it reads, shows and saves."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from paircoder import File, acts
from paircoder.inputs.styles import FONTS, SHEETS, read_font, read_style, specimen
from paircoder.inputs.targets import SUFFIXES
from paircoder.pairing.prompts.context import usual_fonts
from paircoder.records.settings import checked
from paircoder.records.styles import HouseStyle
from sessions import sets
from toolchains.matplotlib.styling.settings import as_mplstyle
from toolchains.palette import OKABE_ITO, viridis
from toolchains.style import SIDES
from toolchains.text import valid
from ui.page.access import OWNER_ONLY
from ui.page.markup import data_url, render
from ui.page.site import Site, TheSite
from ui.page.workspace.files import attachment, received

Fields = Annotated[dict[str, Any], Body()]

router = APIRouter(prefix="/styles", dependencies=OWNER_ONLY)


class Redraw(BaseModel):
    """Figures to put into a saved style."""

    style: str
    sessions: list[str]
    width_mm: float | None = None


@router.get("/editor", response_class=HTMLResponse)
def open_editor(site: TheSite, style: str = "", of: str = "", round: int | None = None) -> str:
    """On a saved style, on one that is made `of` a session's figure, or on a new one."""
    if style:
        return _editor(site, site.library.styles.get(style))
    if not of:
        return _editor(site, HouseStyle())
    session = site.session(of)
    return _editor(
        site, acts.StyledRound.of(session, site.runner.toolchain(session), round).as_style()
    )


@router.post("/editor")
def redraw_editor(site: TheSite, fields: Fields) -> str:
    return _editor(site, _style(fields))


@router.post("/read")
async def read(request: Request, site: TheSite, name: str) -> dict[str, Any]:
    """The fields that a font, an `.mplstyle` or a picture gives a style."""
    file = await uploaded(request, site, name)
    if name.lower().endswith(FONTS):
        fonts = await run_in_threadpool(read_font, file, site.runner.store, site.limits)
        return {"fields": {"font": fonts[0].family}, "fonts": fonts, "notes": []}
    style, notes = await run_in_threadpool(read_style, file, site.limits)
    return {"fields": style.model_dump(include=style.model_fields_set), "fonts": [], "notes": notes}


@router.post("/specimen")
def show_specimen(site: TheSite, fields: Fields) -> dict[str, Any]:
    png, notes = specimen(_style(fields), site.runner.store, site.limits)
    return {"picture": data_url(png), "notes": notes}


@router.post("/save")
def save(site: TheSite, fields: Fields, session: str = "", set: str = "") -> dict[str, Any]:
    """That session and that set take the style. Every set that has it is to be redrawn."""
    style = site.library.styles.save(_style(fields))
    if set:
        site.library.sets.change(set, lambda it: it.model_copy(update={"style": style.id}))
    sessions = [
        key for it in site.library.sets.all() if it.style == style.id for key in it.sessions
    ]
    return {"redraw": Redraw(style=style.id, sessions=[*filter(None, [session]), *sessions])}


@router.post("/redraw")
def redraw(site: TheSite, wanted: Redraw) -> dict[str, Any]:
    """It is a request of its own, so that the page can show each figure as it is done."""
    others = (key for it in site.library.sets_with(*wanted.sessions) for key in it.sessions)
    with sets.changing:
        style = site.library.styles.get(wanted.style)
        style = style.at(wanted.width_mm) if wanted.width_mm else style
        figures = sets.figures_of(site.runner, dict.fromkeys(wanted.sessions))
        beside = sets.figures_of(site.runner, (it for it in others if it not in wanted.sessions))
        return {"problems": sets.restyle(figures, style, beside)}


@router.get("/{key}/style.mplstyle")
def download(site: TheSite, key: str) -> Response:
    return attachment(as_mplstyle(site.library.styles.get(key)).encode())


@router.post("/{key}/delete")
def delete(site: TheSite, key: str) -> None:
    site.library.styles.delete(key)


async def uploaded(request: Request, site: Site, name: str) -> File:
    return File(valid(name), await received(request, name, site.limits))


def _style(fields: dict[str, Any]) -> HouseStyle:
    return checked(HouseStyle, **fields | {"width_mm": None})


def _editor(site: Site, style: HouseStyle) -> str:
    used = [each.name for each in site.library.sets.all() if style.id and each.style == style.id]
    return render(
        "styles/editor",
        style=style,
        families=dict.fromkeys([*style.families, "sans-serif", "serif", *usual_fonts()]),
        presets={
            "Okabe–Ito": [{"colour": it, "name": name} for name, it in OKABE_ITO.items()],
            "Viridis": [{"colour": it, "name": ""} for it in viridis(max(3, len(style.palette)))],
        },
        sides=SIDES,
        sources=",".join([*SHEETS[:1], *SUFFIXES]),
        font_suffixes=",".join(FONTS),
        used=used,
        stem=sets.slug(style.name),
    )
