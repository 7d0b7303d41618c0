"""Who is asking, and what they may do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from fastapi import Depends, HTTPException, Request
from starlette.requests import HTTPConnection

from paircoder.log.session import Session
from ui.page.site import TheSite

if TYPE_CHECKING:
    import gradio as gr

Act = Literal["watch", "take part", "drive", "review", "manage"]
"""`take part` is what both Driver and Navigator may do: say something, or ask for a hint."""

_REFUSALS: dict[Act, str] = {
    "watch": "Your link does not open this session.",
    "take part": "Your link is for watching only.",
    "drive": "Only the Driver can do that.",
    "review": "Only the Navigator can do that.",
    "manage": "Only the owner can do that.",
}


@dataclass(frozen=True)
class Visitor:
    owner: bool = False
    token: str | None = None
    """A guest's link."""


def authorize(request: "HTTPConnection | gr.Request", session: str | None, act: Act) -> set[Act]:
    """Returns all that the visitor may do in this session, or with None on the whole page.

    Every handler calls this first, or has one of the dependencies below, which do.
    """
    allowed = _allowed(request, session)
    if act not in allowed:
        raise HTTPException(403, _REFUSALS[act])
    return allowed


def _allowed(request: "HTTPConnection | gr.Request", session: str | None) -> set[Act]:
    visitor: Visitor = request.state.visitor
    if visitor.owner:
        return set(get_args(Act))
    site = request.app.state.site
    link = site.runner.links.find(visitor.token or "")  # anew each time: it may be revoked
    if link is None or link.session != session:
        return set()
    roles: set[Act] = link.roles(site.session(session).state)
    return roles if link.role == "watch" else roles | {"take part"}


def may_watch(request: Request, session_id: str) -> set[Act]:
    return authorize(request, session_id, "watch")


def _session_for(act: Act) -> Callable[..., Session]:
    def opened(request: Request, site: TheSite, session_id: str) -> Session:
        authorize(request, session_id, act)
        return site.session(session_id)

    return opened


def _is_owner(request: Request) -> None:
    authorize(request, None, "manage")


OWNER_ONLY = (Depends(_is_owner),)
May = Annotated[set[Act], Depends(may_watch, use_cache=False)]  # roles may swap while it queues
# The route's session, for a visitor who may watch, drive or manage it.
Watched = Annotated[Session, Depends(_session_for("watch"))]
Driven = Annotated[Session, Depends(_session_for("drive"))]
Managed = Annotated[Session, Depends(_session_for("manage"))]
