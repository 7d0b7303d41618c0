"""A round's render, drawn again with as many pixels as the screen gives it. Nothing is stored."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from PIL import Image, ImageChops, ImageStat

from paircoder.records.pictures import Picture, open_picture
from paircoder.verify.verifier import Verifier
from toolchains.base import Size
from toolchains.rasters import on_white, untrusted_png
from ui.page.access import Watched
from ui.page.site import TheSite
from ui.page.workspace.files import LASTING
from ui.page.workspace.queueing import IN_TURN
from ui.page.workspace.scene import may_run_unasked

_LONGEST_SIDE = 6144  # `stage.js` zooms no further than this is sharp
_GLANCE = (48, 48)
_ALIKE = 4  # levels of 255, on average, at a glance

router = APIRouter(prefix="/sessions/{session_id}/rounds/{number}")


@router.get("/sharp/{digest}", dependencies=IN_TURN)
def sharp(
    site: TheSite,
    session: Watched,
    number: int,
    digest: str,
    side: Annotated[int, Query(ge=1, le=_LONGEST_SIDE)],
) -> Response:
    """`digest` is that of the stored render, since an adjustment gives a round another."""
    state, toolchain = session.state.as_of(number), site.runner.toolchain(session)
    chosen = state.round(number)
    stored = chosen.evidence.render if chosen.evidence else None
    if not (stored and stored.png.digest == digest):
        raise HTTPException(404, f"Round {number} has no such render.")
    if not may_run_unasked(state, session.log):
        raise HTTPException(404, "An imported session runs nothing until it is resumed.")
    size = scaled(stored, side)
    result = Verifier.of(state, toolchain, session.store).run(chosen.program, size=size)
    png = result.artifacts.get("png", b"")
    drawn = untrusted_png(png, (side + 1, side + 1))
    # What was reviewed is what is shown: not another draw of chance, nor another layout.
    if not (drawn and _are_alike(drawn, open_picture(session.store, stored))):
        raise HTTPException(404, f"Round {number} does not draw the same at that size.")
    return Response(png, media_type="image/png", headers=LASTING)


def scaled(picture: Picture, side: int) -> Size:
    """Its shape, with a longer side of so many pixels."""
    scale = side / max(picture.width, picture.height)
    return max(1, round(picture.width * scale)), max(1, round(picture.height * scale))


def _are_alike(*pictures: Image.Image) -> bool:
    one, other = (on_white(each.resize(_GLANCE, Image.Resampling.BOX)) for each in pictures)
    return max(ImageStat.Stat(ImageChops.difference(one, other)).mean) < _ALIKE
