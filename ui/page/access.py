"""Who is asking, and what they may do."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

from fastapi import HTTPException
from starlette.requests import HTTPConnection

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
    """Every handler calls this first. It returns all that the visitor may do in this session.

    `session` is None for what concerns the whole page.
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
