"""Any two rounds side by side, from one session or from two."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from ui.page.access import authorize
from ui.page.markup import render
from ui.page.site import TheSite
from ui.page.workspace.listing import changes
from ui.page.workspace.scenes import scene_of

_SESSIONS_OFFERED = 50

router = APIRouter()


@router.get("/compare", response_class=HTMLResponse)
def compare(
    request: Request,
    site: TheSite,
    left: str,
    right: str,
    left_round: int | None = None,
    right_round: int | None = None,
) -> str:
    """A round that is not given defaults to the one that its session shows."""
    may = authorize(request, left, "watch") & authorize(request, right, "watch")
    sides = {
        "left": scene_of(site.session(left), chosen=left_round),
        "right": scene_of(site.session(right), chosen=right_round),
    }
    recent = site.runner.newest(_SESSIONS_OFFERED) if "manage" in may else []
    titles = {each.session: each.title for each in recent if each.rounds}
    titles |= {scene.session: scene.now.title for scene in sides.values()}
    before, after = (scene.shown.program if scene.shown else "" for scene in sides.values())
    passages = changes(before, after, sides["right"].toolchain.language)
    return render("dialogs/compare", sides=sides, titles=titles, passages=passages)
