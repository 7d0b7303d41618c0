"""Jobs that stand in a queue until they are told to leave."""

import asyncio
import threading
import time

from paircoder.runtime import background

FOR_EVER = 3600


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Job:
    def __init__(self, queue, session):
        self.began = threading.Event()
        self.leave = background.start(self._take_turn(queue, session)).cancel
        background.start(asyncio.sleep(0)).result()  # it has joined by then

    async def _take_turn(self, queue, session):
        async with queue.turn(session):
            self.began.set()
            await asyncio.Future()
