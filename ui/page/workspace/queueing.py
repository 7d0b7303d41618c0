"""A request that may render waits for its turn, and holds no thread while it does."""

from collections.abc import AsyncIterator

from fastapi import Depends

from ui.page.access import may_watch
from ui.page.site import TheSite


async def _turn(site: TheSite, session_id: str) -> AsyncIterator[None]:
    async with site.runner.queues["live"].turn(session_id):
        yield


IN_TURN = (Depends(may_watch), Depends(_turn, scope="function"))
"""A route's `dependencies`. A visitor may not use the queue places of a session they cannot see."""
