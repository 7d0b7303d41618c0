"""A request that may render waits for its turn, and holds no thread while it does."""

from collections.abc import AsyncIterator

from fastapi import Depends, Request

from ui.page.access import authorize
from ui.page.site import TheSite


def _may_queue(request: Request, session_id: str) -> None:
    """A visitor may not use the queue places of a session that they cannot see."""
    authorize(request, session_id, "watch")


async def _turn(site: TheSite, session_id: str) -> AsyncIterator[None]:
    async with site.runner.queues["live"].turn(session_id):
        yield


IN_TURN = (Depends(_may_queue), Depends(_turn, scope="function"))
"""A route's `dependencies`."""
