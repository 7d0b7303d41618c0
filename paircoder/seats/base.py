"""A seat is whoever answers a turn."""

from typing import Protocol

from paircoder.log.session import StepContext
from paircoder.pairing.turns import Turn


class Seat(Protocol):
    async def answer(self, turn: Turn, context: StepContext) -> None:
        """Record the turn's outcome. Cancellation must end any work in flight."""
