"""Keys stay in memory, and each goes only to the place that it was given for."""

import os

from paircoder.records.seats import SeatSpec, environment_endpoint
from toolchains import InputError, PairCoderError

# Given no key at all, litellm would send a provider's key to whatever endpoint is named.
NO_KEY = "no-key"


class ProviderError(PairCoderError):
    """A model could not be reached, or refused. The session can be resumed."""


class Keyring:
    def __init__(self) -> None:
        self._typed: dict[tuple[str, str | None], str] = {}

    def add(self, seat: SeatSpec, key: str) -> None:
        key = key.strip()
        if not _sendable(key):
            raise InputError("That key has characters that no key has. Copy it again.")
        self._typed[_destination(seat)] = key

    def has(self, seat: SeatSpec) -> bool:
        return _destination(seat) in self._typed

    def prefer_typed(self, seat: SeatSpec) -> SeatSpec:
        """The seat, marked as using a key from here if there is one for it."""
        return seat.model_copy(update={"key_from": "typed"}) if self.has(seat) else seat

    def key_for(self, seat: SeatSpec) -> str | None:
        """None leaves it to litellm to find the provider's own key in the environment."""
        if seat.key_from == "typed":
            if not self.has(seat):
                raise ProviderError(
                    f"The key for {seat.model} was typed in, and keys are not kept after a "
                    "restart. Enter it again under Models."
                )
            return self._typed[_destination(seat)]
        if seat.api_base is None:
            return None
        variable = key_variable(seat)
        key = os.environ.get(variable or "", "").strip()
        if not _sendable(key):
            raise ProviderError(f"{variable} has characters that no key has. Copy it again.")
        return key or NO_KEY


def key_variable(seat: SeatSpec) -> str | None:
    """The variable whose key may go to this seat's endpoint."""
    if seat.key_from.startswith("PAIRCODER_"):
        return seat.key_from
    own = seat.key_from == "environment" and seat.api_base == environment_endpoint()
    return "PAIRCODER_API_KEY" if seat.api_base and own else None


def _sendable(key: str) -> bool:
    return key.isascii() and key.isprintable()


def _destination(seat: SeatSpec) -> tuple[str, str | None]:
    """An endpoint, or else the provider that a model's name begins with."""
    return ("", seat.api_base) if seat.api_base else (seat.model.partition("/")[0], None)
