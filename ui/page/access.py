"""Who is asking, and what they may do."""

from dataclasses import dataclass
from typing import Literal

import gradio as gr
from fastapi import HTTPException, Request

Act = Literal["watch", "manage"]


@dataclass(frozen=True)
class Visitor:
    owner: bool


def authorize(request: Request | gr.Request, session: str | None, act: Act) -> None:
    """Every handler calls this first. `session` is None for what concerns the whole page."""
    visitor: Visitor = request.state.visitor
    if not visitor.owner:
        raise HTTPException(403, "You are not signed in. Reload the page.")
